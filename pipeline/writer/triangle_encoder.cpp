#include "writer/triangle_encoder.hpp"

#include <galley/format/triangle_stream.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

namespace galley::pipeline {

namespace {

namespace stream = format::triangles;
using Base = stream::Revisit::Base;

/// The age of a vertex that no code can reach.
constexpr std::uint32_t absent = stream::queue_reach;
constexpr std::uint8_t no_code = 255;

/// The codes that share no edge, by how many enter and by the first two corners' ages.
constexpr auto lone_codes = [] {
    std::array<std::array<std::array<std::uint8_t, absent + 2>, absent + 2>, 4> table{};
    for (auto& plane : table) {
        for (auto& row : plane) row.fill(no_code);
    }
    for (std::uint8_t code = 0; code < no_code; ++code) {
        const stream::Pattern& pattern = stream::patterns[code];
        if (!pattern.shares_edge) table[pattern.entering][pattern.ages[0]][pattern.ages[1]] = code;
    }
    return table;
}();

std::byte* put_number(std::byte* out, std::uint32_t number, std::size_t size) {
    for (std::size_t i = 0; i < 4; ++i) out[i] = static_cast<std::byte>(number >> (8 * i));
    return out + size;
}

/// The vertices that have entered, as tokens and deltas.
class Queue {
public:
    Queue(std::size_t capacity, std::uint32_t first_new)
        : tokens_(capacity + 1), deltas_(4 * capacity + 4), next_new_(first_new) {}

    /// 0 for the newest entry. A clash in the table only makes a vertex enter again.
    [[nodiscard]] std::uint32_t age_of(std::uint32_t vertex) const {
        const Entry& entry = entries_[vertex % entries_.size()];
        return entry.vertex == vertex ? std::min(clock_ - entry.time, absent) : absent;
    }

    void enter(std::uint32_t vertex) {
        entries_[vertex % entries_.size()] = {vertex, ++clock_};
        if (vertex == next_new_) {
            if (run_ == stream::max_run) end_run(Base::next_new, 0);
            ++run_;
            ++next_new_;
        } else if (next_new_ - vertex <= 128) {
            end_run(Base::next_new, vertex - next_new_, 1);
        } else {
            const std::uint32_t delta = vertex - std::exchange(last_far_, vertex);
            const auto magnitude = static_cast<std::int32_t>(delta) < 0 ? ~delta : delta;
            end_run(Base::last_far, delta, std::bit_width(magnitude) / 8 + 1);
        }
    }

    /// Returns the tokens and the deltas.
    std::array<std::span<const std::byte>, 2> finish() {
        if (run_ > 0) end_run(Base::next_new, 0);
        return {std::span(tokens_.data(), token_), std::span(deltas_.data(), delta_)};
    }

private:
    struct Entry {
        std::uint32_t vertex = 0;
        std::uint32_t time = 0;
    };

    void end_run(Base base, std::uint32_t delta, std::uint32_t size = 0) {
        const std::uint32_t revisit = base == Base::next_new ? size : size + 1;
        *token_++ = static_cast<std::byte>(revisit << stream::run_bits | std::exchange(run_, 0));
        delta_ = put_number(delta_, delta, size);
    }

    std::array<Entry, 512> entries_{};
    std::uint32_t clock_ = absent;
    Bytes tokens_;
    Bytes deltas_;
    std::byte* token_ = tokens_.data();
    std::byte* delta_ = deltas_.data();
    std::uint32_t next_new_;
    std::uint32_t last_far_ = 0;
    std::uint32_t run_ = 0;
};

using Corners = std::array<std::uint32_t, 3>;

Corners starting_at(const std::uint32_t* corners, std::size_t first) {
    constexpr std::array<std::uint8_t, 5> cycle{0, 1, 2, 0, 1};
    return {corners[first], corners[cycle[first + 1]], corners[cycle[first + 2]]};
}

/// The edges that a code can share.
class RecentEdges {
public:
    static constexpr std::uint32_t reach = 2 * stream::triangle_reach;

