// Fits one line to each block, in the most precise one-subset mode that can span it. It works on
// the bits of half floats, which are close to logarithms, so that error is relative.
#include "bc6h_modes.hpp"
#include "bc_encoders.hpp"
#include "bptc_tables.hpp"

#include <glm/common.hpp>
#include <glm/ext/vector_float3.hpp>
#include <glm/ext/vector_int3.hpp>
#include <glm/geometric.hpp>

#include <cmath>
#include <optional>
#include <utility>

namespace galley::pipeline::codecs {

namespace {

using Points = BlockTexels<glm::vec3>;
using Line = std::array<glm::vec3, 2>;

constexpr unsigned bits_per_index = 4;
constexpr unsigned last_index = 15;

struct Fit {
    const bc6h::Mode* mode = nullptr;
    std::array<glm::ivec3, 2> endpoints{};
    BlockTexels<unsigned> indices{};
    float error = 0;
};

/// The middle of the values on the interpolated scale that decode to `half`.
float to_scale(std::uint16_t half) {
    constexpr std::uint16_t largest = 0x7bff;
    return half >= 0x8000 ? 0 : (std::min(half, largest) + 0.5F) * 64 / 31;
}

Line principal_line(const Points& points) {
    glm::vec3 mean{0};
    for (const glm::vec3& point : points) mean += point / 16.0F;
    glm::vec3 axis = std::ranges::max(points, {},
                                      [&](const glm::vec3& point) {
                                          return glm::dot(point - mean, point - mean);
                                      }) -
                     mean;
    if (glm::dot(axis, axis) < 1) return {mean, mean};
    for (int round = 0; round < 3; ++round) {
        const glm::vec3 unit = glm::normalize(axis);
        axis = glm::vec3{0};
        for (const glm::vec3& point : points) axis += (point - mean) * glm::dot(point - mean, unit);
    }
    axis = glm::normalize(axis);
    float low = 0;
    float high = 0;
    for (const glm::vec3& point : points) {
        low = std::min(low, glm::dot(point - mean, axis));
        high = std::max(high, glm::dot(point - mean, axis));
    }
    return {mean + axis * low, mean + axis * high};
}

Fit quantize(const Line& line) {
    Fit fit;
    for (const bc6h::Mode& mode : std::span(bc6h::modes).subspan(bc6h::first_whole_mode)) {
        fit.mode = &mode;
        for (std::size_t end = 0; end < 2; ++end) {
            const glm::ivec3 wide(glm::clamp(line[end], 0.0F, 65535.0F));
            fit.endpoints[end] = wide >> static_cast<int>(16 - mode.endpoint_bits);
        }
        const glm::ivec3 span = glm::abs(fit.endpoints[1] - fit.endpoints[0]);
        if (std::max({span.x, span.y, span.z}) < 1 << (mode.other_bits[0] - 1)) break;
    }
    return fit;
}

Fit fit_line(const Points& points, const Line& line) {
    Fit fit = quantize(line);
    Line decoded;
    for (std::size_t end = 0; end < 2; ++end) {
        for (int c = 0; c < 3; ++c) {
            decoded[end][c] = bc6h::widen(fit.endpoints[end][c], fit.mode->endpoint_bits);
        }
    }
    const glm::vec3 span = decoded[1] - decoded[0];
    const float scale = last_index / std::max(glm::dot(span, span), 1.0F);
    for (std::size_t i = 0; i < points.size(); ++i) {
        const float along = glm::dot(points[i] - decoded[0], span) * scale;
        fit.indices[i] = static_cast<unsigned>(std::clamp<float>(along + 0.5F, 0, last_index));
        const glm::vec3 miss =
            decoded[0] + span * (bptc::weight(fit.indices[i], bits_per_index) / 64.0F) - points[i];
        fit.error += glm::dot(miss, miss);
    }
    return fit;
}

/// The line that is nearest to the points at the indices that `fit` gives them, if only one is.
std::optional<Line> least_squares_line(const Points& points, const Fit& fit) {
    float weights = 0;
    float squares = 0;
    glm::vec3 sum{0};
    glm::vec3 weighted{0};
    for (std::size_t i = 0; i < points.size(); ++i) {
        const float weight = bptc::weight(fit.indices[i], bits_per_index) / 64.0F;
        weights += weight;
        squares += weight * weight;
        sum += points[i];
        weighted += points[i] * weight;
    }
    const float spread = 16 * squares - weights * weights;
    if (spread <= 0) return std::nullopt;
    const glm::vec3 span = (16.0F * weighted - weights * sum) / spread;
    const glm::vec3 start = (sum - span * weights) / 16.0F;
    return Line{start, start + span};
}

void write_block(Fit fit, std::span<std::byte> block) {
    if (fit.indices[0] > last_index / 2) {
        std::swap(fit.endpoints[0], fit.endpoints[1]);
        for (unsigned& index : fit.indices) index = last_index - index;
    }
    if (fit.mode->has_differences()) fit.endpoints[1] -= fit.endpoints[0];
    BlockBits bits;
    bits.write(fit.mode->code, 5);
    bc6h::for_each_endpoint_bit(*fit.mode, [&](int end, int channel, int bit) {
        bits.write(fit.endpoints[end][channel] >> bit, 1);
    });
    for (std::size_t i = 0; i < 16; ++i)
        bits.write(fit.indices[i], bits_per_index - (i == 0 ? 1 : 0));
    bits.store(block);
}

}  // namespace

void encode_bc6h(const BlockTexels<RgbaHalf>& texels, std::span<std::byte> block) {
    Points points;
    for (std::size_t i = 0; i < points.size(); ++i) {
        points[i] = {to_scale(texels[i][0]), to_scale(texels[i][1]), to_scale(texels[i][2])};
    }
    Fit fit = fit_line(points, principal_line(points));
    if (const std::optional<Line> line = least_squares_line(points, fit)) {
        const Fit refined = fit_line(points, *line);
        if (refined.error < fit.error) fit = refined;
    }
    write_block(fit, block);
}

}  // namespace galley::pipeline::codecs
