#pragma once

#include "importers/fbx/polygons.hpp"

namespace galley::pipeline::fbx {

/// What a layer has one element for.
enum class Mapping : std::uint8_t { corner, position, polygon, edge, whole_mesh, nothing };

inline Mapping read_mapping(const Record& element) {
    const std::string_view name = element.text_of("MappingInformationType");
    if (name == "ByPolygonVertex") return Mapping::corner;
    if (name == "ByVertice" || name == "ByVertex" || name == "ByControlPoint") {
        return Mapping::position;
    }
    if (name == "ByPolygon") return Mapping::polygon;
    if (name == "ByEdge") return Mapping::edge;
    return name == "AllSame" ? Mapping::whole_mesh : Mapping::nothing;
}

/// One `LayerElement...` of a mesh: its normals, say, or one set of UVs.
template <class Item>
class Layer {
public:
    Layer() = default;
    /// `values` and `indices` name the arrays of `element`.
    Layer(const Record& element, std::string_view values, std::string_view indices = {})
        : mapping_(read_mapping(element)) {
        if (mapping_ == Mapping::nothing) return;
        values_ = element.array_of<Item>(values);
        if (!indices.empty() && element.text_of("ReferenceInformationType") != "Direct") {
            indices_ = element.array_of<std::int32_t>(indices);
        }
    }

    [[nodiscard]] bool empty() const noexcept { return values_.empty(); }
    [[nodiscard]] Mapping mapping() const noexcept { return mapping_; }

    /// Some exporters say `ByPolygon` of a layer that has an element for each corner.
    void correct_mapping(const Polygons& polygons) noexcept {
        const std::size_t count = indices_.empty() ? values_.size() : indices_.size();
        if (mapping_ == Mapping::polygon && count == polygons.positions.size()) {
            mapping_ = Mapping::corner;
        }
    }

    /// `missing` stands in past the end of an array, and for the index -1 that means no value.
    [[nodiscard]] Item element(std::size_t index, const Item& missing) const noexcept {
        if (!indices_.empty()) {
            if (index >= indices_.size()) return missing;
            index = static_cast<std::uint32_t>(indices_[index]);
        }
        return index < values_.size() ? values_[index] : missing;
    }

    [[nodiscard]] Item at(const Polygons& polygons, std::uint32_t corner,
                          const Item& missing) const noexcept {
        switch (mapping_) {
            case Mapping::corner: return element(corner, missing);
            case Mapping::position: return element(polygons.positions[corner], missing);
            case Mapping::polygon: return element(polygons.owners[corner], missing);
            case Mapping::whole_mesh: return element(0, missing);
            default: return missing;
        }
    }

private:
    Mapping mapping_ = Mapping::nothing;
    Array<Item> values_;
    Array<std::int32_t> indices_;
};

}  // namespace galley::pipeline::fbx
