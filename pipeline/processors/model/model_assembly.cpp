#include "processors/model/model_assembly.hpp"

#include "dom/for_each.hpp"
#include "processors/model/levels_of_detail.hpp"
#include "processors/model/meshlets.hpp"
#include "processors/model/vertex_packing.hpp"

#include <algorithm>
#include <map>

namespace galley::pipeline {

namespace {

/// For each mesh, the joints in the smallest skin that draws it.
std::vector<std::uint32_t> joint_counts(const SceneContent& scene) {
    std::vector<std::uint32_t> counts(scene.meshes.size());
    for (const NodeContent& node : scene.nodes) {
        if (!node.mesh || !node.skin) continue;
        const auto joints = static_cast<std::uint32_t>(scene[*node.skin].joints.size());
        std::uint32_t& count = counts[index_of(*node.mesh)];
        count = count == 0 ? joints : std::min(count, joints);
    }
    return counts;
}

/// Gives parts of one layout their places in one set of buffers.
class BufferAllocator {
public:
    explicit BufferAllocator(std::vector<VertexBufferContent>& buffers) : buffers_(buffers) {}

    void place(ModelMeshPartContent& part, const VertexPlan& plan, std::uint32_t joint_count) {
        std::vector<VertexBufferContent> streams = buffers_for(plan);
        Layout layout{{}, joint_count};
        for (VertexBufferContent& stream : streams) {
            stream.joint_count = joint_count;
            layout.first.push_back(stream.elements);
        }
        const auto [entry, is_new] = first_buffers_.try_emplace(std::move(layout), buffers_.size());
        if (is_new) std::ranges::move(streams, std::back_inserter(buffers_));
        vertex_counts_.resize(buffers_.size());

        part.vertex_buffer = entry->second;
        part.stream_count = static_cast<std::uint32_t>(streams.size());
        part.base_vertex = vertex_counts_[part.vertex_buffer];
        for (std::uint32_t stream = 0; stream < part.stream_count; ++stream) {
            vertex_counts_[part.vertex_buffer + stream] += part.vertex_count;
        }
    }

    void allocate() const {
        for (std::size_t i = 0; i < buffers_.size(); ++i) {
            buffers_[i].data.resize(std::size_t{vertex_counts_[i]} * buffers_[i].stride);
        }
    }

private:
    using Layout = std::pair<std::vector<std::vector<VertexElement>>, std::uint32_t>;

    std::vector<VertexBufferContent>& buffers_;
    std::map<Layout, std::uint32_t> first_buffers_;
    std::vector<std::uint32_t> vertex_counts_;
};

void lay_out_parts(const SceneContent& scene, const VertexPlans& plans, ModelContent& model) {
    const std::vector<std::uint32_t> joints = joint_counts(scene);
    BufferAllocator allocator(model.vertex_buffers);
    model.meshes.resize(scene.meshes.size());
    for (std::size_t m = 0; m < scene.meshes.size(); ++m) {
        const MeshContent& mesh = scene.meshes[m];
        model.meshes[m].name = mesh.name;
        model.meshes[m].parts.reserve(mesh.geometries.size());
        for (std::size_t g = 0; g < mesh.geometries.size(); ++g) {
            ModelMeshPartContent part{
                .material = *mesh.geometries[g].material,
                .vertex_count = static_cast<std::uint32_t>(mesh.geometries[g].vertices.size()),
                .position_grid = plans[m][g].position_grid,
                .uv_grid = plans[m][g].uv_grid};
            allocator.place(part, plans[m][g], joints[m]);
            model.meshes[m].parts.push_back(std::move(part));
        }
    }
    allocator.allocate();
}

void add_triangles(const MeshContent& mesh, GeometryContent& geometry,
                   const ModelSettings& settings, Borders borders, ModelMeshPartContent& part) {
    if (settings.lods > 0 || settings.meshlets) {
        Array<glm::vec3> points(geometry.vertices.size());
        std::ranges::transform(geometry.vertices.position_indices, points.begin(),
                               [&](std::uint32_t index) { return mesh.positions[index]; });
        part.levels = coarser_levels(geometry, points, settings.lods, borders);
        if (settings.meshlets) part.meshlets = build_meshlets(geometry.indices, points);
    }
    part.levels.insert(part.levels.begin(), {std::move(geometry.indices)});
}

}  // namespace

void assemble_model(SceneContent scene, const VertexPlans& plans, const ModelSettings& settings,
                    ModelContent& model) {
    lay_out_parts(scene, plans, model);
    // Instances of one part can meet along their edges too, as tiles do.
    const auto has_mesh = [](const NodeContent& node) { return node.mesh.has_value(); };
    const bool is_alone = std::ranges::count_if(scene.nodes, has_mesh) == 1 && plans[0].size() == 1;
    for_each_mesh(scene, [&](std::size_t m) {
        MeshContent& mesh = scene.meshes[m];
        model.meshes[m].bounds = bounds_of(mesh.positions);
        for_each_geometry(mesh, [&](std::size_t g) {
            ModelMeshPartContent& part = model.meshes[m].parts[g];
            pack_vertices(
                mesh, mesh.geometries[g], plans[m][g],
                std::span(model.vertex_buffers).subspan(part.vertex_buffer, part.stream_count),
                part.base_vertex);
            add_triangles(mesh, mesh.geometries[g], settings,
                          is_alone ? Borders::free : Borders::locked, part);
        });
        mesh = {};
    });

    model.bones.reserve(scene.nodes.size());
    for (NodeContent& node : scene.nodes) {
        model.bones.push_back({std::move(node.name), node.parent, node.transform, node.mesh,
                               std::move(node.opaque_data)});
    }
}

}  // namespace galley::pipeline
