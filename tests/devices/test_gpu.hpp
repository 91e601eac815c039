// Real devices for tests, and ways to make them fail.
#pragma once

#include <viewer/failure.hpp>
#include <viewer/offscreen.hpp>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace galley::test {

using viewer::Api;
using viewer::check;

const char* name_of(Api api);

/// A device with a renderer. Any word from Vulkan's validation layers fails the test.
struct TestGpu : viewer::Offscreen {
    explicit TestGpu(Api api);

    [[nodiscard]] Device& device() const { return renderer->device(); }
};

viewer::VulkanOptions validated();

/// Stands between the OpenGL back end and the driver, one at a time. Mesa's software drivers never
/// reset or run out of memory, so this says that they did.
struct FaultyOpenGl {
    FaultyOpenGl();
    ~FaultyOpenGl();

    static OpenGlDevice::Function get_proc_address(const char* name);

    bool reset = false;
    bool out_of_memory = false;
    /// Makes the context look like plain OpenGL 3.3, without these extensions.
    std::vector<std::string> hidden_extensions;
    /// Runs whenever storage is made for a buffer or a texture.
    std::function<void()> on_storage;
};

/// Counts what is outstanding, and refuses when told to.
struct CountingAllocator final : Allocator {
    void* allocate(std::size_t size, std::size_t alignment) noexcept override;
    void deallocate(void* memory, std::size_t size, std::size_t alignment) noexcept override;

    int live = 0;
    /// Returns whether to refuse.
    std::function<bool()> on_allocate;
};

using Bytes = std::vector<std::byte>;

Bytes random_bytes(std::size_t size, std::uint32_t seed = 1);
Bytes read_back(Device& device, BufferHandle buffer, std::size_t size, std::uint64_t offset = 0);
/// Fills every picture of a texture with its own bytes, and reads each back.
void check_round_trip(Device& device, const format::TextureDescription& description);

template <class T>
std::optional<ErrorCode> code_of(const Result<T>& result) {
    return result ? std::nullopt : std::optional(result.error().code());
}

}  // namespace galley::test
