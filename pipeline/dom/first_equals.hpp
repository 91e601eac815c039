#pragma once

#include <galley/pipeline/array.hpp>
#include <galley/pipeline/parallel.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>

namespace galley::pipeline {

/// Folds whole 32-bit words of `bytes` into `hash`. The high bits come out best mixed.
inline std::uint64_t hash_words(std::uint64_t hash, const void* bytes, std::size_t size) {
    for (std::size_t at = 0; at < size; at += 4) {
        std::uint32_t word = 0;
        std::memcpy(&word, static_cast<const std::byte*>(bytes) + at, 4);
        hash = (std::rotl(hash, 29) ^ word) * 0x9e3779b97f4a7c15U;
    }
    return hash;
}

/// For each of `count` items, the lowest item that is `equal` to it; nothing if all differ.
/// Threads share one table, and the lowest index wins each slot, so their order does not matter.
template <class Hash, class Equal>
std::optional<Array<std::uint32_t>> first_equals(std::size_t count, const Hash& hash,
                                                 const Equal& equal) {
    constexpr std::uint32_t empty = 0xffffffff;
    constexpr std::size_t grain = 1U << 15U;
    constexpr std::size_t batch = 32;
    const std::size_t size = std::bit_ceil(count + count / 2 + 2);
    const int shift = 64 - std::countr_zero(size);
    Array<std::uint32_t> table(size);
    parallel_ranges(size, 16 * grain, [&](std::size_t begin, std::size_t end) {
        std::fill(table.data() + begin, table.data() + end, empty);
    });

    // Holds each item's slot at first, and then the slot's winner.
    Array<std::uint32_t> first(count);
    const auto insert = [&](std::uint32_t item) {
        constexpr auto relaxed = std::memory_order_relaxed;
        for (std::uint32_t& slot = first[item];; slot = (slot + 1) & (size - 1)) {
            const std::atomic_ref entry(table[slot]);
            std::uint32_t held = entry.load(relaxed);
            if (held == empty && entry.compare_exchange_strong(held, item, relaxed)) return false;
            if (!equal(held, item)) continue;
            while (item < held && !entry.compare_exchange_weak(held, item, relaxed)) {
            }
            return true;
        }
    };
    std::atomic<bool> any_equal = false;
    parallel_ranges(count, grain, [&](std::size_t begin, std::size_t end) {
        bool found = false;
        for (; begin < end; begin += batch) {
            const std::size_t stop = std::min(end, begin + batch);
            for (std::size_t item = begin; item < stop; ++item) {
                first[item] = static_cast<std::uint32_t>(hash(item) >> shift);
                __builtin_prefetch(&table[first[item]], 1);
            }
            for (std::size_t item = begin; item < stop; ++item) found |= insert(item);
        }
        if (found) any_equal = true;
    });
    if (!any_equal) return std::nullopt;

    parallel_ranges(count, 4 * grain, [&](std::size_t begin, std::size_t end) {
        for (std::size_t item = begin; item < end; ++item) first[item] = table[first[item]];
    });
    return first;
}

/// The same, for items that are equal when the bytes of their keys are.
template <class KeyOf>
std::optional<Array<std::uint32_t>> first_with_same_key(std::size_t count, const KeyOf& key_of) {
    const auto words = [&](std::size_t item) {
        const auto key = key_of(item);
        return std::bit_cast<std::array<std::uint32_t, sizeof key / 4>>(key);
    };
    return first_equals(
        count,
        [&](std::size_t item) {
            const auto key = words(item);
            return hash_words(0, key.data(), sizeof key);
        },
        [&](std::size_t a, std::size_t b) { return words(a) == words(b); });
}

}  // namespace galley::pipeline
