#pragma once

#include "search.hpp"

namespace galley::pipeline::codecs::bc7 {

/// Encodes RGBA8 rows. A block that is opaque stays so, and a block of one colour is exact.
void encode(const Rows& rows, bool best, std::span<std::byte> blocks,
            const SimdTarget& target = simd_targets().front());

/// Encodes again each block whose alphas were all 0 or 255 and are so no longer, with them exact.
void restore_cutouts(const Rows& rows, std::span<std::byte> blocks);

}  // namespace galley::pipeline::codecs::bc7
