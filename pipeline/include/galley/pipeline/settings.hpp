// Typed settings. A struct holds the defaults, and its `declare` is the one place that names them:
//
//     struct TerrainSettings {
//         float height = 10;
//         void declare(SettingList& list) { list.number("height", height, "Metres at white"); }
//     };
#pragma once

#include <galley/pipeline/setting_value.hpp>

#include <cstddef>
#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace galley::pipeline {

/// A value that its setting cannot take. `what()` says what was expected; the build adds the key
/// and the place.
class SettingError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

struct Setting {
    std::string_view key;
    std::string_view help;
    /// What it takes, for people: "number", "color | data | normal".
    std::string type;
    /// None where the setting is off unless given.
    std::optional<SettingValue> default_value;
    /// Stores a value in the declaring struct, or throws SettingError.
    std::function<void(const SettingValue&)> assign;
    /// Whether the lists that several rules give are joined, where otherwise the last one wins.
    bool accumulates = false;
};

/// Both ends are allowed.
struct NumberRange {
    double min = std::numeric_limits<float>::lowest();
    double max = std::numeric_limits<float>::max();
};

/// The declarations of one settings struct, which must outlive it. Keys and help are literals.
class SettingList {
public:
    void flag(std::string_view key, bool& field, std::string_view help);
    void number(std::string_view key, float& field, std::string_view help, NumberRange range = {});
    void number(std::string_view key, std::optional<float>& field, std::string_view help,
                NumberRange range = {});
    void integer(std::string_view key, int& field, std::string_view help, NumberRange range);
    /// A list of exactly `field.size()` numbers.
    void numbers(std::string_view key, std::span<float> field, std::string_view help);
    void text(std::string_view key, std::string& field, std::string_view help);
    void texts(std::string_view key, std::vector<std::string>& field, std::string_view help);

    /// `names` are in the order of the enum's values. `true` and `false` match by their spelling.
    template <class Enum>
        requires std::is_enum_v<Enum>
    void choice(std::string_view key, Enum& field, std::vector<std::string_view> names,
                std::string_view help) {
        add_choice(key, static_cast<std::size_t>(field), std::move(names), help,
                   [&field](std::size_t chosen) { field = static_cast<Enum>(chosen); });
    }

    /// For a setting of any other shape.
    void add(Setting setting) { settings_.push_back(std::move(setting)); }

    [[nodiscard]] std::span<const Setting> settings() const noexcept { return settings_; }

private:
    void add_choice(std::string_view key, std::size_t initial, std::vector<std::string_view> names,
                    std::string_view help, std::function<void(std::size_t)> store);

    std::vector<Setting> settings_;
};

struct NoSettings {
    void declare(SettingList& /*list*/) {}
};

/// "; did you mean `x`?" for the candidate nearest to `word`, or "" if there are none.
std::string suggest_nearest(std::string_view word, std::span<const std::string_view> candidates);

/// The position of `value` among `names`. Throws a SettingError that lists them otherwise.
std::size_t parse_choice(const SettingValue& value, std::span<const std::string_view> names);

}  // namespace galley::pipeline
