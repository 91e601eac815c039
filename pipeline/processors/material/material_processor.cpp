#include <galley/pipeline/material_processor.hpp>

#include "processors/material/material_rules.hpp"
#include "processors/material/texture_requests.hpp"
#include "processors/material/texture_slots.hpp"

#include <galley/pipeline/effect_content.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <tuple>

namespace galley::pipeline {

namespace {

struct UsedEffect {
    std::string asset;
    CompiledEffectContent content;
};

/// Compiles each of a model's effects once.
class UsedEffects {
public:
    explicit UsedEffects(BuildContext& context) : context_(context) {}

    const UsedEffect& of(const MaterialContent& material) {
        const FileReference& file = material.effect->effect;
        const std::optional<std::string> source = context_.locate(file, Search::roots);
        if (!source) {
            throw ContentError({.object = material.name},
                               fmt::format("the effect `{}` was not found", file.written));
        }
        const auto [entry, is_new] = by_source_.try_emplace(*source);
        if (is_new) {
            entry->second = {context_.request({*source}),
                             context_.build_and_load<CompiledEffectContent>({*source})};
        }
        return entry->second;
    }

private:
    BuildContext& context_;
    std::map<std::string, UsedEffect> by_source_;
};

/// A game may draw with any permutation that suits the mesh, so only the passes as they stand bind.
std::vector<std::string> required_channels(const format::EffectSection& effect) {
    std::set<std::string> names;
    for (const format::Technique& technique : effect.techniques) {
        for (const format::Pass& pass : technique.passes) {
            for (const format::VertexInput& input : effect.programs[pass.first_program].inputs) {
                if (input.source == format::InputSource::vertex) names.emplace(input.name);
            }
        }
    }
    return {names.begin(), names.end()};
}

bool blends(const UsedEffect& effect) {
    return std::ranges::any_of(effect.content.section.techniques.front().passes,
                               [](const format::Pass& pass) {
                                   return pass.state.blend == format::Blend::alpha ||
                                          pass.state.blend == format::Blend::premultiplied;
                               });
}

void check_custom_slots(const MaterialContent& material, const RuledSlots& ruled,
                        const UsedEffect& effect) {
    std::vector<std::string_view> known;
    for (const format::EffectResource& resource : effect.content.section.resources) {
        if (resource.kind == format::ResourceKind::texture) known.push_back(resource.name);
    }
    for (const std::string& name : ruled.custom) {
        if (std::ranges::contains(known, name)) continue;
        throw ContentError({.object = material.name},
                           fmt::format("the effect `{}` has no texture `{}`{}", effect.asset, name,
                                       suggest_nearest(name, known)));
    }
}

void bind_effect(ModelMaterialContent& result, const RuledSlots& ruled, const UsedEffect& effect) {
    effect.content.check_parameters(result.material.effect->parameters,
                                    fmt::format("the effect `{}`", effect.asset),
                                    {.object = result.material.name});
    check_custom_slots(result.material, ruled, effect);
    result.effect_asset = effect.asset;
    result.required_channels = required_channels(effect.content.section);
    result.needs_plain_vertices = effect.content.needs_plain_vertices;
}

/// The texel alpha at which a mask flips, once the material's own alpha has multiplied it.
std::optional<float> texel_cutoff(const MaterialContent& material) {
    if (material.alpha_mode != AlphaMode::mask) return std::nullopt;
    const auto* pbr = std::get_if<PbrMaterialContent>(&material.shading);
    const float alpha =
        pbr != nullptr ? pbr->base_color.w : std::get<BasicMaterialContent>(material.shading).alpha;
    const float cutoff = material.alpha_cutoff / alpha;
    return cutoff > 0 && cutoff < 1 ? std::optional(cutoff) : std::nullopt;
}

TextureNeeds needs_of(const MaterialContent& material, const std::string& slot_name,
                      const RuledSlots& ruled, bool effect_blends) {
    if (ruled.without_usage.contains(slot_name)) return {};
    TextureNeeds needs{.usage = material.textures.at(slot_name).usage};
    if (slot_name == slot::base_color || ruled.custom.contains(slot_name)) {
        needs.alpha_is_opacity = effect_blends || material.alpha_mode != AlphaMode::opaque;
        needs.alpha_cutoff = texel_cutoff(material);
    }
    return needs;
}

}  // namespace

bool ModelMaterialContent::draws_like(const ModelMaterialContent& other) const {
    const auto values = [](const ModelMaterialContent& content) {
        const MaterialContent& of = content.material;
        return std::tie(of.shading, of.alpha_mode, of.alpha_cutoff, of.normal_scale,
                        of.double_sided, of.unlit, of.vertex_color, content.texture_assets,
                        content.effect_asset, of.opaque_data);
    };
    const auto mapping = [](const auto& entry) {
        return std::tie(entry.second.uv_set, entry.second.sampler, entry.second.transform);
    };
    return values(*this) == values(other) &&
           std::ranges::equal(material.textures, other.material.textures, {}, mapping, mapping) &&
           (effect_asset.empty() ||
            material.effect->parameters == other.material.effect->parameters);
}

std::vector<ModelMaterialContent> MaterialProcessor::process(Input materials,
                                                             const Settings& settings,
                                                             BuildContext& context) {
    UsedEffects effects(context);
    TextureRequests textures(context, settings.missing_textures);
    std::vector<ModelMaterialContent> results;
    results.reserve(materials.size());
    for (MaterialContent& source : materials) {
        ModelMaterialContent& result = results.emplace_back();
        MaterialContent& material = result.material = std::move(source);
        const RuledSlots ruled = apply_rules(material, settings);
        const UsedEffect* effect = material.effect ? &effects.of(material) : nullptr;
        if (effect != nullptr) bind_effect(result, ruled, *effect);
        const bool effect_blends = effect != nullptr && blends(*effect);
        for (const auto& [slot_name, texture] : material.textures) {
            result.texture_assets[slot_name] = textures.asset_for(
                material, slot_name, needs_of(material, slot_name, ruled, effect_blends));
        }
    }
    return results;
}

}  // namespace galley::pipeline
