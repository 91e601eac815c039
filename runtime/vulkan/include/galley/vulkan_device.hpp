// The back end for Vulkan 1.0 and later. See docs/devices.md.
#pragma once

#include <galley/allocator.hpp>
#include <galley/device.hpp>
#include <galley/owned.hpp>
#include <galley/vertex_input.hpp>
#include <galley/vulkan_memory.hpp>

#include <vulkan/vulkan_core.h>

#include <array>
#include <cstdint>
#include <span>

namespace galley {

/// The game's device. All of it must outlive the back end.
struct VulkanSetup {
    PFN_vkGetInstanceProcAddr get_instance_proc_addr = nullptr;
    VkInstance instance = VK_NULL_HANDLE;
    VkPhysicalDevice physical_device = VK_NULL_HANDLE;
    VkDevice device = VK_NULL_HANDLE;
    /// The queue that the game draws on.
    VkQueue queue = VK_NULL_HANDLE;
    std::uint32_t queue_family = 0;
    /// Those that `device` was made with. Textures may need `textureCompressionBC`,
    /// `textureCompressionASTC_LDR` and `imageCubeArray`.
    VkPhysicalDeviceFeatures enabled_features{};
    /// Null for the back end's own allocator.
    VulkanMemory* memory = nullptr;
    /// Bytes that the staging ring keeps. It grows past this when more wait for one `submit`.
    std::uint64_t staging_size = 16U << 20U;
    /// Lets an upload that finds the ring full submit the batch and wait for the queue, so that the
    /// ring need not grow. No other thread may then use the queue during a call to galley.
    bool submit_when_full = false;
};

/// Its layout is `VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL` from the next `submit` on.
struct VulkanTexture {
    VkImage image = VK_NULL_HANDLE;
    /// Of every mip, face and layer.
    VkImageView view = VK_NULL_HANDLE;
    VkFormat format = VK_FORMAT_UNDEFINED;
};

/// What a pipeline needs of a program.
struct VulkanProgram {
    std::span<const VkPipelineShaderStageCreateInfo> stages;
    /// Set 0, of the program's `resources`. They are all for `VK_SHADER_STAGE_ALL`.
    VkDescriptorSetLayout set_layout = VK_NULL_HANDLE;
    VkPipelineLayout layout = VK_NULL_HANDLE;
};

/// Vertex input state, and the buffers for `vkCmdBindVertexBuffers` from binding 0.
struct VulkanVertexInput {
    std::uint32_t binding_count = 0;
    std::array<VkVertexInputBindingDescription, max_vertex_attributes> bindings{};
    std::array<VkBuffer, max_vertex_attributes> buffers{};
    std::array<VkDeviceSize, max_vertex_attributes> offsets{};
    std::uint32_t attribute_count = 0;
    std::array<VkVertexInputAttributeDescription, max_vertex_attributes> attributes{};

    /// Points into this object.
    [[nodiscard]] VkPipelineVertexInputStateCreateInfo state() const noexcept;
};

[[nodiscard]] VkFormat vulkan_format(format::VertexFormat format) noexcept;
[[nodiscard]] VkFormat vulkan_format(format::PixelFormat format, bool srgb) noexcept;

/// Records uploads into a batch. Only `submit`, `finish`, `read` and the destructor use the queue,
/// unless `submit_when_full` is set.
class VulkanDevice : public Device {
public:
    static constexpr format::Tag tag = format::make_tag("VULK");

    static Result<Owned<VulkanDevice>> create(const VulkanSetup& setup,
                                              Allocator& allocator = default_allocator()) noexcept;

    [[nodiscard]] static VkBuffer native(BufferHandle buffer) noexcept;
    [[nodiscard]] static const VulkanTexture& native(TextureHandle texture) noexcept;
    [[nodiscard]] static const VulkanProgram& native(ProgramHandle program) noexcept;

    /// Fails as `match_vertex_inputs` does. Fallbacks come from a buffer of the back end's.
    virtual Result<VulkanVertexInput> vertex_input(
        std::span<const format::VertexInput> inputs,
        std::span<const VertexStream> streams) noexcept = 0;

    /// Sends the batch, with its barriers, and frees what the GPU is done with. It never waits.
    /// Call it once a frame: after recording the frame's commands, and before submitting them.
    /// A destroyed object lives until the GPU has passed the second such call from then.
    virtual Result<> submit() noexcept = 0;

    /// Submits, waits for the queue to drain, and frees every destroyed object. The game must hold
    /// no unsubmitted commands that use one.
    virtual Result<> finish() noexcept = 0;
};

}  // namespace galley
