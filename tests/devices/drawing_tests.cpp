// Cooked content, drawn by the viewer's scene on every API.
#include "test_content.hpp"

#include <support/catch.hpp>
#include <support/paths.hpp>
#include <support/run_program.hpp>

#include <GL/glcorearb.h>
#include <fmt/format.h>

#include <cmath>

namespace galley::test {
namespace {

using viewer::Scene;

constexpr std::array every_api{Api::opengl, Api::opengl_es, Api::vulkan};
constexpr std::string_view with_colors =
    R"("nodes": [{"mesh": 0}], "images": [{"uri": "colors.png"}], "textures": [{"source": 0}])";

/// An unlit glTF material with these further members.
std::string unlit(std::string_view pbr, std::string_view members = R"("name": "paint")") {
    return fmt::format(R"({{"pbrMetallicRoughness": {{{}}}, {},
        "extensions": {{"KHR_materials_unlit": {{}}}}}})",
                       pbr, members);
}

void check_quarters(const Picture& picture, const std::array<Pixel, 4>& expected) {
    check_pixel(picture, 0.25F, 0.25F, expected[0]);
    check_pixel(picture, 0.75F, 0.25F, expected[1]);
    check_pixel(picture, 0.25F, 0.75F, expected[2]);
    check_pixel(picture, 0.75F, 0.75F, expected[3]);
}

TEST_CASE("a GLSL and an HLSL effect draw with their parameters and textures") {
    TestContent content;
    content.write("glsl.vert", R"(#include <galley/vertex.glsl>
        layout(push_constant) uniform Push { mat4 world_view_projection; };
        in vec3 position; in vec2 uv0; out vec2 uv;
        void main() {
            uv = galley_decode_uv(uv0);
            gl_Position = world_view_projection * vec4(galley_decode_position(position), 1.0);
        })");
    content.write("glsl.frag", R"(
        uniform sampler2D base_color; uniform sampler2D second; uniform vec3 tint;
        in vec2 uv; out vec4 color;
        void main() { color = vec4(tint * texture(base_color, uv).rgb * texture(second, uv).g, 1); })");
    content.write("both.hlsl", R"(#include "galley/vertex.hlsl"
        cbuffer Camera { float4x4 world_view_projection; };
        cbuffer Look { float3 tint; };
        Texture2D base_color; Texture2D second; SamplerState smooth;
        struct Varyings { float4 place : SV_Position; float2 uv : TEXCOORD0; };
        Varyings vertex(float3 place : POSITION, float2 uv : TEXCOORD0) {
            Varyings result;
            result.place = mul(world_view_projection, float4(galley_decode_position(place), 1));
            result.uv = galley_decode_uv(uv);
            return result;
        }
        float4 shade(Varyings given) : SV_Target {
            return float4(tint * base_color.Sample(smooth, given.uv).rgb *
                          second.Sample(smooth, given.uv).g, 1);
        })");
    const std::string pass = "[[technique]]\nname = 'main'\n[[technique.pass]]\n";
    content.write("glsl.effect", pass + "vertex = 'glsl.vert'\nfragment = 'glsl.frag'");
    content.write("hlsl.effect", pass + "vertex = { file = 'both.hlsl', entry = 'vertex' }\n" +
                                     "fragment = { file = 'both.hlsl', entry = 'shade' }");
    content.write_png("colors.png", four_colors());
    content.write_png("green.png", {{1, 1}, {green}});
    std::string rules;
    for (const std::string language : {"glsl", "hlsl"}) {
        content.write_square(language + ".gltf", unlit(R"("baseColorTexture": {"index": 0})"),
                             with_colors);
        rules += fmt::format(R"(
            [[rule]]
            match = "{0}.gltf"
            [[rule.material]]
            name = "paint"
            effect = "{0}.effect"
            parameters = {{ tint = [1, 0.5, 0.25] }}
            textures = {{ second = "green.png" }})",
                             language);
    }
    content.write("galley.toml", rules);
    content.cook();

    for (const Api api : every_api) {
        const OnGpu gpu(content.context, api);
        for (const char* name : {"glsl.gltf", "hlsl.gltf"}) {
            INFO(name << " on " << name_of(api));
            Scene scene = content.scene(name);
            check_quarters(gpu.draw(scene, head_on()),
                           {red, {0, 188, 0, 255}, {0, 0, 137, 255}, {255, 188, 137, 255}});
        }
    }
}

