#pragma once

#include <galley/model_geometry.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace galley::exporting {

/// A pose with arrays of its own. It starts at rest.
struct OwnedPose {
    explicit OwnedPose(const ModelAnimation& animation)
        : bones(animation.bones().size()), morph_weights(animation.rest_weights().size()) {
        animation.rest_pose(view());
    }

    Pose view() { return {bones, morph_weights}; }

    std::vector<format::Transform> bones;
    std::vector<float> morph_weights;
};

/// The joints that move one vertex.
struct Influences {
    std::array<std::uint32_t, 8> joints{};
    std::array<float, 8> weights{};
};

/// A part's `joints` and `weights` channels.
class InfluenceView {
public:
    InfluenceView(const ModelGeometry& geometry, const ModelMeshPart& part)
        : joints_{geometry.channel(part, "joints0"), geometry.channel(part, "joints1")},
          weights_{geometry.channel(part, "weights0"), geometry.channel(part, "weights1")} {
        while (sets_ < 2 && !joints_[sets_].empty() && !weights_[sets_].empty()) ++sets_;
    }

    /// How many of a vertex's influences are stored: 0, 4 or 8.
    [[nodiscard]] std::size_t count() const { return 4 * sets_; }

    Influences operator[](std::uint32_t vertex) const {
        Influences all;
        for (std::size_t set = 0; set < sets_; ++set) {
            std::ranges::copy(joints_[set].integers(vertex), &all.joints[4 * set]);
            std::ranges::copy(weights_[set][vertex], &all.weights[4 * set]);
        }
        return all;
    }

private:
    std::array<ChannelView, 2> joints_;
    std::array<ChannelView, 2> weights_;
    std::size_t sets_ = 0;
};

}  // namespace galley::exporting
