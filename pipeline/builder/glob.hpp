#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace galley::pipeline::builder {

/// A pattern for whole asset names, blind to ASCII case and to the direction of slashes. `*`, `?`
/// and `[a-z]` stay within one folder, `**` crosses folders, and `{a,b}` is either.
class Glob {
public:
    /// Throws SettingError for an unclosed bracket, or too many alternatives.
    explicit Glob(std::string_view pattern);

    /// Takes time in proportion to the name's length times the pattern's.
    [[nodiscard]] bool matches(std::string_view name) const;

private:
    /// Folded, with no braces.
    std::vector<std::string> alternatives_;
};

}  // namespace galley::pipeline::builder
