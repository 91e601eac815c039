#pragma once

#include "renderer.hpp"

#include <galley/format/spatial.hpp>

#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>

namespace galley::viewer {

inline glm::vec3 to_glm(const format::Vector3& vector) { return {vector[0], vector[1], vector[2]}; }

/// Looks at a point from around it. Angles are in radians.
struct Camera {
    static constexpr float vertical_field = 0.6F;

    glm::vec3 target{0};
    float distance = 1;
    /// From +Z towards +X.
    float yaw = 0.55F;
    /// Above the horizon.
    float pitch = 0.38F;

    /// Keeps its direction, and moves so that `box` fills the picture.
    void frame(const format::BoundingBox& box, Size size);
    void orbit(float yaw_change, float pitch_change);
    /// Moves the target by fractions of the picture's height.
    void pan(float right, float up);

    [[nodiscard]] glm::vec3 eye() const;
    [[nodiscard]] glm::mat4 view() const;
    /// Its depth range takes in all of `scene`.
    [[nodiscard]] glm::mat4 projection(const format::BoundingBox& scene, Size size,
                                       bool depth_starts_at_zero) const;
};

}  // namespace galley::viewer
