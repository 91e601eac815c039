#pragma once

#include <glm/ext/vector_float4.hpp>

#include <cmath>

namespace galley::pipeline {

/// Scanners and modelling tools write the vertex colours of OBJ and PLY files in sRGB.
inline glm::vec4 linear_vertex_color(glm::vec4 srgb) {
    for (int i = 0; i < 3; ++i) {
        const double value = srgb[i];
        srgb[i] = static_cast<float>(value <= 0.04045 ? value / 12.92
                                                      : std::pow((value + 0.055) / 1.055, 2.4));
    }
    return srgb;
}

}  // namespace galley::pipeline