TEST_CASE("a compute shader becomes a program on every API") {
    TestContent content;
    content.write("count.comp", R"(layout(local_size_x = 8) in;
        buffer Counts { uint counts[]; }; uniform uint first;
        void main() { counts[gl_GlobalInvocationID.x] = first + gl_GlobalInvocationID.x; })");
    content.write("count.effect",
                  "[[technique]]\nname = 'main'\n[[technique.pass]]\ncompute = 'count.comp'");
    content.cook();
    const Ref<Effect> effect = check(content.manager.load<Effect>("count.effect"));

    for (const Api api : every_api) {
        INFO(name_of(api));
        const OnGpu gpu(content.context, api);
        const ProgramHandle program = check(effect->handle());
        if (api == Api::vulkan) {
            CHECK(VulkanDevice::native(program).stages[0].stage == VK_SHADER_STAGE_COMPUTE_BIT);
        } else {
            std::array<GLint, 3> group{};
            glGetProgramiv(OpenGlDevice::native(program), GL_COMPUTE_WORK_GROUP_SIZE, group.data());
            CHECK(group == std::array{8, 1, 1});
        }
    }
}

TEST_CASE("materials keep their alpha, sides, samplers and transforms") {
    TestContent content;
    Picture cutout = four_colors();
    for (Pixel& pixel : cutout.pixels) pixel[3] = pixel == green ? 100 : 255;
    content.write_png("colors.png", cutout);
    const std::string_view textured = R"("baseColorTexture": {"index": 0})";
    const std::string_view shifted = R"("baseColorTexture": {"index": 0,
        "extensions": {"KHR_texture_transform": {"offset": [0.5, 0]}}})";
    const std::string_view plain_red = R"("baseColorFactor": [1, 0, 0, 1])";
    const std::string_view turned = R"("nodes": [{"mesh": 0, "rotation": [0, 1, 0, 0]}])";
    const std::string_view image = R"("images": [{"uri": "colors.png"}])";

    content.write_square("opaque.gltf", unlit(textured), with_colors);
    content.write_square("mask.gltf", unlit(textured, R"("alphaMode": "MASK")"), with_colors);
    content.write_square("repeat.gltf", unlit(shifted), with_colors);
    content.write_square("clamp.gltf", unlit(shifted),
                         fmt::format(R"("nodes": [{{"mesh": 0}}], "samplers": [{{"wrapS": 33071}}],
                             "textures": [{{"source": 0, "sampler": 0}}], {})",
                                     image));
    content.write_square("mirrored.gltf", unlit(textured),
                         fmt::format(R"("nodes": [{{"mesh": 0, "scale": [-1, 1, 1]}}],
                             "textures": [{{"source": 0}}], {})",
                                     image));
    content.write_square("back.gltf", unlit(plain_red), turned);
    content.write_square("two_sided.gltf", unlit(plain_red, R"("doubleSided": true)"), turned);
    // The nearer comes first in the file, and must be drawn last.
    content.write_gltf(
        "blend.gltf", {{"VEC3", {-9, -2, 0, 9, -2, 0, 0, 9, 0}}},
        fmt::format(
            R"("nodes": [{{"mesh": 0}}, {{"mesh": 1, "translation": [0, 0, -2]}}], "meshes": [
            {{"primitives": [{{"attributes": {{"POSITION": 0}}, "material": 0}}]}},
            {{"primitives": [{{"attributes": {{"POSITION": 0}}, "material": 1}}]}}],
            "materials": [{}, {}])",
            unlit(R"("baseColorFactor": [1, 0, 0, 0.5])", R"("alphaMode": "BLEND")"),
            unlit(R"("baseColorFactor": [0, 0, 1, 1])", R"("alphaMode": "BLEND")")));
    content.write("galley.toml", "[[rule]]\nmatch = '*'\ntexture_format = 'rgba8'");
    content.cook();

    const Pixel purple{188, 0, 188, 255};
    const std::vector<std::pair<const char*, std::array<Pixel, 4>>> cases{
        {"opaque.gltf", {red, green, blue, white}},
        {"mask.gltf", {red, backdrop, blue, white}},
        {"repeat.gltf", {green, red, white, blue}},
        {"clamp.gltf", {green, green, white, white}},
        {"mirrored.gltf", {green, red, white, blue}},
        {"back.gltf", {backdrop, backdrop, backdrop, backdrop}},
        {"two_sided.gltf", {red, red, red, red}},
        {"blend.gltf", {purple, purple, purple, purple}},
    };
    for (const Api api : every_api) {
        const OnGpu gpu(content.context, api);
        for (const auto& [name, expected] : cases) {
            INFO(name << " on " << name_of(api));
            Scene scene = content.scene(name);
            check_quarters(gpu.draw(scene, head_on()), expected);
        }
    }
}

