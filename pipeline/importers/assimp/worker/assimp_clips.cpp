#include "importers/assimp/worker/conversion.hpp"

#include <algorithm>

namespace galley::pipeline::assimp {

namespace {

/// What Assimp's own viewer assumes.
constexpr double default_ticks_per_second = 25;

void append(std::vector<float>& values, const aiVector3D& v) {
    values.insert(values.end(), {v.x, v.y, v.z});
}

void append(std::vector<float>& values, const aiQuaternion& q) {
    values.insert(values.end(), {q.x, q.y, q.z, q.w});
}

/// Keys say how they interpolate only in later versions of Assimp.
template <class Key>
Interpolation interpolation_of([[maybe_unused]] const Key& key) {
    if constexpr (requires { key.mInterpolation; }) {
        using Kind = decltype(key.mInterpolation);
        if (key.mInterpolation == Kind::aiAnimInterpolation_Step) return Interpolation::step;
        if (key.mInterpolation == Kind::aiAnimInterpolation_Cubic_Spline)
            return Interpolation::cubic;
    }
    return Interpolation::linear;
}

class ClipConverter {
public:
    ClipConverter(const Conversion& conversion, const aiAnimation& animation)
        : conversion_(conversion),
          animation_(animation),
          rate_(animation.mTicksPerSecond > 0 ? animation.mTicksPerSecond
                                              : default_ticks_per_second) {}

    AnimationContent convert() {
        clip_.name = text_of(animation_.mName);
        clip_.duration = std::max(0.0F, seconds(animation_.mDuration));
        for (const aiNodeAnim* keys : std::span(animation_.mChannels, animation_.mNumChannels)) {
            const auto node = conversion_.find_node(text_of(keys->mNodeName));
            if (!node) continue;
            using enum AnimatedProperty;
            add(*node, translation, std::span(keys->mPositionKeys, keys->mNumPositionKeys));
            add(*node, rotation, std::span(keys->mRotationKeys, keys->mNumRotationKeys));
            add(*node, scale, std::span(keys->mScalingKeys, keys->mNumScalingKeys));
        }
        for (unsigned i = 0; i < animation_.mNumMorphMeshChannels; ++i) {
            add_weights(*animation_.mMorphMeshChannels[i]);
        }
        return std::move(clip_);
    }

private:
    [[nodiscard]] float seconds(double ticks) const { return static_cast<float>(ticks / rate_); }

    template <class Key>
    void add(NodeId node, AnimatedProperty property, std::span<Key> keys) {
        if (keys.empty()) return;
        if (!std::ranges::is_sorted(keys, {}, &Key::mTime))
            std::ranges::sort(keys, {}, &Key::mTime);
        AnimationChannel channel{
            .node = node, .property = property, .interpolation = interpolation_of(keys[0])};
        // A cubic key comes as three, for its value and its tangents.
        const std::size_t stride = channel.interpolation == Interpolation::cubic ? 3 : 1;
        for (std::size_t i = 0; i < keys.size(); ++i) {
            if (i % stride == 0) channel.times.push_back(seconds(keys[i].mTime));
            append(channel.values, keys[i].mValue);
        }
        clip_.channels.push_back(std::move(channel));
    }

    /// A key lists the targets that have a weight. Its node's name may have `*` and a number added.
    void add_weights(const aiMeshMorphAnim& keys) {
        const std::string name = text_of(keys.mName);
        auto node = conversion_.find_node(name);
        if (!node) node = conversion_.find_node(name.substr(0, name.rfind('*')));
        const SceneContent& scene = conversion_.scene;
        if (!node || !scene[*node].mesh || keys.mNumKeys == 0) return;

        AnimationChannel channel{.node = *node,
                                 .property = AnimatedProperty::morph_weight,
                                 .values = std::vector<float>(keys.mNumKeys)};
        channel.times.reserve(keys.mNumKeys);
        for (const aiMeshMorphKey& key : std::span(keys.mKeys, keys.mNumKeys)) {
            channel.times.push_back(seconds(key.mTime));
        }
        std::vector channels(scene[*scene[*node].mesh].morph_targets.size(), channel);
        for (unsigned k = 0; k < keys.mNumKeys; ++k) {
            const aiMeshMorphKey& key = keys.mKeys[k];
            for (unsigned i = 0; i < key.mNumValuesAndWeights; ++i) {
                if (key.mValues[i] >= channels.size()) continue;
                channels[key.mValues[i]].values[k] = static_cast<float>(key.mWeights[i]);
            }
        }
        for (std::uint32_t target = 0; target < channels.size(); ++target) {
            channels[target].morph_target = target;
            clip_.channels.push_back(std::move(channels[target]));
        }
    }

    const Conversion& conversion_;
    const aiAnimation& animation_;
    double rate_;
    AnimationContent clip_;
};

}  // namespace

void convert_clips(Conversion& conversion) {
    const aiScene& from = conversion.from;
    for (const aiAnimation* animation : std::span(from.mAnimations, from.mNumAnimations)) {
        conversion.scene.animations.push_back(ClipConverter(conversion, *animation).convert());
    }
}

}  // namespace galley::pipeline::assimp
