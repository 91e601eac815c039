// The back ends on Mesa's drivers, through the Device interface alone.
#include "test_gpu.hpp"

#include <support/catch.hpp>

#include <GL/glcorearb.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <random>

namespace galley::test {
namespace {

using format::PixelFormat;
using format::TextureDescription;
using Bytes = std::vector<std::byte>;

Bytes read_back(Device& device, BufferHandle buffer, std::size_t size, std::uint64_t offset = 0) {
    Bytes bytes(size);
    check(device.read(buffer, offset, bytes));
    return bytes;
}

/// Bytes that stand for no NaN and no denormal, which a driver need not keep.
Bytes texels(const TextureDescription& texture, std::size_t size, std::uint32_t seed) {
    Bytes bytes = random_bytes(size, seed);
    if (texture.format == PixelFormat::rgba16f || texture.format == PixelFormat::rgba32f) {
        for (std::byte& byte : bytes) byte = (byte & std::byte{0x1f}) | std::byte{0x20};
    }
    return bytes;
}

/// Fills every picture of a texture with its own bytes, and reads each back.
void check_round_trip(Device& device, const TextureDescription& description) {
    const TextureHandle texture = check(device.create_texture(description));
    for (const bool writing : {true, false}) {
        for (std::uint32_t mip = 0; mip < description.mips; ++mip) {
            for (std::uint32_t image = 0; image < description.images(); ++image) {
                const auto region = TextureRegion::whole(description, mip, image);
                const Bytes bytes =
                    texels(description, description.image_size(mip), mip * 99 + image);
                if (writing) {
                    check(device.write(texture, region, bytes));
                } else {
                    Bytes seen(bytes.size());
                    check(device.read(texture, region, seen));
                    CHECK(seen == bytes);
                }
            }
        }
    }
    device.destroy(texture);
}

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

/// A Vulkan back end whose calls for memory and for the queue are counted. One at a time.
struct WatchedVulkan {
    WatchedVulkan() {
        current = this;
        setup.get_instance_proc_addr = [](VkInstance instance, const char* name) {
            return std::string_view(name) == "vkGetDeviceProcAddr"
                       ? reinterpret_cast<PFN_vkVoidFunction>(get_device_proc_addr)
                       : vkGetInstanceProcAddr(instance, name);
        };
    }

    static PFN_vkVoidFunction get_device_proc_addr(VkDevice device, const char* name) {
        const PFN_vkAllocateMemory allocate = [](auto owner, auto info, auto host, auto memory) {
            if (info->allocationSize > current->largest_block) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
            ++current->allocations;
            ++current->live_blocks;
            return vkAllocateMemory(owner, info, host, memory);
        };
        const PFN_vkFreeMemory free = [](auto... arguments) {
            --current->live_blocks;
            vkFreeMemory(arguments...);
        };
        const PFN_vkDestroyBuffer destroy = [](auto... arguments) {
            ++current->destroyed_buffers;
            vkDestroyBuffer(arguments...);
        };
        const PFN_vkQueueSubmit submit = [](auto... arguments) {
            ++current->submits;
            return vkQueueSubmit(arguments...);
        };
        const std::map<std::string_view, PFN_vkVoidFunction> watched{
            {"vkAllocateMemory", reinterpret_cast<PFN_vkVoidFunction>(allocate)},
            {"vkFreeMemory", reinterpret_cast<PFN_vkVoidFunction>(free)},
            {"vkDestroyBuffer", reinterpret_cast<PFN_vkVoidFunction>(destroy)},
            {"vkQueueSubmit", reinterpret_cast<PFN_vkVoidFunction>(submit)}};
        return watched.contains(name) ? watched.at(name) : vkGetDeviceProcAddr(device, name);
    }

