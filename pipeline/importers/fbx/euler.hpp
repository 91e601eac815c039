#pragma once

#include <glm/ext/quaternion_double.hpp>
#include <glm/ext/vector_double3.hpp>

#include <cstdint>

namespace galley::pipeline::fbx {

/// The axes in the order in which they turn, numbered as in the file.
enum class RotationOrder : std::uint8_t { xyz, xzy, yzx, yxz, zxy, zyx };

/// `degrees` holds the angles about x, y and z, whatever the order.
glm::dquat from_euler(const glm::dvec3& degrees, RotationOrder order = RotationOrder::xyz);
glm::dvec3 to_euler(const glm::dquat& rotation, RotationOrder order);

}  // namespace galley::pipeline::fbx
