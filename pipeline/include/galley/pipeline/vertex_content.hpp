#pragma once

#include <galley/pipeline/array.hpp>

#include <glm/ext/vector_float2.hpp>
#include <glm/ext/vector_float3.hpp>
#include <glm/ext/vector_float4.hpp>
#include <glm/ext/vector_uint4.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace galley::pipeline {

/// The names and types of the stock channels. Any other name is a custom channel.
namespace channel {
/// vec3, of any length. A zero or non-finite one is missing, and gets generated.
inline constexpr std::string_view normal = "normal";
/// vec4. The bitangent, which points up the image, is `cross(normal, xyz) * w`, as in glTF.
inline constexpr std::string_view tangent = "tangent";
/// uint32, for `Smoothing::by_group`. Not cooked.
inline constexpr std::string_view smoothing_group = "smoothing_group";
/// uint32: the vertex's row in its mesh's morph targets.
inline constexpr std::string_view morph_row = "morph_row";
/// vec2, with the origin at the top left.
std::string uv(std::size_t set);
/// vec4, linear.
std::string color(std::size_t set);
/// uvec4: four of the skin's joints. A vertex may have any number of sets.
std::string joints(std::size_t set);
/// vec4: the weights of those joints, 0 where unused. They need not sum to 1.
std::string weights(std::size_t set);
/// Whether `name` is `stem` and a number, as `uv1` is of `uv`.
bool is_set_of(std::string_view name, std::string_view stem) noexcept;
}  // namespace channel

enum class ChannelType : std::uint8_t { float1, float2, float3, float4, uint1, uint4 };

template <class T>
consteval ChannelType channel_type_of() {
    if constexpr (std::same_as<T, float>) return ChannelType::float1;
    if constexpr (std::same_as<T, glm::vec2>) return ChannelType::float2;
    if constexpr (std::same_as<T, glm::vec3>) return ChannelType::float3;
    if constexpr (std::same_as<T, glm::vec4>) return ChannelType::float4;
    if constexpr (std::same_as<T, std::uint32_t>) return ChannelType::uint1;
    if constexpr (std::same_as<T, glm::uvec4>) return ChannelType::uint4;
}

/// One value for each vertex, in a flat array.
struct VertexChannel {
    std::string name;
    ChannelType type = ChannelType::float1;
    Bytes data;

    /// Each component is four bytes.
    [[nodiscard]] std::size_t components() const noexcept;
    [[nodiscard]] std::size_t stride() const noexcept { return 4 * components(); }

    /// Throws ContentError unless the channel holds `T`.
    template <class T>
    [[nodiscard]] std::span<T> values() {
        expect_type(channel_type_of<T>());
        return {reinterpret_cast<T*>(data.data()), data.size() / sizeof(T)};
    }
    template <class T>
    [[nodiscard]] std::span<const T> values() const {
        expect_type(channel_type_of<T>());
        return {reinterpret_cast<const T*>(data.data()), data.size() / sizeof(T)};
    }
    void expect_type(ChannelType wanted) const;

    void serialize(auto& archive) { archive(name, type, data); }
};

/// The vertices of one geometry. Each has a position of its mesh, and a value in every channel.
struct VertexContent {
    Array<std::uint32_t> position_indices;
    std::vector<VertexChannel> channels;

    [[nodiscard]] std::size_t size() const noexcept { return position_indices.size(); }

    [[nodiscard]] VertexChannel* find(std::string_view name) noexcept;
    [[nodiscard]] const VertexChannel* find(std::string_view name) const noexcept;

    /// The values of the channel `name`; empty if there is none.
    template <class T>
    [[nodiscard]] std::span<T> get(std::string_view name) {
        VertexChannel* found = find(name);
        return found != nullptr ? found->values<T>() : std::span<T>{};
    }
    template <class T>
    [[nodiscard]] std::span<const T> get(std::string_view name) const {
        const VertexChannel* found = find(name);
        return found != nullptr ? found->values<T>() : std::span<const T>{};
    }

    /// Adds or replaces a channel, with `size()` uninitialised values for the caller to fill.
    /// They stay where they are when other channels come and go.
    template <class T>
    std::span<T> add(std::string_view name) {
        return add(name, channel_type_of<T>()).template values<T>();
    }
    VertexChannel& add(std::string_view name, ChannelType type);
    void remove(std::string_view name);

    /// Makes vertex i a copy of the present vertex `sources[i]`, for each of `sources`.
    void gather(std::span<const std::uint32_t> sources);

    void serialize(auto& archive) { archive(position_indices, channels); }
};

}  // namespace galley::pipeline
