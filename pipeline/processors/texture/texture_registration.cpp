#include "texture_registration.hpp"

#include "codecs/astc.hpp"

#include <galley/pipeline/image_importer.hpp>
#include <galley/pipeline/texture_processor.hpp>

namespace galley::pipeline {

void add_textures(Registry& registry) {
    registry.add_importer<ImageImporter>();
    registry.add_question(
        {HasAlphaQuestion::name, HasAlphaQuestion::version, HasAlphaQuestion::answer});
    registry.add_processor<TextureProcessor>();
    registry.add_writer<TextureWriter>();
    registry.add_library({"astcenc", std::string(codecs::astcenc_version())});
    registry.add_library({"libjpeg-turbo", ImageImporter::jpeg_version()});
    registry.add_library({"libwebp", ImageImporter::webp_version()});
}

}  // namespace galley::pipeline
