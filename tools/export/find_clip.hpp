#pragma once

#include <galley/animation.hpp>

#include <fmt/core.h>

#include <charconv>
#include <cstdint>
#include <stdexcept>
#include <string>

namespace galley::exporting {

/// The index of the clip that a user means by a name, or else by a number. Throws
/// std::invalid_argument, which lists the clips.
inline std::uint32_t find_clip(const ModelAnimation& animation, const std::string& wanted) {
    const auto clips = animation.clips();
    if (const AnimationClip* named = animation.find_clip(wanted)) {
        return static_cast<std::uint32_t>(named - clips.data());
    }
    std::uint32_t index = format::no_index;
    const char* end = wanted.data() + wanted.size();
    if (std::from_chars(wanted.data(), end, index).ptr == end && index < clips.size()) return index;

    std::string known;
    for (const AnimationClip& clip : clips) {
        known += fmt::format("{} `{}`", known.empty() ? "" : ",", clip.name);
    }
    throw std::invalid_argument(fmt::format("there is no clip `{}`; the model has{}", wanted,
                                            known.empty() ? " none" : known));
}

}  // namespace galley::exporting
