#pragma once

#include <galley/allocator.hpp>
#include <galley/format/effect.hpp>
#include <galley/format/material.hpp>
#include <galley/format/vertex.hpp>
#include <galley/result.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <type_traits>

namespace galley {

/// The bytes of an effect's uniform blocks and push constants, set by name, for the game to upload.
/// It points into the effect, so a reload of the effect calls for a new one.
class EffectParameters {
public:
    /// With the effect's defaults, and zeros where it has none.
    static Result<EffectParameters> create(const format::EffectSection& effect,
                                           Allocator& allocator = default_allocator()) noexcept;

    /// Sets `name` in every block that has it. The values are packed, a matrix's column by column,
    /// and are converted to the parameter's type. An array may be given its first elements only.
    /// Fails with `not_found`, or with `invalid_argument` if their number does not fit.
    Result<> set(std::string_view name, std::span<const float> values) noexcept;
    Result<> set(std::string_view name, std::span<const double> values) noexcept;
    Result<> set(std::string_view name, std::span<const std::int32_t> values) noexcept;
    Result<> set(std::string_view name, std::span<const std::uint32_t> values) noexcept;
    template <class Number>
        requires std::is_arithmetic_v<Number>
    Result<> set(std::string_view name, Number value) noexcept {
        const auto number = static_cast<double>(value);
        return set(name, std::span(&number, 1));
    }

    /// Sets those of the material's values, texture mappings and effect parameters that the effect
    /// has; docs/materials.md lists the names. What an earlier material set goes back to its
    /// default.
    void set_material(const format::Material& material) noexcept;

    /// Gives `galley/vertex` a mesh part's grids. Does nothing if the effect does not include it.
    void set_grids(const format::Grid& position_grid, const format::Grid& uv_grid) noexcept;

    /// The bytes of the section's resource number `resource`; empty unless that is a block.
    [[nodiscard]] std::span<const std::byte> block(std::uint32_t resource) const noexcept;

private:
    struct Target;

    EffectParameters(const format::EffectSection& effect, Memory memory) noexcept
        : effect_(&effect), memory_(std::move(memory)) {}

    template <class Visit>
    void for_each_parameter(const Visit& visit) noexcept;
    template <class Number>
    Result<> set_numbers(std::string_view name, std::span<const Number> values) noexcept;

    const format::EffectSection* effect_;
    /// Each block's bytes and then, for each of its parameters, whether a material set it.
    Memory memory_;
};

}  // namespace galley
