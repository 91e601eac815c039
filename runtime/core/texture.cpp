#include <galley/texture.hpp>

#include <galley/asset_reader.hpp>

#include "context_state.hpp"
#include "errors.hpp"
#include "hand_made.hpp"

#include <algorithm>

namespace galley {

using detail::invalid_argument;

namespace {

/// Where a region's rows of blocks lie among the bytes of its picture.
struct Rows {
    std::size_t first;
    std::size_t pitch;
    std::size_t size;
    std::size_t count;

    Rows(const TextureDescription& texture, const TextureRegion& region) noexcept {
        const format::PixelFormatInfo& format = info(texture.format);
        const auto bytes_across = [&](std::uint32_t texels) {
            return std::size_t{blocks_across(texture.format, texels)} * format.block_bytes;
        };
        pitch = bytes_across(texture.mip_width(region.mip));
        first = region.y / format.block_side * pitch + bytes_across(region.x);
        size = bytes_across(region.width);
        count = blocks_across(texture.format, region.height);
    }

    /// From the start of the first to the end of the last.
    [[nodiscard]] std::size_t extent() const noexcept { return (count - 1) * pitch + size; }

    void copy(const std::byte* from, std::size_t from_pitch, std::byte* to,
              std::size_t to_pitch) const noexcept {
        for (std::size_t row = 0; row < count; ++row) {
            std::copy_n(from + row * from_pitch, size, to + row * to_pitch);
        }
    }
};

bool is_block_range(std::uint32_t start, std::uint32_t length, std::uint32_t whole,
                    std::uint32_t block_side) noexcept {
    return length > 0 && start < whole && length <= whole - start && start % block_side == 0 &&
           (length % block_side == 0 || start + length == whole);
}

}  // namespace

Result<Ref<Texture>> Texture::create(DeviceContext& context, const TextureDescription& description,
                                     ResourcePool pool, ResourceUsage usage) noexcept {
    if (!description.is_valid()) return invalid_argument("the texture's description is not valid");
    return detail::make_by_hand<Texture>(context, pool, [&](Texture& made) {
        made.description_ = description;
        made.usage_ = usage;
        return pool == ResourcePool::device ? made.use() : made.keep_copy();
    });
}

Result<TextureHandle> Texture::handle() noexcept {
    if (auto used = use(); !used) return used.error();
    return handle_;
}

Result<> Texture::copy_from(Texture& source) noexcept {
    if (source.pool() != ResourcePool::system_memory) return detail::not_system_memory;
    if (source.description_ != description_) return invalid_argument("the descriptions differ");
    if (&source == this) return {};
    if (auto kept = source.keep_copy(); !kept) return kept;

    for (std::uint32_t mip = 0; mip < description_.mips; ++mip) {
        for (std::uint32_t image = 0; image < description_.images(); ++image) {
            const auto bytes =
                source.copy_.bytes().subspan(offset_of(mip, image), description_.image_size(mip));
            auto done = set_bytes(TextureRegion::whole(description_, mip, image), bytes);
            if (!done) return done;
        }
    }
    return {};
}

Result<> Texture::read(AssetReader& reader) noexcept {
    format::TextureSection section;
    if (auto done = reader.read_section(section); !done) return done;
    if (!section.is_valid()) return detail::corrupt("a texture's shape and mips do not agree");

    description_ = section.description.without_top_mips(reader.options().skip_mips);
    const auto kept = section.mips.last(description_.mips);
    std::span<CheckedBlock> stored;
    if (!reader.arena().make_array(stored, kept.size())) return out_of_memory;
    for (std::size_t mip = 0; mip < kept.size(); ++mip) stored[mip].block = kept[mip];
    stored_ = stored;
    reader.add_resource(*this);
    return {};
}

Result<> Texture::initialize(InitializeReason reason, DeviceContext& context) noexcept {
    if (reason != InitializeReason::initial_update || pool() != ResourcePool::system_memory) {
        return {};
    }
    return context.device()->check_support(description_);
}

Result<> Texture::create_objects(Device& device) noexcept {
    const auto made = device.create_texture(description_);
    if (!made) return made.error();
    handle_ = *made;
    uploaded_mips_ = 0;
    return {};
}

Result<bool> Texture::fill_objects(Device& device, std::uint64_t& allowance) noexcept {
    if (copy_.size() == 0 && stored_.empty()) return true;
    const auto data = copy_.size() == 0 ? storage().open_data() : FileData();
    if (!data) return data.error();

    for (; allowance > 0 && uploaded_mips_ < description_.mips; ++uploaded_mips_) {
        const std::uint32_t mip = uploaded_mips_;
        const std::uint64_t size = description_.mip_size(mip);
        const auto write = [&](std::span<const std::byte> bytes) {
            return write_mip(device, mip, bytes);
        };
        Result<> done;
        if (copy_.size() > 0) {
            done = write(copy_.bytes().subspan(offset_of(mip, 0), size));
        } else {
            BlockDecoder decoder(context(), data->bytes, stored_.subspan(mip, 1), {});
            done = decode_on_loan(device, decoder, size, write);
        }
        if (!done) return done.error();
        allowance -= std::min(allowance, size);
    }
    return uploaded_mips_ == description_.mips;
}

void Texture::destroy_objects(Device& device) noexcept {
    device.destroy(std::exchange(handle_, {}));
}

std::uint64_t Texture::device_size() const noexcept { return offset_of(description_.mips, 0); }

Result<> Texture::verify_contents() const noexcept { return check(stored_); }

TextureRegion Texture::whole(std::uint32_t mip) const noexcept {
    return mip < description_.mips ? TextureRegion::whole(description_, mip) : TextureRegion{};
}

std::uint64_t Texture::offset_of(std::uint32_t mip, std::uint32_t image) const noexcept {
    std::uint64_t offset = image * description_.image_size(mip);
    for (std::uint32_t larger = 0; larger < mip; ++larger) offset += description_.mip_size(larger);
    return offset;
}

Result<> Texture::keep_copy() noexcept {
    return storage().keep_copy(copy_, device_size(), stored_);
}

Result<> Texture::check_region(const TextureRegion& region, std::size_t size) const noexcept {
    const std::uint32_t side = info(description_.format).block_side;
    if (region.mip >= description_.mips || region.image >= description_.images() ||
        !is_block_range(region.x, region.width, description_.mip_width(region.mip), side) ||
        !is_block_range(region.y, region.height, description_.mip_height(region.mip), side)) {
        return invalid_argument("the region lies outside the texture or splits its blocks");
    }
    if (size != image_size(description_.format, region.width, region.height)) {
        return invalid_argument("the data is not the region's size");
    }
    return {};
}

Result<> Texture::write_mip(Device& device, std::uint32_t mip,
                            std::span<const std::byte> bytes) noexcept {
    const std::size_t size = bytes.size() / description_.images();
    for (std::uint32_t image = 0; image < description_.images(); ++image) {
        auto done = device.write(handle_, TextureRegion::whole(description_, mip, image),
                                 bytes.subspan(image * size, size));
        if (!done) return done;
    }
    return {};
}

Result<> Texture::set_bytes(const TextureRegion& region,
                            std::span<const std::byte> bytes) noexcept {
    if (auto fits = check_region(region, bytes.size()); !fits) return fits;
    if (auto allowed = check_thread(); !allowed) return allowed;

    if (pool() != ResourcePool::device) {
        if (auto kept = keep_copy(); !kept) return kept;
        const Rows rows(description_, region);
        std::byte* picture = copy_.bytes().data() + offset_of(region.mip, region.image);
        rows.copy(bytes.data(), rows.size, picture + rows.first, rows.pitch);
    }
    return write_through([&](Device& device) { return device.write(handle_, region, bytes); });
}

Result<> Texture::get_bytes(const TextureRegion& region, std::span<std::byte> bytes) noexcept {
    if (usage_.write_only) return detail::invalid_call("the texture is write-only");
    if (auto fits = check_region(region, bytes.size()); !fits) return fits;
    if (is_only_on_device()) {
        return with_device([&](Device& device) { return device.read(handle_, region, bytes); });
    }

    const Rows rows(description_, region);
    const std::uint64_t offset = offset_of(region.mip, region.image) + rows.first;
    if (copy_.size() > 0) {
        rows.copy(copy_.bytes().data() + offset, rows.pitch, bytes.data(), rows.size);
        return {};
    }
    if (rows.size == rows.pitch) return decode(stored_, bytes, offset);

    const auto band = Memory::allocate(context().allocator(), rows.extent());
    if (!band) return band.error();
    if (auto done = decode(stored_, band->bytes(), offset); !done) return done;
    rows.copy(band->bytes().data(), rows.pitch, bytes.data(), rows.size);
    return {};
}

}  // namespace galley
