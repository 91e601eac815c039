#include "processors/model/vertex_plan.hpp"

#include "processors/model/position_grid.hpp"

#include <algorithm>
#include <cmath>

namespace galley::pipeline {

namespace {

using format::VertexFormat;

VertexFormat own_format(ChannelType type) {
    using enum VertexFormat;
    return std::array{
        float32, float32x2, float32x3, float32x4, uint32, uint32x4}[static_cast<int>(type)];
}

/// The narrowest format that holds bytes exactly and other fractions to 16 bits.
VertexFormat fraction_format(std::span<const glm::vec4> values) {
    bool bytes = true;
    for (const glm::vec4& value : values) {
        for (int i = 0; i < 4; ++i) {
            if (value[i] < 0 || value[i] > 1) return VertexFormat::float32x4;
            const float scaled = value[i] * 255 + 0.5F;
            bytes = bytes && std::abs(scaled - static_cast<int>(scaled) - 0.5F) < 0.002F;
        }
    }
    return bytes ? VertexFormat::unorm8x4 : VertexFormat::unorm16x4;
}

VertexFormat joint_format(std::span<const glm::uvec4> joints) {
    std::uint32_t bits = 0;
    for (const glm::uvec4& set : joints) bits |= set.x | set.y | set.z | set.w;
    return bits <= 0xff     ? VertexFormat::uint8x4
           : bits <= 0xffff ? VertexFormat::uint16x4
                            : VertexFormat::uint32x4;
}

format::Grid choose_uv_grid(const VertexContent& vertices, const MaterialContent& material) {
    const Box box = uv_box(vertices);
    if (box.min.x > box.max.x) return {};
    // The error is then at most half the tolerance on each axis, and so within it along any line.
    return grid_over(box, std::ldexp(1.0, std::ilogb(uv_tolerance / uv_magnification(material))));
}

/// Stock channels first, in the order that people expect; then by name.
auto sort_key(const VertexAttribute& attribute) {
    constexpr std::array<std::string_view, 7> order{"position", "normal", "tangent", "uv",
                                                    "color",    "joints", "weights"};
    const auto stem = std::ranges::find_if(
        order, [&](std::string_view name) { return attribute.name.starts_with(name); });
    return std::pair(stem - order.begin(), std::string_view(attribute.name));
}

}  // namespace

Box uv_box(const VertexContent& vertices) {
    Box box;
    for (const VertexChannel& values : vertices.channels) {
        if (!channel::is_set_of(values.name, "uv")) continue;
        for (const glm::vec2& uv : values.values<glm::vec2>()) box.add(glm::vec3(uv, 0));
    }
    return box;
}

double uv_magnification(const MaterialContent& material) {
    float largest = 1;
    for (const auto& [slot, texture] : material.textures) {
        for (const float scale : texture.transform.scale)
            largest = std::max(largest, std::abs(scale));
    }
    return std::min(largest, 1e6F);
}

glm::vec4 default_value(std::string_view channel_name) {
    if (channel::is_set_of(channel_name, "color")) return glm::vec4(1);
    return {channel_name == "weights0" ? 1 : 0, 0, 0, 0};
}

VertexPlan plan_vertices(const GeometryContent& geometry, const PartTraits& traits, bool quantize) {
    using enum VertexFormat;
    VertexPlan plan;
    if (quantize && !traits.material.needs_plain_vertices) {
        plan.position_grid = traits.position_grid;
        plan.uv_grid = choose_uv_grid(geometry.vertices, traits.material.material);
    }
    plan.attributes.push_back(
        {std::string(position_element), plan.position_grid.step > 0 ? unorm16x4 : float32x3});

    for (const VertexChannel& values : geometry.vertices.channels) {
        const std::string& name = values.name;
        VertexFormat chosen = own_format(values.type);
        if (channel::is_set_of(name, "joints")) {
            chosen = joint_format(values.values<glm::uvec4>());
        } else if (channel::is_set_of(name, "uv") && plan.uv_grid.step > 0) {
            chosen = unorm16x2;
        } else if (quantize && (name == channel::normal || name == channel::tangent)) {
            // Eight bits on each axis are off by at most 0.4 degrees.
            chosen = traits.is_distorted ? snorm16x4 : snorm8x4;
        } else if (channel::is_set_of(name, "weights") ||
                   (quantize && channel::is_set_of(name, "color"))) {
            chosen = fraction_format(values.values<glm::vec4>());
        }
        plan.attributes.push_back({name, chosen});
    }
    std::ranges::sort(plan.attributes, {}, sort_key);
    return plan;
}

}  // namespace galley::pipeline
