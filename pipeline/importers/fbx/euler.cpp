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
    glm::dquat rotation(1, 0, 0, 0);
    for (const int axis : axes_of(order)) {
        if (degrees[axis] == 0) continue;
        glm::dvec3 direction(0);
        direction[axis] = 1;
        rotation = glm::angleAxis(glm::radians(degrees[axis]), direction) * rotation;
    }
    return rotation;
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
