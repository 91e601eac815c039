#include "test_gpu.hpp"

#include <support/catch.hpp>

#include <GL/glcorearb.h>
#include <dlfcn.h>

#include <algorithm>
#include <map>
#include <random>

namespace galley::test {
namespace {

FaultyOpenGl* faults = nullptr;

GLenum get_error() {
    if (faults->reset) return GL_CONTEXT_LOST;
    return std::exchange(faults->out_of_memory, false) ? GL_OUT_OF_MEMORY : glGetError();
}

GLenum get_reset_status() { return faults->reset ? GL_UNKNOWN_CONTEXT_RESET : GL_NO_ERROR; }

void get_integer(GLenum name, GLint* value) {
    glGetIntegerv(name, value);
    const bool version = name == GL_MAJOR_VERSION || name == GL_MINOR_VERSION;
    if (version && !faults->hidden_extensions.empty()) *value = 3;
}

const GLubyte* get_string(GLenum name, GLuint index) {
    const GLubyte* text = glGetStringi(name, index);
    const bool hidden =
        std::ranges::contains(faults->hidden_extensions, reinterpret_cast<const char*>(text));
    return hidden ? reinterpret_cast<const GLubyte*>("") : text;
}

void buffer_data(GLenum target, GLsizeiptr size, const void* data, GLenum usage) {
    glBufferData(target, size, data, usage);
    if (faults->on_storage) faults->on_storage();
}

void texture_storage(GLenum target, GLsizei mips, GLenum format, GLsizei width, GLsizei height) {
    glTexStorage2D(target, mips, format, width, height);
    if (faults->on_storage) faults->on_storage();
}

/// Bytes that stand for no NaN and no denormal, which a driver need not keep.
Bytes texels(const format::TextureDescription& texture, std::size_t size, std::uint32_t seed) {
    Bytes bytes = random_bytes(size, seed);
    if (texture.format == format::PixelFormat::rgba16f ||
        texture.format == format::PixelFormat::rgba32f) {
        for (std::byte& byte : bytes) byte = (byte & std::byte{0x1f}) | std::byte{0x20};
    }
    return bytes;
}

}  // namespace

const char* name_of(Api api) {
    return std::array{"OpenGL", "OpenGL ES", "Vulkan"}[static_cast<std::size_t>(api)];
}

// These two leak. LeakSanitizer can tell their memory from ours only while they stay loaded.
extern "C" const char* __lsan_default_suppressions() {
    return "leak:libVkLayer_khronos_validation.so\nleak:libvulkan_lvp.so";
}

viewer::VulkanOptions validated() {
    if (__has_feature(address_sanitizer)) {
        dlopen("libVkLayer_khronos_validation.so", RTLD_LAZY);
        dlopen("libvulkan_lvp.so", RTLD_LAZY);
    }
    return {.on_validation_message = [](std::string_view message) { FAIL_CHECK(message); }};
}

TestGpu::TestGpu(Api api) : Offscreen(api, validated()) {}

FaultyOpenGl::FaultyOpenGl() { faults = this; }
FaultyOpenGl::~FaultyOpenGl() { faults = nullptr; }

OpenGlDevice::Function FaultyOpenGl::get_proc_address(const char* name) {
    using Function = OpenGlDevice::Function;
    const std::map<std::string_view, Function> replaced{
        {"glGetError", reinterpret_cast<Function>(get_error)},
        {"glGetGraphicsResetStatus", reinterpret_cast<Function>(get_reset_status)},
        {"glGetIntegerv", reinterpret_cast<Function>(get_integer)},
        {"glGetStringi", reinterpret_cast<Function>(get_string)},
        {"glBufferData", reinterpret_cast<Function>(buffer_data)},
        {"glTexStorage2D", reinterpret_cast<Function>(texture_storage)},
    };
    return replaced.contains(name) ? replaced.at(name) : viewer::EglContext::get_proc_address(name);
}

void* CountingAllocator::allocate(std::size_t size, std::size_t alignment) noexcept {
    if (on_allocate && on_allocate()) return nullptr;
    ++live;
    return default_allocator().allocate(size, alignment);
}

void CountingAllocator::deallocate(void* memory, std::size_t size, std::size_t alignment) noexcept {
    --live;
    default_allocator().deallocate(memory, size, alignment);
}

std::vector<std::byte> random_bytes(std::size_t size, std::uint32_t seed) {
    std::mt19937 random(seed);
    std::vector<std::byte> bytes(size);
    for (std::byte& byte : bytes) byte = static_cast<std::byte>(random());
    return bytes;
}

Bytes read_back(Device& device, BufferHandle buffer, std::size_t size, std::uint64_t offset) {
    Bytes bytes(size);
    check(device.read(buffer, offset, bytes));
    return bytes;
}

void check_round_trip(Device& device, const format::TextureDescription& description) {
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

}  // namespace galley::test
