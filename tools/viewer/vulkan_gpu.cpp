#include "vulkan_gpu.hpp"

#include "failure.hpp"

#include <vector>

namespace galley::viewer {
namespace {

VKAPI_ATTR VkBool32 VKAPI_CALL forward_message(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                                               VkDebugUtilsMessageTypeFlagsEXT /*type*/,
                                               const VkDebugUtilsMessengerCallbackDataEXT* data,
                                               void* options) {
    static_cast<VulkanOptions*>(options)->on_validation_message(data->pMessage);
    return VK_FALSE;
}

Unique<VkDebugUtilsMessengerEXT> make_messenger(VkInstance instance, VulkanOptions& options) {
    const auto create = reinterpret_cast<PFN_vkCreateDebugUtilsMessengerEXT>(
        vkGetInstanceProcAddr(instance, "vkCreateDebugUtilsMessengerEXT"));
    const auto destroy = reinterpret_cast<PFN_vkDestroyDebugUtilsMessengerEXT>(
        vkGetInstanceProcAddr(instance, "vkDestroyDebugUtilsMessengerEXT"));
    const VkDebugUtilsMessengerCreateInfoEXT info{
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                           VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
        .pfnUserCallback = forward_message,
        .pUserData = &options};
    VkDebugUtilsMessengerEXT messenger = nullptr;
    check(create(instance, &info, nullptr, &messenger));
    return {messenger, [=](VkDebugUtilsMessengerEXT old) { destroy(instance, old, nullptr); }};
}

int preference(VkPhysicalDeviceType type) {
    if (type == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU) return 3;
    return type == VK_PHYSICAL_DEVICE_TYPE_CPU ? 1 : 2;
}

}  // namespace

void check(VkResult result) {
    if (result >= VK_SUCCESS) return;
    switch (result) {
        case VK_ERROR_DEVICE_LOST: throw Failure(device_lost);
        case VK_ERROR_OUT_OF_HOST_MEMORY: throw Failure(out_of_memory);
        case VK_ERROR_OUT_OF_DEVICE_MEMORY: throw Failure(out_of_device_memory);
        case VK_ERROR_INCOMPATIBLE_DRIVER:
            throw Failure({ErrorCode::unsupported, "no Vulkan driver is installed"});
        case VK_ERROR_LAYER_NOT_PRESENT:
            throw Failure({ErrorCode::unsupported, "Vulkan's validation layers are not installed"});
        default: throw Failure({ErrorCode::unsupported, "Vulkan refused a call"});
    }
}

VulkanGpu::VulkanGpu(VulkanOptions options) : options_(std::move(options)) {
    setup_.get_instance_proc_addr = vkGetInstanceProcAddr;
    make_instance();
    if (options_.on_validation_message) messenger_ = make_messenger(setup_.instance, options_);
    if (options_.create_surface) {
        surface_ = {options_.create_surface(setup_.instance), [this](VkSurfaceKHR old) {
                        vkDestroySurfaceKHR(setup_.instance, old, nullptr);
                    }};
    }
    choose_device();
    make_device();
}

void VulkanGpu::make_instance() {
    // From 1.1 on, a full descriptor pool says so.
    const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                        .pApplicationName = "galley-view",
                                        .apiVersion = VK_API_VERSION_1_1};
    VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                              .pApplicationInfo = &application};
    std::vector<const char*> extensions(options_.instance_extensions.begin(),
                                        options_.instance_extensions.end());
    const char* layer = "VK_LAYER_KHRONOS_validation";
    const auto hazards = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    const VkValidationFeaturesEXT features{VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT, nullptr, 1,
                                           &hazards};
    if (options_.on_validation_message) {
        extensions.push_back(VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
        extensions.push_back(VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME);
        info.pNext = &features;
        info.enabledLayerCount = 1;
        info.ppEnabledLayerNames = &layer;
    }
    info.enabledExtensionCount = static_cast<std::uint32_t>(extensions.size());
    info.ppEnabledExtensionNames = extensions.data();
    check(vkCreateInstance(&info, nullptr, &setup_.instance));
    instance_ = {setup_.instance, [](VkInstance old) { vkDestroyInstance(old, nullptr); }};
}

