#pragma once

#include <galley/model.hpp>

#include <algorithm>
#include <cstddef>

namespace galley::exporting {

/// How many levels of detail the model has beyond the full one.
inline std::size_t lod_count(const Model& model) {
    std::size_t count = 0;
    for (const ModelMesh& mesh : model.meshes()) {
        for (const ModelMeshPart& part : mesh.parts)
            count = std::max(count, part.levels.size() - 1);
    }
    return count;
}

}  // namespace galley::exporting
