#include "vulkan_renderer.hpp"

#include "failure.hpp"
#include "vulkan_bindings.hpp"
#include "vulkan_pipelines.hpp"
#include "vulkan_swapchain.hpp"
#include "vulkan_target.hpp"

#include <cstring>

namespace galley::viewer {
namespace {

Owned<VulkanDevice> make_device(VulkanSetup setup) {
    // One thread does everything here, so the back end may use the queue when it likes.
    setup.submit_when_full = true;
    return check(VulkanDevice::create(setup));
}

class VulkanRenderer final : public Renderer {
public:
    explicit VulkanRenderer(const VulkanGpu& gpu)
        : gpu_(gpu),
          device_(make_device(gpu.setup())),
          target_(gpu),
          pipelines_(gpu, target_),
          bindings_(gpu),
          swapchain_(gpu),
          done_(gpu.make(vkCreateFence, vkDestroyFence, {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO})),
          pool_(gpu.make(vkCreateCommandPool, vkDestroyCommandPool,
                         {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                          .queueFamilyIndex = gpu.setup().queue_family})) {
        const VkCommandBufferAllocateInfo info{
            .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
            .commandPool = pool_.get(),
            .commandBufferCount = 1};
        check(vkAllocateCommandBuffers(gpu.device(), &info, &commands_));
    }
    ~VulkanRenderer() override { vkDeviceWaitIdle(gpu_.device()); }

    Device& device() override { return *device_; }
    [[nodiscard]] bool depth_starts_at_zero() const override { return true; }

    void begin_frame(Size size) override {
        check(vkResetCommandPool(gpu_.device(), pool_.get(), 0));
        pipelines_.begin_frame();
        bindings_.begin_frame();
        const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                            .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
        check(vkBeginCommandBuffer(commands_, &info));
        target_.begin(commands_, size);
    }

    void draw(const Draw& draw) override {
        const VulkanVertexInput input = check(device_->vertex_input(draw.inputs, draw.streams));
        vkCmdBindPipeline(commands_, VK_PIPELINE_BIND_POINT_GRAPHICS, pipelines_.find(draw, input));
        bindings_.bind(commands_, VulkanDevice::native(draw.program), draw.bindings);
        if (input.binding_count > 0) {
            vkCmdBindVertexBuffers(commands_, 0, input.binding_count, input.buffers.data(),
                                   input.offsets.data());
        }
        vkCmdBindIndexBuffer(commands_, VulkanDevice::native(draw.indices), 0,
                             draw.index_size == 2 ? VK_INDEX_TYPE_UINT16 : VK_INDEX_TYPE_UINT32);
        vkCmdDrawIndexed(commands_, draw.index_count, draw.instance_count, draw.first_index, 0, 0);
    }

    bool show_frame() override {
        vkCmdEndRenderPass(commands_);
        const bool copied = swapchain_.record_copy(commands_, target_.image(), target_.size());
        run_commands();
        return copied && swapchain_.present();
    }

    Picture read_frame() override {
        vkCmdEndRenderPass(commands_);
        const Size size = target_.size();
        Picture picture{size, std::vector<Picture::Pixel>(std::size_t{size.width} * size.height)};
        const HostBuffer host = gpu_.make_host_buffer(std::span(picture.pixels).size_bytes(),
                                                      VK_BUFFER_USAGE_TRANSFER_DST_BIT);
        const VkBufferImageCopy copy{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                     .imageExtent = {size.width, size.height, 1}};
        vkCmdCopyImageToBuffer(commands_, target_.image(), VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                               host.buffer.get(), 1, &copy);
        const VkMemoryBarrier barrier{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr,
                                      VK_ACCESS_TRANSFER_WRITE_BIT, VK_ACCESS_HOST_READ_BIT};
        vkCmdPipelineBarrier(commands_, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT,
                             0, 1, &barrier, 0, nullptr, 0, nullptr);
        run_commands();
        const std::size_t row_size = size.width * sizeof(Picture::Pixel);
        for (std::size_t y = 0; y < size.height; ++y) {
            std::memcpy(&picture.pixels[y * size.width],
                        &host.bytes[(size.height - 1 - y) * row_size], row_size);
        }
        return picture;
    }

private:
    void run_commands() {
        check(vkEndCommandBuffer(commands_));
        check(device_->submit());
        const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                .commandBufferCount = 1,
                                .pCommandBuffers = &commands_};
        VkFence done = done_.get();
        check(vkResetFences(gpu_.device(), 1, &done));
        check(vkQueueSubmit(gpu_.setup().queue, 1, &info, done));
        // In short waits, since a driver's watchdog may take a long one for a hang.
        constexpr std::uint64_t nanoseconds = 50'000'000;
        VkResult result = VK_TIMEOUT;
        while (result == VK_TIMEOUT) {
            result = vkWaitForFences(gpu_.device(), 1, &done, VK_TRUE, nanoseconds);
        }
        check(result);
    }

    const VulkanGpu& gpu_;
    Owned<VulkanDevice> device_;
    VulkanTarget target_;
    VulkanPipelines pipelines_;
    VulkanBindings bindings_;
    VulkanSwapchain swapchain_;
    Unique<VkFence> done_;
    Unique<VkCommandPool> pool_;
    VkCommandBuffer commands_ = nullptr;
};

}  // namespace

std::unique_ptr<Renderer> make_vulkan_renderer(const VulkanGpu& gpu) {
    return std::make_unique<VulkanRenderer>(gpu);
}

}  // namespace galley::viewer
