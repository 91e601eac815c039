#pragma once

#include "../bptc_tables.hpp"

#include <array>
#include <cstddef>
#include <cstdint>

namespace galley::pipeline::codecs::bc7 {

/// The partition tables as sets of texels, with bit i for texel i.
template <std::size_t subsets>
struct PartitionMasks {
    using ByPartition = std::array<std::int32_t, 64>;

    std::array<ByPartition, subsets> members{};
    ByPartition anchors{};
    /// 1 over the number of members.
    std::array<std::array<float, 64>, subsets> shares{};

    constexpr PartitionMasks() {
        for (unsigned partition = 0; partition < 64; ++partition) {
            for (unsigned texel = 0; texel < 16; ++texel) {
                const unsigned subset = bptc::subset_of(subsets, partition, texel);
                members[subset][partition] |= 1 << texel;
                shares[subset][partition] += 1;
                if (bptc::is_anchor(subsets, partition, texel)) anchors[partition] |= 1 << texel;
            }
            for (auto& share : shares) share[partition] = 1 / share[partition];
        }
    }
};

template <std::size_t subsets>
inline constexpr PartitionMasks<subsets> partition_masks;

}  // namespace galley::pipeline::codecs::bc7
