#include "camera.hpp"

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <algorithm>
#include <cmath>

namespace galley::viewer {
namespace {

/// Right, up and backwards, as columns.
glm::mat3 axes(const Camera& camera) {
    const glm::vec3 right(std::cos(camera.yaw), 0, -std::sin(camera.yaw));
    const glm::vec3 back(std::sin(camera.yaw) * std::cos(camera.pitch), std::sin(camera.pitch),
                         std::cos(camera.yaw) * std::cos(camera.pitch));
    return {right, glm::cross(back, right), back};
}

float aspect(Size size) { return static_cast<float>(size.width) / static_cast<float>(size.height); }

}  // namespace

void Camera::frame(const format::BoundingBox& box, Size size) {
    const float slope = 0.95F * std::tan(vertical_field / 2);
    const glm::vec3 half = (to_glm(box.max) - to_glm(box.min)) / 2.0F;
    target = to_glm(box.min) + half;
    distance = 0;
    for (int corner = 0; corner < 8; ++corner) {
        const glm::vec3 sign = glm::vec3(corner & 1, corner >> 1 & 1, corner >> 2) * 2.0F - 1.0F;
        const glm::vec3 seen = half * sign * axes(*this);
        const float reach = std::max(std::abs(seen.x) / aspect(size), std::abs(seen.y));
        distance = std::max(distance, seen.z + reach / slope);
    }
    if (distance == 0) distance = 1;
}

void Camera::orbit(float yaw_change, float pitch_change) {
    constexpr float straight_up = 1.57F;
    yaw += yaw_change;
    pitch = std::clamp(pitch + pitch_change, -straight_up, straight_up);
}

void Camera::pan(float right, float up) {
    target += axes(*this) * glm::vec3(right, up, 0) * (2 * distance * std::tan(vertical_field / 2));
}

glm::vec3 Camera::eye() const { return target + axes(*this)[2] * distance; }

glm::mat4 Camera::view() const {
    glm::mat4 view(glm::transpose(axes(*this)));
    view[3] = glm::vec4(-(eye() * axes(*this)), 1);
    return view;
}

glm::mat4 Camera::projection(const format::BoundingBox& scene, Size size,
                             bool depth_starts_at_zero) const {
    const glm::vec3 farthest =
        glm::max(glm::abs(to_glm(scene.min) - eye()), glm::abs(to_glm(scene.max) - eye()));
    const float near = distance / 50;
    const float far = distance + farthest.x + farthest.y + farthest.z;
    return depth_starts_at_zero ? glm::perspectiveRH_ZO(vertical_field, aspect(size), near, far)
                                : glm::perspectiveRH_NO(vertical_field, aspect(size), near, far);
}

}  // namespace galley::viewer
