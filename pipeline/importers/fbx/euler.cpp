#include "importers/fbx/euler.hpp"

#include <glm/gtc/quaternion.hpp>

#include <array>
#include <cmath>

namespace galley::pipeline::fbx {

namespace {

std::array<int, 3> axes_of(RotationOrder order) {
    constexpr std::array<std::array<int, 3>, 6> axes{
        {{0, 1, 2}, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}}};
    return axes[static_cast<std::size_t>(order)];
}

}  // namespace

glm::dquat from_euler(const glm::dvec3& degrees, RotationOrder order) {
    const auto [first, second, third] = axes_of(order);
    const double sign = (first + 1) % 3 == second ? 1 : -1;
    const glm::dvec3 half =
        glm::radians(glm::dvec3(degrees[first], degrees[second], degrees[third])) / 2.0;
    const glm::dvec3 s(std::sin(half.x), std::sin(half.y), std::sin(half.z));
    const glm::dvec3 c(std::cos(half.x), std::cos(half.y), std::cos(half.z));

    glm::dvec3 axis(0);
    axis[first] = s.x * c.y * c.z - sign * c.x * s.y * s.z;
    axis[second] = c.x * s.y * c.z + sign * s.x * c.y * s.z;
    axis[third] = c.x * c.y * s.z - sign * s.x * s.y * c.z;
    return {c.x * c.y * c.z + sign * s.x * s.y * s.z, axis};
}

glm::dvec3 to_euler(const glm::dquat& rotation, RotationOrder order) {
    const auto [first, second, third] = axes_of(order);
    const double sign = (first + 1) % 3 == second ? 1 : -1;
    const glm::dmat3 columns = glm::mat3_cast(rotation);
    const double cosine = std::hypot(columns[first][first], columns[first][second]);

    glm::dvec3 radians(0);
    radians[second] = std::atan2(-sign * columns[first][third], cosine);
    if (cosine > 1e-9) {
        radians[first] = std::atan2(sign * columns[second][third], columns[third][third]);
        radians[third] = std::atan2(sign * columns[first][second], columns[first][first]);
    } else {
        // In gimbal lock the first and third axes coincide.
        radians[first] = std::atan2(-sign * columns[third][second], columns[second][second]);
    }
    return glm::degrees(radians);
}

}  // namespace galley::pipeline::fbx
