#pragma once

#include "importers/fbx/object_graph.hpp"

#include <galley/pipeline/material_content.hpp>

namespace galley::pipeline::fbx {

/// The texture with an image behind `texture`, which may be a stack of layers or a node of a
/// shader graph; null if there is none.
const Object* image_texture_behind(const Object& texture);

class TextureReader {
public:
    explicit TextureReader(const ObjectGraph& graph);

    /// Where an image texture's file is and how it is mapped. Usage and UV set are the caller's.
    TextureReference read(const Object& texture);

private:
    std::shared_ptr<const Bytes> embedded_image(const Object& texture);

    /// Of several videos with one file name, only one holds the bytes.
    std::map<std::string, const Record*> contents_by_path_;
    std::map<const Record*, std::shared_ptr<const Bytes>> decoded_;
};

}  // namespace galley::pipeline::fbx
