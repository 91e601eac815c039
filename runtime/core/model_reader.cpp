// Reads a model's sections, and checks every index in them.
#include <galley/model.hpp>

#include <galley/asset_reader.hpp>
#include <galley/device_context.hpp>
#include <galley/effect.hpp>
#include <galley/texture.hpp>

#include "errors.hpp"

#include <algorithm>

namespace galley {

using detail::corrupt;
using format::no_index;
using Holds = CheckedBlock::Holds;

class ModelReader {
public:
    ModelReader(Model& model, AssetReader& reader) noexcept
        : model_(model), section_(model.section_), reader_(reader), arena_(reader.arena()) {}

    Result<> read() noexcept {
        if (auto done = reader_.read_section(model_.section_); !done) return done;
        // Materials come last, so that a bad model loads nothing else.
        for (const auto step : {&ModelReader::read_bones, &ModelReader::read_material_list,
                                &ModelReader::read_vertex_buffers, &ModelReader::read_index_buffers,
                                &ModelReader::read_meshes, &ModelReader::read_animation,
                                &ModelReader::load_materials}) {
            if (auto done = (this->*step)(); !done) return done;
        }
        return {};
    }

private:
    static constexpr std::uint32_t max_streams = 16;

    Result<> read_bones() noexcept;
    Result<> read_material_list() noexcept;
    Result<> read_vertex_buffers() noexcept;
    Result<> read_index_buffers() noexcept;
    Result<> read_meshes() noexcept;
    Result<> read_part(const format::MeshPart& stored, ModelMeshPart& part) noexcept;
    Result<> read_levels(const format::MeshPart& stored, ModelMeshPart& part) noexcept;
    Result<> read_meshlets(const format::PartMeshlets& stored, ModelMeshPart& part) noexcept;
    Result<> read_animation() noexcept;
    Result<> load_materials() noexcept;
    Result<Memory> decode_for_now(const format::Block& block) noexcept;

