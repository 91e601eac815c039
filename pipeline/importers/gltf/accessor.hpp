#pragma once

#include "importers/gltf/document.hpp"

namespace galley::pipeline::gltf {

enum class ComponentType : std::uint16_t {
    int8 = 5120,
    uint8 = 5121,
    int16 = 5122,
    uint16 = 5123,
    /// Only in Draco data.
    int32 = 5124,
    uint32 = 5125,
    float32 = 5126,
};

/// Elements of one type at even steps.
struct Elements {
    ByteRange bytes;
    std::uint64_t stride = 0;
    ComponentType type = ComponentType::float32;
    std::size_t components = 1;
    std::size_t count = 0;
};

/// A typed array of a document, whose place in its buffer has been checked.
class Accessor {
public:
    /// `decoded`, if given, stands for the accessor's buffer view.
    Accessor(const Document& document, const Json& index, const Elements* decoded = nullptr);

    [[nodiscard]] std::size_t count() const noexcept { return elements_.count; }
    [[nodiscard]] std::size_t components() const noexcept { return elements_.components; }

    /// Throws ContentError unless an element has from `least` to `most` components.
    void expect_components(std::size_t least, std::size_t most) const;
    /// Throws ContentError if there are not `wanted` elements.
    void expect_count(std::size_t wanted) const;

    /// Fills `out` with `count()` elements of at least `components()` values. Further values are 1.
    void read(std::span<float> out) const;
    void read(std::span<std::uint32_t> out) const;

    /// `Item` is one element: a number, vector or matrix of `Scalar`.
    template <class Item, class Scalar = float>
    [[nodiscard]] Array<Item> read_all() const {
        constexpr std::size_t width = sizeof(Item) / 4;
        expect_components(width, width);
        Array<Item> items(count());
        read(std::span(reinterpret_cast<Scalar*>(items.data()), count() * width));
        return items;
    }

private:
    template <class Scalar>
    void read_as(std::span<Scalar> out) const;
    [[nodiscard]] Elements locate(const Json& place, ComponentType type, std::size_t components,
                                  std::size_t count) const;

    const Document& document_;
    /// The member that named the accessor, for messages.
    Json use_;
    Json json_;
    Elements elements_;
    bool normalized_ = false;
};

}  // namespace galley::pipeline::gltf
