#include "processors/model/fixed_layout.hpp"

#include "dom/directions.hpp"
#include "processors/model/vertex_packing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <map>

namespace galley::pipeline {

namespace {

using format::ComponentType;

/// The chord of half a degree.
constexpr double direction_tolerance = 0.0087;
constexpr double weight_tolerance = 1.0 / 2000;
constexpr double other_tolerance = 1.0 / 255;

/// The largest error of each attribute that is past its tolerance, and that tolerance.
class Losses {
public:
    void note(const VertexAttribute& attribute, double error, double tolerance) {
        if (error <= tolerance) return;
        auto& worst = worst_[&attribute];
        worst = std::max(worst, std::pair(error, tolerance));
    }

    void report(std::vector<std::string>& warnings) const {
        for (const auto& [attribute, worst] : worst_) {
            warnings.push_back(fmt::format(
                "`vertex_layout`: {} is too narrow for `{}`, which is off by {:.3g} where {:.3g} "
                "would not show",
                format::info(attribute->format).name, attribute->name, worst.first, worst.second));
        }
    }

private:
    std::map<const VertexAttribute*, std::pair<double, double>> worst_;
};

bool is_unorm16(const VertexAttribute& attribute) {
    return format::info(attribute.format).type == ComponentType::unorm16;
}

void fit_positions(MeshContent& mesh, const VertexAttribute& attribute, const format::Grid& grid,
                   double tolerance, Losses& losses) {
    float worst = 0;
    for (glm::vec3& position : mesh.positions) {
        const glm::vec3 stored = as_stored(glm::vec4(position, 0), attribute.format, grid);
        worst = std::max(worst, glm::distance(stored, position));
        position = stored;
    }
    losses.note(attribute, worst, tolerance);
}

/// Keeps the influences that the layout has room for, and makes their stored weights sum to one.
void fit_weights(VertexContent& vertices, VertexLayout layout, Losses& losses) {
    const VertexAttribute* attribute = find_attribute(layout, "weights0");
    const auto first = vertices.get<glm::vec4>("weights0");
    const auto second = vertices.get<glm::vec4>("weights1");
    const VertexAttribute* more =
        find_attribute(layout, "joints1") != nullptr ? find_attribute(layout, "weights1") : nullptr;
    float worst = 0;
    for (std::size_t vertex = 0; vertex < first.size(); ++vertex) {
        const bool has_more = more != nullptr && !second.empty();
        const float total = has_more ? 1 : glm::dot(first[vertex], glm::vec4(1));
        glm::vec4 kept = as_stored(first[vertex] / total, attribute->format, {});
        kept.x += 1 - glm::dot(kept, glm::vec4(1));
        if (!second.empty()) {
            second[vertex] = has_more ? as_stored(second[vertex], more->format, {}) : glm::vec4(0);
            kept.x -= glm::dot(second[vertex], glm::vec4(1));
        }
        worst = std::max(worst, glm::distance(kept, first[vertex]));
        first[vertex] = kept;
    }
    if (!first.empty()) losses.note(*attribute, worst, weight_tolerance);
}

/// Grid coordinates, where every UV attribute is 16-bit and some UV lies outside 0 to 1.
format::Grid fixed_uv_grid(const VertexContent& vertices, VertexLayout layout) {
    const bool all_unorm16 = std::ranges::all_of(layout, [](const VertexAttribute& attribute) {
        return !channel::is_set_of(attribute.name, "uv") || is_unorm16(attribute);
    });
    Box box = uv_box(vertices);
    // A set that the geometry lacks is 0.
    box.add(glm::vec3(0));
    const bool fits = std::min(box.min.x, box.min.y) >= 0 && std::max(box.max.x, box.max.y) <= 1;
    return all_unorm16 && !fits ? finest_grid_over(box) : format::Grid{};
}

void check_integers(const VertexChannel& values, const VertexAttribute& attribute,
                    const ContentIdentity& where) {
    const format::VertexFormatInfo& info = format::info(attribute.format);
    if (values.type < ChannelType::uint1 || !format::is_integer(info.type)) {
        throw ContentError(where,
                           fmt::format("`vertex_layout`: {} is the wrong kind of number for `{}`",
                                       info.name, values.name));
    }
    const std::span words(reinterpret_cast<const std::uint32_t*>(values.data.data()),
                          values.data.size() / 4);
    const std::uint64_t largest = std::ranges::max(words);
    if (largest >> (8 * format::size_of(info.type)) != 0) {
        throw ContentError(where,
                           fmt::format("`vertex_layout`: `{}` reaches {}, which {} cannot hold",
                                       values.name, largest, info.name));
    }
}

float largest_error(const VertexChannel& values, format::VertexFormat format,
                    const format::Grid& grid, bool is_direction) {
    float worst = 0;
    for (std::size_t at = 0; at < values.data.size(); at += values.stride()) {
        glm::vec4 value(0);
        std::memcpy(&value.x, &values.data[at], values.stride());
        if (is_direction) value = glm::vec4(unit_or_zero(glm::vec3(value)), 0);
        worst = std::max(worst, glm::distance(value, as_stored(value, format, grid)));
    }
    return worst;
}

void measure(const VertexContent& vertices, const VertexPlan& plan, VertexLayout layout,
             const MaterialContent& material, const ContentIdentity& where, Losses& losses) {
    for (const VertexAttribute& attribute : layout) {
        const VertexChannel* values = vertices.find(attribute.name);
        if (values == nullptr) continue;
        if (values->type >= ChannelType::uint1 ||
            format::is_integer(format::info(attribute.format).type)) {
            check_integers(*values, attribute, where);
        } else if (channel::is_set_of(attribute.name, "uv")) {
            losses.note(attribute, largest_error(*values, attribute.format, plan.uv_grid, false),
                        uv_tolerance / uv_magnification(material));
        } else {
            const bool is_direction =
                attribute.name == channel::normal || attribute.name == channel::tangent;
            losses.note(attribute, largest_error(*values, attribute.format, {}, is_direction),
                        is_direction ? direction_tolerance : other_tolerance);
        }
    }
}

void check_deformers_fit(const VertexContent& vertices, VertexLayout layout,
                         const ContentIdentity& where) {
    for (const std::string_view name : {"joints0", "weights0", "morph_row"}) {
        if (vertices.find(name) != nullptr && find_attribute(layout, name) == nullptr) {
            throw ContentError(
                where,
                fmt::format("the mesh is skinned or morphed, so `vertex_layout` needs `{}`", name));
        }
    }
}

}  // namespace

const VertexAttribute* find_attribute(VertexLayout layout, std::string_view name) {
    const auto found = std::ranges::find(layout, name, &VertexAttribute::name);
    return found != layout.end() ? &*found : nullptr;
}

bool has_grid_positions(VertexLayout layout) {
    return is_unorm16(*find_attribute(layout, position_element));
}

std::vector<VertexPlan> fit_to_layout(MeshContent& mesh, VertexLayout layout, format::Grid grid,
                                      const PositionTolerance& tolerance,
                                      std::span<const ModelMaterialContent> materials,
                                      std::vector<std::string>& warnings) {
    Losses losses;
    if (grid.step == 0 && has_grid_positions(layout))
        grid = finest_grid_over(box_of(mesh.positions));
    fit_positions(mesh, *find_attribute(layout, position_element), grid, tolerance.least(), losses);

    std::vector<VertexPlan> plans;
    plans.reserve(mesh.geometries.size());
    for (GeometryContent& geometry : mesh.geometries) {
        const ModelMaterialContent& material = materials[index_of(*geometry.material)];
        VertexPlan plan{
            {layout.begin(), layout.end()}, grid, fixed_uv_grid(geometry.vertices, layout)};
        if (material.needs_plain_vertices && (grid.step > 0 || plan.uv_grid.step > 0)) {
            throw ContentError(mesh.identity,
                               fmt::format("`vertex_layout` stores positions or UVs on a grid, "
                                           "which the effect `{}` does not decode",
                                           material.effect_asset));
        }
        check_deformers_fit(geometry.vertices, layout, mesh.identity);
        fit_weights(geometry.vertices, layout, losses);
        measure(geometry.vertices, plan, layout, material.material, mesh.identity, losses);
        plans.push_back(std::move(plan));
    }
    losses.report(warnings);
    return plans;
}

}  // namespace galley::pipeline
