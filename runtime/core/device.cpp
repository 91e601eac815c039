#include <galley/device.hpp>

#include <array>

namespace galley {

Error missing_format_error(format::PixelFormat format) noexcept {
    static constexpr std::array<const char*, format::pixel_formats.size()> causes{
        "the device lacks the format rgba8",
        "the device lacks the format rgba16; cook with texture_format = \"rgba16f\"",
        "the device lacks the format rgba16f; cook with texture_format = \"rgba8\"",
        "the device lacks the format bc1; cook with --target mobile",
        "the device lacks the format bc2; cook with --target mobile",
        "the device lacks the format bc3; cook with --target mobile",
        "the device lacks the format bc4; cook with --target mobile",
        "the device lacks the format bc5; cook with --target mobile",
        "the device lacks the format bc6h; cook with --target mobile",
        "the device lacks the format bc6h_signed; cook with --target mobile",
        "the device lacks the format bc7; cook with --target mobile",
        "the device lacks the format astc4x4; cook with --target desktop",
        "the device lacks the format astc6x6; cook with --target desktop",
        "the device lacks the format astc8x8; cook with --target desktop",
        "the device lacks the format rgba32f",
    };
    static_assert(causes.back() != nullptr);
    return {ErrorCode::unsupported, causes[static_cast<std::size_t>(format)]};
}

}  // namespace galley
