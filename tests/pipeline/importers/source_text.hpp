// Making source files, and importing them.
#pragma once

#include <galley/pipeline/scene_content.hpp>

#include "support/memory_context.hpp"

#include <initializer_list>

namespace galley::test {

template <class Importer>
pipeline::SceneContent import_valid(MemoryContext& context, const std::string& name,
                                    std::string_view bytes) {
    pipeline::SceneContent scene = context.import<Importer>(name, bytes);
    validate_scene(scene);
    return scene;
}

template <class T>
std::string bytes_of(std::initializer_list<T> values) {
    return {reinterpret_cast<const char*>(values.begin()), values.size() * sizeof(T)};
}

inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
    for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
        text.replace(at, from.size(), to);
    }
    return text;
}

/// A flat square of `side` by `side` unit quads, as OBJ text with no UVs or normals.
inline std::string grid_obj(int side) {
    std::string text;
    for (int i = 0; i < (side + 1) * (side + 1); ++i) {
        text +=
            "v " + std::to_string(i % (side + 1)) + " " + std::to_string(i / (side + 1)) + " 0\n";
    }
    for (int i = 0; i < side * side; ++i) {
        const int first = i / side * (side + 1) + i % side + 1;
        text += "f";
        for (const int step : {0, 1, side + 2, side + 1})
            text += " " + std::to_string(first + step);
        text += "\n";
    }
    return text;
}

}  // namespace galley::test
