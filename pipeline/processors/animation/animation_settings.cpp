#include <galley/pipeline/animation_processor.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace galley::pipeline {

namespace {

ClipRange parse_range(const SettingValue& value) {
    ClipRange range;
    std::optional<float> frame_rate;
    SettingList fields;
    fields.text("name", range.name, "");
    fields.text("take", range.take, "");
    fields.number("start", range.start, "", {.min = 0});
    fields.number("end", range.end, "", {.min = 0});
    fields.number("fps", frame_rate, "", {.min = 0.001});
    std::vector<std::string_view> keys(fields.settings().size());
    std::ranges::transform(fields.settings(), keys.begin(), &Setting::key);
    for (const auto& [key, field] : value.as_table()) {
        fields.settings()[parse_choice({key}, keys)].assign(field);
    }
    if (range.name.empty()) {
        throw SettingError(fmt::format("expected a `name` in {}", value.to_toml()));
    }
    if (range.end && *range.end < range.start) {
        throw SettingError(fmt::format("the clip `{}` ends before it starts", range.name));
    }
    range.start /= frame_rate.value_or(1);
    if (range.end) *range.end /= frame_rate.value_or(1);
    return range;
}

std::vector<ClipRange> parse_ranges(const SettingValue& value) {
    std::vector<ClipRange> ranges;
    for (const SettingValue& item : value.as_list()) {
        ClipRange range = parse_range(item);
        if (std::ranges::contains(ranges, range.name, &ClipRange::name)) {
            throw SettingError(fmt::format("two clips are called `{}`", range.name));
        }
        ranges.push_back(std::move(range));
    }
    return ranges;
}

}  // namespace

void AnimationSettings::declare(SettingList& list) {
    list.add({.key = "clips",
              .help = "Clips to cut from a take, in seconds, or in frames if fps is given",
              .type = "list of {name, start, end, take, fps}",
              .default_value = SettingValue{SettingValue::List{}},
              .assign = [this](const SettingValue& value) { clips = parse_ranges(value); }});
    list.texts("clip_files", clip_files, "Model files whose clips are added, bound by bone name");
}

}  // namespace galley::pipeline
