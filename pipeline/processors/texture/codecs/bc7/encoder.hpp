#pragma once

#include "search.hpp"

namespace galley::pipeline::codecs::bc7 {

/// Encodes RGBA8 rows. A block that is opaque stays so, and a block of one colour is exact.
void encode(const Rows& rows, bool best, std::span<std::byte> blocks,
            const SimdTarget& target = simd_targets().front());

}  // namespace galley::pipeline::codecs::bc7