/// A strip up the Y axis that five joints bend, and that a morph target widens.
void write_character(const TestContent& content) {
    std::vector<TestContent::Accessor> arrays{{"VEC3"},   {"VEC3"}, {"JOINTS"}, {"VEC4"},
                                              {"JOINTS"}, {"VEC4"}, {"VEC3"},   {"VEC3"}};
    const auto append = [&](std::size_t array, std::initializer_list<float> values) {
        arrays[array].values.insert(arrays[array].values.end(), values);
    };
    constexpr int rows = 8;
    for (int row = 0; row < rows; ++row) {
        for (const auto& [side, up] :
             {std::pair(-1.F, 0), {1, 0}, {1, 1}, {-1, 0}, {1, 1}, {-1, 1}}) {
            const float along = static_cast<float>(row + up) / rows;
            append(0, {0.2F * side, 2 * along - 1, 0});
            append(1, {0, 0, 1});
            append(2, {0, 1, 2, 3});
            append(3, {1 - along, along / 8, along / 8, along / 4});
            append(4, {4, 0, 0, 0});
            append(5, {along / 2, 0, 0, 0});
            append(6, {along > 0.4F ? 0.3F * side : 0, 0, 0});
            append(7, {along > 0.4F ? side : 0, 0, 0});
        }
    }
    arrays.push_back({"SCALAR", {0, 1}});
    arrays.push_back({"VEC4", {0, 0, 0, 1, 0.36F, 0, 0.48F, 0.8F}});
    arrays.push_back({"SCALAR", {0, 1}});
    content.write_gltf("hero.gltf", arrays, R"(
        "nodes": [{"mesh": 0, "skin": 0}, {}, {}, {}, {}, {}],
        "skins": [{"joints": [1, 2, 3, 4, 5]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "NORMAL": 1, "JOINTS_0": 2,
            "WEIGHTS_0": 3, "JOINTS_1": 4, "WEIGHTS_1": 5}, "targets": [{"POSITION": 6, "NORMAL": 7}]}]}],
        "animations": [{"name": "bow",
            "samplers": [{"input": 8, "output": 9}, {"input": 8, "output": 10}],
            "channels": [{"sampler": 0, "target": {"node": 5, "path": "rotation"}},
                         {"sampler": 1, "target": {"node": 0, "path": "weights"}}]}])");
}

