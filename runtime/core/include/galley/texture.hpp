#pragma once

#include <galley/allocator.hpp>
#include <galley/asset.hpp>
#include <galley/format/texture.hpp>
#include <galley/graphics_resource.hpp>
#include <galley/ref.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

namespace galley {

class AssetReader;

using format::PixelFormat;
using format::TextureDescription;

/// A cooked texture or a hand-made one. Making and changing one that goes to the device is for the
/// device's thread. Texel data is rows of blocks from the top, with no padding.
class Texture final : public Asset, public GraphicsResource {
public:
    static constexpr format::Kind kind = format::texture_kind;

    /// Its texels are zeros, or undefined in the `device` pool. That pool alone needs a device now.
    static Result<Ref<Texture>> create(DeviceContext& context,
                                       const TextureDescription& description,
                                       ResourcePool pool = ResourcePool::managed,
                                       ResourceUsage usage = {}) noexcept;

    /// Without the mips that the load skipped.
    [[nodiscard]] const TextureDescription& description() const noexcept { return description_; }
    [[nodiscard]] ResourceUsage usage() const noexcept { return usage_; }

    /// As `Buffer::handle`.
    Result<TextureHandle> handle() noexcept;

    /// Replaces `region`, whose size `data` must have.
    template <class T, std::size_t extent>
    Result<> set_data(const TextureRegion& region, std::span<T, extent> data) noexcept {
        static_assert(std::is_trivially_copyable_v<T>);
        return set_bytes(region, std::as_bytes(data));
    }
    /// Replaces the first picture of a mip.
    template <class T, std::size_t extent>
    Result<> set_data(std::span<T, extent> data, std::uint32_t mip = 0) noexcept {
        return set_data(whole(mip), data);
    }

    /// Fills `data` from `region`. Needs a device only in the `device` pool. A write-only texture
    /// refuses with `invalid_call`.
    template <class T, std::size_t extent>
    Result<> get_data(const TextureRegion& region, std::span<T, extent> data) noexcept {
        static_assert(std::is_trivially_copyable_v<T>);
        return get_bytes(region, std::as_writable_bytes(data));
    }
    template <class T, std::size_t extent>
    Result<> get_data(std::span<T, extent> data, std::uint32_t mip = 0) noexcept {
        return get_data(whole(mip), data);
    }

    /// Takes all the contents of a `system_memory` texture of the same description.
    Result<> copy_from(Texture& source) noexcept;

    Result<> read(AssetReader& reader) noexcept;
    Result<> initialize(InitializeReason reason, DeviceContext& context) noexcept override;

private:
    Result<> create_objects(Device& device) noexcept override;
    Result<bool> fill_objects(Device& device, std::uint64_t& allowance) noexcept override;
    void destroy_objects(Device& device) noexcept override;
    [[nodiscard]] std::uint64_t device_size() const noexcept override;
    Result<> verify_contents() const noexcept override;

    [[nodiscard]] TextureRegion whole(std::uint32_t mip) const noexcept;
    [[nodiscard]] std::uint64_t offset_of(std::uint32_t mip, std::uint32_t image) const noexcept;
    Result<> keep_copy() noexcept;
    Result<> check_region(const TextureRegion& region, std::size_t size) const noexcept;
    Result<> write_mip(Device& device, std::uint32_t mip,
                       std::span<const std::byte> bytes) noexcept;
    Result<> set_bytes(const TextureRegion& region, std::span<const std::byte> bytes) noexcept;
    Result<> get_bytes(const TextureRegion& region, std::span<std::byte> bytes) noexcept;

    TextureDescription description_;
    ResourceUsage usage_;
    TextureHandle handle_{};
    /// The mips, end to end, are in `copy_` if there is one, else in `stored_`, else on the device
    /// alone.
    Memory copy_;
    std::span<const CheckedBlock> stored_;
    std::uint32_t uploaded_mips_ = 0;
};

}  // namespace galley
