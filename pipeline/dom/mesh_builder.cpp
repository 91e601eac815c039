#include <galley/pipeline/mesh_builder.hpp>

#include <galley/pipeline/mesh_helpers.hpp>

#include <algorithm>

namespace galley::pipeline {

namespace {

/// Drops the corners that welding left unused, and keeps the triangles' order.
void share_vertices(GeometryContent& geometry) {
    merge_duplicate_vertices(geometry);
    Array<std::uint32_t> kept;
    for (std::uint32_t corner = 0; corner < geometry.indices.size(); ++corner) {
        std::uint32_t& vertex = geometry.indices[corner];
        if (vertex == corner) {
            vertex = static_cast<std::uint32_t>(kept.size());
            kept.push_back(corner);
        } else {
            vertex = geometry.indices[vertex];
        }
    }
    geometry.vertices.gather(kept);
}

}  // namespace

MeshBuilder::MeshBuilder(std::string name) {
    mesh_.identity.object = name;
    mesh_.name = std::move(name);
}

std::uint32_t MeshBuilder::create_position(const glm::vec3& position) {
    mesh_.positions.push_back(position);
    return static_cast<std::uint32_t>(mesh_.positions.size() - 1);
}

std::size_t MeshBuilder::create_channel(std::string_view name, ChannelType type) {
    if (corner_count_ != 0 || current_.find(name) != nullptr) {
        throw ContentError(mesh_.identity, "create the channel `" + std::string(name) +
                                               "` once, before the first triangle");
    }
    std::ranges::fill(current_.add(name, type).data, std::byte{0});
    return current_.channels.size() - 1;
}

void MeshBuilder::expect_whole_triangles() const {
    if (corner_count_ % 3 != 0) throw ContentError(mesh_.identity, "a triangle is unfinished");
}

void MeshBuilder::set_material(std::optional<MaterialId> material) {
    expect_whole_triangles();
    material_ = material;
}

void MeshBuilder::add_triangle_vertex(std::uint32_t position_index) {
    if (position_index >= mesh_.positions.size()) {
        throw ContentError(mesh_.identity,
                           "position " + std::to_string(position_index) + " has not been created");
    }
    const auto [entry, is_new] =
        geometry_by_material_.try_emplace(material_, mesh_.geometries.size());
    if (is_new) {
        VertexContent vertices = current_;
        vertices.gather({});
        mesh_.geometries.push_back({.vertices = std::move(vertices), .material = material_});
    }
    GeometryContent& geometry = mesh_.geometries[entry->second];
    geometry.indices.push_back(static_cast<std::uint32_t>(geometry.vertices.size()));
    geometry.vertices.position_indices.push_back(position_index);
    for (std::size_t i = 0; i < current_.channels.size(); ++i) {
        const Bytes& value = current_.channels[i].data;
        Bytes& values = geometry.vertices.channels[i].data;
        values.insert(values.end(), value.begin(), value.end());
    }
    ++corner_count_;
}

MeshContent MeshBuilder::finish_mesh() && {
    expect_whole_triangles();
    std::ranges::for_each(mesh_.geometries, share_vertices);
    return std::move(mesh_);
}

}  // namespace galley::pipeline
