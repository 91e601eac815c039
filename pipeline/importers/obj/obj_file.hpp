// All that an OBJ file lists, with every index checked.
#pragma once

#include <galley/pipeline/build_context.hpp>

#include "importers/obj/obj_chunk.hpp"

namespace galley::pipeline::obj {

struct ObjFile {
    Array<glm::vec3> positions;
    /// Linear, one for each position; or empty.
    Array<glm::vec4> colors;
    Array<glm::vec2> uvs;
    Array<glm::vec3> normals;
    Array<std::uint32_t> face_sizes;
    /// From 0, or `no_element`. Only a list whose `indexing` is `listed` has any.
    std::array<Array<std::uint32_t>, list_count> corners;
    std::array<Indexing, list_count> indexing{Indexing::listed};
    std::vector<Statement> statements;

    [[nodiscard]] std::array<std::size_t, list_count> sizes() const noexcept {
        return {positions.size(), uvs.size(), normals.size()};
    }
};

/// Parses windows of the file in parallel, and never holds more than a few of them.
ObjFile read_obj_file(const SourceFile& source, BuildContext& context);

}  // namespace galley::pipeline::obj
