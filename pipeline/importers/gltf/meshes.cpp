#include "importers/gltf/meshes.hpp"

#include <galley/pipeline/limits.hpp>
#include <galley/pipeline/parallel.hpp>

#include "importers/common/used_indices.hpp"
#include "importers/gltf/vertex_set.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace galley::pipeline::gltf {

namespace {

enum class Mode : std::uint8_t { triangles = 4, strip = 5, fan = 6 };

Mode mode_of(const Json& primitive) {
    const std::uint64_t mode = primitive["mode"].whole(4);
    if (mode > 6) primitive["mode"].fail("is not one of glTF's");
    return static_cast<Mode>(mode);
}

bool is_surface(const Json& primitive) {
    return mode_of(primitive) >= Mode::triangles && primitive["attributes"]["POSITION"];
}

struct Primitive {
    Json json;
    std::optional<MaterialId> material;
    /// Set if other primitives have the same vertices, of which each takes those that it uses.
    const VertexSet* shared = nullptr;
    VertexSet own;
    IndexCollection indices;
};

IndexCollection to_triangles(const Json& primitive, IndexCollection corners) {
    const Mode mode = mode_of(primitive);
    if (mode == Mode::triangles) {
        if (corners.size() % 3 != 0) {
            primitive.fail(fmt::format("has {} corners, which make no whole number of triangles",
                                       corners.size()));
        }
        return corners;
    }
    IndexCollection triangles;
    triangles.reserve(3 * corners.size());
    for (std::size_t i = 0; i + 2 < corners.size(); ++i) {
        const std::uint32_t a = corners[mode == Mode::fan ? 0 : i];
        std::uint32_t b = corners[i + 1];
        std::uint32_t c = corners[i + 2];
        if (mode == Mode::strip && i % 2 == 1) std::swap(b, c);
        // Repeated indices only join one strip to the next.
        if (a != b && b != c && a != c) triangles.insert(triangles.end(), {a, b, c});
    }
    return triangles;
}

void check_indices(const Json& primitive, std::span<const std::uint32_t> indices,
                   std::size_t vertices) {
    parallel_ranges(indices.size(), std::size_t{1} << 19U, [&](std::size_t begin, std::size_t end) {
        for (const std::uint32_t index : indices.subspan(begin, end - begin)) {
            if (index < vertices) continue;
            primitive["indices"].fail(
                fmt::format("holds the index {}, but there are {} vertices", index, vertices));
        }
    });
}

void read_primitive(const Document& document, Primitive& primitive) {
    const Json& json = primitive.json;
    const Json compressed = json.extension(draco_extension);
    DracoMesh draco = compressed ? decode_draco(document, compressed) : DracoMesh();
    if (primitive.shared == nullptr) primitive.own = read_vertex_set(document, json, draco);
    const VertexSet& set = primitive.shared != nullptr ? *primitive.shared : primitive.own;

    IndexCollection& indices = primitive.indices;
    if (compressed) {
        indices = std::move(draco.triangles);
    } else if (json["indices"]) {
        indices = Accessor(document, json["indices"]).read_all<std::uint32_t, std::uint32_t>();
    } else {
        document.account_for(4 * set.positions.size());
        indices = set.vertices.position_indices;
    }
    check_indices(json, indices, set.positions.size());
    if (!compressed) indices = to_triangles(json, std::move(indices));

    if (primitive.shared == nullptr) return;
    const Array<std::uint32_t> used = renumber_used(indices);
    document.account_for(used.size() * 16 *
                         (1 + set.vertices.channels.size() + set.targets.size()));
    primitive.own = set.subset(used);
}

/// Reads, once each, the vertices that several primitives have.
std::deque<VertexSet> share_vertices(const Document& document, std::span<Primitive> primitives) {
    std::map<std::uint64_t, std::vector<Primitive*>> by_position;
    for (Primitive& primitive : primitives) {
        if (primitive.json.extension(draco_extension)) continue;
        by_position[primitive.json["attributes"]["POSITION"].whole()].push_back(&primitive);
    }
    std::deque<VertexSet> sets;
    std::vector<Json> sources;
    for (const auto& [position, users] : by_position) {
        if (users.size() == 1) continue;
        std::map<std::string, const VertexSet*> by_description;
        for (Primitive* user : users) {
            const VertexSet*& set = by_description[user->json["attributes"].minified() +
                                                   user->json["targets"].minified()];
            if (set == nullptr) {
                set = &sets.emplace_back();
                sources.push_back(user->json);
            }
            user->shared = set;
        }
    }
    document.for_each(sets.size(),
                      [&](std::size_t i) { sets[i] = read_vertex_set(document, sources[i], {}); });
    return sets;
}

void append_target(MorphTargetContent& whole, const MorphTargetContent& part,
                   std::uint32_t first_row) {
    const bool has_normals = !whole.normal_deltas.empty() || !part.normal_deltas.empty();
    const auto append = [](auto& to, const auto& from) {
        to.insert(to.end(), from.begin(), from.end());
    };
    if (has_normals) whole.normal_deltas.resize(whole.rows.size(), glm::vec3(0));
    for (const std::uint32_t row : part.rows) whole.rows.push_back(first_row + row);
    append(whole.position_deltas, part.position_deltas);
    append(whole.normal_deltas, part.normal_deltas);
    if (has_normals) whole.normal_deltas.resize(whole.rows.size(), glm::vec3(0));
}

void append_primitive(MeshContent& mesh, Primitive& primitive) {
    VertexSet set = std::move(primitive.own);
    const auto first = static_cast<std::uint32_t>(mesh.positions.size());
    if (first == 0) {
        mesh.positions = std::move(set.positions);
    } else {
        mesh.positions.insert(mesh.positions.end(), set.positions.begin(), set.positions.end());
        for (std::uint32_t& index : set.vertices.position_indices) index += first;
    }
    if (!mesh.morph_targets.empty()) {
        std::ranges::copy(set.vertices.position_indices,
                          set.vertices.add<std::uint32_t>(channel::morph_row).begin());
    }
    for (std::size_t i = 0; i < set.targets.size(); ++i) {
        append_target(mesh.morph_targets[i], set.targets[i], first);
    }
    mesh.geometries.push_back({std::move(set.vertices), std::move(primitive.indices),
                               primitive.material, Smoothing::flat});
}

MeshContent assemble(const Json& json, std::span<Primitive> primitives) {
    MeshContent mesh{.name = std::string(json["name"].text(""))};
    mesh.identity.object = mesh.name;
    std::size_t vertices = 0;
    for (const Primitive& primitive : primitives) {
        vertices += primitive.own.positions.size();
        mesh.morph_targets.resize(
            std::max(mesh.morph_targets.size(), primitive.own.targets.size()));
    }
    if (vertices > limits::vertices) {
        json.fail(fmt::format("is past the limit of {} vertices", limits::vertices));
    }
    for (Primitive& primitive : primitives) append_primitive(mesh, primitive);

    const std::vector<Json> weights = json["weights"].items();
    const Json extras = json["extras"];
    const Json names = extras.type() == Json::Type::object ? extras["targetNames"] : Json();
    const auto name_list = names.type() == Json::Type::array ? names.items() : std::vector<Json>();
    for (std::size_t i = 0; i < mesh.morph_targets.size(); ++i) {
        MorphTargetContent& target = mesh.morph_targets[i];
        if (i < weights.size()) target.default_weight = weights[i].number(0);
        if (i < name_list.size() && name_list[i].type() == Json::Type::text) {
            target.name = name_list[i].text();
        }
    }
    return mesh;
}

}  // namespace

