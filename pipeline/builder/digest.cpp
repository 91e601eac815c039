#include "builder/digest.hpp"

#include "builder/archive.hpp"

#include <galley/pipeline/parallel.hpp>

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>
#include <vector>

namespace galley::pipeline::builder {

std::string Digest::hex() const { return fmt::format("{:016x}{:016x}", high, low); }

Digest hash_bytes(ByteSpan bytes) {
    const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
    return {hash.high64, hash.low64};
}

Digest combine_blocks(std::span<const Digest> blocks) {
    Encoder encoder;
    for (const Digest& block : blocks) encoder(block);
    return hash_bytes(bytes_of(encoder.bytes));
}

Digest content_digest(ByteSpan whole_file) {
    constexpr std::size_t blocks_in_task = 128;
    std::vector<Digest> blocks(range_count(whole_file.size(), digest_block_size));
    parallel_ranges(blocks.size(), blocks_in_task, [&](std::size_t begin, std::size_t end) {
        for (std::size_t block = begin; block < end; ++block) {
            const ByteSpan rest = whole_file.subspan(block * digest_block_size);
            blocks[block] = hash_bytes(rest.first(std::min(rest.size(), digest_block_size)));
        }
    });
    return combine_blocks(blocks);
}

}  // namespace galley::pipeline::builder
