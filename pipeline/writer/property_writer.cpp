#include "writer/property_writer.hpp"

namespace galley::pipeline {

std::span<const format::Property> to_properties(const OpaqueData& data, CookedWriter& file) {
    using format::PropertyType;
    static constexpr double truth_values[]{0, 1};

    std::vector<format::Property> properties;
    properties.reserve(data.size());
    for (const auto& [name, value] : data) {
        if (const auto* flag = std::get_if<bool>(&value)) {
            properties.push_back({name, PropertyType::boolean, {&truth_values[*flag ? 1 : 0], 1}});
        } else if (const auto* number = std::get_if<double>(&value)) {
            properties.push_back({name, PropertyType::number, {number, 1}});
        } else if (const auto* numbers = std::get_if<std::vector<double>>(&value)) {
            properties.push_back({name, PropertyType::numbers, *numbers});
        } else if (const auto* text = std::get_if<std::string>(&value)) {
            properties.push_back({name, PropertyType::text, {}, *text});
        } else {
            properties.push_back({name, PropertyType::json, {}, std::get<JsonText>(value).text});
        }
    }
    return file.keep(std::move(properties));
}

}  // namespace galley::pipeline