bool has_surface(const Json& mesh, BuildContext& context) {
    const std::vector<Json> primitives = mesh["primitives"].items();
    const auto surfaces = static_cast<std::size_t>(std::ranges::count_if(primitives, is_surface));
    if (surfaces < primitives.size()) {
        context.warn({.object = std::string(mesh["name"].text(""))},
                     "points, lines and primitives with no positions are skipped");
    }
    return surfaces > 0;
}

std::vector<MeshContent> read_meshes(const Document& document, std::span<const Json> meshes,
                                     Materials& materials) {
    std::vector<Primitive> primitives;
    std::vector<std::size_t> firsts{0};
    for (const Json& mesh : meshes) {
        for (const Json& primitive : mesh["primitives"].items()) {
            if (!is_surface(primitive)) continue;
            primitives.push_back({primitive, materials.use(primitive["material"])});
        }
        firsts.push_back(primitives.size());
    }
    {
        const std::deque<VertexSet> shared = share_vertices(document, primitives);
        document.for_each(primitives.size(),
                          [&](std::size_t i) { read_primitive(document, primitives[i]); });
    }
    std::vector<MeshContent> result(meshes.size());
    document.for_each(meshes.size(), [&](std::size_t i) {
        result[i] = assemble(meshes[i],
                             std::span(primitives).subspan(firsts[i], firsts[i + 1] - firsts[i]));
    });
    return result;
}

}  // namespace galley::pipeline::gltf
