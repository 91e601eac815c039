#include "writer/model_writer.hpp"

#include <galley/format/model.hpp>
#include <galley/pipeline/write_section.hpp>

#include "writer/animation_writer.hpp"
#include "writer/material_writer.hpp"
#include "writer/property_writer.hpp"

#include <algorithm>
#include <bit>

namespace galley::pipeline {

namespace {

/// What `convert` makes of each item, kept alive by `file`.
template <class Item, class Convert>
auto keep_each(CookedWriter& file, const std::vector<Item>& items, const Convert& convert) {
    std::vector<std::invoke_result_t<Convert, const Item&>> views;
    views.reserve(items.size());
    for (const Item& item : items) views.push_back(convert(item));
    return file.keep(std::move(views));
}

template <class Id>
std::uint32_t index_or_none(const std::optional<Id>& id) {
    return id ? index_of(*id) : format::no_index;
}

format::Transform stored(const Transform& transform) {
    const glm::quat& turn = transform.rotation;
    return {std::bit_cast<format::Vector3>(transform.translation),
            {turn.x, turn.y, turn.z, turn.w},
            std::bit_cast<format::Vector3>(transform.scale),
            std::bit_cast<format::Vector3>(transform.shear)};
}

/// One buffer for each width of index that the parts need.
class IndexBuffers {
public:
    explicit IndexBuffers(CookedWriter& file) : file_(file) {}

    /// Fills in `part`'s index buffer and levels.
    void add(const std::vector<LevelContent>& levels, format::MeshPart& part) {
        const std::uint32_t index_size = part.vertex_count <= 0xffff ? 2 : 4;
        auto buffer = std::ranges::find(buffers_, index_size, &Buffer::index_size);
        if (buffer == buffers_.end()) buffer = buffers_.insert(buffer, {index_size});
        part.index_buffer = static_cast<std::uint32_t>(buffer - buffers_.begin());

        const IndexCollection* previous = nullptr;
        part.levels = keep_each(file_, levels, [&](const LevelContent& level) {
            // A part that simplifies no further repeats its last level.
            if (previous == nullptr || *previous != level.indices) {
                buffer->runs.push_back(
                    {part.vertex_count, file_.add_triangles(level.indices, index_size)});
            }
            previous = &level.indices;
            return format::Level{static_cast<std::uint32_t>(buffer->runs.size() - 1), level.error};
        });
    }

    [[nodiscard]] std::span<const format::IndexBuffer> views() const {
        return keep_each(file_, buffers_, [](const Buffer& buffer) {
            return format::IndexBuffer{buffer.index_size, buffer.runs};
        });
    }

    /// Whether triangles take under half a byte each, as those of a regular mesh do.
    [[nodiscard]] bool are_tiny() const {
        std::uint64_t bytes = 0;
        std::uint64_t indices = 0;
        for (const Buffer& buffer : buffers_) {
            for (const format::IndexRun& run : buffer.runs) {
                for (const format::Chunk& chunk : run.indices.chunks) bytes += chunk.stored_size;
                indices += run.indices.element_count();
            }
        }
        return 6 * bytes < indices;
    }

private:
    struct Buffer {
        std::uint32_t index_size;
        std::vector<format::IndexRun> runs;
    };

    CookedWriter& file_;
    std::vector<Buffer> buffers_;
};

format::VertexBuffer add_vertex_buffer(const VertexBufferContent& buffer, Compression compression,
                                       CookedWriter& file) {
    return {.elements = keep_each(file, buffer.elements,
                                  [](const VertexElement& element) {
                                      return format::VertexElement{element.name, element.format,
                                                                   element.offset};
                                  }),
            .joint_count = buffer.joint_count,
            .vertices = file.add_vertices(buffer.data, buffer.stride, compression)};
}

format::Mesh add_mesh(const ModelMeshContent& mesh, IndexBuffers& indices, CookedWriter& file) {
    const auto add_part = [&](const ModelMeshPartContent& part) {
        format::MeshPart view{.material = index_of(part.material),
                              .vertex_buffer = part.vertex_buffer,
                              .stream_count = part.stream_count,
                              .base_vertex = part.base_vertex,
                              .vertex_count = part.vertex_count,
                              .position_grid = part.position_grid,
                              .uv_grid = part.uv_grid};
        indices.add(part.levels, view);
        return view;
    };
    return {mesh.name, mesh.bounds, keep_each(file, mesh.parts, add_part)};
}

void write_meshlets(const ModelContent& model, CookedWriter& file) {
    std::vector<format::PartMeshlets> parts;
    bool any = false;
    for (const ModelMeshContent& mesh : model.meshes) {
        for (const ModelMeshPartContent& part : mesh.parts) {
            const MeshletsContent& content = part.meshlets;
            any = any || !content.meshlets.empty();
            parts.push_back({content.meshlets,
                             file.add_vertices(std::as_bytes(std::span(content.vertices)), 4),
                             file.add_bytes(std::as_bytes(std::span(content.corners)),
                                            Compression::where_it_pays)});
        }
    }
    if (any) write_section(file, format::MeshletSection{parts});
}

}  // namespace

void ModelWriter::write(const ModelContent& model, CookedWriter& file) {
    IndexBuffers indices(file);
    format::ModelSection section{.bounds = model.bounds};
    section.bones = keep_each(file, model.bones, [&](const ModelBoneContent& bone) {
        return format::Bone{bone.name, index_or_none(bone.parent), stored(bone.transform),
                            index_or_none(bone.mesh), to_properties(bone.opaque_data, file)};
    });
    section.meshes = keep_each(file, model.meshes, [&](const ModelMeshContent& mesh) {
        return add_mesh(mesh, indices, file);
    });
    section.index_buffers = indices.views();
    // Unzipping vertices takes as long as decoding them, which a file that is small already need
    // not pay.
    const Compression compression =
        indices.are_tiny() ? Compression::where_it_pays_well : Compression::where_it_pays;
    section.vertex_buffers =
        keep_each(file, model.vertex_buffers, [&](const VertexBufferContent& buffer) {
            return add_vertex_buffer(buffer, compression, file);
        });
    write_section(file, section);
    write_materials(model.materials, file);
    write_animation(model.animation, file);
    write_meshlets(model, file);
}

}  // namespace galley::pipeline
