#pragma once

#include <galley/pipeline/vertex_content.hpp>

#include <cstdint>
#include <span>

namespace galley::pipeline {

/// For each vertex, the first with the same position index and the same values in `channels`.
Array<std::uint32_t> first_alike(const VertexContent& vertices,
                                 std::span<const VertexChannel* const> channels);

/// Replaces each index by its entry in `table`.
void remap(std::span<std::uint32_t> indices, std::span<const std::uint32_t> table);

}  // namespace galley::pipeline
