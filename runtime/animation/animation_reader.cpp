// Checks an `AnimationSection` and unpacks its blocks.
#include "clip_reader.hpp"

#include <galley/animation.hpp>

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>

namespace galley {

namespace {

using format::no_index;

constexpr Error bad_skin{ErrorCode::corrupt, "a skin does not fit its model"};
constexpr Error bad_morph{ErrorCode::corrupt, "a morph target is damaged"};
constexpr Error bad_deformer{ErrorCode::corrupt, "a bone names a skin or morph that does not fit"};
constexpr Error bad_clip{ErrorCode::corrupt, "a clip is damaged"};

/// The sampler loads four floats at a time, also at the last value of the last track.
constexpr std::size_t float_padding = 3;

bool all_finite(std::span<const float> values) noexcept {
    return std::ranges::all_of(values, [](float value) { return std::isfinite(value); });
}

/// Takes `count` items from the front of `memory`.
template <class T>
std::span<T> take(std::byte*& memory, std::uint64_t count) noexcept {
    const std::span<T> items(reinterpret_cast<T*>(memory), static_cast<std::size_t>(count));
    std::uninitialized_default_construct(items.begin(), items.end());
    memory += items.size_bytes();
    return items;
}

template <class T>
std::span<T> take(std::span<T>& items, std::size_t count) noexcept {
    return std::exchange(items, items.subspan(count)).first(count);
}

float stored_number(std::span<const std::byte> delta, std::size_t index) noexcept {
    return static_cast<std::int16_t>(std::to_integer<unsigned>(delta[2 * index]) |
                                     std::to_integer<unsigned>(delta[2 * index + 1]) << 8U);
}

}  // namespace

class AnimationReader {
public:
    AnimationReader(const format::ModelSection& model, const format::AnimationSection& section,
                    ModelAnimation& result) noexcept
        : model_(model), section_(section), result_(result) {
        result.skins_ = section.skins;
        result.morphs_ = section.morphs;
        result.deformers_ = section.deformers;
        result.rest_weights_ = section.rest_weights;
    }

    Result<> read(std::span<const std::byte> deltas, std::span<const std::byte> keys,
                  Allocator& allocator) noexcept {
        if (!check_skins()) return bad_skin;
        if (!check_deformers()) return bad_deformer;
        if (!count_clips(keys)) return bad_clip;

        const std::size_t delta_count = deltas.size() / format::stored_delta_size;
        const std::size_t sorted_bones = section_.clips.empty() ? 0 : model_.bones.size();
        auto memory = Memory::allocate(
            allocator, std::uint64_t{section_.clips.size()} * sizeof(AnimationClip) +
                           tracks_ * sizeof(Track) +
                           std::uint64_t{delta_count} * sizeof(MorphDelta) +
                           (sorted_bones + held_ + floats_ + float_padding) * 4);
        if (!memory) return memory.error();
        result_.memory_ = std::move(*memory);
        std::byte* free = result_.memory_.bytes().data();
        const auto clips = take<AnimationClip>(free, section_.clips.size());
        detail::ClipStorage storage{.tracks = take<Track>(free, tracks_),
                                    .held = take<std::uint32_t>(free, held_),
                                    .floats = take<float>(free, floats_)};
        std::ranges::fill(take<float>(free, float_padding), 0.0F);
        sort_bones(take<std::uint32_t>(free, sorted_bones));
        if (!unpack_deltas(deltas, take<MorphDelta>(free, delta_count))) return bad_morph;
        if (clips.empty()) return {};

        auto scratch = Memory::allocate(allocator, (std::uint64_t{most_times_} + 1) * 3 * 4);
        if (!scratch) return scratch.error();
        free = scratch->bytes().data();
        storage.times = take<float>(free, most_times_);
        storage.gaps = take<std::uint32_t>(free, 2 * most_times_);
        return unpack_clips(keys, storage, clips) ? Result<>{} : bad_clip;
    }

private:
    bool check_skins() noexcept {
        for (const format::Skin& skin : section_.skins) {
            if (skin.joints.empty()) return false;
            for (const format::Joint& joint : skin.joints) {
                if (joint.bone >= model_.bones.size() || !all_finite(joint.inverse_bind)) {
                    return false;
                }
            }
            result_.joint_count_ =
                std::max(result_.joint_count_, static_cast<std::uint32_t>(skin.joints.size()));
        }
        return section_.skins.empty() ||
               std::ranges::all_of(model_.vertex_buffers, [&](const format::VertexBuffer& buffer) {
                   return buffer.joint_count <= result_.joint_count_;
               });
    }

