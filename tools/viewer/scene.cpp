#include "scene.hpp"

#include "failure.hpp"

#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <bit>
#include <map>
#include <tuple>

namespace galley::viewer {
namespace {

/// One pass over one part at one bone, for all the visible instances.
struct Item {
    const ModelMeshPart* part = nullptr;
    std::uint32_t bone = 0;
    Effect* effect = nullptr;
    std::uint32_t program = 0;
    format::RenderState state;
    /// From the eye, in the nearest instance.
    float distance = 0;
    /// Among the model's own, which keeps an effect's passes in order.
    std::size_t number = 0;

    [[nodiscard]] bool blends() const { return state.blend != format::Blend::opaque; }
};

format::RenderState stock_state(const format::Material& material) {
    const bool blends = material.alpha_mode == format::AlphaMode::blend;
    return {.blend = blends ? format::Blend::alpha : format::Blend::opaque,
            .depth_write = !blends,
            .cull = material.double_sided ? format::Cull::none : format::Cull::back};
}

/// An effect takes whichever of the viewer's values it declares.
template <class Value>
void offer(EffectParameters& parameters, std::string_view name, const Value& value) {
    static_cast<void>(
        parameters.set(name, std::span(glm::value_ptr(value), sizeof(Value) / sizeof(float))));
}

bool fits(const TextureDescription& texture, format::ImageShape shape) {
    if (texture.faces > 1) return shape == format::ImageShape::cube && texture.layers == 1;
    return shape ==
           (texture.layers > 1 ? format::ImageShape::plane_array : format::ImageShape::plane);
}

/// One frame's drawing.
struct Painter {
    Renderer& renderer;
    const Shot& shot;
    const Model& model;
    StockContent& stock;
    Instances& instances;
    const GpuPose& pose;
    glm::mat4 view;
    glm::mat4 projection;
    std::map<const Material*, EffectParameters> parameters_by_material{};
    FrameCounts counts{};

    FrameCounts paint() {
        counts.instances = instances.visible().size();
        if (counts.instances == 0) return counts;
        std::vector<Item> items;
        for (std::uint32_t bone = 0; bone < model.bones().size(); ++bone) add_items(bone, items);
        // What blends goes last, from the back.
        std::ranges::sort(items, {}, [](const Item& item) {
            return std::tuple(item.blends(), item.blends() ? -item.distance : 0, item.number);
        });
        for (const Item& item : items) paint(item);
        return counts;
    }

    void add_items(std::uint32_t bone, std::vector<Item>& items) const {
        if (model.bones()[bone].mesh == format::no_index) return;
        const ModelMesh& mesh = model.meshes()[model.bones()[bone].mesh];
        const glm::vec3 center = instances.world(instances.visible()[0]) * pose.placement(bone) *
                                 glm::vec4(to_glm(mesh.bounds.sphere.center), 1);
        const float distance = glm::distance(center, shot.camera.eye());
        const bool deformed = model.animation().find_deformer(bone) != nullptr;

        for (const ModelMeshPart& part : mesh.parts) {
            Effect& effect = stock.effect_for(*part.material);
            const std::span passes = effect.section().techniques[0].passes;
            for (std::uint32_t pass = 0; pass < passes.size(); ++pass) {
                const auto chosen = effect.find_program({}, pass, deformed ? "deformed" : "");
                const std::uint32_t program = chosen ? *chosen : passes[pass].first_program;
                const bool computes = effect.section().programs[program].shaders.size() == 1;
                if (computes) continue;
                const format::RenderState state = part.material->effect
                                                      ? passes[pass].state
                                                      : stock_state(*part.material->values);
                items.push_back({&part, bone, &effect, program, state, distance, items.size()});
            }
        }
    }

    EffectParameters& parameters_for(const Item& item) {
        const Material* material = item.part->material;
        auto found = parameters_by_material.find(material);
        if (found == parameters_by_material.end()) {
            EffectParameters made = check(EffectParameters::create(item.effect->section()));
            made.set_material(*material->values);
            offer(made, "view", view);
            offer(made, "projection", projection);
            offer(made, "view_projection", projection * view);
            offer(made, "eye", shot.camera.eye());
            found = parameters_by_material.emplace(material, std::move(made)).first;
        }
        EffectParameters& parameters = found->second;
        parameters.set_grids(item.part->position_grid, item.part->uv_grid);
        offer(parameters, "bone_transform", pose.bone_transform(item.bone));
        pose.set_deformer(item.bone, parameters);
        return parameters;
    }

    [[nodiscard]] Binding bind_texture(const format::EffectResource& resource,
                                       const Material& material) const {
        Binding binding{&resource};
        Texture* texture = pose.find_texture(resource.name);
        if (texture) {
            binding.sampler = {.mag_filter = format::Filter::nearest,
                               .min_filter = format::Filter::nearest,
                               .mip_filter = format::MipFilter::none};
        } else if (const MaterialTexture* slot = material.find_texture(resource.name)) {
            texture = slot->texture.get();
            binding.sampler = slot->values->sampler;
        } else {
            texture = stock.blank(resource.shape);
        }
        if (resource.kind != format::ResourceKind::texture || !texture ||
            !fits(texture->description(), resource.shape)) {
            const Error error{ErrorCode::unsupported,
                              "there is no texture or buffer of the kind that the effect declares"};
            throw Failure(error.in(resource.name));
        }
        binding.texture = check(texture->handle());
        return binding;
    }

