#include "importers/gltf/vertex_set.hpp"

#include <galley/pipeline/limits.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <numeric>

namespace galley::pipeline::gltf {

namespace {

constexpr std::size_t most_attributes = 256;

struct Semantic {
    /// With an underscore at the end, a set's number follows.
    std::string_view attribute;
    std::string_view channel;
    ChannelType type;
    std::size_t least_components;
};

constexpr auto semantics = std::to_array<Semantic>({
    {"NORMAL", channel::normal, ChannelType::float3, 3},
    {"TANGENT", channel::tangent, ChannelType::float4, 4},
    {"TEXCOORD_", "uv", ChannelType::float2, 2},
    {"COLOR_", "color", ChannelType::float4, 3},
    {"JOINTS_", "joints", ChannelType::uint4, 4},
    {"WEIGHTS_", "weights", ChannelType::float4, 4},
});

template <class Scalar>
std::span<Scalar> scalars(VertexChannel& channel) {
    return {reinterpret_cast<Scalar*>(channel.data.data()), channel.data.size() / sizeof(Scalar)};
}

void read_channel(const Accessor& accessor, std::string_view attribute, VertexContent& vertices) {
    accessor.expect_count(vertices.size());
    for (const Semantic& semantic : semantics) {
        if (semantic.attribute.ends_with('_') ? !channel::is_set_of(attribute, semantic.attribute)
                                              : attribute != semantic.attribute) {
            continue;
        }
        VertexChannel& added = vertices.add(
            std::string(semantic.channel).append(attribute.substr(semantic.attribute.size())),
            semantic.type);
        accessor.expect_components(semantic.least_components, added.components());
        if (semantic.type == ChannelType::uint4)
            return accessor.read(scalars<std::uint32_t>(added));
        return accessor.read(scalars<float>(added));
    }
    if (!attribute.starts_with('_') || accessor.components() > 4) return;
    constexpr std::array types = {ChannelType::float1, ChannelType::float2, ChannelType::float3,
                                  ChannelType::float4};
    accessor.read(scalars<float>(vertices.add(attribute, types[accessor.components() - 1])));
}

/// Exporters leave any value in a joint that has no weight.
void clear_unused_joints(VertexContent& vertices) {
    for (std::size_t set = 0;; ++set) {
        const auto joints = vertices.get<glm::uvec4>(channel::joints(set));
        const auto weights = vertices.get<glm::vec4>(channel::weights(set));
        if (joints.empty() || weights.empty()) return;
        for (std::size_t i = 0; i < joints.size(); ++i) {
            for (int c = 0; c < 4; ++c) joints[i][c] = weights[i][c] == 0 ? 0 : joints[i][c];
        }
    }
}

MorphTargetContent read_target(const Document& document, const Json& target, std::size_t count,
                               bool has_normals) {
    const auto read = [&](const Json& index) {
        if (!index) return Array<glm::vec3>();
        const Accessor accessor(document, index);
        accessor.expect_count(count);
        return accessor.read_all<glm::vec3>();
    };
    const Array<glm::vec3> positions = read(target["POSITION"]);
    const Array<glm::vec3> normals = read(has_normals ? target["NORMAL"] : Json());

    MorphTargetContent result;
    const glm::vec3 zero(0);
    for (std::uint32_t row = 0; row < std::max(positions.size(), normals.size()); ++row) {
        const glm::vec3 position = positions.empty() ? zero : positions[row];
        if (position == zero && (normals.empty() || normals[row] == zero)) continue;
        result.rows.push_back(row);
        result.position_deltas.push_back(position);
        if (!normals.empty()) result.normal_deltas.push_back(normals[row]);
    }
    return result;
}

MorphTargetContent subset_of(const MorphTargetContent& target,
                             std::span<const std::uint32_t> chosen) {
    MorphTargetContent result;
    auto row = target.rows.begin();
    for (std::uint32_t vertex = 0; vertex < chosen.size(); ++vertex) {
        row = std::lower_bound(row, target.rows.end(), chosen[vertex]);
        if (row == target.rows.end()) break;
        if (*row != chosen[vertex]) continue;
        const auto entry = static_cast<std::size_t>(row - target.rows.begin());
        result.rows.push_back(vertex);
        result.position_deltas.push_back(target.position_deltas[entry]);
        if (!target.normal_deltas.empty())
            result.normal_deltas.push_back(target.normal_deltas[entry]);
    }
    return result;
}

void number_vertices(VertexSet& set) {
    set.vertices.position_indices.resize(set.positions.size());
    std::iota(set.vertices.position_indices.begin(), set.vertices.position_indices.end(), 0U);
}

}  // namespace

VertexSet VertexSet::subset(std::span<const std::uint32_t> chosen) const {
    VertexSet result;
    result.positions.reserve(chosen.size());
    for (const std::uint32_t vertex : chosen) result.positions.push_back(positions[vertex]);
    number_vertices(result);
    for (const VertexChannel& from : vertices.channels) {
        std::byte* to = result.vertices.add(from.name, from.type).data.data();
        const std::size_t stride = from.stride();
        for (std::size_t i = 0; i < chosen.size(); ++i) {
            std::memcpy(to + i * stride, &from.data[chosen[i] * stride], stride);
        }
    }
    result.targets.reserve(targets.size());
    for (const auto& target : targets) result.targets.push_back(subset_of(target, chosen));
    return result;
}

VertexSet read_vertex_set(const Document& document, const Json& primitive, const DracoMesh& draco) {
    const auto accessor = [&](const Json& attribute) {
        const auto decoded = draco.attributes.find(attribute.key());
        return Accessor(document, attribute,
                        decoded != draco.attributes.end() ? &decoded->second : nullptr);
    };
    const Json attributes = primitive["attributes"];
    const Accessor positions = accessor(attributes["POSITION"]);
    if (positions.count() > limits::vertices) {
        attributes["POSITION"].fail(
            fmt::format("is past the limit of {} vertices", limits::vertices));
    }
    VertexSet set{.positions = positions.read_all<glm::vec3>()};
    number_vertices(set);

    std::vector<Json> members = attributes.members();
    if (members.size() > most_attributes) {
        attributes.fail(fmt::format("has more than {} members", most_attributes));
    }
    // JSON objects have no order, so theirs must not reach the cooked bytes.
    std::ranges::sort(members, {}, &Json::key);
    const bool has_normals = static_cast<bool>(attributes["NORMAL"]);
    for (const Json& attribute : members) {
        if (attribute.key() == "POSITION" || (attribute.key() == "TANGENT" && !has_normals))
            continue;
        if (attribute.key().starts_with('_') &&
            document.accessor(attribute)["type"].text().starts_with("MAT"))
            continue;
        read_channel(accessor(attribute), attribute.key(), set.vertices);
    }
    clear_unused_joints(set.vertices);

    const std::vector<Json> targets = primitive["targets"].items();
    set.targets.reserve(targets.size());
    for (const Json& target : targets) {
        set.targets.push_back(read_target(document, target, positions.count(), has_normals));
    }
    return set;
}

}  // namespace galley::pipeline::gltf
