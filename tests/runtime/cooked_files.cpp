#include "runtime/cooked_files.hpp"

#include <galley/format/effect.hpp>
#include <galley/pipeline/write_section.hpp>

#include <xxhash.h>

#include <cstring>

namespace galley::test {
namespace {

using pipeline::Compression;
using pipeline::CookedWriter;

std::string finish(CookedWriter& writer, format::Kind kind) {
    const auto bytes = std::move(writer).finish(kind);
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace

ModelDraft::ModelDraft(std::uint32_t triangle_count, float z)
    : elements(VertexPositionColor::elements.begin(), VertexPositionColor::elements.end()),
      bones{{.name = "base", .transform = {.translation = {1, 0, 0}, .scale = {2, 2, 2}}},
            {.name = "tip", .parent = 0, .transform = {.translation = {0, 3, 0}}, .mesh = 0}},
      levels{format::Level{}} {
    const std::uint32_t vertex_count = triangle_count + 2;
    std::vector<std::uint32_t> indices;
    for (std::uint32_t i = 0; i < vertex_count; ++i) {
        const std::uint32_t column = i / 2;
        vertices.push_back(
            {{static_cast<float>(column), static_cast<float>(i % 2), z}, {1, 2, 3, 255}});
        if (i < triangle_count) indices.insert(indices.end(), {i, i + 1, i + 2});
    }
    part.vertex_count = vertex_count;
    index_buffer.index_size = vertex_count > UINT16_MAX ? 4 : 2;
    vertex_buffer.vertices =
        writer.add_vertices(std::as_bytes(std::span(vertices)), sizeof(VertexPositionColor));
    runs.push_back({vertex_count, writer.add_triangles(indices, index_buffer.index_size)});
}

ModelDraft& ModelDraft::with_texture(std::string_view name) {
    textures.push_back(
        {format::slot::base_color, writer.add_reference(name, format::texture_kind)});
    return *this;
}

ModelDraft& ModelDraft::with_effect(std::string_view name) {
    material.effect = writer.add_reference(name, format::effect_kind);
    return *this;
}

std::string ModelDraft::cook() {
    vertex_buffer.elements = elements;
    index_buffer.runs = runs;
    part.levels = levels;
    material.textures = textures;
    const format::Mesh mesh{.name = "strip", .parts = {&part, 1}};
    write_section(writer, format::ModelSection{
                              {}, bones, {&mesh, 1}, {&vertex_buffer, 1}, {&index_buffer, 1}});
    write_section(writer, format::MaterialSection{{&material, 1}});
    if (meshlets) write_section(writer, format::MeshletSection{{&*meshlets, 1}});
    return finish(writer, format::model_kind);
}

std::vector<std::byte> texels(const format::TextureDescription& shape, unsigned seed) {
    std::size_t size = 0;
    for (std::uint32_t mip = 0; mip < shape.mips; ++mip) size += shape.mip_size(mip);
    std::vector<std::byte> bytes(size);
    for (std::byte& byte : bytes) byte = static_cast<std::byte>(seed++ % 251);
    return bytes;
}

std::string cook_texture(const format::TextureDescription& shape, unsigned seed) {
    CookedWriter writer;
    const std::vector<std::byte> all = texels(shape, seed);
    std::span rest(all);
    std::vector<format::Block> mips;
    for (std::uint32_t mip = 0; mip < shape.mips; ++mip) {
        mips.push_back(writer.add_bytes(rest.first(shape.mip_size(mip)), Compression::where_it_pays,
                                        info(shape.format).block_bytes));
        rest = rest.subspan(shape.mip_size(mip));
    }
    write_section(writer, format::TextureSection{shape, mips});
    return finish(writer, format::texture_kind);
}

std::string cook_effect() {
    const format::Shader shader{.stage = format::ShaderStage::compute, .glsl = "void main() {}"};
    const std::uint32_t first = 0;
    const format::Program program{.shaders = {&first, 1}};
    const format::Pass pass;
    const format::Technique technique{"main", {&pass, 1}};
    CookedWriter writer;
    write_section(writer, format::EffectSection{{&technique, 1}, {&program, 1}, {&shader, 1}});
    return finish(writer, format::effect_kind);
}

std::string cook_blob(std::string_view bytes) {
    CookedWriter writer;
    write_section(writer, format::BlobSection{writer.add_bytes(std::as_bytes(std::span(bytes)),
                                                               Compression::where_it_pays)});
    return finish(writer, format::raw_kind);
}

std::string cook_level(std::string_view title, const std::vector<std::string>& neighbours) {
    CookedWriter writer;
    std::vector<std::uint32_t> indices;
    indices.reserve(neighbours.size());
    for (const std::string& name : neighbours) {
        indices.push_back(writer.add_reference(name, LevelSection::tag));
    }
    write_section(writer, LevelSection{title, indices});
    return finish(writer, LevelSection::tag);
}

void reseal(std::string& file, std::size_t end) {
    const auto summed = std::string_view(file).substr(0, end).substr(format::checksum_start);
    const std::uint64_t checksum = XXH3_64bits(summed.data(), summed.size());
    std::memcpy(&file[format::checksum_start - sizeof checksum], &checksum, sizeof checksum);
}

}  // namespace galley::test
