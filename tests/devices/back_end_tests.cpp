// The back ends on Mesa's drivers, through the Device interface alone.
#include "test_gpu.hpp"

#include <support/catch.hpp>

#include <GL/glcorearb.h>

#include <algorithm>
#include <cstring>

namespace galley::test {
namespace {

using format::PixelFormat;
using format::TextureDescription;

void check_every_shape(Device& device, PixelFormat format) {
    INFO(format::info(format).name);
    check_round_trip(device, {format, 21, 10, 5, 1, 1, format::info(format).has_srgb});
    check_round_trip(device, {format, 12, 7, 2, 1, 3});
    check_round_trip(device, {format, 12, 12, 2, 6, 1});
    check_round_trip(device, {format, 8, 8, 1, 6, 2});
}

TEST_CASE("a buffer gives back its latest bytes, from a loan or not") {
    const Api api = GENERATE(Api::opengl, Api::opengl_es, Api::vulkan);
    INFO(name_of(api));
    const TestGpu gpu(api);
    Device& device = gpu.device();
    Bytes expected = random_bytes(1000);
    const BufferHandle buffer = check(device.create_buffer({BufferKind::index, expected.size()}));

    const std::span loan = check(device.lend(1016));
    CHECK(reinterpret_cast<std::uintptr_t>(loan.data()) % 16 == 0);
    std::ranges::copy(expected, loan.begin() + 16);
    check(device.write(buffer, 0, loan.subspan(16)));
    const Bytes patch = random_bytes(7, 2);
    check(device.write(buffer, 301, patch));
    device.end_loan();
    std::ranges::copy(patch, expected.begin() + 301);

    CHECK(read_back(device, buffer, 1000) == expected);
    CHECK(read_back(device, buffer, 7, 301) == patch);
    device.destroy(buffer);
}

TEST_CASE("a texture of any format and shape gives back its bytes") {
    const Api api = GENERATE(Api::opengl, Api::opengl_es, Api::vulkan);
    INFO(name_of(api));
    const TestGpu gpu(api);
    for (std::size_t i = 0; i < format::pixel_formats.size(); ++i) {
        const auto format = static_cast<PixelFormat>(i);
        const format::FormatFamily family = format::info(format).family;
        if (family == format::FormatFamily::astc && !gpu.device().check_support({format, 4, 4})) {
            CHECK(api == Api::vulkan);
        } else if (api == Api::opengl_es && family != format::FormatFamily::uncompressed) {
            const TextureHandle texture = check(gpu.device().create_texture({format, 4, 4}));
            Bytes block(format::info(format).block_bytes);
            CHECK(code_of(gpu.device().read(texture, {0, 0, 0, 0, 4, 4}, block)) ==
                  ErrorCode::unsupported);
        } else {
            check_every_shape(gpu.device(), format);
        }
    }
}

TEST_CASE("writing a region of a texture leaves the rest") {
    const Api api = GENERATE(Api::opengl, Api::vulkan);
    const PixelFormat format = GENERATE(PixelFormat::rgba8, PixelFormat::bc7);
    INFO(name_of(api) << " " << format::info(format).name);
    const TestGpu gpu(api);
    const std::uint32_t side = format::info(format).block_side;
    const std::uint32_t block = format::info(format).block_bytes;
    const TextureDescription description{format, 4 * side, 3 * side};
    const TextureHandle texture = check(gpu.device().create_texture(description));
    Bytes expected = random_bytes(12 * block);
    const Bytes patch = random_bytes(4 * block, 2);
    const TextureRegion region{0, 0, side, side, 2 * side, 2 * side};

    check(gpu.device().write(texture, TextureRegion::whole(description, 0), expected));
    check(gpu.device().write(texture, region, patch));

    std::memcpy(&expected[5 * block], patch.data(), 2 * block);
    std::memcpy(&expected[9 * block], &patch[2 * block], 2 * block);
    Bytes seen(expected.size());
    check(gpu.device().read(texture, TextureRegion::whole(description, 0), seen));
    CHECK(seen == expected);
    seen.resize(patch.size());
    check(gpu.device().read(texture, region, seen));
    CHECK(seen == patch);
    gpu.device().destroy(texture);
}

TEST_CASE("a device answers a query for its own back end only") {
    const TestGpu opengl(Api::opengl);
    const TestGpu vulkan(Api::vulkan);
    CHECK(opengl.device().query(OpenGlDevice::tag) != nullptr);
    CHECK(opengl.device().query(VulkanDevice::tag) == nullptr);
    CHECK(vulkan.device().query(VulkanDevice::tag) != nullptr);
    CHECK(vulkan.device().query(OpenGlDevice::tag) == nullptr);
}

TEST_CASE("vertex inputs are matched by name, and a fault names the input") {
    using format::InputSource;
    using format::VertexFormat;
    const std::array<format::VertexElement, 2> vertex{
        {{"uv0", VertexFormat::unorm16x2, 0}, {"position", VertexFormat::float32x3, 4}}};
    const std::array<format::VertexElement, 1> instance{
        {{"instance_world", VertexFormat::float32x4, 16}}};
    const std::array<VertexStream, 2> streams{{{vertex, 16}, {instance, 80, {}, 0, true}}};
    std::vector<format::VertexInput> inputs{
        {.name = "position", .location = 1},
        {.name = "instance_world", .location = 4, .columns = 4, .source = InputSource::instance},
        {.name = "color0", .source = InputSource::vertex_or_fallback, .fallback = {1, 1, 1, 1}}};

    const VertexAttributes matched = check(match_vertex_inputs(inputs, streams));
    REQUIRE(matched.count == 6);
    CHECK((matched.items[0].stream == 0 && matched.items[0].offset == 4));
    CHECK((matched.items[4].location == 7 && matched.items[4].offset == 64));
    CHECK((matched.items[5].stream == format::no_index && matched.items[5].fallback[3] == 1));

    const format::VertexInput bad = GENERATE(
        format::VertexInput{.name = "normal", .location = 2},
        format::VertexInput{.name = "uv0", .location = 2, .type = format::ScalarType::uint32},
        format::VertexInput{.name = "position", .location = 8, .columns = 2},
        format::VertexInput{.name = "uv0", .location = 16});
    inputs.push_back(bad);
    const auto refused = match_vertex_inputs(inputs, streams);
    REQUIRE(code_of(refused) == ErrorCode::invalid_argument);
    CHECK(refused.error().asset() == bad.name);
}

TEST_CASE("OpenGL's bindings are left as they were found, and do not disturb the back end") {
    const TestGpu gpu(GENERATE(Api::opengl, Api::opengl_es));
    for (const GLenum target : {GL_ARRAY_BUFFER, GL_ELEMENT_ARRAY_BUFFER, GL_COPY_WRITE_BUFFER,
                                GL_PIXEL_UNPACK_BUFFER, GL_PIXEL_PACK_BUFFER}) {
        GLuint name = 0;
        glGenBuffers(1, &name);
        glBindBuffer(target, name);
    }
    glActiveTexture(GL_TEXTURE3);
    for (const GLenum target : {GL_TEXTURE_2D, GL_TEXTURE_2D_ARRAY, GL_TEXTURE_CUBE_MAP}) {
        GLuint name = 0;
        glGenTextures(1, &name);
        glBindTexture(target, name);
    }
    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    const std::array<GLenum, 7> settings{
        GL_UNPACK_ALIGNMENT, GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_IMAGES,
        GL_PACK_ALIGNMENT,   GL_PACK_ROW_LENGTH,   GL_PACK_SKIP_PIXELS};
    for (const GLenum setting : settings) glPixelStorei(setting, 8);

    const std::array<format::Shader, 2> shaders{
        {{format::ShaderStage::vertex,
          {},
          "#version 330\nvoid main() { gl_Position = vec4(0); }",
          "#version 300 es\nvoid main() { gl_Position = vec4(0); }"},
         {format::ShaderStage::fragment,
          {},
          "#version 330\nvoid main() {}",
          "#version 300 es\nvoid main() {}"}}};
    const std::array<std::uint32_t, 2> both{0, 1};
    const std::array<format::Program, 1> programs{{{.shaders = both}}};
    const format::EffectSection effect{.programs = programs, .shaders = shaders};
    glUseProgram(OpenGlDevice::native(check(gpu.device().create_program(effect, 0))));

    const auto state = [&] {
        std::vector<GLenum> names{GL_ARRAY_BUFFER_BINDING,
                                  GL_ELEMENT_ARRAY_BUFFER_BINDING,
                                  GL_COPY_WRITE_BUFFER_BINDING,
                                  GL_PIXEL_UNPACK_BUFFER_BINDING,
                                  GL_PIXEL_PACK_BUFFER_BINDING,
                                  GL_ACTIVE_TEXTURE,
                                  GL_TEXTURE_BINDING_2D,
                                  GL_TEXTURE_BINDING_2D_ARRAY,
                                  GL_TEXTURE_BINDING_CUBE_MAP,
                                  GL_READ_FRAMEBUFFER_BINDING,
                                  GL_DRAW_FRAMEBUFFER_BINDING,
                                  GL_VERTEX_ARRAY_BINDING,
                                  GL_CURRENT_PROGRAM};
        names.insert(names.end(), settings.begin(), settings.end());
        std::vector<GLint> values(names.size());
        for (std::size_t i = 0; i < names.size(); ++i) glGetIntegerv(names[i], &values[i]);
        return values;
    };
    const std::vector<GLint> before = state();
    glEnable(0);  // The game's own error must not be taken for galley's.

    check_every_shape(gpu.device(), PixelFormat::rgba8);
    const BufferHandle buffer = check(gpu.device().create_buffer({BufferKind::index, 8}));
    check(gpu.device().write(buffer, 0, random_bytes(8)));
    CHECK(read_back(gpu.device(), buffer, 8) == random_bytes(8));
    gpu.device().destroy(buffer);
    gpu.device().destroy(check(gpu.device().create_program(effect, 0)));

    CHECK(state() == before);
}

TEST_CASE("a program that OpenGL refuses is an error with the driver's reasons") {
    const viewer::EglContext egl;
    const auto device = check(OpenGlDevice::create(viewer::EglContext::get_proc_address));
    std::array<format::Shader, 1> shaders{
        {{format::ShaderStage::vertex, {}, "#version 330\nvoid main() { nonsense(); }"}}};
    const std::array<std::uint32_t, 1> first{0};
    const std::array<format::Program, 1> programs{{{.shaders = first}}};
    const format::EffectSection effect{.programs = programs, .shaders = shaders};

    CHECK(code_of(device->create_program(effect, 0)) == ErrorCode::unsupported);
    CHECK_THAT(std::string(device->program_log()), mentions("nonsense"));
    shaders[0].glsl = {};
    CHECK_THROWS_WITH(check(device->create_program(effect, 0)), mentions("shader_languages"));
}

TEST_CASE("without a current context there is no OpenGL device") {
    CHECK(code_of(OpenGlDevice::create(viewer::EglContext::get_proc_address)) ==
          ErrorCode::unsupported);
}

TEST_CASE("plain OpenGL 3.3 takes what it has, and names the target for what it lacks") {
    const viewer::EglContext egl;
    FaultyOpenGl faults;
    faults.hidden_extensions = {"GL_ARB_texture_storage", "GL_ARB_texture_compression_bptc",
                                "GL_KHR_texture_compression_astc_ldr"};
    faults.on_storage = [] { FAIL_CHECK("glTexStorage2D was called"); };
    const auto device = check(OpenGlDevice::create(FaultyOpenGl::get_proc_address));

    check_every_shape(*device, PixelFormat::rgba8);
    check_every_shape(*device, PixelFormat::bc5);
    CHECK_THROWS_WITH(check(device->create_texture({PixelFormat::bc7, 4, 4})),
                      mentions("bc7; cook with --target mobile"));
    CHECK_THROWS_WITH(check(device->create_texture({PixelFormat::astc6x6, 4, 4})),
                      mentions("astc6x6; cook with --target desktop"));
    CHECK_THROWS_WITH(check(device->create_texture({PixelFormat::rgba8, 4, 4, 1, 6, 2048})),
                      mentions("too large"));
}

TEST_CASE("OpenGL running out of memory is an error value, and leaves no object") {
    const viewer::EglContext egl;
    FaultyOpenGl faults;
    const auto device = check(OpenGlDevice::create(FaultyOpenGl::get_proc_address));
    GLint buffer = 0;
    GLint texture = 0;
    faults.on_storage = [&] {
        faults.out_of_memory = true;
        glGetIntegerv(GL_COPY_WRITE_BUFFER_BINDING, &buffer);
        glGetIntegerv(GL_TEXTURE_BINDING_2D, &texture);
    };

    CHECK(code_of(device->create_buffer({.size = 64})) == ErrorCode::out_of_device_memory);
    CHECK((buffer != 0 && !glIsBuffer(buffer)));
    CHECK(code_of(device->create_texture({PixelFormat::rgba8, 4, 4})) ==
          ErrorCode::out_of_device_memory);
    CHECK((texture != 0 && !glIsTexture(texture)));
    CHECK_FALSE(device->is_lost());
}

}  // namespace
}  // namespace galley::test
