#pragma once

#include "export/glb/document.hpp"

#include <galley/model_geometry.hpp>

#include <cstddef>
#include <optional>

namespace galley::exporting::glb {

/// A mesh as some bones draw it.
struct MeshUse {
    std::uint32_t mesh = 0;
    /// Or `no_index`.
    std::uint32_t morph = format::no_index;
    /// Of their skin; 0 with none.
    std::size_t joint_count = 0;

    auto operator<=>(const MeshUse&) const = default;
};

/// Returns its index, or none if it has no triangle.
std::optional<std::size_t> add_mesh(Document& document, const Model& model,
                                    const ModelGeometry& geometry, const MeshUse& use,
                                    std::size_t lod);

}  // namespace galley::exporting::glb
