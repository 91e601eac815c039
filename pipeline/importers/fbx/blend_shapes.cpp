#include "importers/fbx/blend_shapes.hpp"

#include "importers/fbx/skin.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numeric>
#include <tuple>

namespace galley::pipeline::fbx {

namespace {

BlendChannel read_channel(const Object& object, bool from_blender) {
    constexpr std::string_view percent = "DeformPercent";
    BlendChannel channel{.driver = &object, .property = percent};
    channel.rest_percent = object.properties.find_own(percent) != nullptr
                               ? object.properties.number(percent)
                               : object.record->number_of(percent, 0);
    Array<double> full_weights = object.record->array_of<double>("FullWeights");
    if (from_blender) channel.mask = std::exchange(full_weights, {});

    const std::vector<const Object*> shapes = object.sources_of("Geometry", "Shape");
    for (std::size_t i = 0; i < shapes.size(); ++i) {
        const bool is_stated = i < full_weights.size() && std::isfinite(full_weights[i]);
        channel.shapes.push_back(
            {shapes[i]->record, shapes[i]->name, is_stated ? full_weights[i] : 100});
    }
    std::ranges::sort(channel.shapes, {},
                      [](const BlendShape& shape) { return std::tie(shape.full_at, shape.name); });
    // The slider's name is what an artist sees. Maya puts the deformer's name and a dot before it.
    if (!shapes.empty() && !object.name.empty()) {
        BlendShape& last = channel.shapes.back();
        if (last.name.empty() || !object.name.ends_with("." + last.name)) last.name = object.name;
    }
    return channel;
}

}  // namespace

double BlendChannel::weight(std::size_t shape, double percent) const {
    // The stops run away from 0 on the side that `percent` is on.
    const auto count = static_cast<std::ptrdiff_t>(shapes.size());
    const std::ptrdiff_t first_positive =
        std::ranges::lower_bound(shapes, 0.0, {}, &BlendShape::full_at) - shapes.begin();
    const std::ptrdiff_t step = percent > 0 || first_positive == 0 ? 1 : -1;
    const std::ptrdiff_t nearest = step > 0 ? first_positive : first_positive - 1;
    if (nearest == count) return 0;

    std::ptrdiff_t outer = nearest;
    while (outer + step >= 0 && outer + step < count &&
           (shapes[outer].full_at - percent) * static_cast<double>(step) <= 0) {
        outer += step;
    }
    const double inner_at = outer == nearest ? 0 : shapes[outer - step].full_at;
    if (shapes[outer].full_at == inner_at) return 0;
    const double fraction = (percent - inner_at) / (shapes[outer].full_at - inner_at);
    const auto wanted = static_cast<std::ptrdiff_t>(shape);
    if (wanted == outer) return fraction;
    return outer != nearest && wanted == outer - step ? 1 - fraction : 0;
}

std::vector<BlendChannel> read_blend_channels(const Node& node, const Document& document) {
    std::vector<BlendChannel> channels;
    // Up to version 7.1 a mesh holds its shapes, each driven by a property of the shape's name.
    const Object& geometry = *node.attribute;
    for (const Record* shape : geometry.record->children("Shape")) {
        const std::string_view name = shape->values().text();
        const Object* driver = geometry.properties.find(name) != nullptr ? &geometry : node.model;
        channels.push_back({.driver = driver,
                            .property = name,
                            .rest_percent = driver->properties.number(name),
                            .shapes = {{shape, shape->decode(name)}}});
    }
    for (const Object* deformer : deformers_of(node, "BlendShape")) {
        for (const Object* channel : deformer->sources_of("Deformer", "BlendShapeChannel")) {
            channels.push_back(read_channel(*channel, document.blender_version() != 0));
        }
    }
    return channels;
}

MorphTargetContent read_morph_target(const BlendChannel& channel, std::size_t shape,
                                     std::size_t position_count) {
    const Record& record = *channel.shapes[shape].record;
    const auto positions = record.array_of<std::int32_t>("Indexes");
    const auto offsets = record.array_of<glm::vec3>("Vertices");
    const auto normals = record.array_of<glm::vec3>("Normals");
    if (offsets.size() != positions.size()) {
        record.fail(
            fmt::format("has {} vertices but {} offsets", positions.size(), offsets.size()));
    }
    const bool turns_normals =
        normals.size() == offsets.size() &&
        std::ranges::any_of(normals, [](glm::vec3 normal) { return normal != glm::vec3(0); });
    const bool is_masked = channel.mask.size() == offsets.size();

    std::vector<std::size_t> order(positions.size());
    std::iota(order.begin(), order.end(), 0U);
    const auto position_of = [&](std::size_t entry) { return std::pair(positions[entry], entry); };
    if (!std::ranges::is_sorted(positions)) std::ranges::sort(order, {}, position_of);

    MorphTargetContent target{
        .name = channel.shapes[shape].name,
        .default_weight = static_cast<float>(channel.weight(shape, channel.rest_percent))};
    for (const std::size_t entry : order) {
        const auto row = static_cast<std::uint32_t>(positions[entry]);
        if (row >= position_count) continue;
        if (target.rows.empty() || target.rows.back() != row) {
            target.rows.push_back(row);
            target.position_deltas.push_back(glm::vec3(0));
            if (turns_normals) target.normal_deltas.push_back(glm::vec3(0));
        }
        const float share = is_masked ? static_cast<float>(channel.mask[entry] / 100) : 1;
        target.position_deltas.back() += offsets[entry] * share;
        if (turns_normals) target.normal_deltas.back() += normals[entry] * share;
    }
    return target;
}

}  // namespace galley::pipeline::fbx
