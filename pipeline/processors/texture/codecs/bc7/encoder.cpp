// Runs a series of searches. Each takes only the blocks whose error is still high enough to repay
// it, gathered so that they fill the SIMD lanes.
#include "encoder.hpp"

#include "../bc_decoders.hpp"
#include "../bptc_tables.hpp"

#include <bit>
#include <limits>

#include <vector>

namespace galley::pipeline::codecs::bc7 {

namespace {

struct Stage {
    SearchOptions options;
    /// Only a block with more error than this is searched.
    float limit = 0;
};

constexpr bool opaque = true;
constexpr bool translucent = false;

// A block's first stage has no limit. An error of 48 is one level in each colour of each texel.
constexpr std::array<Stage, 7> standard_stages{{
    {{Search::one_line, opaque}},
    {{Search::two_subsets, opaque}, 60},
    {{Search::lone_channel, opaque}, 300},
    {{Search::three_subsets, opaque}, 600},
    {{Search::one_line, translucent}},
    {{Search::lone_channel, translucent}},
    {{Search::two_subsets, translucent}, 200},
}};

constexpr std::array<Stage, 7> best_stages{{
    {{Search::one_line, opaque, {.rounds = 2, .thorough = true}}},
    {{Search::two_subsets, opaque, {.tries = 4, .thorough = true}}},
    {{Search::lone_channel, opaque, {.thorough = true}}},
    {{Search::three_subsets, opaque, {.tries = 3, .thorough = true}}, 200},
    {{Search::one_line, translucent, {.rounds = 2, .thorough = true}}},
    {{Search::lone_channel, translucent, {.tries = 4, .rounds = 2, .thorough = true}}},
    {{Search::two_subsets, translucent, {.tries = 4, .thorough = true}}},
}};

/// For each value, 7-bit endpoints that give exactly it at index 1 of 4.
constexpr std::array<std::array<std::uint8_t, 2>, 256> solid_endpoints = [] {
    const auto widen = [](int value) { return value << 1 | value >> 6; };
    std::array<std::array<std::uint8_t, 2>, 256> table{};
    for (int first = 0; first < 128; ++first) {
        for (int second = std::max(first - 2, 0); second < std::min(first + 3, 128); ++second) {
            table[bptc::interpolate(widen(first), widen(second), bptc::weight(1, 2))] = {
                static_cast<std::uint8_t>(first), static_cast<std::uint8_t>(second)};
        }
    }
    return table;
}();

void encode_solid(Candidate& block) {
    const Rgba8 color = block.texels[0];
    BlockBits bits;
    bits.write(1U << 5U, 8);  // Mode 5, not rotated.
    for (std::size_t c = 0; c < 3; ++c) {
        bits.write(solid_endpoints[color[c]][0], 7);
        bits.write(solid_endpoints[color[c]][1], 7);
    }
    bits.write(color[3], 8);
    bits.write(color[3], 8);
    bits.write(0x2aaaaaab, 31);  // Colour index 1 throughout, in one bit for the anchor.
    bits.store(std::as_writable_bytes(std::span(block.words)));
}

/// Some blocks on their way through the stages: few enough to stay in the cache.
class Group {
public:
    static constexpr std::size_t capacity = 1024;

    void load(const Rows& rows, std::size_t first, std::size_t count) {
        blocks_.resize(count);
        opaque_.clear();
        translucent_.clear();
        for (std::size_t i = 0; i < count; ++i) {
            blocks_[i].texels = rows.block<Rgba8>(first + i);
            blocks_[i].error = std::numeric_limits<float>::max();
            classify(blocks_[i]);
        }
    }

    void search(const Stage& stage, const SimdTarget& target) {
        std::array<Candidate*, capacity> chosen;
        std::size_t count = 0;
        for (Candidate* block : stage.options.opaque ? opaque_ : translucent_) {
            chosen[count] = block;
            count += block->error > stage.limit ? 1 : 0;
        }
        target.improve(stage.options, std::span(chosen).first(count));
    }

    void store(std::span<std::byte> bytes) const {
        for (const Candidate& block : blocks_) {
            std::memcpy(bytes.data(), &block.words, sizeof block.words);
            bytes = bytes.subspan(sizeof block.words);
        }
    }

private:
    void classify(Candidate& block) {
        std::uint32_t in_all = ~0U;
        std::uint32_t in_any = 0;
        for (const Rgba8& texel : block.texels) {
            in_all &= std::bit_cast<std::uint32_t>(texel);
            in_any |= std::bit_cast<std::uint32_t>(texel);
        }
        if (in_all == in_any) return encode_solid(block);
        (std::bit_cast<Rgba8>(in_all)[3] == 255 ? opaque_ : translucent_).push_back(&block);
    }

    std::vector<Candidate> blocks_;
    std::vector<Candidate*> opaque_;
    std::vector<Candidate*> translucent_;
};

bool is_opaque(const Rows& rows) {
    std::uint32_t in_all = ~0U;
    for (std::size_t i = 0; i < rows.bytes.size() / sizeof in_all; ++i) {
        std::uint32_t texel = 0;
        std::memcpy(&texel, &rows.bytes[i * sizeof texel], sizeof texel);
        in_all &= texel;
    }
    return std::bit_cast<Rgba8>(in_all)[3] == 255;
}

/// Some texels are clear, and the rest are opaque.
bool is_cutout(const BlockTexels<Rgba8>& texels) {
    int clear = 0;
    int solid = 0;
    for (const Rgba8& texel : texels) {
        clear += texel[3] == 0 ? 1 : 0;
        solid += texel[3] == 255 ? 1 : 0;
    }
    return clear != 0 && clear + solid == 16;
}

}  // namespace

void encode(const Rows& rows, bool best, std::span<std::byte> blocks, const SimdTarget& target) {
    Group group;
    for (std::size_t first = 0; first < rows.block_count(); first += Group::capacity) {
        group.load(rows, first, std::min(Group::capacity, rows.block_count() - first));
        for (const Stage& stage : best ? best_stages : standard_stages) group.search(stage, target);
        group.store(blocks.subspan(first * sizeof(Candidate::words)));
    }
}

void restore_cutouts(const Rows& rows, std::span<std::byte> blocks) {
    if (is_opaque(rows)) return;
    constexpr std::size_t block_bytes = sizeof(Candidate::words);
    const auto alpha_of = [](const Rgba8& texel) { return texel[3]; };
    std::vector<Candidate> spoiled;
    std::vector<std::byte*> places;
    for (std::size_t index = 0; index < rows.block_count(); ++index) {
        const std::span<std::byte> block = blocks.subspan(index * block_bytes, block_bytes);
        // Modes 0 to 3 hold only opaque blocks.
        if ((block[0] & std::byte{15}) != std::byte{0}) continue;
        const BlockTexels<Rgba8> texels = rows.block<Rgba8>(index);
        if (!is_cutout(texels) ||
            std::ranges::equal(texels, decode_bc7(BlockBits(block)), {}, alpha_of, alpha_of)) {
            continue;
        }
        spoiled.push_back({texels, {}, std::numeric_limits<float>::max()});
        places.push_back(block.data());
    }

    std::vector<Candidate*> chosen(spoiled.size());
    std::ranges::transform(spoiled, chosen.begin(), [](Candidate& block) { return &block; });
    simd_targets().front().improve({Search::lone_alpha, translucent, {.rounds = 2}}, chosen);
    for (std::size_t i = 0; i < spoiled.size(); ++i)
        std::memcpy(places[i], &spoiled[i].words, block_bytes);
}

}  // namespace galley::pipeline::codecs::bc7
