#include <galley/vulkan_device.hpp>

namespace galley {

VkFormat vulkan_format(format::VertexFormat format) noexcept {
    // In the order of VertexFormat.
    static constexpr std::array formats{
        VK_FORMAT_R32_SFLOAT,          VK_FORMAT_R32G32_SFLOAT,     VK_FORMAT_R32G32B32_SFLOAT,
        VK_FORMAT_R32G32B32A32_SFLOAT, VK_FORMAT_R16G16_SFLOAT,     VK_FORMAT_R16G16B16A16_SFLOAT,
        VK_FORMAT_R8G8B8A8_UNORM,      VK_FORMAT_R8G8B8A8_SNORM,    VK_FORMAT_R16G16_UNORM,
        VK_FORMAT_R16G16B16A16_UNORM,  VK_FORMAT_R16G16_SNORM,      VK_FORMAT_R16G16B16A16_SNORM,
        VK_FORMAT_R8G8B8A8_UINT,       VK_FORMAT_R16G16B16A16_UINT, VK_FORMAT_R32_UINT,
        VK_FORMAT_R32G32B32A32_UINT,
    };
    static_assert(formats.size() == format::vertex_formats.size());
    return formats[static_cast<std::size_t>(format)];
}

VkFormat vulkan_format(format::PixelFormat format, bool srgb) noexcept {
    // In the order of PixelFormat: the linear form, then the sRGB one.
    static constexpr std::array<std::array<VkFormat, 2>, format::pixel_formats.size()> formats{{
        {VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_R8G8B8A8_SRGB},
        {VK_FORMAT_R16G16B16A16_UNORM},
        {VK_FORMAT_R16G16B16A16_SFLOAT},
        {VK_FORMAT_BC1_RGBA_UNORM_BLOCK, VK_FORMAT_BC1_RGBA_SRGB_BLOCK},
        {VK_FORMAT_BC2_UNORM_BLOCK, VK_FORMAT_BC2_SRGB_BLOCK},
        {VK_FORMAT_BC3_UNORM_BLOCK, VK_FORMAT_BC3_SRGB_BLOCK},
        {VK_FORMAT_BC4_UNORM_BLOCK},
        {VK_FORMAT_BC5_UNORM_BLOCK},
        {VK_FORMAT_BC6H_UFLOAT_BLOCK},
        {VK_FORMAT_BC6H_SFLOAT_BLOCK},
        {VK_FORMAT_BC7_UNORM_BLOCK, VK_FORMAT_BC7_SRGB_BLOCK},
        {VK_FORMAT_ASTC_4x4_UNORM_BLOCK, VK_FORMAT_ASTC_4x4_SRGB_BLOCK},
        {VK_FORMAT_ASTC_6x6_UNORM_BLOCK, VK_FORMAT_ASTC_6x6_SRGB_BLOCK},
        {VK_FORMAT_ASTC_8x8_UNORM_BLOCK, VK_FORMAT_ASTC_8x8_SRGB_BLOCK},
        {VK_FORMAT_R32G32B32A32_SFLOAT},
    }};
    static_assert(formats.back()[0] != VK_FORMAT_UNDEFINED);
    return formats[static_cast<std::size_t>(format)][srgb];
}

}  // namespace galley