    /// Which edge runs `from` one vertex `to` another, or `reach` for none.
    [[nodiscard]] std::uint32_t find(std::uint32_t from, std::uint32_t to) const {
        const Edge& edge = edges_[place_of(from, to)];
        const bool is_same = (edge.from == from) & (edge.to == to);
        return std::min(is_same ? clock_ - edge.time : reach, reach);
    }

    void add(const Corners& triangle) {
        add(triangle[0], triangle[2]);
        add(triangle[2], triangle[1]);
    }

private:
    struct alignas(16) Edge {
        std::uint32_t from = 0;
        std::uint32_t to = 0;
        std::uint32_t time = 0;
    };

    static std::size_t place_of(std::uint32_t from, std::uint32_t to) {
        return (from * 29 + to) % 512;
    }
    void add(std::uint32_t from, std::uint32_t to) {
        edges_[place_of(from, to)] = {from, to, ++clock_};
    }

    std::array<Edge, 512> edges_{};
    std::uint32_t clock_ = reach;
};

/// A code, and the triangle as it decodes.
struct Coded {
    std::uint8_t code;
    Corners corners;
};

/// Each edge has a code for a corner that enters, and then one for each age.
Coded code_on_edge(const Corners& corners, std::uint32_t edge, Queue& queue) {
    const std::uint32_t age = queue.age_of(corners[2]);
    if (age == absent) queue.enter(corners[2]);
    const std::uint32_t code = edge * (absent + 1) + (age == absent ? 0 : age + 1);
    return {static_cast<std::uint8_t>(code), corners};
}

/// Corners enter in their own order, which is the one that numbered the new vertices.
Coded code_alone(const std::uint32_t* corners, Queue& queue) {
    Corners ages{queue.age_of(corners[0]), queue.age_of(corners[1]), queue.age_of(corners[2])};
    for (;;) {
        const auto entering = static_cast<std::uint32_t>(std::ranges::count(ages, absent));
        std::uint32_t waiting = entering;
        Corners later;
        for (std::size_t i = 0; i < 3; ++i) {
            later[i] = ages[i] == absent ? --waiting : ages[i] + entering;
        }
        const std::size_t first = later[2] == 0 ? 0 : later[1] == 0 ? 2 : 1;
        later = starting_at(later.data(), first);
        if (const std::uint8_t code = lone_codes[entering][later[0]][later[1]]; code != no_code) {
            for (std::size_t i = 0; i < 3; ++i) {
                if (ages[i] == absent) queue.enter(corners[i]);
            }
            return {code, starting_at(corners, first)};
        }
        const auto staying_age = [](std::uint32_t age) { return age == absent ? 0 : age + 1; };
        *std::ranges::max_element(ages, {}, staying_age) = absent;
    }
}

}  // namespace

Bytes encode_triangles(std::span<const std::uint32_t> indices, std::uint32_t first_new) {
    Queue queue(indices.size(), first_new);
    RecentEdges edges;
    Bytes bytes(stream::head_size + indices.size() / 3);
    std::byte* code = bytes.data() + stream::head_size;
    for (std::size_t i = 0; i + 2 < indices.size(); i += 3) {
        const std::uint32_t* corners = &indices[i];
        // The nearest edge, with the corner that it starts at in its low bits.
        const std::uint32_t best = std::min({4 * edges.find(corners[0], corners[1]),
                                             4 * edges.find(corners[1], corners[2]) + 1,
                                             4 * edges.find(corners[2], corners[0]) + 2});
        const Coded coded = best / 4 < RecentEdges::reach
                                ? code_on_edge(starting_at(corners, best % 4), best / 4, queue)
                                : code_alone(corners, queue);
        *code++ = std::byte{coded.code};
        edges.add(coded.corners);
    }

    const auto [tokens, deltas] = queue.finish();
    put_number(put_number(bytes.data(), first_new, 4), static_cast<std::uint32_t>(tokens.size()),
               4);
    const std::size_t codes_end = bytes.size();
    bytes.resize(codes_end + tokens.size() + deltas.size() + stream::tail_size);
    std::byte* out = std::copy_n(tokens.data(), tokens.size(), &bytes[codes_end]);
    std::fill_n(std::copy_n(deltas.data(), deltas.size(), out), stream::tail_size, std::byte{});
    return bytes;
}

}  // namespace galley::pipeline
