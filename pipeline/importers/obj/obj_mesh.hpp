#pragma once

#include <galley/pipeline/mesh_content.hpp>

#include "importers/obj/obj_file.hpp"

namespace galley::pipeline::obj {

/// Consecutive faces with no statement among them.
struct FaceRun {
    std::size_t first_face = 0;
    std::size_t faces = 0;
    std::size_t first_corner = 0;
    std::size_t corners = 0;
    /// 0 is flat. None before the file's first `s`.
    std::optional<std::uint32_t> smoothing_group;
};

/// A group's faces of one material.
struct FaceSet {
    std::optional<MaterialId> material;
    std::vector<FaceRun> runs;
};

/// A mesh with a geometry for each of `sets`, and only the positions that they use.
/// A set of all the file's faces takes their corners out of `file`.
MeshContent build_mesh(ObjFile& file, std::span<const FaceSet> sets);

}  // namespace galley::pipeline::obj
