#include "vulkan_target.hpp"

#include <algorithm>

namespace galley::viewer {
namespace {

constexpr VkFormat color_format = VK_FORMAT_R8G8B8A8_SRGB;
constexpr VkFormat depth_format = VK_FORMAT_D32_SFLOAT;

VkSampleCountFlagBits choose_samples(const VulkanGpu& gpu) {
    VkPhysicalDeviceProperties properties{};
    vkGetPhysicalDeviceProperties(gpu.setup().physical_device, &properties);
    const bool is_slow = gpu.surface() && properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    return static_cast<VkSampleCountFlagBits>(is_slow ? 1 : samples_per_pixel);
}

/// Its attachments are the picture, the depth and, with several samples, the colour to resolve.
Unique<VkRenderPass> make_render_pass(const VulkanGpu& gpu, VkSampleCountFlagBits samples) {
    const bool resolves = samples != VK_SAMPLE_COUNT_1_BIT;
    const auto drawn = [&](VkFormat format, VkImageLayout layout) {
        return VkAttachmentDescription{.format = format,
                                       .samples = samples,
                                       .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                       .storeOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                       .finalLayout = layout};
    };
    const VkAttachmentReference picture{0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    const VkAttachmentReference depth{1, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL};
    const VkAttachmentReference multisampled{2, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    const std::array attachments{
        VkAttachmentDescription{
            .format = color_format,
            .samples = VK_SAMPLE_COUNT_1_BIT,
            .loadOp = resolves ? VK_ATTACHMENT_LOAD_OP_DONT_CARE : VK_ATTACHMENT_LOAD_OP_CLEAR,
            .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
            .finalLayout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL},
        drawn(depth_format, depth.layout), drawn(color_format, multisampled.layout)};
    const VkSubpassDescription subpass{.colorAttachmentCount = 1,
                                       .pColorAttachments = resolves ? &multisampled : &picture,
                                       .pResolveAttachments = resolves ? &picture : nullptr,
                                       .pDepthStencilAttachment = &depth};
    const VkSubpassDependency then_copy{0,
                                        VK_SUBPASS_EXTERNAL,
                                        VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
                                        VK_PIPELINE_STAGE_TRANSFER_BIT,
                                        VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
                                        VK_ACCESS_TRANSFER_READ_BIT};
    return gpu.make(vkCreateRenderPass, vkDestroyRenderPass,
                    {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                     .attachmentCount = resolves ? 3U : 2U,
                     .pAttachments = attachments.data(),
                     .subpassCount = 1,
                     .pSubpasses = &subpass,
                     .dependencyCount = 1,
                     .pDependencies = &then_copy});
}

}  // namespace

VulkanTarget::VulkanTarget(const VulkanGpu& gpu)
    : gpu_(gpu), samples_(choose_samples(gpu)), render_pass_(make_render_pass(gpu, samples_)) {}

void VulkanTarget::begin(VkCommandBuffer commands, Size size) {
    if (size != size_) resize(size);
    std::array<VkClearValue, 3> clear{};
    std::ranges::copy(background, clear[0].color.float32);
    clear[1].depthStencil = {1, 0};
    clear[2] = clear[0];
    const VkRenderPassBeginInfo info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                     .renderPass = render_pass(),
                                     .framebuffer = framebuffer_.get(),
                                     .renderArea = {{0, 0}, {size.width, size.height}},
                                     .clearValueCount = clear.size(),
                                     .pClearValues = clear.data()};
    vkCmdBeginRenderPass(commands, &info, VK_SUBPASS_CONTENTS_INLINE);
    const VkViewport viewport{0, 0, static_cast<float>(size.width), static_cast<float>(size.height),
                              0, 1};
    vkCmdSetViewport(commands, 0, 1, &viewport);
    vkCmdSetScissor(commands, 0, 1, &info.renderArea);
}

void VulkanTarget::resize(Size size) {
    size_ = {};
    const bool resolves = samples_ != VK_SAMPLE_COUNT_1_BIT;
    if (resolves) {
        multisampled_ =
            gpu_.make_attachment(size, color_format, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, samples_);
    }
    depth_ = gpu_.make_attachment(size, depth_format, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT,
                                  samples_);
    resolved_ = gpu_.make_attachment(
        size, color_format, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT,
        VK_SAMPLE_COUNT_1_BIT);
    const std::array views{resolved_.view.get(), depth_.view.get(), multisampled_.view.get()};
    framebuffer_ = gpu_.make(vkCreateFramebuffer, vkDestroyFramebuffer,
                             {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                              .renderPass = render_pass(),
                              .attachmentCount = resolves ? 3U : 2U,
                              .pAttachments = views.data(),
                              .width = size.width,
                              .height = size.height,
                              .layers = 1});
    size_ = size;
}

}  // namespace galley::viewer
