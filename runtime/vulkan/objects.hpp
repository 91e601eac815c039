// The records behind handles, and how each is made and freed.
#pragma once

#include "context.hpp"

#include <array>

namespace galley::vulkan {

/// Counts batches of uploads from 1, in the order that the GPU runs them.
using BatchNumber = std::uint64_t;

/// Tells whether a write may overlap an earlier one of its batch, and so needs a barrier.
struct WriteMark {
    BatchNumber batch = 0;
    std::uint64_t end = 0;
};

struct Object {
    enum class Kind : std::uint8_t { buffer, texture, program };

    Kind kind;
    /// Once destroyed: the frame that may still use it, and the next to wait for the GPU.
    std::uint64_t last_frame = 0;
    Object* next = nullptr;
};

struct Buffer : Object {
    Buffer() noexcept : Object{Kind::buffer} {}

    VkBuffer buffer = VK_NULL_HANDLE;
    VulkanAllocation allocation;
    WriteMark written;
};

struct Texture : Object {
    Texture() noexcept : Object{Kind::texture} {}

    VulkanTexture native;
    VulkanAllocation allocation;
    WriteMark written;
    VkImageLayout layout = VK_IMAGE_LAYOUT_UNDEFINED;
    /// The next texture that the open batch has taken out of its resting layout.
    Texture* next_in_transfer = nullptr;
};

struct Program : Object {
    Program() noexcept : Object{Kind::program} {}

    VulkanProgram native;
    std::array<VkPipelineShaderStageCreateInfo, 2> stages{};
};

Result<> check_support(const Context& vk, const format::TextureDescription& texture) noexcept;

Result<Buffer*> make_buffer(Context& vk, VkDeviceSize size, VkBufferUsageFlags usage,
                            VulkanMemoryUse use) noexcept;
Result<Texture*> make_texture(Context& vk, const format::TextureDescription& description) noexcept;
Result<Program*> make_program(Context& vk, const format::EffectSection& effect,
                              const format::Program& source) noexcept;

/// The GPU must be done with it. It may be only partly made.
void free_object(const Context& vk, Object* object) noexcept;

}  // namespace galley::vulkan
