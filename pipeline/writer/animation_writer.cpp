#include "writer/animation_writer.hpp"

#include <galley/pipeline/write_section.hpp>

namespace galley::pipeline {

void write_animation(const ModelAnimationContent& animation, CookedWriter& file) {
    if (animation.empty()) return;
    std::vector<format::Skin> skins;
    skins.reserve(animation.skins.size());
    for (const auto& joints : animation.skins) skins.push_back({joints});

    std::vector<format::Morph> morphs;
    morphs.reserve(animation.morphs.size());
    std::uint32_t first_delta = 0;
    for (const ModelMorphContent& morph : animation.morphs) {
        std::vector<format::MorphTarget> targets(morph.target_names.size());
        for (std::size_t i = 0; i < targets.size(); ++i) {
            targets[i] = {morph.target_names[i], morph.position_steps[i]};
        }
        morphs.push_back({file.keep(std::move(targets)), first_delta, morph.delta_count});
        first_delta += morph.delta_count;
    }

    std::vector<format::Clip> clips;
    clips.reserve(animation.clips.size());
    std::vector<std::byte> keys;
    for (const ModelClipContent& clip : animation.clips) {
        clips.push_back({clip.name, clip.duration, static_cast<std::uint32_t>(clip.keys.size())});
        keys.insert(keys.end(), clip.keys.begin(), clip.keys.end());
    }

    write_section(file,
                  format::AnimationSection{
                      .skins = skins,
                      .morphs = morphs,
                      .deformers = animation.deformers,
                      .rest_weights = animation.rest_weights,
                      .clips = clips,
                      .deltas = file.add_vertices(animation.deltas, format::stored_delta_size),
                      .keys = file.add_bytes(keys, Compression::where_it_pays)});
}

}  // namespace galley::pipeline
