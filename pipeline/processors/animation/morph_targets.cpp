#include "processors/animation/morph_targets.hpp"

#include <fmt/core.h>
#include <glm/common.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string_view>
#include <unordered_map>

namespace galley::pipeline::animation {

namespace {

/// Each takes 32 bytes once loaded, and all of a model's must fit one texture.
constexpr std::size_t max_deltas = 1U << 27U;

struct Delta {
    std::uint32_t target;
    glm::vec3 position;
    glm::vec3 normal;
};

/// The deltas that move something, row by row.
struct RowDeltas {
    /// Where each row's begin, and where the last ends.
    std::vector<std::size_t> starts;
    Array<Delta> deltas;
};

/// The rows that vertices have, ascending.
std::vector<std::uint32_t> used_rows(const MeshContent& mesh) {
    std::vector<std::uint32_t> rows;
    for (const GeometryContent& geometry : mesh.geometries) {
        const auto values = geometry.vertices.get<std::uint32_t>(channel::morph_row);
        rows.insert(rows.end(), values.begin(), values.end());
    }
    std::ranges::sort(rows);
    rows.erase(std::ranges::unique(rows).begin(), rows.end());
    return rows;
}

/// `rows.size()` if `row` is not among them. Sources mostly number their rows from 0.
std::size_t place_of(std::uint32_t row, std::span<const std::uint32_t> rows) {
    if (row < rows.size() && rows[row] == row) return row;
    const auto found = std::ranges::lower_bound(rows, row);
    return found != rows.end() && *found == row ? found - rows.begin() : rows.size();
}

RowDeltas deltas_by_row(const MeshContent& mesh, std::span<const std::uint32_t> rows) {
    const auto visit_deltas = [&](const auto& visit) {
        for (std::uint32_t i = 0; i < mesh.morph_targets.size(); ++i) {
            const MorphTargetContent& target = mesh.morph_targets[i];
            Delta delta{i, glm::vec3(0), glm::vec3(0)};
            for (std::size_t entry = 0; entry < target.rows.size(); ++entry) {
                // Sums start from +0, so that equal deltas have equal bytes.
                delta.position += target.position_deltas[entry];
                if (!target.normal_deltas.empty()) delta.normal += target.normal_deltas[entry];
                const std::uint32_t row = target.rows[entry];
                if (entry + 1 < target.rows.size() && target.rows[entry + 1] == row) continue;
                const std::size_t place = place_of(row, rows);
                const bool turns = glm::abs(delta.normal) !=
                                   glm::min(glm::abs(delta.normal), format::morph_normal_step / 2);
                if (place < rows.size() && (turns || delta.position != glm::vec3(0))) {
                    visit(place, delta);
                }
                delta.position = delta.normal = glm::vec3(0);
            }
        }
    };
    RowDeltas result;
    result.starts.resize(rows.size() + 2);
    visit_deltas([&](std::size_t place, const Delta&) { ++result.starts[place + 2]; });
    std::partial_sum(result.starts.begin(), result.starts.end(), result.starts.begin());
    result.deltas.resize(result.starts.back());
    visit_deltas([&](std::size_t place, const Delta& delta) {
        result.deltas[result.starts[place + 1]++] = delta;
    });
    result.starts.pop_back();
    return result;
}

void store_number(std::byte* delta, std::size_t index, float value) {
    const auto number = static_cast<std::uint16_t>(
        std::lround(std::clamp(value, -largest_stored_delta, largest_stored_delta)));
    delta[2 * index] = static_cast<std::byte>(number);
    delta[2 * index + 1] = static_cast<std::byte>(number >> 8U);
}

}  // namespace

void number_morph_rows(MeshContent& mesh) {
    if (mesh.morph_targets.empty()) {
        for (GeometryContent& geometry : mesh.geometries)
            geometry.vertices.remove(channel::morph_row);
        return;
    }
    const std::vector<std::uint32_t> rows = used_rows(mesh);
    const RowDeltas by_row = deltas_by_row(mesh, rows);
    if (mesh.morph_targets.size() > format::max_morph_targets ||
        by_row.deltas.size() > max_deltas) {
        throw ContentError({mesh.identity.file, mesh.identity.line, mesh.name},
                           fmt::format("a mesh may have {} morph targets, with {} deltas in all",
                                       format::max_morph_targets, max_deltas));
    }
    for (MorphTargetContent& target : mesh.morph_targets) {
        target = {.name = std::move(target.name), .default_weight = target.default_weight};
    }

    std::unordered_map<std::string_view, std::uint32_t> numbers{{"", 0}};
    std::vector<std::uint32_t> renumbered(rows.size());
    std::uint32_t next = 1;
    for (std::size_t place = 0; place < rows.size(); ++place) {
        const auto deltas =
            std::span(by_row.deltas)
                .subspan(by_row.starts[place], by_row.starts[place + 1] - by_row.starts[place]);
        const auto [found, is_new] = numbers.try_emplace(
            {reinterpret_cast<const char*>(deltas.data()), deltas.size_bytes()}, next);
        renumbered[place] = found->second;
        if (!is_new) continue;
        for (const Delta& delta : deltas) {
            MorphTargetContent& target = mesh.morph_targets[delta.target];
            target.rows.push_back(next);
            target.position_deltas.push_back(delta.position);
            target.normal_deltas.push_back(delta.normal);
        }
        next += static_cast<std::uint32_t>(deltas.size());
    }
    for (GeometryContent& geometry : mesh.geometries) {
        VertexContent& vertices = geometry.vertices;
        if (vertices.find(channel::morph_row) == nullptr) {
            std::ranges::fill(vertices.add<std::uint32_t>(channel::morph_row), 0);
            continue;
        }
        for (std::uint32_t& row : vertices.get<std::uint32_t>(channel::morph_row)) {
            row = renumbered[place_of(row, rows)];
        }
    }
}

ModelMorphContent store_morph(const MeshContent& mesh, Bytes& deltas) {
    ModelMorphContent morph{.delta_count = 1};
    for (const MorphTargetContent& target : mesh.morph_targets) {
        morph.delta_count += static_cast<std::uint32_t>(target.rows.size());
    }
    const std::size_t first = deltas.size();
    deltas.resize(first + std::size_t{morph.delta_count} * format::stored_delta_size, std::byte{0});
    const auto stored = [&](std::size_t place) {
        return &deltas.at(first + place * format::stored_delta_size);
    };
    constexpr std::size_t last_mark = 7;
    store_number(stored(0), last_mark, 1);

    std::vector<std::uint32_t> filled(morph.delta_count);
    for (const MorphTargetContent& target : mesh.morph_targets) {
        glm::vec3 largest(0);
        for (const glm::vec3& delta : target.position_deltas)
            largest = glm::max(largest, glm::abs(delta));
        const float step =
            std::max({largest.x, largest.y, largest.z, 1e-30F}) / largest_stored_delta;
        for (std::size_t entry = 0; entry < target.rows.size(); ++entry) {
            const std::uint32_t row = target.rows[entry];
            const std::uint32_t place = row + filled.at(row)++;
            if (place > row) store_number(stored(place - 1), last_mark, 0);
            std::byte* delta = stored(place);
            for (int axis = 0; axis < 3; ++axis) {
                store_number(delta, axis, target.position_deltas[entry][axis] / step);
                store_number(delta, 4 + axis,
                             target.normal_deltas[entry][axis] / format::morph_normal_step);
            }
            store_number(delta, 3, static_cast<float>(morph.target_names.size()));
            store_number(delta, last_mark, 1);
        }
        morph.target_names.push_back(target.name);
        morph.position_steps.push_back(step);
    }
    return morph;
}

float rest_weight(const SceneContent& scene, const NodeContent& node, std::size_t target) {
    return target < node.morph_weights.size()
               ? node.morph_weights[target]
               : scene[*node.mesh].morph_targets[target].default_weight;
}

}  // namespace galley::pipeline::animation
