// The triangle codec, which decodes with no branch that depends on the mesh. It mimics a vertex
// cache: vertices enter a queue, and a triangle is one byte that picks its corners from the recent
// entries and the recent triangles.
//
//     head | a code for each triangle | tokens | deltas | zeros
//
// The tokens and deltas list what enters. The head is two little-endian 32-bit numbers: the first
// new vertex, and the count of tokens.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace galley::format::triangles {

inline constexpr std::size_t head_size = 8;
/// Lets every delta be read as four bytes.
inline constexpr std::size_t tail_size = 4;

/// `entering` vertices enter the queue. Each corner is then given by its age: how many places it
/// lies before the newest entry. Where the triangle shares an edge, the first two are instead so
/// many places before the last index that was decoded.
struct alignas(8) Pattern {
    std::uint8_t entering = 0;
    bool shares_edge = false;
    std::array<std::uint8_t, 3> ages{};
};

/// How many entries, and how many triangles, a code can reach. Both start out as vertex 0.
inline constexpr std::uint8_t queue_reach = 16;
inline constexpr std::uint8_t triangle_reach = 3;

/// By code.
inline constexpr std::array<Pattern, 256> patterns = [] {
    std::array<Pattern, 256> table{};
    std::size_t code = 0;
    const auto add = [&](int entering, bool shares_edge, int first, int second, int third) {
        table.at(code++) = {static_cast<std::uint8_t>(entering),
                            shares_edge,
                            {static_cast<std::uint8_t>(first), static_cast<std::uint8_t>(second),
                             static_cast<std::uint8_t>(third)}};
    };
    // The two edges at a triangle's last corner, reversed. Its third is usually shared already.
    for (int edge = 0; edge < 2 * triangle_reach; ++edge) {
        const int last = edge / 2 * 3;
        const int first = edge % 2 == 0 ? last : last + 2;
        const int second = edge % 2 == 0 ? last + 1 : last;
        add(1, true, first, second, 0);
        for (int age = 0; age < queue_reach; ++age) add(0, true, first, second, age);
    }
    add(3, false, 2, 1, 0);
    for (int age = 2; age < queue_reach + 2; ++age) {
        add(2, false, 1, age, 0);
        add(2, false, age, 1, 0);
    }
    for (int older = 2; code + 1 < table.size(); ++older) {
        for (int newer = 1; newer < older && code + 1 < table.size(); ++newer) {
            add(1, false, older, newer, 0);
            add(1, false, newer, older, 0);
        }
    }
    return table;
}();

/// A token's low five bits count new vertices that enter, each numbered one above the last. Its
/// top three are a `Revisit`: which other vertex enters after them.
inline constexpr unsigned run_bits = 5;
inline constexpr std::uint32_t max_run = (1U << run_bits) - 1;

/// Adds a signed little-endian delta of `size` bytes to a base, modulo 2^32. With a size of 0,
/// nothing enters.
struct Revisit {
    enum class Base : std::uint8_t {
        /// The number that the next new vertex will have.
        next_new,
        /// The last vertex that entered by this base, or else 0.
        last_far,
    };
    Base base = Base::next_new;
    std::uint8_t size = 0;
};

inline constexpr std::array<Revisit, 8> revisits{{{Revisit::Base::next_new, 0},
                                                  {Revisit::Base::next_new, 1},
                                                  {Revisit::Base::last_far, 1},
                                                  {Revisit::Base::last_far, 2},
                                                  {Revisit::Base::last_far, 3},
                                                  {Revisit::Base::last_far, 4}}};

}  // namespace galley::format::triangles
