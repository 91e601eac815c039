#include "texels.hpp"

#include <glm/ext/vector_float2.hpp>
#include <glm/packing.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <vector>

namespace galley::pipeline::codecs {

namespace {

using Integers = std::int32_t __attribute__((vector_size(16)));

template <class Channel>
using Stored = std::array<Channel, 4>;

template <class Channel>
constexpr float largest = std::numeric_limits<Channel>::max();
constexpr float largest_half = 65504;

double srgb_to_linear(double value) {
    return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
}

template <class Channel>
const float* linear_by_code() {
    static const std::vector<float> table = [] {
        std::vector<float> values(std::size_t{1} << (8 * sizeof(Channel)));
        for (std::size_t code = 0; code < values.size(); ++code) {
            values[code] = static_cast<float>(srgb_to_linear(code / double{largest<Channel>}));
        }
        return values;
    }();
    return table.data();
}

/// Five steps for each code where the curve is steepest.
constexpr std::size_t linear_steps = 16384;

const std::uint8_t* code_by_linear_step() {
    static const std::vector<std::uint8_t> table = [] {
        std::vector<std::uint8_t> codes;
        codes.reserve(linear_steps + 1);
        for (int code = 0; code < 255; ++code) {
            const double next = srgb_to_linear((code + 0.5) / 255) * linear_steps;
            codes.resize(static_cast<std::size_t>(std::ceil(next)), code);
        }
        codes.resize(linear_steps + 1, 255);
        return codes;
    }();
    return table.data();
}

/// What is not a number becomes `low`.
Texel clamp(Texel texel, float low, float high) {
    texel = texel > low ? texel : Texel{} + low;
    return texel < high ? texel : Texel{} + high;
}

/// Ties go to the even neighbour, so that a chain of averages does not drift upwards.
Integers to_steps(Texel texel, Texel steps) {
    constexpr float unit_in_last_place = 1U << 23U;
    return std::bit_cast<Integers>(clamp(texel, 0, 1) * steps + unit_in_last_place) & 0xffff;
}

template <class Channel, class Convert>
void load_each(std::span<const std::byte> bytes, std::span<Texel> texels, Convert convert) {
    for (std::size_t i = 0; i < texels.size(); ++i) {
        Stored<Channel> stored;
        std::memcpy(&stored, &bytes[i * sizeof stored], sizeof stored);
        texels[i] = convert(stored);
    }
}

template <class Channel, class Convert>
void store_each(std::span<const Texel> texels, std::span<std::byte> bytes, Convert convert) {
    for (std::size_t i = 0; i < texels.size(); ++i) {
        const Integers values = convert(texels[i]);
        const Stored<Channel> stored{
            static_cast<Channel>(values[0]), static_cast<Channel>(values[1]),
            static_cast<Channel>(values[2]), static_cast<Channel>(values[3])};
        std::memcpy(&bytes[i * sizeof stored], &stored, sizeof stored);
    }
}

template <class Channel>
void load_unorm(bool srgb, std::span<const std::byte> bytes, std::span<Texel> texels) {
    if (!srgb) {
        load_each<Channel>(bytes, texels, [](const Stored<Channel>& c) {
            return __builtin_convertvector((Integers{c[0], c[1], c[2], c[3]}), Texel) /
                   largest<Channel>;
        });
        return;
    }
    load_each<Channel>(
        bytes, texels, [linear = linear_by_code<Channel>()](const Stored<Channel>& c) {
            return Texel{linear[c[0]], linear[c[1]], linear[c[2]], c[3] * (1 / largest<Channel>)};
        });
}

template <class Channel>
void store_unorm(std::span<const Texel> texels, std::span<std::byte> bytes) {
    store_each<Channel>(texels, bytes,
                        [](Texel texel) { return to_steps(texel, Texel{} + largest<Channel>); });
}

Texel from_floats(Stored<float> values) {
    std::ranges::replace_if(values, [](float value) { return std::isnan(value); }, 0.0F);
    return clamp(std::bit_cast<Texel>(values), -largest_half, largest_half);
}

Texel from_halves(const Stored<std::uint16_t>& halves) {
    Stored<float> values;
    for (int i = 0; i < 4; ++i) values[i] = glm::unpackHalf2x16(halves[i]).x;
    return from_floats(values);
}

Integers to_halves(Texel texel) {
    texel = clamp(texel, -largest_half, largest_half);
    Integers halves{};
    for (int i = 0; i < 4; ++i)
        halves[i] = static_cast<std::int32_t>(glm::packHalf2x16({texel[i], 0}));
    return halves;
}

}  // namespace

void load_texels(TexelFormat from, std::span<const std::byte> bytes, std::span<Texel> texels) {
    if (from.format == PixelFormat::rgba8) {
        load_unorm<std::uint8_t>(from.srgb, bytes, texels);
    } else if (from.format == PixelFormat::rgba16) {
        load_unorm<std::uint16_t>(from.srgb, bytes, texels);
    } else if (from.format == PixelFormat::rgba16f) {
        load_each<std::uint16_t>(bytes, texels, from_halves);
    } else {
        load_each<float>(bytes, texels, from_floats);
    }
}

void store_texels(std::span<const Texel> texels, TexelFormat to, std::span<std::byte> bytes) {
    if (to.format == PixelFormat::rgba32f) {
        std::memcpy(bytes.data(), texels.data(), texels.size_bytes());
    } else if (to.format == PixelFormat::rgba16f) {
        store_each<std::uint16_t>(texels, bytes, to_halves);
    } else if (to.format == PixelFormat::rgba16) {
        store_unorm<std::uint16_t>(texels, bytes);
    } else if (!to.srgb) {
        store_unorm<std::uint8_t>(texels, bytes);
    } else {
        store_each<std::uint8_t>(texels, bytes, [code = code_by_linear_step()](Texel texel) {
            const Integers step =
                to_steps(texel, Texel{linear_steps, linear_steps, linear_steps, 255});
            return Integers{code[step[0]], code[step[1]], code[step[2]], step[3]};
        });
    }
}

Texel with_normal_z(Texel texel) {
    const Texel vector = texel * 2 - 1;
    const float z = std::sqrt(std::max(0.0F, 1 - vector[0] * vector[0] - vector[1] * vector[1]));
    texel[2] = z * 0.5F + 0.5F;
    return texel;
}

}  // namespace galley::pipeline::codecs
