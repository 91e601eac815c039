// Small source files, cooked by the real `galley`, and pictures of them.
#pragma once

#include "test_gpu.hpp"

#include <support/scratch_folder.hpp>
#include <viewer/scene.hpp>

#include <galley/content_manager.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace galley::test {

using viewer::Picture;
using Pixel = Picture::Pixel;

inline constexpr Pixel red{255, 0, 0, 255};
inline constexpr Pixel green{0, 255, 0, 255};
inline constexpr Pixel blue{0, 0, 255, 255};
inline constexpr Pixel white{255, 255, 255, 255};
/// `viewer::background`, in sRGB.
inline constexpr Pixel backdrop{60, 63, 69, 255};

/// A folder of sources, and a manager of what they cook to.
class TestContent {
public:
    void write(std::string_view name, std::string_view bytes) const;
    void write_png(std::string_view name, const Picture& picture) const;
    /// `arrays` become the accessors 0, 1, ..., each of floats and the given glTF type, except that
    /// the type JOINTS is four bytes. `members` is the rest of the JSON object.
    struct Accessor {
        std::string_view type;
        std::vector<float> values;
    };
    void write_gltf(std::string_view name, const std::vector<Accessor>& arrays,
                    std::string_view members) const;
    /// The square from (-1, -1) to (1, 1), facing +Z, with the picture's UVs. `material` is a glTF
    /// material, and `members` replace the one plain node.
    void write_square(std::string_view name, std::string_view material,
                      std::string_view members = R"("nodes": [{"mesh": 0}])") const;

    /// Runs `galley build`, which must succeed.
    void cook();
    [[nodiscard]] std::filesystem::path source(std::string_view name = "") const;
    [[nodiscard]] std::filesystem::path cooked(std::string_view name = "") const;
    [[nodiscard]] Ref<Model> model(std::string_view name);
    [[nodiscard]] viewer::Scene scene(std::string_view name, std::uint32_t instances = 1);

    DeviceContext context;
    ContentManager manager{context};
    viewer::StockContent stock{context};

private:
    ScratchFolder folder_;
    bool mounted_ = false;
};

/// Gives a context a new device for the length of a scope.
struct OnGpu : TestGpu {
    OnGpu(DeviceContext& user, Api api);
    ~OnGpu() { context.remove_device(); }

    [[nodiscard]] Picture draw(viewer::Scene& scene, const viewer::Shot& shot) const;

    DeviceContext& context;
};

/// Looks along -Z, so that the square from -`half` to `half` at Z = 0 fills the picture.
viewer::Shot head_on(float half = 1, std::uint32_t side = 64);

/// Red, green, blue and white, in reading order.
Picture four_colors();

/// The pixel at these fractions of the width and of the height.
Pixel pixel_at(const Picture& picture, float x, float y);
/// Fails the test unless each channel is within 2.
void check_pixel(const Picture& picture, float x, float y, Pixel expected);
/// In decibels, over red, green and blue.
double psnr(const Picture& first, const Picture& second);

}  // namespace galley::test
