#pragma once

#include "importers/fbx/record.hpp"

#include <galley/pipeline/opaque_data.hpp>

#include <glm/ext/vector_double3.hpp>

#include <span>

namespace galley::pipeline::fbx {

struct Property {
    std::string_view name;
    std::string_view type;
    /// Whether an artist added it.
    bool is_user = false;
    std::uint8_t number_count = 0;
    std::array<double, 4> numbers{};
    std::optional<std::string_view> text;
};

/// An object's properties, over those of its class's template.
class Properties {
public:
    Properties() = default;
    /// Reads the `Properties70` or `Properties60` of `owner`. `defaults` may be null.
    Properties(const Record& owner, const Properties* defaults);

    /// Those that the object states itself.
    [[nodiscard]] std::span<const Property> own() const noexcept { return own_; }
    [[nodiscard]] const Property* find_own(std::string_view name) const noexcept;
    [[nodiscard]] const Property* find(std::string_view name) const noexcept;

    [[nodiscard]] double number(std::string_view name, double fallback = 0) const noexcept;
    [[nodiscard]] bool flag(std::string_view name, bool fallback = false) const noexcept;
    /// The value of an enumeration; -1 if it is far out of any one's range.
    [[nodiscard]] int choice(std::string_view name, int fallback = 0) const noexcept;
    /// A single number counts for all three.
    [[nodiscard]] glm::dvec3 vector(std::string_view name, double fallback = 0) const noexcept;
    /// As UTF-8; empty if there is none.
    [[nodiscard]] std::string text(std::string_view name) const;

    /// Adds one of `own()` to `data`, if it has a value.
    void pass_on(const Property& property, OpaqueData& data) const;

private:
    const Record* owner_ = nullptr;
    const Properties* defaults_ = nullptr;
    std::vector<Property> own_;
};

}  // namespace galley::pipeline::fbx
