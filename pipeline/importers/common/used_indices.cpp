#include "importers/common/used_indices.hpp"

#include <algorithm>

namespace galley::pipeline {

namespace {

Array<std::uint32_t> renumber_by_sorting(std::span<std::uint32_t> indices) {
    Array<std::uint32_t> used(indices.begin(), indices.end());
    std::ranges::sort(used);
    used.erase(std::unique(used.begin(), used.end()), used.end());
    for (std::uint32_t& index : indices) {
        index = static_cast<std::uint32_t>(std::ranges::lower_bound(used, index) - used.begin());
    }
    return used;
}

}  // namespace

Array<std::uint32_t> renumber_used(std::span<std::uint32_t> indices) {
    if (indices.empty()) return {};
    std::uint32_t lowest = indices[0];
    std::uint32_t highest = indices[0];
    for (const std::uint32_t index : indices) {
        lowest = std::min(lowest, index);
        highest = std::max(highest, index);
    }
    const std::size_t range = std::size_t{highest} - lowest + 1;
    if (range > 16 * indices.size()) return renumber_by_sorting(indices);

    Array<std::uint32_t> places(range, 0);
    for (const std::uint32_t index : indices) places[index - lowest] = 1;
    Array<std::uint32_t> used;
    used.reserve(std::min(range, indices.size()));
    for (std::size_t i = 0; i < range; ++i) {
        if (places[i] == 0) continue;
        places[i] = static_cast<std::uint32_t>(used.size());
        used.push_back(static_cast<std::uint32_t>(lowest + i));
    }
    if (used.size() != std::size_t{highest} + 1) {
        for (std::uint32_t& index : indices) index = places[index - lowest];
    }
    return used;
}

}  // namespace galley::pipeline