void VulkanGpu::choose_device() {
    int best = 0;
    for (VkPhysicalDevice candidate :
         enumerate<VkPhysicalDevice>(vkEnumeratePhysicalDevices, setup_.instance)) {
        VkPhysicalDeviceProperties properties{};
        vkGetPhysicalDeviceProperties(candidate, &properties);
        if (properties.apiVersion < VK_API_VERSION_1_1) continue;
        const auto families =
            enumerate<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, candidate);
        for (std::uint32_t family = 0; family < families.size(); ++family) {
            VkBool32 presents = VK_TRUE;
            if (surface_) {
                check(
                    vkGetPhysicalDeviceSurfaceSupportKHR(candidate, family, surface(), &presents));
            }
            if (presents && (families[family].queueFlags & VK_QUEUE_GRAPHICS_BIT) != 0 &&
                preference(properties.deviceType) > best) {
                best = preference(properties.deviceType);
                setup_.physical_device = candidate;
                setup_.queue_family = family;
            }
        }
    }
    if (best == 0) throw Failure({ErrorCode::unsupported, "no Vulkan 1.1 device can draw here"});
}

void VulkanGpu::make_device() {
    // All of them, for whatever a game's own effect needs.
    vkGetPhysicalDeviceFeatures(setup_.physical_device, &setup_.enabled_features);
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                        .queueFamilyIndex = setup_.queue_family,
                                        .queueCount = 1,
                                        .pQueuePriorities = &priority};
    const char* swapchain = VK_KHR_SWAPCHAIN_EXTENSION_NAME;
    const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                  .queueCreateInfoCount = 1,
                                  .pQueueCreateInfos = &queue,
                                  .enabledExtensionCount = surface_ ? 1U : 0U,
                                  .ppEnabledExtensionNames = &swapchain,
                                  .pEnabledFeatures = &setup_.enabled_features};
    check(vkCreateDevice(setup_.physical_device, &info, nullptr, &setup_.device));
    device_ = {setup_.device, [](VkDevice old) { vkDestroyDevice(old, nullptr); }};
    vkGetDeviceQueue(setup_.device, setup_.queue_family, 0, &setup_.queue);
}

Unique<VkDeviceMemory> VulkanGpu::allocate(const VkMemoryRequirements& requirements,
                                           VkMemoryPropertyFlags flags) const {
    VkPhysicalDeviceMemoryProperties memory{};
    vkGetPhysicalDeviceMemoryProperties(setup_.physical_device, &memory);
    for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
        if ((requirements.memoryTypeBits >> type & 1U) != 0 &&
            (memory.memoryTypes[type].propertyFlags & flags) == flags) {
            return make(vkAllocateMemory, vkFreeMemory,
                        {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, requirements.size, type});
        }
    }
    throw Failure(out_of_device_memory);
}

HostBuffer VulkanGpu::make_host_buffer(VkDeviceSize size, VkBufferUsageFlags usage) const {
    HostBuffer host;
    host.buffer =
        make(vkCreateBuffer, vkDestroyBuffer,
             {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage});
    VkMemoryRequirements requirements{};
    vkGetBufferMemoryRequirements(device(), host.buffer.get(), &requirements);
    host.memory = allocate(
        requirements, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    check(vkBindBufferMemory(device(), host.buffer.get(), host.memory.get(), 0));
    void* mapped = nullptr;
    check(vkMapMemory(device(), host.memory.get(), 0, VK_WHOLE_SIZE, 0, &mapped));
    host.bytes = {static_cast<std::byte*>(mapped), size};
    return host;
}

Attachment VulkanGpu::make_attachment(Size size, VkFormat format, VkImageUsageFlags usage,
                                      VkSampleCountFlagBits samples) const {
    Attachment attachment;
    attachment.image = make(vkCreateImage, vkDestroyImage,
                            {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                             .imageType = VK_IMAGE_TYPE_2D,
                             .format = format,
                             .extent = {size.width, size.height, 1},
                             .mipLevels = 1,
                             .arrayLayers = 1,
                             .samples = samples,
                             .usage = usage});
    VkMemoryRequirements requirements{};
    vkGetImageMemoryRequirements(device(), attachment.image.get(), &requirements);
    attachment.memory = allocate(requirements, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    check(vkBindImageMemory(device(), attachment.image.get(), attachment.memory.get(), 0));
    const VkImageAspectFlags aspect = (usage & VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT) != 0
                                          ? VK_IMAGE_ASPECT_COLOR_BIT
                                          : VK_IMAGE_ASPECT_DEPTH_BIT;
    attachment.view = make(vkCreateImageView, vkDestroyImageView,
                           {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                            .image = attachment.image.get(),
                            .viewType = VK_IMAGE_VIEW_TYPE_2D,
                            .format = format,
                            .subresourceRange = {aspect, 0, 1, 0, 1}});
    return attachment;
}

}  // namespace galley::viewer
