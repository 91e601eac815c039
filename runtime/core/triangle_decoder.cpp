#include "triangle_decoder.hpp"

#include <galley/format/triangle_stream.hpp>

#include "errors.hpp"

#include <algorithm>
#include <array>
#include <cstring>

namespace galley::detail {
namespace {

namespace stream = format::triangles;
using Four [[gnu::vector_size(16)]] = std::uint32_t;

std::uint32_t number_at(const std::uint8_t* bytes) noexcept {
    return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | std::uint32_t{bytes[3]} << 24;
}

/// A `Revisit` as masks, so that applying one takes no branch.
struct Masks {
    std::uint32_t delta = 0;
    std::uint32_t sign = 0;
    std::uint32_t is_far = 0;
    std::uint16_t size = 0;
    std::uint16_t count = 0;
};

constexpr auto revisit_masks = [] {
    std::array<Masks, stream::revisits.size()> table{};
    std::ranges::transform(stream::revisits, table.begin(), [](stream::Revisit revisit) {
        const std::uint64_t range = std::uint64_t{1} << (8 * revisit.size);
        return Masks{static_cast<std::uint32_t>(range - 1), static_cast<std::uint32_t>(range / 2),
                     revisit.base == stream::Revisit::Base::last_far ? ~0U : 0U, revisit.size,
                     revisit.size > 0};
    });
    return table;
}();

/// Reads the vertices that enter the queue. Checking these spares checking each index.
struct Entries {
    const std::uint8_t* token;
    const std::uint8_t* tokens_end;
    const std::uint8_t* delta;
    const std::uint8_t* deltas_end;
    /// Wide, so that it cannot wrap back into range.
    std::uint64_t next_new;
    std::uint32_t last_far = 0;
    std::uint32_t highest_revisit = 0;

    /// Returns the end of what it wrote. It stops at `enough`, and spoils a token's worth more.
    std::uint32_t* read(std::uint32_t* out, const std::uint32_t* enough) noexcept {
        // The copy stays in registers.
        Entries at = *this;
        while (out < enough && at.token < at.tokens_end && at.delta <= at.deltas_end) {
            const std::uint32_t run = *at.token & stream::max_run;
            const Masks& masks = revisit_masks[*at.token++ >> stream::run_bits];
            Four numbers = Four{0, 1, 2, 3} + static_cast<std::uint32_t>(at.next_new);
            for (std::uint32_t done = 0; done == 0 || done < run; done += 16) {
#pragma GCC unroll 4
                for (std::uint32_t i = 0; i < 16; i += 4, numbers += 4) {
                    std::memcpy(out + done + i, &numbers, sizeof numbers);
                }
            }
            at.next_new += run;

            const std::uint32_t base = (at.last_far & masks.is_far) |
                                       (static_cast<std::uint32_t>(at.next_new) & ~masks.is_far);
            const std::uint32_t vertex =
                base + (((number_at(at.delta) & masks.delta) ^ masks.sign) - masks.sign);
            at.delta += masks.size;
            at.last_far ^= (at.last_far ^ vertex) & masks.is_far;
            at.highest_revisit = std::max(at.highest_revisit, vertex * masks.count);
            out[run] = vertex;
            out += run + masks.count;
        }
        *this = at;
        return out;
    }
};

void narrow(const std::uint32_t* indices, std::size_t count, std::uint16_t* out) noexcept {
    // At -O2, g++ makes vector code only of a loop that leaves no remainder.
    const std::size_t whole = count / 16 * 16;
    for (std::size_t i = 0; i < whole; ++i) out[i] = static_cast<std::uint16_t>(indices[i]);
    for (std::size_t i = whole; i < count; ++i) out[i] = static_cast<std::uint16_t>(indices[i]);
}

/// Works in batches on the stack, each after the history that its codes can reach.
bool decode_codes(std::span<const std::uint8_t> codes, Entries& entries, std::uint32_t index_size,
                  std::byte* out) noexcept {
    constexpr std::size_t history = std::max(+stream::queue_reach, 3 * stream::triangle_reach);
    constexpr std::size_t batch = 512;
    std::array<std::uint32_t, history + batch + stream::max_run + 1> queue;
    std::array<std::uint32_t, history + 3 * batch> indices;
    std::fill_n(queue.begin(), history, 0);
    std::fill_n(indices.begin(), history, 0);
    std::uint32_t* const queue_start = queue.data() + history;
    std::uint32_t* queue_end = queue_start;

    while (!codes.empty()) {
        queue_end = entries.read(queue_end, queue_start + batch);
        const std::uint32_t* newest = queue_start - 1;
        std::uint32_t* last = &indices[history - 1];
        for (const std::uint8_t code : codes.first(std::min(codes.size(), batch))) {
            const stream::Pattern& pattern = stream::patterns[code];
            if (newest + pattern.entering >= queue_end) break;
            newest += pattern.entering;
            const std::uint32_t* edge = pattern.shares_edge ? last : newest;
            last[1] = *(edge - pattern.ages[0]);
            last[2] = *(edge - pattern.ages[1]);
            last[3] = *(newest - pattern.ages[2]);
            last += 3;
        }

        const auto count = static_cast<std::size_t>(last - &indices[history - 1]);
        if (count == 0) return false;
        if (index_size == 4) {
            std::memcpy(out, &indices[history], 4 * count);
        } else {
            narrow(&indices[history], count, reinterpret_cast<std::uint16_t*>(out));
        }
        out += count * index_size;
        codes = codes.subspan(count / 3);
        std::memmove(indices.data(), last + 1 - history, 4 * history);
        const auto unread = static_cast<std::size_t>(queue_end - (newest + 1));
        std::memmove(queue.data(), newest + 1 - history, 4 * (history + unread));
        queue_end = queue_start + unread;
    }
    return queue_end == queue_start && entries.token == entries.tokens_end &&
           entries.delta == entries.deltas_end;
}

}  // namespace

Result<> decode_triangles(std::span<const std::byte> coded, std::uint32_t index_size,
                          std::uint32_t limit, std::span<std::byte> out) noexcept {
    const std::size_t count = out.size() / index_size / 3;
    const std::size_t least_size = stream::head_size + count + stream::tail_size;
    if (out.size() != 3 * count * index_size || coded.size() < least_size)
        return corrupt(damaged_geometry);
    const auto* head = reinterpret_cast<const std::uint8_t*>(coded.data());
    const std::uint32_t first_new = number_at(head);
    const std::uint32_t token_count = number_at(head + 4);
    if (token_count > coded.size() - least_size) return corrupt(damaged_geometry);

    const std::span codes(head + stream::head_size, count);
    const std::uint8_t* tokens = codes.data() + count;
    Entries entries{tokens, tokens + token_count, tokens + token_count,
                    head + coded.size() - stream::tail_size, first_new};
    if (!decode_codes(codes, entries, index_size, out.data())) return corrupt(damaged_geometry);
    if (entries.highest_revisit >= limit || entries.next_new > limit) return corrupt(stray_index);
    return {};
}

}  // namespace galley::detail
