#pragma once

#include <functional>
#include <map>
#include <string>
#include <variant>
#include <vector>

namespace galley::pipeline {

/// A JSON array or object, kept as its text.
struct JsonText {
    std::string text;

    bool operator==(const JsonText&) const = default;
    void serialize(auto& archive) { archive(text); }
};

using OpaqueValue = std::variant<bool, double, std::vector<double>, std::string, JsonText>;

/// What a source says that galley does not interpret, passed on to the game: user properties,
/// glTF extras and extensions, cameras (`camera.*`) and lights (`light.*`). Text is UTF-8.
using OpaqueData = std::map<std::string, OpaqueValue, std::less<>>;

}  // namespace galley::pipeline
