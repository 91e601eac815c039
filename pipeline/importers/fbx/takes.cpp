#include "importers/fbx/takes.hpp"

#include <cmath>

namespace galley::pipeline::fbx {

namespace {

/// Takes the span if `take` has none yet.
void offer_span(Take& take, double start, double stop) {
    if (take.start == take.stop && std::isfinite(start + stop) && start < stop) {
        take.start = start;
        take.stop = stop;
    }
}

void offer_spans(Take& take, const Record& record) {
    for (const std::string_view name : {"LocalTime", "ReferenceTime"}) {
        if (const Record* span = record.find(name)) {
            ValueReader times = span->values();
            const double start = times.number();
            offer_span(take, start, times.number());
        }
    }
}

/// 1 for `d|Y` or `Y`, 2 for Z, and otherwise 0: a single number has a name of its own.
std::size_t component_of(std::string_view name) {
    if (name.starts_with("d|")) name.remove_prefix(2);
    return name == "Y" ? 1 : name == "Z" ? 2 : 0;
}

Track read_curve_node(const Object& node, std::size_t layer) {
    Track track{.layer = layer};
    for (const Property& property : node.properties.own()) {
        if (property.number_count != 0 && !property.is_user) {
            track.defaults[component_of(property.name)] = property.numbers[0];
        }
    }
    for (const auto& [object, property] : node.sources) {
        if (object->is("AnimationCurve")) track.curves[component_of(property)] = object->record;
    }
    return track;
}

AnimationLayer read_layer(const Object& object) {
    using Blend = AnimationLayer::Blend;
    const Properties& properties = object.properties;
    const int mode = properties.choice("BlendMode");
    return {.object = &object,
            .blend = mode == 0   ? Blend::add
                     : mode == 2 ? Blend::mix
                                 : Blend::replace,
            .weight = properties.number("Weight", 100) / 100,
            .composes_rotation = properties.choice("RotationAccumulationMode") == 0,
            .multiplies_scale = properties.choice("ScaleAccumulationMode") == 0};
}

Take read_stack(const Object& stack) {
    Take take{.name = stack.name};
    const Properties& properties = stack.properties;
    offer_span(take, properties.number("LocalStart"), properties.number("LocalStop"));
    offer_span(take, properties.number("ReferenceStart"), properties.number("ReferenceStop"));
    for (const Object* layer : stack.sources_of("AnimationLayer")) {
        if (layer->properties.flag("Mute")) continue;
        for (const Object* node : layer->sources_of("AnimationCurveNode")) {
            const Track track = read_curve_node(*node, take.layers.size());
            for (const auto& [object, property] : node->destinations) {
                if (!property.empty()) take.tracks[{object, property}].push_back(track);
            }
        }
        take.layers.push_back(read_layer(*layer));
    }
    return take;
}

/// A channel is one curve, or holds a channel for each of up to three numbers.
Track read_channel(const Record& channel) {
    std::vector<const Record*> parts = channel.children("Channel");
    if (parts.empty()) parts.push_back(&channel);
    Track track;
    for (const Record* part : parts) {
        const std::size_t component = part == &channel ? 0 : component_of(part->values().text());
        if (part->find("Default") != nullptr)
            track.defaults[component] = part->number_of("Default", 0);
        if (part->find("Key") != nullptr) track.curves[component] = part;
    }
    return track;
}

void read_model_channels(const Record& record, const Object* model, Take& take) {
    for (const Record* channel : record.children("Channel")) {
        const std::string_view name = channel->values().text();
        if (name != "Transform") {
            take.tracks[{model, name}] = {read_channel(*channel)};
            continue;
        }
        for (const Record* part : channel->children("Channel")) {
            const std::string_view letter = part->values().text();
            if (letter == "T") take.tracks[{model, "Lcl Translation"}] = {read_channel(*part)};
            if (letter == "R") take.tracks[{model, "Lcl Rotation"}] = {read_channel(*part)};
            if (letter == "S") take.tracks[{model, "Lcl Scaling"}] = {read_channel(*part)};
        }
    }
}

Take read_legacy_take(const Record& record, const ObjectGraph& graph) {
    Take take{.name = record.decode(record.values().text()), .layers = {AnimationLayer{}}};
    offer_spans(take, record);
    for (const Record* model : record.children("Model")) {
        read_model_channels(*model, graph.find(model->values().next()), take);
    }
    return take;
}

}  // namespace

std::span<const Track> Take::tracks_of(const Object* object, std::string_view property) const {
    const auto found = tracks.find({object, property});
    return found != tracks.end() ? std::span(found->second) : std::span<const Track>{};
}

std::vector<Take> read_takes(const ObjectGraph& graph) {
    std::vector<Take> takes;
    std::map<std::string, const Record*> listed;
    if (const Record* section = graph.document().root().find("Takes")) {
        for (const Record* record : section->children("Take")) {
            if (graph.document().is_legacy()) takes.push_back(read_legacy_take(*record, graph));
            listed.emplace(record->decode(record->values().text()), record);
        }
    }
    for (const Object& object : graph.objects()) {
        if (!object.is("AnimationStack")) continue;
        Take& take = takes.emplace_back(read_stack(object));
        if (const auto found = listed.find(take.name); found != listed.end()) {
            offer_spans(take, *found->second);
        }
    }
    return takes;
}

}  // namespace galley::pipeline::fbx
