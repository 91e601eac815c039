// Indices into the lists of a `SceneContent`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace galley::pipeline {

enum class NodeId : std::uint32_t {};
enum class MeshId : std::uint32_t {};
enum class MaterialId : std::uint32_t {};
enum class SkinId : std::uint32_t {};

template <class Id>
    requires std::is_enum_v<Id>
constexpr std::uint32_t index_of(Id id) noexcept {
    return static_cast<std::uint32_t>(id);
}

template <class Id>
constexpr Id id_at(std::size_t index) noexcept {
    return static_cast<Id>(index);
}

}  // namespace galley::pipeline
