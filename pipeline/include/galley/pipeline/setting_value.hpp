#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace galley::pipeline {

/// A value from galley.toml or `--set`, before a declaration gives it a type.
struct SettingValue {
    using List = std::vector<SettingValue>;
    /// Sorted by key.
    using Table = std::vector<std::pair<std::string, SettingValue>>;

    std::variant<bool, double, std::string, List, Table> value;

    // Each of these throws SettingError if the value is of another type.
    [[nodiscard]] bool as_bool() const;
    [[nodiscard]] double as_number() const;
    [[nodiscard]] const std::string& as_text() const;
    [[nodiscard]] const List& as_list() const;
    [[nodiscard]] const Table& as_table() const;

    /// As TOML would write it inline. Equal values have equal text.
    [[nodiscard]] std::string to_toml() const;
};

}  // namespace galley::pipeline
