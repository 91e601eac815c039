#pragma once

#include <galley/pipeline/mesh_content.hpp>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace galley::pipeline {

/// Makes a mesh one triangle corner at a time. Channel values and the material stay in force until
/// they are set again. Misuse throws ContentError.
class MeshBuilder {
public:
    template <class T>
    struct Channel {
        using Value = T;
        std::size_t index;
    };

    explicit MeshBuilder(std::string name);

    /// Returns the position's index.
    std::uint32_t create_position(const glm::vec3& position);

    /// Channels are created before the first corner is added. Their values start at zero.
    template <class T>
    Channel<T> create_vertex_channel(std::string_view name) {
        return {create_channel(name, channel_type_of<T>())};
    }

    template <class T>
    void set_vertex_channel_data(Channel<T> channel, const typename Channel<T>::Value& value) {
        std::memcpy(current_.channels.at(channel.index).data.data(), &value, sizeof value);
    }

    /// Between triangles only. Triangles of one material make one geometry.
    void set_material(std::optional<MaterialId> material);

    /// Every three corners make a triangle, counter-clockwise from the front.
    void add_triangle_vertex(std::uint32_t position_index);

    /// The mesh, with equal corners sharing a vertex.
    [[nodiscard]] MeshContent finish_mesh() &&;

private:
    std::size_t create_channel(std::string_view name, ChannelType type);
    void expect_whole_triangles() const;

    MeshContent mesh_;
    /// One vertex: the values that the next corner gets.
    VertexContent current_{.position_indices = {0}};
    std::optional<MaterialId> material_;
    std::map<std::optional<MaterialId>, std::size_t> geometry_by_material_;
    std::size_t corner_count_ = 0;
};

}  // namespace galley::pipeline
