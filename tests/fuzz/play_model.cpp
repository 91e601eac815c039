#include "fuzz/play_model.hpp"

#include "fuzz/fuzz_target.hpp"

#include <galley/format/clip_stream.hpp>
#include <galley/model_geometry.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

namespace galley::fuzz {
namespace {

using format::no_index;

void check_meshlets(const ModelMeshPart& part) {
    const auto& [meshlets, vertices, corners] = part.meshlets;
    for (const format::Meshlet& meshlet : meshlets) {
        for (std::uint64_t i = 0; i < std::uint64_t{3} * meshlet.triangle_count; ++i) {
            require(meshlet.first_corner + i < corners.size(), "a meshlet has its corners");
            const std::uint64_t corner = corners[meshlet.first_corner + i];
            require(corner < meshlet.vertex_count &&
                        meshlet.first_vertex + corner < vertices.size() &&
                        vertices[meshlet.first_vertex + corner] < part.vertex_count,
                    "a meshlet's corner is a vertex of its part");
        }
    }
}

void check_part(const Model& model, const ModelGeometry& geometry, const ModelMeshPart& part) {
    require(part.material >= model.materials().data() &&
                part.material < model.materials().data() + model.materials().size(),
            "a part has its material");
    for (const VertexBuffer& stream : part.vertex_buffers) {
        require(std::uint64_t{part.base_vertex} + part.vertex_count <= stream.count(),
                "a part lies inside its vertex buffers");
        for (const VertexElement& element : stream.declaration().elements) {
            require(std::uint64_t{element.offset} + info(element.format).size() <= stream.stride(),
                    "an element lies inside its vertex");
        }
    }
    for (const std::string_view name : {"joints0", "joints1"}) {
        const ChannelView joints = geometry.channel(part, name);
        for (std::uint32_t vertex = 0; vertex < joints.size(); ++vertex) {
            require(std::ranges::max(joints.integers(vertex)) <
                        std::max(model.animation().joint_count(), 1U),
                    "a vertex's joints are in the palette");
        }
    }
    for (std::size_t level = 0; level < part.levels.size(); ++level) {
        const ModelLevel& run = part.levels[level];
        require(run.index_count % 3 == 0 &&
                    std::uint64_t{run.first_index} + run.index_count <= part.index_buffer->count(),
                "a level is whole triangles of its index buffer");
        const IndexView indices = geometry.indices(part, level);
        for (std::uint32_t corner = 0; corner < indices.size(); ++corner) {
            require(indices[corner] < part.vertex_count, "an index names a vertex of its part");
        }
    }
    require(part.pick_level(100).index_count <= part.index_buffer->count(), "a level is picked");
    check_meshlets(part);
}

void check_track(const ModelAnimation& animation, const Track& track) {
    const bool is_weight = track.property == format::TrackProperty::morph_weight;
    require(track.target < (is_weight ? animation.rest_weights().size() : animation.bones().size()),
            "a track has its target");
    require(!track.times.empty() && std::ranges::is_sorted(track.times), "a track's times ascend");
    const std::vector values(track.values().begin(), track.values().end());
    require(values.size() ==
                track.times.size() * width_of(track.property) * values_per_key(track.interpolation),
            "a track has values for each time");
}

/// Morphs and skins the first and the last vertex of each part that deforms.
void deform(const Model& model, const ModelGeometry& geometry, const Pose& pose) {
    const ModelAnimation& animation = model.animation();
    std::vector<Matrix> absolute(pose.bones.size());
    std::vector<Matrix> palette(animation.joint_count());
    animation.absolute_transforms(pose.bones, absolute);
    for (const format::Deformer& deformer : animation.deformers()) {
        if (deformer.skin != no_index) {
            skinning_matrices(animation.skins()[deformer.skin], absolute, palette);
        }
        for (const ModelMeshPart& part : model.meshes()[model.bones()[deformer.bone].mesh].parts) {
            if (part.vertex_count == 0) continue;
            for (const std::uint32_t vertex : {0U, part.vertex_count - 1}) {
                const auto [x, y, z, w] = geometry.channel(part, "position")[vertex];
                DeformedVertex moved{{x, y, z}};
                if (const ChannelView rows = geometry.channel(part, "morph_row"); !rows.empty()) {
                    moved = animation.morph_vertex(deformer, pose.morph_weights,
                                                   rows.integers(vertex)[0], moved);
                }
                const ChannelView joints = geometry.channel(part, "joints0");
                const ChannelView weights = geometry.channel(part, "weights0");
                if (joints.empty() || weights.empty()) continue;
                (void)skin_vertex(palette, joints.integers(vertex), weights[vertex], moved);
            }
        }
    }
}

void animate(const Model& model, const ModelGeometry& geometry) {
    const ModelAnimation& animation = model.animation();
    std::vector<format::Transform> bones(model.bones().size());
    std::vector<float> weights(animation.rest_weights().size());
    const Pose pose{bones, weights};
    animation.rest_pose(pose);
    deform(model, geometry, pose);

    std::vector<std::uint32_t> binding(animation.binding_size());
    animation.bind(animation, binding);
    for (const AnimationClip& clip : animation.clips()) {
        for (const Track& track : clip.tracks) check_track(animation, track);
        for (const float time : {NAN, 0.0F, clip.duration, clip.duration / 3}) {
            animation.sample(animation, binding, clip, time, pose);
            animation.sample(clip, time, pose);
        }
        blend_poses(pose, pose, 0.5F, pose);
        deform(model, geometry, pose);
    }
}

}  // namespace

Result<> play_model(const Model& model) {
    for (std::size_t index = 0; index < model.bones().size(); ++index) {
        const ModelBone& bone = model.bones()[index];
        require(bone.parent == no_index || bone.parent < index, "a parent comes first");
        require(bone.mesh == no_index || bone.mesh < model.meshes().size(), "a bone has its mesh");
    }
    const auto geometry = ModelGeometry::decode(model);
    if (!geometry) return geometry.error();
    for (const ModelMesh& mesh : model.meshes()) {
        for (const ModelMeshPart& part : mesh.parts) check_part(model, *geometry, part);
    }
    animate(model, *geometry);
    return {};
}

}  // namespace galley::fuzz