TEST_CASE("a picture skinned and morphed on the GPU matches that of the exported pose") {
    TestContent content;
    write_character(content);
    // An OBJ's material is not a glTF's, so both get the same effect and colours.
    std::filesystem::copy(source_dir() / "pipeline/effects", content.source("stock"));
    content.write("galley.toml", R"(
        [[rule]]
        match = "hero.*"
        [[rule.material]]
        name = "*"
        effect = "stock/basic.effect"
        parameters = { base_color = [0.9, 0.6, 0.3, 1], specular = [0, 0, 0] })");
    content.cook();
    REQUIRE(run_program({program("galley"), "export", content.cooked("hero.gltf.gly"), "-o",
                         content.source("hero.obj"), "--clip", "bow", "--time", "0.8"})
                .status == 0);
    content.cook();

    for (const Api api : every_api) {
        INFO(name_of(api));
        const OnGpu gpu(content.context, api);
        Scene animated = content.scene("hero.gltf");
        Scene exported = content.scene("hero.obj");
        viewer::Shot shot = head_on(1.3F, 128);
        const Picture expected = gpu.draw(exported, shot);
        CHECK(psnr(gpu.draw(animated, shot), expected) < 25);
        shot.clip = 0;
        shot.time = 0.8F;
        CHECK(psnr(gpu.draw(animated, shot), expected) > 50);
    }
}

/// A bumpy sheet of 2 * side * side triangles.
std::string sheet_obj(int side) {
    std::string text;
    for (int i = 0; i < (side + 1) * (side + 1); ++i) {
        const int x = i % (side + 1);
        const int z = i / (side + 1);
        text += fmt::format("v {} {} {}\n", x, std::sin(x / 3.0) * std::cos(z / 3.0), z);
        if (x > 0 && z > 0)
            text += fmt::format("f {} {} {} {}\n", i - side - 1, i, i + 1, i - side);
    }
    return text;
}

TEST_CASE("instances are culled, share draws, and lose detail with distance") {
    TestContent content;
    content.write("sheet.obj", sheet_obj(16));
    content.write("galley.toml", "[[rule]]\nmatch = '*'\nlods = 3");
    content.cook();
    const OnGpu gpu(content.context, Api::vulkan);
    Scene scene = content.scene("sheet.obj", 10'000);
    viewer::Shot shot{.size = {400, 300}};
    scene.frame(shot);
    shot.camera.distance /= 5;

    const viewer::FrameCounts counts = scene.draw(*gpu.renderer, shot);
    const Picture picture = gpu.renderer->read_frame();

    CHECK((counts.instances > 100 && counts.instances < 2500));
    CHECK((counts.draws >= 2 && counts.draws <= 4));
    CHECK(counts.triangles < counts.instances * 512 / 2);
    const Pixel empty = std::ranges::min(picture.pixels);
    CHECK(std::ranges::count(picture.pixels, empty) < 400 * 300 * 3 / 4);
}

TEST_CASE("a thousand draws, and content that comes back from eviction, keep their picture") {
    TestContent content;
    content.write_png("colors.png", four_colors());
    std::string nodes = R"({"mesh": 0})";
    for (int i = 1; i < 1000; ++i) {
        nodes += fmt::format(R"(, {{"mesh": 0, "translation": [{}, 0, 0]}})", 3 * i);
    }
    content.write_square("row.gltf", unlit(R"("baseColorTexture": {"index": 0})"),
                         fmt::format(R"("nodes": [{}], "images": [{{"uri": "colors.png"}}],
                             "textures": [{{"source": 0}}])",
                                     nodes));
    content.cook();
    const OnGpu gpu(content.context, GENERATE(Api::opengl, Api::vulkan));
    Scene scene = content.scene("row.gltf");
    viewer::Shot shot = head_on();
    check_quarters(gpu.draw(scene, shot), {red, green, blue, white});

    content.context.set_budget(0);
    check(content.context.update());
    check(content.context.update());
    CHECK(content.context.bytes_in(ResourcePool::managed).device == 0);

    shot.camera.target.x = 3 * 999;
    check_quarters(gpu.draw(scene, shot), {red, green, blue, white});
}

