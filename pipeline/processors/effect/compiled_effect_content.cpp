#include <galley/pipeline/effect_content.hpp>

#include <galley/pipeline/settings.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace galley::pipeline {

namespace {

/// None for text.
std::vector<double> numbers_of(const OpaqueValue& value) {
    if (const auto* flag = std::get_if<bool>(&value)) return {*flag ? 1.0 : 0.0};
    if (const auto* number = std::get_if<double>(&value)) return {*number};
    if (const auto* numbers = std::get_if<std::vector<double>>(&value)) return *numbers;
    return {};
}

template <class Scalar>
bool holds(double number) {
    using Limits = std::numeric_limits<Scalar>;
    return number >= Limits::lowest() && number <= Limits::max() &&
           (!Limits::is_integer || number == std::trunc(number));
}

bool fits(const format::EffectParameter& parameter, const std::vector<double>& numbers) {
    const auto is_held = parameter.type == format::ScalarType::float32 ? holds<float>
                         : parameter.type == format::ScalarType::int32 ? holds<std::int32_t>
                                                                       : holds<std::uint32_t>;
    return parameter.takes(numbers.size()) && std::ranges::all_of(numbers, is_held);
}

std::string describe(const format::EffectParameter& parameter) {
    constexpr std::array<std::string_view, 3> nouns{"number", "whole number",
                                                    "non-negative whole number"};
    const std::uint32_t count = parameter.rows * parameter.columns;
    return fmt::format("{} {}{}{}", count, nouns.at(static_cast<std::size_t>(parameter.type)),
                       count == 1 ? "" : "s",
                       parameter.elements == 1
                           ? ""
                           : fmt::format(" for each of up to {} elements", parameter.elements));
}

}  // namespace

void CompiledEffectContent::check_parameters(const OpaqueData& parameters,
                                             std::string_view effect_name,
                                             const ContentIdentity& where) const {
    for (const auto& [name, value] : parameters) {
        std::vector<std::string_view> known;
        for (const format::EffectResource& resource : section.resources) {
            for (const format::EffectParameter& parameter : resource.parameters) {
                known.push_back(parameter.name);
                if (parameter.name != name || fits(parameter, numbers_of(value))) continue;
                throw ContentError(where, fmt::format("the parameter `{}` of {} takes {}", name,
                                                      effect_name, describe(parameter)));
            }
        }
        if (!std::ranges::contains(known, name)) {
            throw ContentError(where, fmt::format("{} has no parameter `{}`{}", effect_name, name,
                                                  suggest_nearest(name, known)));
        }
    }
}

}  // namespace galley::pipeline