    /// The blocks are views of `parameters`, so they follow its changes.
    [[nodiscard]] std::vector<Binding> bind(const Item& item,
                                            const EffectParameters& parameters) const {
        const format::EffectSection& effect = item.effect->section();
        std::vector<Binding> bindings;
        bindings.reserve(effect.resources.size());
        for (const std::uint32_t index : effect.programs[item.program].resources) {
            const format::EffectResource& resource = effect.resources[index];
            const std::span block = parameters.block(index);
            bindings.push_back(block.empty() ? bind_texture(resource, *item.part->material)
                                             : Binding{&resource, block});
        }
        return bindings;
    }

    /// The visible instances from `first` to before `end`, which share a level of detail.
    struct Run {
        const ModelLevel* level;
        std::size_t first;
        std::size_t end;
    };

    [[nodiscard]] std::vector<Run> split_by_level(const Item& item, bool instanced) const {
        const glm::mat3 linear(pose.placement(item.bone));
        const float scale =
            std::max({glm::length(linear[0]), glm::length(linear[1]), glm::length(linear[2])});
        const auto level_of = [&](const Instances::Visible& instance) {
            return &item.part->pick_level(scale * pixels_per_unit(instance.distance,
                                                                  Camera::vertical_field,
                                                                  shot.size.height));
        };
        const std::span visible = instances.visible();
        std::vector<Run> runs;
        for (std::size_t first = 0; first < visible.size(); first = runs.back().end) {
            const ModelLevel* level = level_of(visible[first]);
            const std::span rest = visible.subspan(first + 1, instanced ? std::dynamic_extent : 0);
            const auto end = std::ranges::partition_point(
                rest, [&](const auto& instance) { return level_of(instance) == level; });
            runs.push_back({level, first, first + 1 + (end - rest.begin())});
        }
        if (item.blends()) std::ranges::reverse(runs);
        return runs;
    }

    void paint(const Item& item) {
        const ModelMeshPart& part = *item.part;
        EffectParameters& parameters = parameters_for(item);
        const std::vector<Binding> bindings = bind(item, parameters);
        // The last stream is the instances'.
        std::vector<VertexStream> streams(part.vertex_buffers.size() + 1);
        for (std::size_t i = 0; i < part.vertex_buffers.size(); ++i) {
            VertexBuffer& buffer = part.vertex_buffers[i];
            streams[i] = {buffer.declaration().elements, buffer.stride(), check(buffer.handle()),
                          std::uint64_t{part.base_vertex} * buffer.stride()};
        }
        Draw draw{.program = check(item.effect->handle(item.program)),
                  .inputs = item.effect->section().programs[item.program].inputs,
                  .bindings = bindings,
                  .state = item.state,
                  .clockwise_front = glm::determinant(glm::dmat3(pose.placement(item.bone))) < 0,
                  .streams = streams,
                  .indices = check(part.index_buffer->handle()),
                  .index_size = part.index_buffer->stride()};
        const bool instanced = std::ranges::any_of(draw.inputs, [](const auto& input) {
            return input.source == format::InputSource::instance;
        });

        for (const Run& run : split_by_level(item, instanced)) {
            if (!instanced) {
                const glm::mat4 world = instances.world(instances.visible()[run.first]) *
                                        pose.bone_transform(item.bone);
                offer(parameters, "world", world);
                offer(parameters, "world_view_projection", projection * view * world);
            }
            streams.back() = instances.stream(run.first, run.end, item.blends());
            draw.first_index = run.level->first_index;
            draw.index_count = run.level->index_count;
            draw.instance_count = static_cast<std::uint32_t>(run.end - run.first);
            renderer.draw(draw);
            ++counts.draws;
            counts.triangles += std::uint64_t{draw.index_count / 3} * draw.instance_count;
        }
    }
};

}  // namespace

Scene::Scene(DeviceContext& context, StockContent& stock, Ref<Model> model,
             std::uint32_t instance_count)
    : context_(context), model_(std::move(model)), instance_count_(instance_count), stock_(stock) {}

void Scene::frame(Shot& shot) {
    take_pose(shot);
    // The model's own bounds hold through every clip, so they can be far larger than one pose.
    const bool posed = instance_count_ == 1 && !model_->animation().clips().empty();
    shot.camera.frame(posed ? pose_->box(*model_) : instances_->middle(), shot.size);
}

FrameCounts Scene::draw(Renderer& renderer, const Shot& shot) {
    take_pose(shot);
    const bool from_zero = renderer.depth_starts_at_zero();
    const glm::mat4 view = shot.camera.view();
    const glm::mat4 projection = shot.camera.projection(instances_->box(), shot.size, from_zero);
    instances_->cull(
        Frustum::from_matrix(std::bit_cast<Matrix>(projection * view),
                             from_zero ? ClipDepth::zero_to_one : ClipDepth::minus_one_to_one),
        shot.camera.eye());

    renderer.begin_frame(shot.size);
    return Painter{renderer, shot, *model_, stock_, *instances_, *pose_, view, projection}.paint();
}

void Scene::take_pose(const Shot& shot) {
    if (generation_ != model_.generation()) {
        instances_.emplace(context_, model_->bounds(), instance_count_);
        pose_.emplace(context_, model_->animation());
        generation_ = model_.generation();
    }
    const std::span clips = model_->animation().clips();
    pose_->sample(shot.clip < clips.size() ? &clips[shot.clip] : nullptr, shot.time);
}

}  // namespace galley::viewer
