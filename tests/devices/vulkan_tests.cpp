// The Vulkan back end's memory, staging and submits.
#include "test_gpu.hpp"

#include <support/catch.hpp>

#include <map>
#include <random>

namespace galley::test {
namespace {

using format::PixelFormat;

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
    viewer::VulkanOptions options = validated();
    options.on_validation_message = [&](std::string_view message) { heard += message; };
    const viewer::VulkanGpu gpu(options);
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

TEST_CASE("Vulkan's staging ring keeps to its size if it may submit") {
    WatchedVulkan vulkan;
    vulkan.setup.staging_size = 4096;
    vulkan.setup.submit_when_full = true;
    const auto device = check(VulkanDevice::create(vulkan.setup));
    const format::TextureDescription shape{PixelFormat::rgba8, 250, 40};
    const Bytes bytes = random_bytes(shape.image_size(0));
    const TextureHandle texture = check(device->create_texture(shape));
    const bool on_loan = GENERATE(false, true);

    for (std::uint32_t y = 0; y < shape.height; ++y) {
        std::span row = std::span(bytes).subspan(y * 1000, 1000);
        if (on_loan) {
            const std::span loan = check(device->lend(row.size()));
            std::ranges::copy(row, loan.begin());
            row = loan;
        }
        check(device->write(texture, {0, 0, 0, y, shape.width, 1}, row));
        if (on_loan) device->end_loan();
    }

    CHECK(vulkan.allocations == 2 + 4);
    CHECK(vulkan.submits <= 10);
    Bytes seen(bytes.size());
    check(device->read(texture, TextureRegion::whole(shape, 0), seen));
    CHECK(seen == bytes);
    device->destroy(texture);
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
