#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

namespace galley::pipeline {

/// Items that are joined into sets. A set's root is its lowest item.
class DisjointSets {
public:
    void reset(std::size_t count) {
        parents_.resize(count);
        std::iota(parents_.begin(), parents_.end(), 0);
    }

    std::uint32_t root(std::uint32_t item) {
        while (parents_[item] != item) {
            parents_[item] = parents_[parents_[item]];
            item = parents_[item];
        }
        return item;
    }

    void join(std::uint32_t a, std::uint32_t b) {
        a = root(a);
        b = root(b);
        parents_[std::max(a, b)] = std::min(a, b);
    }

private:
    std::vector<std::uint32_t> parents_;
};

}  // namespace galley::pipeline