    static inline WatchedVulkan* current = nullptr;
    viewer::VulkanGpu gpu{validated()};
    VulkanSetup setup = gpu.setup();
    VkDeviceSize largest_block = VK_WHOLE_SIZE;
    int allocations = 0;
    int live_blocks = 0;
    int destroyed_buffers = 0;
    int submits = 0;
};

TEST_CASE("the validation layers are on, so their silence counts") {
    std::string heard;
    const viewer::VulkanGpu gpu({.on_validation_message = [&](auto message) { heard += message; }});
    const auto empty = gpu.make(vkCreateBuffer, vkDestroyBuffer,
                                {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, nullptr, 0, 16});
    CHECK_THAT(heard, mentions("VUID-VkBufferCreateInfo-usage"));
}

TEST_CASE("10,000 Vulkan buffers take a few allocations and one submit") {
    WatchedVulkan vulkan;
    const auto device = check(VulkanDevice::create(vulkan.setup));
    std::vector<BufferHandle> buffers(10'000);
    for (std::uint32_t i = 0; i < buffers.size(); ++i) {
        buffers[i] = check(device->create_buffer({.size = 4000}));
        check(device->write(buffers[i], 0, std::as_bytes(std::span(&i, 1))));
    }
    CHECK(vulkan.submits == 0);
    check(device->submit());

    CHECK(vulkan.submits == 1);
    CHECK(vulkan.allocations == 3);
    std::uint32_t seen = 0;
    check(device->read(buffers[9876], 0, std::as_writable_bytes(std::span(&seen, 1))));
    CHECK(seen == 9876);
    for (const BufferHandle buffer : buffers) device->destroy(buffer);
    check(device->finish());
    CHECK(vulkan.live_blocks == 2);
}

TEST_CASE("Vulkan memory is reused without overlap as buffers come and go") {
    WatchedVulkan vulkan;
    const auto device = check(VulkanDevice::create(vulkan.setup));
    std::mt19937 random(7);
    // The ends of each buffer hold a mark, which an overlapping buffer's would disturb.
    struct Marked {
        BufferHandle buffer;
        std::uint64_t size;
    };
    std::map<std::uint32_t, Marked> live;
    for (std::uint32_t step = 0; step < 1500; ++step) {
        const std::uint32_t slot = random() % 60;
        if (live.contains(slot)) device->destroy(live[slot].buffer);
        const std::uint64_t size = 128 + random() % (2U << random() % 20);
        live[slot] = {check(device->create_buffer({.size = size})), size};
        check(device->write(live[slot].buffer, 0, random_bytes(64, slot)));
        check(device->write(live[slot].buffer, size - 64, random_bytes(64, slot)));
        if (step % 10 == 0) check(device->finish());
    }

    for (const auto& [slot, marked] : live) {
        CHECK(read_back(*device, marked.buffer, 64) == random_bytes(64, slot));
        CHECK(read_back(*device, marked.buffer, 64, marked.size - 64) == random_bytes(64, slot));
        device->destroy(marked.buffer);
    }
    CHECK(vulkan.allocations == 2);
}

TEST_CASE("Vulkan's staging ring grows rather than submit, then shrinks and is reused") {
    WatchedVulkan vulkan;
    vulkan.setup.staging_size = 4096;
    const auto device = check(VulkanDevice::create(vulkan.setup));
    const Bytes bytes = random_bytes(30'000);
    const BufferHandle buffer = check(device->create_buffer({.size = bytes.size()}));
    const auto write = [&](std::size_t size) {
        for (std::size_t at = 0; at < size; at += 1000) {
            check(device->write(buffer, at, std::span(bytes).subspan(at, 1000)));
        }
    };

    write(bytes.size());
    CHECK(vulkan.submits == 0);
    check(device->finish());
    CHECK(vulkan.live_blocks == 1 + 4);

    const int allocations = vulkan.allocations;
    for (int frame = 0; frame < 10; ++frame) {
        write(3000);
        check(device->finish());
    }
    CHECK(vulkan.allocations == allocations);
    CHECK(read_back(*device, buffer, bytes.size()) == bytes);
    device->destroy(buffer);
}

TEST_CASE("a Vulkan buffer outlives the frame that was recorded with it") {
    WatchedVulkan vulkan;
    const auto device = check(VulkanDevice::create(vulkan.setup));
    const BufferHandle other = check(device->create_buffer({.size = 64}));
    const auto end_frame = [&] {
        check(device->write(other, 0, random_bytes(64)));
        check(device->submit());
        // Reading drains the queue, but the game has yet to submit the frame itself.
        CHECK(read_back(*device, other, 64) == random_bytes(64));
    };

    device->destroy(check(device->create_buffer({.size = 64})));
    end_frame();
    CHECK(vulkan.destroyed_buffers == 0);
    end_frame();
    CHECK(vulkan.destroyed_buffers == 1);
    device->destroy(other);
}

TEST_CASE("Vulkan running out of memory is an error value, and leaks nothing") {
    WatchedVulkan vulkan;
    vulkan.setup.staging_size = 4096;
    CountingAllocator allocator;
    // Each failure in turn, until there is room for all the steps. The validation layers report
    // any object that is left.
    const bool in_system_memory = GENERATE(false, true);
    const ErrorCode expected =
        in_system_memory ? ErrorCode::out_of_memory : ErrorCode::out_of_device_memory;
    int failures = 0;
    for (bool done = false; !done;) {
        int calls = 0;
        allocator.on_allocate = [&] { return in_system_memory && calls++ >= failures; };
        if (!in_system_memory) vulkan.largest_block = VkDeviceSize{16} << failures;
        try {
            const auto device = check(VulkanDevice::create(vulkan.setup, allocator));
            const std::size_t size = 20'000;
            device->destroy(check(device->create_buffer({.size = size / 2})));
            device->destroy(check(device->create_texture({PixelFormat::rgba8, 64, 64})));
            check(device->lend(size));
            device->end_loan();
            check(device->finish());
            done = true;
        } catch (const viewer::Failure& failure) {
            REQUIRE(failure.code() == expected);
            REQUIRE(++failures < 40);
        }
        CHECK(allocator.live == 0);
        CHECK(vulkan.live_blocks == 0);
    }
    CHECK(failures > 8);
}

TEST_CASE("a game can lend Vulkan its own memory") {
    struct OneBlockEach final : VulkanMemory {
        Result<VulkanAllocation> allocate(const VkMemoryRequirements& requirements,
                                          VulkanMemoryUse /*use*/) noexcept override {
            if (requirements.size > 8U << 20U) return out_of_device_memory;
            viewer::HostBuffer host =
                gpu->make_host_buffer(requirements.size, VK_BUFFER_USAGE_TRANSFER_SRC_BIT);
            const VulkanAllocation allocation{host.memory.get(), 0, host.bytes.data()};
            blocks[allocation.memory] = std::move(host.memory);
            return allocation;
        }
        void free(const VulkanAllocation& allocation) noexcept override {
            blocks.erase(allocation.memory);
        }

        const viewer::VulkanGpu* gpu = nullptr;
        std::map<VkDeviceMemory, viewer::Unique<VkDeviceMemory>> blocks;
    };
    WatchedVulkan vulkan;
    OneBlockEach memory;
    memory.gpu = &vulkan.gpu;
    vulkan.setup.memory = &memory;
    auto device = check(VulkanDevice::create(vulkan.setup));

    check_round_trip(*device, {PixelFormat::rgba8, 8, 8});
    CHECK(code_of(device->create_buffer({.size = 9U << 20U})) == ErrorCode::out_of_device_memory);
    CHECK(memory.blocks.size() == 3);
    device.reset();
    CHECK(memory.blocks.empty());
    CHECK(vulkan.allocations == 0);
}

TEST_CASE("Vulkan uses only the features that the game enabled") {
    WatchedVulkan vulkan;
    vulkan.setup.enabled_features = {};
    const auto device = check(VulkanDevice::create(vulkan.setup));
    CHECK_THROWS_WITH(check(device->create_texture({PixelFormat::bc7, 4, 4})),
                      mentions("textureCompressionBC"));
    CHECK_THROWS_WITH(check(device->create_texture({PixelFormat::rgba8, 4, 4, 1, 6, 2})),
                      mentions("arrays of cube"));
}

}  // namespace
}  // namespace galley::test
