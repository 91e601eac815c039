#include "importers/gltf/accessor.hpp"

#include <galley/pipeline/limits.hpp>
#include <galley/pipeline/parallel.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <limits>

namespace galley::pipeline::gltf {

namespace {

/// Calls `visit` with a value of the C++ type for `type`.
auto with_type(ComponentType type, const auto& visit) {
    switch (type) {
        case ComponentType::int8: return visit(std::int8_t{});
        case ComponentType::uint8: return visit(std::uint8_t{});
        case ComponentType::int16: return visit(std::int16_t{});
        case ComponentType::uint16: return visit(std::uint16_t{});
        case ComponentType::int32: return visit(std::int32_t{});
        case ComponentType::uint32: return visit(std::uint32_t{});
        default: return visit(float{});
    }
}

std::size_t element_size(const Elements& elements) {
    return elements.components * with_type(elements.type, [](auto value) { return sizeof value; });
}

ComponentType component_type(const Json& json) {
    const std::uint64_t code = json["componentType"].whole();
    if (code < 5120 || code > 5126) json["componentType"].fail("is not one of glTF's");
    return static_cast<ComponentType>(code);
}

std::size_t component_count(const Json& type) {
    constexpr auto counts = std::to_array<std::pair<std::string_view, std::size_t>>(
        {{"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}});
    const std::string_view name = type.text();
    for (const auto& [known, count] : counts) {
        if (name == known) return count;
    }
    type.fail("must be SCALAR, VEC2, VEC3, VEC4 or MAT4");
}

template <class Scalar, class Stored>
Scalar convert(Stored value, bool normalized) {
    if constexpr (std::is_floating_point_v<Scalar> && std::is_integral_v<Stored>) {
        constexpr auto one = static_cast<float>(std::numeric_limits<Stored>::max());
        if (normalized) return std::max(static_cast<float>(value) / one, -1.0F);
    } else if constexpr (std::is_integral_v<Scalar> && std::is_floating_point_v<Stored>) {
        // Some exporters store joints as floats. What is no index fails the range check later.
        if (!(value >= 0 && value < 0x1p31F)) return std::numeric_limits<Scalar>::max();
    }
    return static_cast<Scalar>(value);  // NOLINT(bugprone-signed-char-misuse): int8 is a number.
}

template <class Scalar>
void read_elements(const Elements& elements, bool normalized, std::span<Scalar> out) {
    const std::size_t width = out.size() / elements.count;
    const std::size_t size = element_size(elements);
    const std::size_t grain = (std::size_t{1} << 20U) / elements.stride;
    parallel_ranges(elements.count, grain, [&](std::size_t begin, std::size_t end) {
        const ByteRange window = elements.bytes.part(begin * elements.stride,
                                                     (end - begin - 1) * elements.stride + size);
        const auto target = out.subspan(begin * width, (end - begin) * width);
        with_type(elements.type, [&]<class Stored>(Stored value) {
            if (std::is_same_v<Stored, Scalar> && elements.stride == size &&
                elements.components == width) {
                window.copy_to(std::as_writable_bytes(target));
                return;
            }
            Bytes scratch;
            const std::byte* from = window.view(scratch).data();
            for (std::size_t i = 0; i < end - begin; ++i) {
                for (std::size_t c = 0; c < elements.components; ++c) {
                    std::memcpy(&value, from + i * elements.stride + c * sizeof value,
                                sizeof value);
                    target[i * width + c] = convert<Scalar>(value, normalized);
                }
                for (std::size_t c = elements.components; c < width; ++c) target[i * width + c] = 1;
            }
        });
    });
}

}  // namespace

Accessor::Accessor(const Document& document, const Json& index, const Elements* decoded)
    : document_(document),
      use_(index),
      json_(document.accessor(index)),
      normalized_(json_["normalized"].flag(false)) {
    const std::uint64_t count = json_["count"].whole();
    if (count > 3 * limits::triangles) {
        json_["count"].fail(
            fmt::format("is {}, past the limit of {}", count, 3 * limits::triangles));
    }
    if (decoded != nullptr) {
        elements_ = *decoded;
    } else if (json_["bufferView"]) {
        elements_ = locate(json_, component_type(json_), component_count(json_["type"]), count);
    } else {
        elements_ = {.type = component_type(json_),
                     .components = component_count(json_["type"]),
                     .count = count};
    }
    document.account_for(elements_.count * elements_.components * 4);
}

Elements Accessor::locate(const Json& place, ComponentType type, std::size_t components,
                          std::size_t count) const {
    const BufferView& view = document_.view(place["bufferView"]);
    Elements elements{.type = type, .components = components, .count = count};
    const std::size_t size = element_size(elements);
    elements.stride = view.stride != 0 ? view.stride : size;
    if (elements.stride < size) json_.fail("has elements longer than its view's `byteStride`");
    const std::uint64_t offset = place["byteOffset"].whole(0);
    const std::uint64_t length = count == 0 ? 0 : (count - 1) * elements.stride + size;
    if (!view.bytes.holds(offset, length)) {
        json_.fail(fmt::format("has a count of {}, which reaches past its buffer view", count));
    }
    elements.bytes = view.bytes.part(offset, length);
    return elements;
}

void Accessor::expect_components(std::size_t least, std::size_t most) const {
    if (components() >= least && components() <= most) return;
    use_.fail(fmt::format("has elements of {} components, and needs {}", components(), most));
}

void Accessor::expect_count(std::size_t wanted) const {
    if (count() != wanted) use_.fail(fmt::format("has {} elements, and needs {}", count(), wanted));
}

template <class Scalar>
void Accessor::read_as(std::span<Scalar> out) const {
    if (out.empty()) return;
    const std::size_t width = out.size() / count();
    if (elements_.stride != 0) {
        read_elements(elements_, normalized_, out);
    } else {
        for (std::size_t i = 0; i < out.size(); ++i) out[i] = i % width < components() ? 0 : 1;
    }

    const Json sparse = json_["sparse"];
    const std::uint64_t changed = sparse ? sparse["count"].whole() : 0;
    if (changed == 0) return;
    if (changed > count()) sparse.fail("has more values than the accessor has elements");
    const Json indices = sparse["indices"];
    const Elements stored_rows = locate(indices, component_type(indices), 1, changed);
    const Elements stored_values = locate(sparse["values"], elements_.type, components(), changed);
    Array<std::uint32_t> rows(changed);
    Array<Scalar> values(changed * width);
    read_elements(stored_rows, false, std::span(rows));
    read_elements(stored_values, normalized_, std::span(values));
    for (std::size_t i = 0; i < changed; ++i) {
        if (rows[i] >= count()) sparse.fail("has an index past the accessor's count");
        std::copy_n(&values[i * width], width, &out[rows[i] * width]);
    }
}

void Accessor::read(std::span<float> out) const { read_as(out); }
void Accessor::read(std::span<std::uint32_t> out) const { read_as(out); }

}  // namespace galley::pipeline::gltf
