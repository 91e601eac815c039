#include "dom/corners.hpp"

#include <galley/pipeline/parallel.hpp>

#include <cstring>
#include <numeric>

namespace galley::pipeline {

CornersByPoint::CornersByPoint(std::span<const std::uint32_t> points, std::size_t point_count)
    : starts_(point_count + 1, 0), corners_(points.size()) {
    for (const std::uint32_t point : points) ++starts_[point];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (auto corner = static_cast<std::uint32_t>(points.size()); corner-- > 0;) {
        corners_[--starts_[points[corner]]] = corner;
    }
}

bool has_hub(std::span<const std::uint32_t> indices, std::size_t vertex_count) {
    constexpr std::uint16_t most_uses = 1000;
    Array<std::uint16_t> uses(vertex_count, 0);
    for (const std::uint32_t vertex : indices) {
        if (++uses[vertex] > most_uses) return true;
    }
    return false;
}

void set_corner_values(GeometryContent& geometry, std::string_view name,
                       std::span<const std::byte> values) {
    constexpr std::uint32_t none = 0xffffffff;
    // A cone's tip has a value for each face. Copies past this many are left for the weld to find.
    constexpr int copies_compared = 8;

    struct Copy {
        std::uint32_t corner;
        std::uint32_t earlier;
    };
    const std::size_t stride = geometry.vertices.find(name)->stride();
    Array<std::uint32_t> latest(geometry.vertices.size(), none);
    Array<Copy> copies;
    Array<std::uint32_t> sources;
    copies.reserve(latest.size());
    sources.reserve(latest.size());

    for (std::uint32_t corner = 0; corner < geometry.indices.size(); ++corner) {
        const std::uint32_t vertex = geometry.indices[corner];
        std::uint32_t copy = latest[vertex];
        for (int compared = 1; copy != none; ++compared) {
            const std::byte* held = &values[copies[copy].corner * stride];
            if (std::memcmp(held, &values[corner * stride], stride) == 0) break;
            copy = compared < copies_compared ? copies[copy].earlier : none;
        }
        if (copy == none) {
            copy = static_cast<std::uint32_t>(copies.size());
            copies.push_back({corner, std::exchange(latest[vertex], copy)});
            sources.push_back(vertex);
        }
        geometry.indices[corner] = copy;
    }

    geometry.vertices.gather(sources);
    Bytes& stored = geometry.vertices.find(name)->data;
    parallel_ranges(copies.size(), 1U << 16U, [&](std::size_t begin, std::size_t end) {
        for (std::size_t copy = begin; copy < end; ++copy) {
            std::memcpy(&stored[copy * stride], &values[copies[copy].corner * stride], stride);
        }
    });
}

}  // namespace galley::pipeline
