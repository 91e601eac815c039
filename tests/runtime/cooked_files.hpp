// Cooked files made straight from the format's structs, so that a test can also make wrong ones.
#pragma once

#include <galley/format/material.hpp>
#include <galley/format/meshlet.hpp>
#include <galley/format/model.hpp>
#include <galley/format/texture.hpp>
#include <galley/pipeline/cooked_writer.hpp>
#include <galley/vertex_declaration.hpp>

#include <optional>
#include <string>
#include <vector>

namespace galley::test {

/// A strip of triangles, drawn at the bone `tip`, a child of `base`. Change it, then `cook` it.
struct ModelDraft {
    /// Vertex `i` is at (i / 2, i % 2, `z`).
    explicit ModelDraft(std::uint32_t triangle_count = 2, float z = 0);

    ModelDraft& with_texture(std::string_view name);
    ModelDraft& with_effect(std::string_view name);
    [[nodiscard]] std::string cook();

    pipeline::CookedWriter writer;
    std::vector<VertexPositionColor> vertices;
    std::vector<VertexElement> elements;
    std::vector<format::Bone> bones;
    std::vector<format::IndexRun> runs;
    std::vector<format::Level> levels;
    std::vector<format::MaterialTexture> textures;
    format::Material material;
    format::MeshPart part;
    format::VertexBuffer vertex_buffer;
    format::IndexBuffer index_buffer;
    std::optional<format::PartMeshlets> meshlets;
};

/// The bytes of all the mips of `cook_texture`'s texture. They count up from `seed`, and wrap at
/// 251.
std::vector<std::byte> texels(const format::TextureDescription& shape, unsigned seed);
std::string cook_texture(const format::TextureDescription& shape = {.width = 8,
                                                                    .height = 8,
                                                                    .mips = 4},
                         unsigned seed = 0);
std::string cook_effect();
std::string cook_blob(std::string_view bytes);

/// A content type that a game might add.
struct LevelSection {
    static constexpr format::Tag tag = format::make_tag("LEVL");
    std::string_view title;
    /// Into the file's references.
    std::span<const std::uint32_t> neighbours;

    void serialize(auto& archive) { archive(title, neighbours); }
};
std::string cook_level(std::string_view title, const std::vector<std::string>& neighbours = {});

/// Puts the checksum of a changed .gly or .glypak right again. It covers up to `end`.
void reseal(std::string& file, std::size_t end = std::string::npos);

}  // namespace galley::test
