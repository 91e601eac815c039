// Matches the bones and morph targets of two models by name.
#include <galley/animation.hpp>

#include <algorithm>
#include <cassert>

namespace galley {

namespace {

using format::no_index;

std::span<const format::MorphTarget> targets_of(const ModelAnimation& model,
                                                const format::Deformer* deformer) noexcept {
    if (deformer == nullptr || deformer->morph == no_index) return {};
    return model.morphs()[deformer->morph].targets;
}

/// The place of the target called `name`, which is most often `likely`; else the count.
std::size_t find_target(std::span<const format::MorphTarget> targets, std::string_view name,
                        std::size_t likely) noexcept {
    if (likely < targets.size() && targets[likely].name == name) return likely;
    return static_cast<std::size_t>(std::ranges::find(targets, name, &format::MorphTarget::name) -
                                    targets.begin());
}

}  // namespace

std::size_t ModelAnimation::bind(const ModelAnimation& source,
                                 std::span<std::uint32_t> binding) const noexcept {
    assert(binding.size() >= source.binding_size());
    std::ranges::fill(binding, no_index);
    std::size_t matched = 0;
    for (std::uint32_t bone = 0; bone < bones_.size(); ++bone) {
        // Namesakes pair off in order, so those that are taken come first.
        const std::string_view name = bones_[bone].name;
        const auto found =
            std::ranges::partition_point(source.bones_by_name_, [&](std::uint32_t other) {
                const auto order = source.bones_[other].name <=> name;
                return std::is_lt(order) || (std::is_eq(order) && binding[other] != no_index);
            });
        if (found == source.bones_by_name_.end() || source.bones_[*found].name != name) continue;
        binding[*found] = bone;
        ++matched;
    }
    for (const format::Deformer& theirs : source.deformers_) {
        const format::Deformer* ours = find_deformer(binding[theirs.bone]);
        const auto wanted = targets_of(source, &theirs);
        const auto offered = targets_of(*this, ours);
        for (std::size_t i = 0; i < wanted.size(); ++i) {
            const std::size_t target = find_target(offered, wanted[i].name, i);
            if (target == offered.size()) continue;
            binding[source.bones_.size() + theirs.first_weight + i] =
                ours->first_weight + static_cast<std::uint32_t>(target);
        }
    }
    return matched;
}

}  // namespace galley