    [[nodiscard]] bool check_deformers() const noexcept {
        std::uint64_t next_bone = 0;
        std::uint64_t next_weight = 0;
        for (const format::Deformer& deformer : section_.deformers) {
            if (deformer.bone < next_bone || deformer.bone >= model_.bones.size() ||
                model_.bones[deformer.bone].mesh == no_index ||
                (deformer.skin != no_index && deformer.skin >= section_.skins.size()) ||
                (deformer.morph != no_index && deformer.morph >= section_.morphs.size()) ||
                deformer.first_weight != next_weight) {
                return false;
            }
            next_bone = std::uint64_t{deformer.bone} + 1;
            if (deformer.morph != no_index) {
                next_weight += section_.morphs[deformer.morph].targets.size();
            }
        }
        return next_weight == section_.rest_weights.size() && all_finite(section_.rest_weights);
    }

    bool count_clips(std::span<const std::byte> keys) noexcept {
        for (const format::Clip& clip : section_.clips) {
            if (clip.size > keys.size() || !std::isfinite(clip.duration) || clip.duration < 0) {
                return false;
            }
            const auto totals = detail::read_totals(take(keys, clip.size));
            if (!totals) return false;
            tracks_ += totals->tracks;
            held_ += totals->held;
            floats_ += totals->floats;
            most_times_ = std::max(most_times_, totals->times);
        }
        return keys.empty();
    }

    void sort_bones(std::span<std::uint32_t> order) noexcept {
        std::iota(order.begin(), order.end(), 0);
        // A heap sort, for its small code.
        const auto key = [&](std::uint32_t bone) {
            return std::pair(model_.bones[bone].name, bone);
        };
        std::ranges::make_heap(order, {}, key);
        std::ranges::sort_heap(order, {}, key);
        result_.bones_by_name_ = order;
    }

    bool unpack_deltas(std::span<const std::byte> stored, std::span<MorphDelta> deltas) noexcept {
        result_.deltas_ = deltas;
        for (const format::Morph& morph : section_.morphs) {
            if (morph.first_delta != result_.deltas_.size() - deltas.size() ||
                morph.delta_count > deltas.size()) {
                return false;
            }
            // Targets ascend within a vertex, which bounds a shader's loop.
            float least_target = 0;
            for (MorphDelta& delta : take(deltas, morph.delta_count)) {
                const auto bytes = take(stored, format::stored_delta_size);
                delta.target = stored_number(bytes, 3);
                if (delta.target < least_target ||
                    delta.target >= static_cast<float>(morph.targets.size())) {
                    return false;
                }
                const float step =
                    morph.targets[static_cast<std::size_t>(delta.target)].position_step;
                for (std::size_t axis = 0; axis < 3; ++axis) {
                    delta.position[axis] = stored_number(bytes, axis) * step;
                    delta.normal[axis] = stored_number(bytes, 4 + axis) * format::morph_normal_step;
                }
                if (!all_finite(delta.position)) return false;
                const bool last = stored_number(bytes, 7) != 0;
                delta.last = last ? 1 : 0;
                least_target = last ? 0 : delta.target + 1;
            }
            if (least_target != 0) return false;
        }
        return stored.empty();
    }

    bool unpack_clips(std::span<const std::byte> keys, detail::ClipStorage free,
                      std::span<AnimationClip> clips) noexcept {
        result_.clips_ = clips;
        for (std::size_t i = 0; i < clips.size(); ++i) {
            const format::Clip& clip = section_.clips[i];
            const auto stream = take(keys, clip.size);
            const detail::ClipTotals totals = *detail::read_totals(stream);
            const detail::ClipStorage storage{
                take(free.tracks, totals.tracks), take(free.held, totals.held),
                take(free.floats, totals.floats), free.times.first(totals.times),
                free.gaps.first(2 * totals.times)};
            if (!detail::read_clip(stream, result_, storage)) return false;
            clips[i] = {clip.name, clip.duration, storage.tracks, storage.held};
        }
        return true;
    }

    const format::ModelSection& model_;
    const format::AnimationSection& section_;
    ModelAnimation& result_;
    std::uint64_t tracks_ = 0;
    std::uint64_t held_ = 0;
    std::uint64_t floats_ = 0;
    std::uint32_t most_times_ = 0;
};

Result<ModelAnimation> ModelAnimation::read(const format::ModelSection& model,
                                            const format::AnimationSection& section,
                                            std::span<const std::byte> deltas,
                                            std::span<const std::byte> keys,
                                            Allocator& allocator) noexcept {
    ModelAnimation animation(model);
    const Result<> done = AnimationReader(model, section, animation).read(deltas, keys, allocator);
    if (!done) return done.error();
    return animation;
}

}  // namespace galley