    Model& model_;
    const format::ModelSection& section_;
    AssetReader& reader_;
    Arena& arena_;
    /// For each index buffer, where each run starts, and where the last ends.
    std::span<std::span<std::uint32_t>> run_starts_;
};

Result<> ModelReader::read_bones() noexcept {
    if (!arena_.make_array(model_.rest_pose_, section_.bones.size())) return out_of_memory;
    for (std::size_t index = 0; index < section_.bones.size(); ++index) {
        const format::Bone& bone = section_.bones[index];
        if (bone.parent != no_index && bone.parent >= index) {
            return corrupt("a bone's parent does not come before it");
        }
        if (bone.mesh != no_index && bone.mesh >= section_.meshes.size()) {
            return corrupt("a bone names a mesh that does not exist");
        }
        model_.rest_pose_[index] = bone.transform;
    }
    return {};
}

Result<> ModelReader::read_material_list() noexcept {
    format::MaterialSection section;
    if (auto done = reader_.read_section(section); !done) return done;
    if (!arena_.make_array(model_.materials_, section.materials.size())) return out_of_memory;
    for (std::size_t index = 0; index < section.materials.size(); ++index) {
        model_.materials_[index].values = &section.materials[index];
    }
    return {};
}

Result<> ModelReader::read_vertex_buffers() noexcept {
    const std::size_t count = section_.vertex_buffers.size();
    std::span<CheckedBlock> blocks;
    if (!arena_.make_array(model_.vertex_buffers_, count) || !arena_.make_array(blocks, count)) {
        return out_of_memory;
    }
    for (std::size_t index = 0; index < count; ++index) {
        const format::VertexBuffer& stored = section_.vertex_buffers[index];
        VertexBuffer& buffer = model_.vertex_buffers_[index];
        // A fixed layout gives a mesh with no skin joints of 0.
        const std::uint32_t joint_limit = std::max(stored.joint_count, 1U);
        blocks[index] = {stored.vertices, Holds::vertices, joint_limit, stored.elements};
        if (auto done = buffer.set_stored(blocks[index]); !done) return done;
        reader_.add_resource(buffer);
    }
    return {};
}

Result<> ModelReader::read_index_buffers() noexcept {
    const std::size_t count = section_.index_buffers.size();
    if (!arena_.make_array(model_.index_buffers_, count) ||
        !arena_.make_array(run_starts_, count)) {
        return out_of_memory;
    }
    for (std::size_t index = 0; index < count; ++index) {
        const format::IndexBuffer& stored = section_.index_buffers[index];
        std::span<CheckedBlock> blocks;
        std::span<std::uint32_t>& starts = run_starts_[index];
        if (!arena_.make_array(blocks, stored.runs.size()) ||
            !arena_.make_array(starts, stored.runs.size() + 1)) {
            return out_of_memory;
        }
        // The largest value of an index's type would restart a primitive.
        const std::uint32_t restart = stored.index_size == 2 ? UINT16_MAX : UINT32_MAX;
        for (std::size_t run = 0; run < blocks.size(); ++run) {
            const format::IndexRun& from = stored.runs[run];
            const std::uint64_t length = from.indices.element_count();
            if (length % 3 != 0) return corrupt("a run of indices is not whole triangles");
            blocks[run] = {from.indices, Holds::indices, std::min(from.vertex_count, restart)};
            starts[run + 1] = starts[run] + static_cast<std::uint32_t>(length);
        }
        IndexBuffer& buffer = model_.index_buffers_[index];
        if (auto done = buffer.set_stored(blocks, stored.index_size); !done) return done;
        reader_.add_resource(buffer);
    }
    return {};
}

Result<> ModelReader::read_meshes() noexcept {
    format::MeshletSection meshlets;
    if (reader_.has_section<format::MeshletSection>()) {
        if (auto done = reader_.read_section(meshlets); !done) return done;
    }
    std::size_t part_count = 0;
    for (const format::Mesh& mesh : section_.meshes) part_count += mesh.parts.size();
    if (!meshlets.parts.empty() && meshlets.parts.size() != part_count) {
        return corrupt("the meshlets do not match the parts");
    }

    std::span<ModelMeshPart> parts;
    if (!arena_.make_array(model_.meshes_, section_.meshes.size()) ||
        !arena_.make_array(parts, part_count)) {
        return out_of_memory;
    }
    std::size_t next = 0;
    for (std::size_t index = 0; index < section_.meshes.size(); ++index) {
        const format::Mesh& mesh = section_.meshes[index];
        model_.meshes_[index] = {mesh.name, mesh.bounds, parts.subspan(next, mesh.parts.size())};
        for (const format::MeshPart& stored : mesh.parts) {
            if (auto done = read_part(stored, parts[next]); !done) return done;
            if (!meshlets.parts.empty()) {
                if (auto done = read_meshlets(meshlets.parts[next], parts[next]); !done)
                    return done;
            }
            ++next;
        }
    }
    return {};
}

Result<> ModelReader::read_part(const format::MeshPart& stored, ModelMeshPart& part) noexcept {
    if (stored.material >= model_.materials_.size() ||
        stored.index_buffer >= model_.index_buffers_.size() || stored.stream_count > max_streams ||
        std::uint64_t{stored.vertex_buffer} + stored.stream_count > model_.vertex_buffers_.size()) {
        return corrupt("a part names a material or a buffer that does not exist");
    }
    part.material = &model_.materials_[stored.material];
    part.vertex_buffers = model_.vertex_buffers_.subspan(stored.vertex_buffer, stored.stream_count);
    part.index_buffer = &model_.index_buffers_[stored.index_buffer];
    part.base_vertex = stored.base_vertex;
    part.vertex_count = stored.vertex_count;
    part.position_grid = stored.position_grid;
    part.uv_grid = stored.uv_grid;

    bool has_position = false;
    for (const VertexBuffer& stream : part.vertex_buffers) {
        if (std::uint64_t{part.base_vertex} + part.vertex_count > stream.count()) {
            return corrupt("a part's vertices lie outside their buffer");
        }
        has_position = has_position || stream.declaration().find("position");
    }
    if (!has_position) return corrupt("a part has no positions");
    return read_levels(stored, part);
}

Result<> ModelReader::read_levels(const format::MeshPart& stored, ModelMeshPart& part) noexcept {
    if (stored.levels.empty()) return corrupt("a part has no level of detail");
    std::span<ModelLevel> levels;
    if (!arena_.make_array(levels, stored.levels.size())) return out_of_memory;

    const auto runs = section_.index_buffers[stored.index_buffer].runs;
    const auto starts = run_starts_[stored.index_buffer];
    for (std::size_t index = 0; index < levels.size(); ++index) {
        const auto [run, error] = stored.levels[index];
        if (run >= runs.size() || runs[run].vertex_count > part.vertex_count) {
            return corrupt("a part's indices reach past its vertices");
        }
        levels[index] = {starts[run], starts[run + 1] - starts[run], error};
    }
    part.levels = levels;
    return {};
}

Result<> ModelReader::read_meshlets(const format::PartMeshlets& stored,
                                    ModelMeshPart& part) noexcept {
    if (stored.meshlets.empty()) return {};
    const std::uint64_t count = stored.meshlets.size();
    if (stored.vertices.element_size != sizeof(std::uint32_t) ||
        stored.vertices.element_count() > count * format::max_meshlet_vertices ||
        stored.corners.size() > count * format::max_meshlet_triangles * 3) {
        return corrupt("the meshlets' blocks are of the wrong size");
    }
    const auto vertices = reader_.decode({stored.vertices, Holds::indices, part.vertex_count});
    if (!vertices) return vertices.error();
    const auto corners = reader_.decode({stored.corners});
    if (!corners) return corners.error();

    ModelMeshlets& all = part.meshlets;
    all = {stored.meshlets,
           {reinterpret_cast<const std::uint32_t*>(vertices->data()),
            vertices->size() / sizeof(std::uint32_t)},
           {reinterpret_cast<const std::uint8_t*>(corners->data()), corners->size()}};
    for (const format::Meshlet& meshlet : all.meshlets) {
        const std::uint32_t corner_count = 3 * meshlet.triangle_count;
        if (meshlet.vertex_count > format::max_meshlet_vertices ||
            meshlet.triangle_count > format::max_meshlet_triangles ||
            meshlet.first_corner % 4 != 0 ||
            std::uint64_t{meshlet.first_vertex} + meshlet.vertex_count > all.vertices.size() ||
            std::uint64_t{meshlet.first_corner} + corner_count > all.corners.size() ||
            std::ranges::any_of(
                all.corners.subspan(meshlet.first_corner, corner_count),
                [&](std::uint8_t corner) { return corner >= meshlet.vertex_count; })) {
            return corrupt("a meshlet reaches outside its part");
        }
    }
    return {};
}

Result<Memory> ModelReader::decode_for_now(const format::Block& block) noexcept {
    auto memory = Memory::allocate(model_.context().allocator(), block.size());
    if (!memory) return memory;
    const CheckedBlock bytes{block};
    if (auto done = model_.decode({&bytes, 1}, memory->bytes()); !done) return done.error();
    return memory;
}

Result<> ModelReader::read_animation() noexcept {
    model_.animation_ = ModelAnimation(section_);
    if (reader_.has_section<format::AnimationSection>()) {
        format::AnimationSection section;
        if (auto done = reader_.read_section(section); !done) return done;
        const auto deltas = decode_for_now(section.deltas);
        if (!deltas) return deltas.error();
        const auto keys = decode_for_now(section.keys);
        if (!keys) return keys.error();

        auto animation = ModelAnimation::read(section_, section, deltas->bytes(), keys->bytes(),
                                              model_.context().allocator());
        if (!animation) return animation.error();
        model_.animation_ = std::move(*animation);
        reader_.count_memory(model_.animation_.memory_size());
    }
    for (const format::VertexBuffer& buffer : section_.vertex_buffers) {
        if (buffer.joint_count > model_.animation_.joint_count()) {
            return corrupt("vertices name joints that no skin has");
        }
    }
    return {};
}

Result<> ModelReader::load_materials() noexcept {
    for (Material& material : model_.materials_) {
        const format::Material& values = *material.values;
        std::span<MaterialTexture> textures;
        if (!arena_.make_array(textures, values.textures.size())) return out_of_memory;
        for (std::size_t index = 0; index < textures.size(); ++index) {
            auto texture = reader_.load_reference<Texture>(values.textures[index].reference);
            if (!texture) return texture.error();
            textures[index] = {&values.textures[index], std::move(*texture)};
        }
        material.textures = textures;

        if (values.effect == no_index) continue;
        auto effect = reader_.load_reference<Effect>(values.effect);
        if (!effect) return effect.error();
        material.effect = std::move(*effect);
    }
    return {};
}

Result<> Model::read(AssetReader& reader) noexcept { return ModelReader(*this, reader).read(); }

}  // namespace galley
