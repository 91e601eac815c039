#include "../../runtime/core/triangle_decoder.hpp"
#include "support/catch.hpp"
#include "writer/triangle_encoder.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <random>
#include <vector>

namespace galley::test {
namespace {

using Indices = std::vector<std::uint32_t>;
using pipeline::encode_triangles;

template <class Index = std::uint32_t>
std::optional<Indices> decoded(std::span<const std::byte> coded, std::size_t count,
                               std::uint32_t limit) {
    // An allocation of just this size, so that a sanitizer sees a read past it.
    const std::vector<std::byte> alone(coded.begin(), coded.end());
    std::vector<Index> out(count);
    if (!detail::decode_triangles(alone, sizeof(Index), limit, as_writable_bytes(std::span(out)))) {
        return std::nullopt;
    }
    return Indices(out.begin(), out.end());
}

/// Each triangle in the least of its three rotations.
Indices canonical(Indices indices) {
    for (auto at = indices.begin(); at != indices.end(); at += 3) {
        const std::array least =
            std::min({std::array{at[0], at[1], at[2]}, std::array{at[1], at[2], at[0]},
                      std::array{at[2], at[0], at[1]}});
        std::ranges::copy(least, at);
    }
    return indices;
}

Indices strip(std::uint32_t first, std::uint32_t triangles) {
    Indices indices;
    for (std::uint32_t i = 0; i < triangles; ++i) {
        indices.insert(indices.end(), {first + i + i % 2, first + i + 1 - i % 2, first + i + 2});
    }
    return indices;
}

/// Corners lie within `spread` of a point that drifts upwards, so some triangles are degenerate.
Indices wandering(std::uint32_t spread, std::size_t triangles) {
    std::mt19937 random(spread);
    Indices indices(3 * triangles);
    for (std::size_t i = 0; i < indices.size(); ++i) {
        indices[i] = static_cast<std::uint32_t>(i / 8 + random() % spread);
    }
    return indices;
}

}  // namespace

TEST_CASE("triangles keep their order and winding, however their vertices are numbered") {
    const std::uint32_t spread = GENERATE(1, 3, 8, 20, 300, 50'000, 20'000'000, 4'000'000'000);
    const Indices indices = wandering(spread, 5000);
    const std::uint32_t limit = std::ranges::max(indices) + 1;
    const pipeline::Bytes coded = encode_triangles(indices, 0);

    CHECK(canonical(decoded(coded, indices.size(), limit).value()) == canonical(indices));
    CHECK_FALSE(decoded(coded, indices.size(), limit - 1));
    if (limit <= 0xffff) {
        CHECK(decoded<std::uint16_t>(coded, indices.size(), limit) ==
              decoded(coded, indices.size(), limit));
    }
}

TEST_CASE("a strip takes about a byte for each triangle, wherever it starts") {
    const Indices indices = strip(1'000'000, 3000);
    const pipeline::Bytes coded = encode_triangles(indices, 1'000'000);

    CHECK(coded.size() < 3150);
    CHECK(canonical(decoded(coded, indices.size(), 1'003'002).value()) == canonical(indices));
    CHECK_FALSE(decoded(coded, indices.size(), 1'003'001));
}

TEST_CASE("damaged triangles are refused or stay in range") {
    const Indices indices = wandering(200, 40);
    const std::uint32_t limit = std::ranges::max(indices) + 1;
    const pipeline::Bytes coded = encode_triangles(indices, 0);

    for (std::size_t at = 0; at < coded.size(); ++at) {
        CHECK_FALSE(decoded(std::span(coded).first(at), indices.size(), limit));
        for (const int flip : {0x01, 0x1f, 0x20, 0x80, 0xff}) {
            pipeline::Bytes damaged = coded;
            damaged[at] ^= static_cast<std::byte>(flip);
            const auto result = decoded(damaged, indices.size(), limit);
            CHECK((!result || std::ranges::max(*result) < limit));
        }
    }
}

}  // namespace galley::test
