#pragma once

#include <galley/pipeline/model_content.hpp>

#include <span>
#include <vector>

namespace galley::pipeline {

enum class Borders : std::uint8_t {
    free,
    /// No vertex on an open edge goes, since another part may meet it there.
    locked,
};

/// `count` levels below full detail, each with about half the triangles of the last, on the same
/// vertices. One that cannot shrink repeats the last. `points` holds each vertex's position.
std::vector<LevelContent> coarser_levels(const GeometryContent& geometry,
                                         std::span<const glm::vec3> points, int count,
                                         Borders borders);

}  // namespace galley::pipeline
