// A stretch of whole OBJ lines, parsed with no knowledge of what comes before it.
#pragma once

#include <galley/pipeline/array.hpp>
#include <galley/pipeline/content_error.hpp>

#include <glm/ext/vector_float2.hpp>
#include <glm/ext/vector_float3.hpp>
#include <glm/ext/vector_float4.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace galley::pipeline::obj {

/// The lists that a face's corner indexes, in the order that it names them.
enum List : std::uint8_t { position_list, uv_list, normal_list, list_count };

/// A corner's index into a list that it does not name.
inline constexpr std::uint32_t no_element = 0x7fffffff;
/// In a chunk, an index above `no_element` is this plus an offset, which may be negative, from the
/// chunk's first element.
inline constexpr std::uint32_t chunk_start = 0xc0000000;

/// In a component of a colour.
inline constexpr float not_given = -1;

/// How corners index the UVs or the normals.
enum class Indexing : std::uint8_t { absent, as_positions, listed };

/// A statement that is not geometry.
struct Statement {
    enum class Kind : std::uint8_t { object, group, material, smoothing, library };
    Kind kind{};
    std::string text;
    std::uint32_t line = 0;
    /// How many of each come before it.
    std::size_t faces = 0;
    std::size_t corners = 0;
};

/// The farthest that faces reach in one direction, and where.
struct Reach {
    std::int64_t elements = 0;
    std::uint32_t line = 0;
};

/// A kind of statement that was left out, and where first.
struct Omission {
    std::string message;
    std::uint32_t line = 0;
};

struct Chunk {
    Array<glm::vec3> positions;
    /// As written, one for each position; or empty.
    Array<glm::vec4> colors;
    /// With the origin at the top left.
    Array<glm::vec2> uvs;
    Array<glm::vec3> normals;
    Array<std::uint32_t> face_sizes;
    std::array<Array<std::uint32_t>, list_count> corners;
    std::array<Indexing, list_count> indexing{};
    bool has_relative_indices = false;
    /// The elements that each list must have in the whole file, and before this chunk.
    std::array<Reach, list_count> needed;
    std::array<Reach, list_count> needed_before;
    std::vector<Statement> statements;
    /// Points and lines, then unknown statements.
    std::array<Omission, 2> omissions;
    /// The line of the last `f` with under three corners, or 0.
    std::uint32_t last_short_face = 0;
    std::uint32_t lines = 0;
    std::optional<ContentError> error;

    /// Replaces the contents, and keeps the memory. Lines count from the chunk's first.
    /// `text` is as a `LineScanner` needs it.
    void parse(std::string_view text);

    [[nodiscard]] std::array<std::size_t, list_count> sizes() const noexcept {
        return {positions.size(), uvs.size(), normals.size()};
    }
};

}  // namespace galley::pipeline::obj
