#include "importers/common/used_indices.hpp"

#include <algorithm>

namespace galley::pipeline {

namespace {

Array<std::uint32_t> renumber_by_sorting(std::span<std::uint32_t> indices) {
    Array<std::uint64_t> index_and_place(indices.size());
    for (std::size_t i = 0; i < indices.size(); ++i)
        index_and_place[i] = std::uint64_t{indices[i]} << 32U | i;
    std::ranges::sort(index_and_place);
    Array<std::uint32_t> used;
    used.reserve(indices.size());
    for (const std::uint64_t entry : index_and_place) {
        const auto index = static_cast<std::uint32_t>(entry >> 32U);
        if (used.empty() || used.back() != index) used.push_back(index);
        indices[static_cast<std::uint32_t>(entry)] = static_cast<std::uint32_t>(used.size() - 1);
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
