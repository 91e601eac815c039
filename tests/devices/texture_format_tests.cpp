// Every block format, against a decoder that galley did not write: Mesa's.
#include "test_content.hpp"

#include <export/texture/texture_export.hpp>
#include <support/catch.hpp>

#include <GL/glcorearb.h>
#include <fmt/core.h>

#include <cmath>

namespace galley::test {
namespace {

using Texels = std::vector<std::array<float, 4>>;

constexpr std::uint32_t width = 50;
constexpr std::uint32_t height = 30;

/// Samples textures into floats, on OpenGL.
class Sampler {
public:
    explicit Sampler(TestContent& content) : content_(content) {
        content.write("fetch.vert", R"(void main() {
            gl_Position = vec4(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1, 0, 1); })");
        content.write("fetch.frag", R"(uniform sampler2D map; out vec4 color;
            void main() { color = texelFetch(map, ivec2(gl_FragCoord.xy), 0); })");
        content.write("fetch.effect",
                      "[[technique]]\nname = 'main'\n[[technique.pass]]\n"
                      "vertex = 'fetch.vert'\nfragment = 'fetch.frag'");
        glGenFramebuffers(1, &framebuffer_);
        glGenRenderbuffers(1, &floats_);
    }

    Texels sample(Texture& texture) {
        if (!effect_) effect_ = check(content_.manager.load<Effect>("fetch.effect"));
        const TextureDescription& size = texture.description();
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
        glBindRenderbuffer(GL_RENDERBUFFER, floats_);
        glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA32F, size.width, size.height);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, floats_);
        glViewport(0, 0, size.width, size.height);
        glUseProgram(OpenGlDevice::native(check(effect_->handle())));
        glBindTexture(GL_TEXTURE_2D, OpenGlDevice::native(check(texture.handle())).name);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        Texels texels(size.width * size.height);
        glReadPixels(0, 0, size.width, size.height, GL_RGBA, GL_FLOAT, texels.data());
        REQUIRE(glGetError() == GL_NO_ERROR);
        return texels;
    }

private:
    TestContent& content_;
    Ref<Effect> effect_;
    GLuint framebuffer_ = 0;
    GLuint floats_ = 0;
};

/// The largest difference, in 255ths of 1 or of the value if that is more.
float largest_difference(const Texels& first, const Texels& second) {
    REQUIRE(first.size() == second.size());
    float largest = 0;
    for (std::size_t i = 0; i < first.size() * 4; ++i) {
        const float value = first[i / 4][i % 4];
        const float difference =
            255 * std::abs(value - second[i / 4][i % 4]) / std::max(1.0F, std::abs(value));
        if (!(difference <= largest)) largest = std::isnan(difference) ? INFINITY : difference;
    }
    return largest;
}

/// How far two right decoders may differ. BC1 to BC5 leave the rounding of a blend open.
float allowed_difference(PixelFormat format) {
    if (format == PixelFormat::bc4 || format == PixelFormat::bc5) return 2;
    if (format >= PixelFormat::bc1 && format <= PixelFormat::bc3) return 2;
    return format::info(format).family == format::FormatFamily::astc ? 1.01F : 0.01F;
}

Texels decode(Texture& texture) {
    const TextureDescription& description = texture.description();
    std::vector<std::byte> blocks(description.image_size(0));
    check(texture.get_data(std::span(blocks)));
    return exporting::decode_image(description.format, description.width, description.height,
                                   blocks);
}

/// Smooth colour with one hard edge. Its size is no multiple of a block's.
Picture gradients(bool grey, bool opaque) {
    Picture picture{{width, height}, std::vector<Pixel>(width * height)};
    for (std::uint32_t i = 0; i < width * height; ++i) {
        const std::uint32_t x = i % width;
        const std::uint32_t y = i / width;
        const auto byte = [](std::uint32_t value) { return static_cast<std::uint8_t>(value); };
        const std::uint8_t first = byte(30 + 3 * x + (x > 21 ? 50 : 0));
        picture.pixels[i] = {first, grey ? first : byte(200 - 2 * x - 2 * y),
                             grey ? first : byte(20 + 3 * y), byte(opaque ? 255 : 255 - 3 * y)};
    }
    return picture;
}

TEST_CASE("galley decodes any BC block as Mesa does") {
    TestContent content;
    const OnGpu gpu(content.context, Api::opengl);
    Sampler sampler(content);
    content.cook();
    using enum PixelFormat;
    for (const PixelFormat format : {bc1, bc2, bc3, bc4, bc5, bc6h, bc6h_signed, bc7}) {
        INFO(format::info(format).name);
        const TextureDescription description{format, 256, 256};
        const Ref<Texture> texture = check(Texture::create(content.context, description));
        const std::vector<std::byte> blocks = random_bytes(description.image_size(0));
        check(texture->set_data(std::span(blocks)));
        CHECK(largest_difference(sampler.sample(*texture), decode(*texture)) <=
              allowed_difference(format));
    }
}

