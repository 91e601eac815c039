// Where the floats of a property lie.
#pragma once

#include <galley/animation.hpp>

#include <cstdint>

namespace galley::detail {

/// `Transform` is `format::Transform`, const or not. `property` is no morph weight.
template <class Transform>
auto* value_in(Transform& transform, format::TrackProperty property) noexcept {
    switch (property) {
        case format::TrackProperty::translation: return transform.translation.data();
        case format::TrackProperty::rotation: return transform.rotation.data();
        case format::TrackProperty::scale: return transform.scale.data();
        default: return transform.shear.data();
    }
}

inline const float* rest_value(const ModelAnimation& model, format::TrackProperty property,
                               std::uint32_t target) noexcept {
    if (property == format::TrackProperty::morph_weight) return &model.rest_weights()[target];
    return value_in(model.bones()[target].transform, property);
}

inline float* posed_value(Pose pose, format::TrackProperty property,
                          std::uint32_t target) noexcept {
    if (property == format::TrackProperty::morph_weight) return &pose.morph_weights[target];
    return value_in(pose.bones[target], property);
}

}  // namespace galley::detail