TEST_CASE("a scene shows its files as they change, and keeps the old past a bad one") {
    TestContent content;
    content.write_png("colors.png", four_colors());
    content.write_square("square.gltf", unlit(R"("baseColorTexture": {"index": 0})"), with_colors);
    content.cook();
    const OnGpu gpu(content.context, GENERATE(Api::opengl, Api::vulkan));
    Scene scene = content.scene("square.gltf");
    check_quarters(gpu.draw(scene, head_on()), {red, green, blue, white});

    content.write_png("colors.png", {{1, 1}, {green}});
    content.cook();
    CHECK(content.manager.reload_changes() == 1);
    check_quarters(gpu.draw(scene, head_on()), {green, green, green, green});

    content.write_square("square.gltf", unlit(R"("baseColorFactor": [0, 0, 1, 1])"),
                         R"("nodes": [{}, {"mesh": 0, "translation": [1, 0, 0]}])");
    content.cook();
    CHECK(content.manager.reload_changes() == 1);
    check_quarters(gpu.draw(scene, head_on()), {backdrop, blue, backdrop, blue});

    std::filesystem::resize_file(content.cooked("square.gltf.gly"), 40);
    CHECK(content.manager.reload_changes() == 0);
    check_quarters(gpu.draw(scene, head_on()), {backdrop, blue, backdrop, blue});
}

TEST_CASE("galley-view saves a picture from a folder or a pack, and names what is wrong") {
    TestContent content;
    write_character(content);
    content.write_png("colors.png", four_colors());
    content.cook();
    const ScratchFolder folder;
    const std::string pack = folder / "all.glypak";
    REQUIRE(run_program({program("galley"), "pack", content.cooked(), "-o", pack}).status == 0);
    const auto view = [&](std::vector<std::string> arguments) {
        std::filesystem::remove(folder / "shot.png");
        arguments.insert(arguments.begin(), {program("galley-view"), "--screenshot",
                                             folder / "shot.png", "--size", "64", "48"});
        return run_program(arguments);
    };
    const auto picture = [&](const std::vector<std::string>& arguments) {
        const ProgramResult result = view(arguments);
        CHECK(result.err.empty());
        return read_file(folder / "shot.png");
    };
    const auto check_refusal = [&](const std::vector<std::string>& arguments, int status,
                                   const std::string& words) {
        const ProgramResult result = view(arguments);
        CHECK(result.status == status);
        CHECK_THAT(result.err, mentions(words));
        CHECK_FALSE(exists(folder / "shot.png"));
    };

    const std::string bowed =
        picture({content.cooked(), "hero.gltf", "--clip", "bow", "--time", "1"});
    CHECK(bowed == picture({pack, "HERO.gltf", "--clip", "0", "--time", "7"}));
    CHECK(bowed != picture({pack, "hero.gltf"}));

    check_refusal({pack, "nobody.gltf"}, 1, "nobody.gltf: error: ");
    check_refusal({pack, "colors.png"}, 1, "colors.png: error: ");
    check_refusal({folder / "nowhere", "hero.gltf"}, 1, "nowhere: error: ");
    check_refusal({pack, "hero.gltf", "--clip", "run"}, 2, "has `bow`");
    check_refusal({pack, "hero.gltf", "--device", "metal"}, 2, "metal");
    std::filesystem::resize_file(content.cooked("hero.gltf.gly"), 100);
    check_refusal({content.cooked(), "hero.gltf"}, 1, "hero.gltf: error: ");
}

TEST_CASE("the sample game draws before and after it loses its device") {
    TestContent content;
    std::filesystem::copy(source_dir() / "tests/devices/sample_content", content.source());
    content.cook();

    const ProgramResult result =
        run_program({binary_dir() / "tests/bin/sample_game", content.cooked()});

    CHECK(result.err.empty());
    CHECK(result.out ==
          "device created\n"
          "triangle ff0000, spark 00ff00\n"
          "device reset\n"
          "triangle ff0000, spark 00ff00\n");
}

}  // namespace
}  // namespace galley::test