TEST_CASE("Mesa samples every cooked format as the source image, and as galley decodes it") {
    struct Case {
        std::string format;
        std::size_t channels;
        double least_psnr;
    };
    const std::vector<Case> cases{{"rgba8", 4, 90},   {"rgba16", 4, 90},  {"rgba16f", 4, 70},
                                  {"bc1", 3, 36},     {"bc3", 4, 36},     {"bc4", 4, 44},
                                  {"bc5", 2, 44},     {"bc6h", 3, 36},    {"bc7", 4, 40},
                                  {"astc4x4", 4, 40}, {"astc6x6", 4, 36}, {"astc8x8", 4, 34}};
    const auto source_of = [](const Case& test) {
        return gradients(test.format == "bc4", test.channels < 4 || test.format == "bc4");
    };
    TestContent content;
    const OnGpu gpu(content.context, GENERATE(Api::opengl, Api::opengl_es));
    Sampler sampler(content);
    std::string rules;
    for (const Case& test : cases) {
        content.write_png(test.format + ".png", source_of(test));
        rules += fmt::format(
            "[[rule]]\nmatch = '{0}.png'\nusage = 'data'\ntexture_format = '{0}'\n", test.format);
    }
    content.write("galley.toml", rules);
    content.cook();

    for (const Case& test : cases) {
        INFO(test.format);
        const Ref<Texture> texture = check(content.manager.load<Texture>(test.format + ".png"));
        const PixelFormat format = texture->description().format;
        REQUIRE(format::info(format).name == test.format);
        const Texels sampled = sampler.sample(*texture);
        CHECK(largest_difference(sampled, decode(*texture)) <= allowed_difference(format));

        const Picture source = source_of(test);
        double sum = 0;
        for (std::size_t i = 0; i < sampled.size(); ++i) {
            for (std::size_t c = 0; c < test.channels; ++c) {
                sum += std::pow(sampled[i][c] - source.pixels[i][c] / 255.0, 2);
            }
        }
        CHECK(10 * std::log10(sampled.size() * test.channels / sum) > test.least_psnr);
    }
}

/// Returns how many of the pictures were drawn, and not refused.
int check_color_formats(std::initializer_list<Api> apis) {
    TestContent content;
    const std::array<std::string, 9> formats{"rgba8", "rgba16f", "bc1",     "bc3",    "bc6h",
                                             "bc7",   "astc4x4", "astc6x6", "astc8x8"};
    const Picture source = gradients(false, true);
    std::string rules;
    for (const std::string& format : formats) {
        content.write_png(format + ".png", source);
        content.write_square(format + ".gltf", R"({"extensions": {"KHR_materials_unlit": {}},
            "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}})",
                             fmt::format(R"("nodes": [{{"mesh": 0, "scale": [1.6666667, 1, 1]}}],
            "textures": [{{"source": 0}}], "images": [{{"uri": "{}.png"}}])",
                                         format));
        rules += fmt::format("[[rule]]\nmatch = '{0}.png'\ntexture_format = '{0}'\n", format);
    }
    content.write("galley.toml", rules);
    content.cook();
    viewer::Shot shot = head_on();
    shot.size = source.size;

    int drawn = 0;
    for (const Api api : apis) {
        const OnGpu gpu(content.context, api);
        for (const std::string& format : formats) {
            INFO(format << " on " << name_of(api));
            if (format.starts_with("astc") &&
                !gpu.device().check_support({PixelFormat::astc4x4, 4, 4})) {
                CHECK_THROWS_WITH(content.model(format + ".gltf"),
                                  mentions(format + "; cook with --target desktop"));
                continue;
            }
            viewer::Scene scene = content.scene(format + ".gltf");
            CHECK(psnr(gpu.draw(scene, shot), source) > 34);
            ++drawn;
        }
    }
    return drawn;
}

TEST_CASE("each API shows a colour texture as its source, or names the target to cook for") {
    CHECK(check_color_formats({Api::opengl, Api::opengl_es, Api::vulkan}) >= 3 * 6);
}

TEST_CASE("Vulkan shows ASTC too on Chromium's SwiftShader", "[.heavy]") {
    setenv("VK_ICD_FILENAMES", "/usr/lib/chromium/vk_swiftshader_icd.json", 1);
    CHECK(check_color_formats({Api::vulkan}) == 9);
}

}  // namespace
}  // namespace galley::test
