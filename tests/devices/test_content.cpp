#include "test_content.hpp"

#include <export/texture/texture_export.hpp>
#include <support/catch.hpp>
#include <support/paths.hpp>
#include <support/run_program.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace galley::test {

void TestContent::write(std::string_view name, std::string_view bytes) const {
    folder_.write(fmt::format("source/{}", name), bytes);
}

void TestContent::write_png(std::string_view name, const Picture& picture) const {
    const TextureDescription description{
        .width = picture.size.width, .height = picture.size.height, .srgb = true};
    write(name,
          exporting::texture_to_png({description, {std::as_bytes(std::span(picture.pixels))}}, 0));
}

void TestContent::write_gltf(std::string_view name, const std::vector<Accessor>& arrays,
                             std::string_view members) const {
    const std::map<std::string_view, std::size_t> widths{
        {"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"JOINTS", 4}, {"MAT4", 16}};
    std::string bytes;
    std::vector<std::string> views;
    std::vector<std::string> accessors;
    for (const auto& [type, values] : arrays) {
        const std::size_t start = bytes.size();
        const bool joints = type == "JOINTS";
        if (joints) {
            for (const float joint : values) bytes += static_cast<char>(joint);
        } else {
            bytes.append(reinterpret_cast<const char*>(values.data()), values.size() * 4);
        }
        accessors.push_back(fmt::format(
            R"({{"bufferView": {}, "componentType": {}, "type": "{}", "count": {}}})", views.size(),
            joints ? 5121 : 5126, joints ? "VEC4" : type, values.size() / widths.at(type)));
        views.push_back(fmt::format(R"({{"buffer": 0, "byteOffset": {}, "byteLength": {}}})", start,
                                    bytes.size() - start));
    }
    write(fmt::format("{}.bin", name), bytes);
    write(name, fmt::format(R"({{"asset": {{"version": "2.0"}},
        "buffers": [{{"uri": "{}.bin", "byteLength": {}}}],
        "bufferViews": [{}], "accessors": [{}], {}}})",
                            name, bytes.size(), fmt::join(views, ","), fmt::join(accessors, ","),
                            members));
}

void TestContent::write_square(std::string_view name, std::string_view material,
                               std::string_view members) const {
    write_gltf(name,
               {{"VEC3", {-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, -1, 0, 1, 1, 0, -1, 1, 0}},
                {"VEC2", {0, 1, 1, 1, 1, 0, 0, 1, 1, 0, 0, 0}}},
               fmt::format(R"("materials": [{}], {}, "meshes": [{{"primitives":
                   [{{"attributes": {{"POSITION": 0, "TEXCOORD_0": 1}}, "material": 0}}]}}])",
                           material, members));
}

void TestContent::cook() {
    const ProgramResult result =
        run_program({program("galley"), "build", source(), "-o", cooked()});
    INFO(result.err);
    REQUIRE(result.status == 0);
    if (!std::exchange(mounted_, true)) check(manager.mount(cooked().string()));
}

std::filesystem::path TestContent::source(std::string_view name) const {
    return folder_ / "source" / name;
}

std::filesystem::path TestContent::cooked(std::string_view name) const {
    return folder_ / "cooked" / name;
}

Ref<Model> TestContent::model(std::string_view name) { return check(manager.load<Model>(name)); }

viewer::Scene TestContent::scene(std::string_view name, std::uint32_t instances) {
    return {context, stock, model(name), instances};
}

OnGpu::OnGpu(DeviceContext& user, Api api) : TestGpu(api), context(user) {
    check(context.set_device(device()));
}

Picture OnGpu::draw(viewer::Scene& scene, const viewer::Shot& shot) const {
    check(context.update());
    scene.draw(*renderer, shot);
    return renderer->read_frame();
}

viewer::Shot head_on(float half, std::uint32_t side) {
    const float distance = half / std::tan(viewer::Camera::vertical_field / 2);
    return {.size = {side, side}, .camera = {.distance = distance, .yaw = 0, .pitch = 0}};
}

Picture four_colors() {
    constexpr std::uint32_t side = 16;
    Picture picture{{side, side}, std::vector<Pixel>(side * side)};
    for (std::uint32_t i = 0; i < side * side; ++i) {
        picture.pixels[i] = std::array{red, green, blue, white}[i / side / 8 * 2 + i % side / 8];
    }
    return picture;
}

Pixel pixel_at(const Picture& picture, float x, float y) {
    const auto column = static_cast<std::size_t>(x * picture.size.width);
    const auto row = static_cast<std::size_t>(y * picture.size.height);
    return picture.pixels.at(row * picture.size.width + column);
}

void check_pixel(const Picture& picture, float x, float y, Pixel expected) {
    const Pixel seen = pixel_at(picture, x, y);
    INFO(fmt::format("at ({}, {}): {}, expected {}", x, y, fmt::join(seen, " "),
                     fmt::join(expected, " ")));
    CHECK(std::ranges::equal(seen, expected, [](int a, int b) { return std::abs(a - b) <= 2; }));
}

double psnr(const Picture& first, const Picture& second) {
    REQUIRE(first.size == second.size);
    double sum = 1e-6;
    for (std::size_t i = 0; i < first.pixels.size(); ++i) {
        for (std::size_t c = 0; c < 3; ++c) {
            sum += std::pow(first.pixels[i][c] - second.pixels[i][c], 2);
        }
    }
    return 10 * std::log10(255.0 * 255 * 3 * first.pixels.size() / sum);
}

}  // namespace galley::test
