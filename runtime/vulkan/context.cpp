#include "context.hpp"

namespace galley::vulkan {

Result<Context> Context::adopt(const VulkanSetup& setup, Allocator& allocator) noexcept {
    if (!setup.get_instance_proc_addr || !setup.instance || !setup.physical_device ||
        !setup.device || !setup.queue) {
        return Error{ErrorCode::invalid_argument, "a handle of the VulkanSetup is null"};
    }
    Context vk{setup};
    vk.allocator = &allocator;

#define GALLEY_VK_LOAD(name) \
    vk.name = reinterpret_cast<PFN_vk##name>(vk.get_instance_proc_addr(vk.instance, "vk" #name));
    GALLEY_VK_INSTANCE_FUNCTIONS(GALLEY_VK_LOAD)
#undef GALLEY_VK_LOAD
#define GALLEY_VK_LOAD(name) \
    vk.name = reinterpret_cast<PFN_vk##name>(vk.GetDeviceProcAddr(vk.device, "vk" #name));
    GALLEY_VK_DEVICE_FUNCTIONS(GALLEY_VK_LOAD)
#undef GALLEY_VK_LOAD

    VkPhysicalDeviceProperties properties{};
    vk.GetPhysicalDeviceProperties(vk.physical_device, &properties);
    vk.limits = properties.limits;
    return vk;
}

Result<> Context::check(VkResult result) noexcept {
    switch (result) {
        case VK_SUCCESS: return {};
        case VK_ERROR_DEVICE_LOST: lost = true; return device_lost;
        case VK_ERROR_OUT_OF_HOST_MEMORY:
        case VK_ERROR_MEMORY_MAP_FAILED: return out_of_memory;
        case VK_ERROR_OUT_OF_DEVICE_MEMORY:
        case VK_ERROR_TOO_MANY_OBJECTS: return out_of_device_memory;
        default: return Error{ErrorCode::unsupported, "Vulkan refused the call"};
    }
}

}  // namespace galley::vulkan
