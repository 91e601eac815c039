// Levels of detail and meshlets are made of a large part one patch at a time, on all cores.
#pragma once

#include "dom/regions.hpp"

#include <span>

namespace galley::pipeline {

/// Triangles with vertices of their own.
struct Patch {
    std::span<std::uint32_t> indices;
    /// The part's number for each vertex.
    Array<std::uint32_t> vertices;
    Array<glm::vec3> points;
};

class Patches {
public:
    /// `points` holds each vertex's position, and must outlive this. A list of up to 65,536
    /// triangles stays whole. Cuts of one `slant` cross those of the next.
    Patches(std::span<const std::uint32_t> indices, std::span<const glm::vec3> points,
            int slant = 0);

    [[nodiscard]] std::size_t size() const { return regions_.size(); }

    /// Once for each patch, from any thread. It may be empty.
    [[nodiscard]] Patch take(std::size_t patch);

private:
    std::span<const glm::vec3> points_;
    Regions regions_;
};

}  // namespace galley::pipeline
