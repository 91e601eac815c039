#include <galley/effect_parameters.hpp>

#include <galley/material.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

namespace galley {

namespace {

std::size_t stored_size(const format::EffectResource& resource) noexcept {
    return resource.size + (resource.parameters.size() + 15) / 16 * 16;
}

template <class Scalar>
std::uint32_t to_bits(double number) noexcept {
    using Limits = std::numeric_limits<Scalar>;
    if (Limits::is_integer) {
        number =
            std::isnan(number) ? 0 : std::clamp<double>(number, Limits::lowest(), Limits::max());
    }
    return std::bit_cast<std::uint32_t>(static_cast<Scalar>(number));
}

/// A material's value, as one parameter takes it.
struct MaterialValue {
    std::array<float, 8> numbers{};
    std::size_t count = 0;
};

template <std::size_t count>
MaterialValue value_of(const std::array<float, count>& numbers) noexcept {
    MaterialValue value{.count = count};
    std::ranges::copy(numbers, value.numbers.begin());
    return value;
}

MaterialValue value_of(float number) noexcept { return {{number}, 1}; }

/// Two rows that turn (u, v, 1) into the slot's UV. The first ends in the UV set, the second in 1.
MaterialValue mapping_of(const format::MaterialTexture& texture) noexcept {
    const auto& [offset, rotation, scale] = texture.transform;
    const float cosine = std::cos(rotation);
    const float sine = std::sin(rotation);
    return {{cosine * scale[0], sine * scale[1], offset[0], static_cast<float>(texture.uv_set),
             -sine * scale[0], cosine * scale[1], offset[1], 1},
            8};
}

MaterialValue find_value(const format::Material& material, std::string_view name) noexcept {
    if (name == "base_color") return value_of(material.base_color);
    if (name == "emissive") return value_of(material.emissive);
    if (name == "emissive_strength") return value_of(material.emissive_strength);
    if (name == "specular") return value_of(material.specular);
    if (name == "specular_power") return value_of(material.specular_power);
    if (name == "metallic") return value_of(material.metallic);
    if (name == "roughness") return value_of(material.roughness);
    if (name == "occlusion_strength") return value_of(material.occlusion_strength);
    if (name == "normal_scale") return value_of(material.normal_scale);
    if (name == "alpha_mode") return value_of(static_cast<float>(material.alpha_mode));
    if (name == "alpha_cutoff") return value_of(material.alpha_cutoff);
    if (name == "unlit") return value_of(static_cast<float>(material.unlit));
    if (name == "vertex_color") return value_of(static_cast<float>(material.vertex_color));
    for (const format::MaterialTexture& texture : material.textures) {
        if (name.starts_with(texture.slot) && name.substr(texture.slot.size()) == "_mapping") {
            return mapping_of(texture);
        }
    }
    return {};
}

}  // namespace

/// One parameter's place in memory.
struct EffectParameters::Target {
    const format::EffectParameter& parameter;
    std::byte* block;
    std::byte& is_from_material;

    void store(std::size_t index, double number) const noexcept {
        using enum format::ScalarType;
        const std::uint32_t bits = parameter.type == float32 ? to_bits<float>(number)
                                   : parameter.type == int32 ? to_bits<std::int32_t>(number)
                                                             : to_bits<std::uint32_t>(number);
        const std::size_t column = index / parameter.rows;
        std::memcpy(block + parameter.offset + index % parameter.rows * parameter.row_stride +
                        column % parameter.columns * parameter.column_stride +
                        column / parameter.columns * parameter.element_stride,
                    &bits, sizeof bits);
    }

    /// False, with nothing written, if the number of values does not fit.
    template <class Number>
    bool write(std::span<const Number> values) const noexcept {
        if (!parameter.takes(values.size())) return false;
        for (std::size_t i = 0; i < values.size(); ++i) store(i, values[i]);
        return true;
    }

    bool write_from(std::span<const format::Property> properties) const noexcept {
        const format::Property* property = find_property(properties, parameter.name);
        return property && write(property->numbers);
    }

    void clear() const noexcept {
        for (std::size_t i = 0; i < parameter.rows * parameter.columns * parameter.elements; ++i)
            store(i, 0);
    }
};

template <class Visit>
void EffectParameters::for_each_parameter(const Visit& visit) noexcept {
    std::byte* bytes = memory_.bytes().data();
    for (const format::EffectResource& resource : effect_->resources) {
        std::byte* flag = bytes + resource.size;
        for (const format::EffectParameter& parameter : resource.parameters) {
            visit(Target{parameter, bytes, *flag++});
        }
        bytes += stored_size(resource);
    }
}

Result<EffectParameters> EffectParameters::create(const format::EffectSection& effect,
                                                  Allocator& allocator) noexcept {
    std::size_t size = 0;
    for (const format::EffectResource& resource : effect.resources) size += stored_size(resource);
    auto memory = Memory::allocate(allocator, size);
    if (!memory) return memory.error();
    std::ranges::fill(memory->bytes(), std::byte{});
    EffectParameters parameters(effect, std::move(*memory));
    parameters.for_each_parameter(
        [&](const Target& target) { target.write_from(effect.defaults); });
    return parameters;
}

template <class Number>
Result<> EffectParameters::set_numbers(std::string_view name,
                                       std::span<const Number> values) noexcept {
    bool is_found = false;
    bool fits = true;
    for_each_parameter([&](const Target& target) {
        if (target.parameter.name != name) return;
        is_found = true;
        fits &= target.write(values);
    });
    if (!is_found) return Error{ErrorCode::not_found, "the effect has no such parameter"};
    if (!fits)
        return Error{ErrorCode::invalid_argument, "the parameter takes another number of values"};
    return {};
}

Result<> EffectParameters::set(std::string_view name, std::span<const float> values) noexcept {
    return set_numbers(name, values);
}

Result<> EffectParameters::set(std::string_view name, std::span<const double> values) noexcept {
    return set_numbers(name, values);
}

Result<> EffectParameters::set(std::string_view name,
                               std::span<const std::int32_t> values) noexcept {
    return set_numbers(name, values);
}

Result<> EffectParameters::set(std::string_view name,
                               std::span<const std::uint32_t> values) noexcept {
    return set_numbers(name, values);
}

void EffectParameters::set_material(const format::Material& material) noexcept {
    for_each_parameter([&](const Target& target) {
        if (target.is_from_material != std::byte{}) {
            target.clear();
            target.write_from(effect_->defaults);
        }
        const MaterialValue value = find_value(material, target.parameter.name);
        target.is_from_material =
            static_cast<std::byte>(target.write_from(material.effect_parameters) ||
                                   target.write(std::span(value.numbers).first(value.count)));
    });
}

void EffectParameters::set_grids(const format::Grid& position_grid,
                                 const format::Grid& uv_grid) noexcept {
    const auto set_grid = [&](std::string_view name, const format::Grid& grid) {
        const std::array numbers{grid.origin[0], grid.origin[1], grid.origin[2], grid.step};
        (void)set(name, numbers);
    };
    set_grid(format::position_grid_parameter, position_grid);
    set_grid(format::uv_grid_parameter, uv_grid);
}

std::span<const std::byte> EffectParameters::block(std::uint32_t resource) const noexcept {
    if (resource >= effect_->resources.size()) return {};
    std::size_t start = 0;
    for (const auto& earlier : effect_->resources.first(resource)) start += stored_size(earlier);
    return memory_.bytes().subspan(start, effect_->resources[resource].size);
}

}  // namespace galley
