#pragma once

#include "end_to_end/game_project.hpp"

#include <random>

namespace galley::test {

/// Bytes that do not compress.
inline std::string noise(std::size_t size) {
    std::mt19937 random(1);
    std::string bytes(size, 0);
    for (char& byte : bytes) byte = static_cast<char>(random());
    return bytes;
}

/// Two models, each with a second file, and a texture.
struct SmallGame : GameProject {
    static inline const Names all{"box.gltf", "my crate.obj", "wood.tga"};

    SmallGame() {
        write("box.gltf", triangle_gltf("box.bin"));
        write("box.bin", triangle_bin());
        write("my crate.obj", quad_obj("crate.mtl"));
        write("crate.mtl", textured_mtl("wood.tga"));
        write("wood.tga", flat_image(120, 80, 20));
    }

    /// Whether `out` holds what a build into a new folder does.
    [[nodiscard]] bool equals_clean_build(const std::string& out = "out",
                                          const std::vector<std::string>& options = {}) const {
        std::filesystem::remove_all(home() / "clean");
        build(options, "clean");
        return outputs(out) == outputs("clean");
    }
};

}  // namespace galley::test
