#include "runtime/fake_device.hpp"

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <functional>

namespace galley::test {
namespace {

/// Catch2's assertions would throw through the runtime, and are for one thread only.
void expect(bool condition, const char* rule) {
    if (condition) return;
    std::fprintf(stderr, "FakeDevice: %s\n", rule);
    std::abort();
}

bool runs_out(std::optional<int>& calls) {
    if (!calls || (*calls)-- > 0) return false;
    calls.reset();
    return true;
}

}  // namespace

FakeDevice::~FakeDevice() { expect(objects_.empty() && !loan_, "objects outlive their device"); }

const Bytes& FakeDevice::contents(BufferHandle buffer) {
    return find(static_cast<std::uint64_t>(buffer)).bytes;
}

const Bytes& FakeDevice::contents(TextureHandle texture) {
    return find(static_cast<std::uint64_t>(texture)).bytes;
}

Result<> FakeDevice::begin_call() {
    expect(thread_ == std::this_thread::get_id(), "a call from another thread");
    lost = runs_out(calls_until_loss) || lost;
    if (lost) return device_lost;
    if (runs_out(calls_until_full)) return out_of_device_memory;
    return {};
}

Result<> FakeDevice::begin_write(std::span<const std::byte> bytes) {
    if (auto done = begin_call(); !done) return done;
    bytes_written += bytes.size();
    if (loan_ && std::greater_equal<>()(bytes.data(), loan_->data()) &&
        std::less<>()(bytes.data(), loan_->data() + loan_->size())) {
        bytes_written_from_loans += bytes.size();
    }
    return {};
}

FakeDevice::Object& FakeDevice::find(std::uint64_t handle) {
    expect(thread_ == std::this_thread::get_id(), "a call from another thread");
    expect(objects_.contains(handle), "a handle that is dead or another device's");
    return objects_.at(handle);
}

std::uint64_t FakeDevice::add(Object object) {
    static std::atomic<std::uint64_t> last_handle_of_any_device;
    ++objects_made;
    return objects_.emplace(++last_handle_of_any_device, std::move(object)).first->first;
}

void FakeDevice::erase(std::uint64_t handle) {
    find(handle);
    objects_.erase(handle);
}

Result<> FakeDevice::check_support(const format::TextureDescription& texture) noexcept {
    if (std::max(texture.width, texture.height) <= max_texture_side) return {};
    return Error{ErrorCode::unsupported, "too large"};
}

Result<BufferHandle> FakeDevice::create_buffer(const BufferDescription& buffer) noexcept {
    expect(buffer.size > 0, "an empty buffer");
    if (auto done = begin_call(); !done) return done.error();
    return BufferHandle{add({Bytes(buffer.size, std::byte{0xcd})})};
}

Result<TextureHandle> FakeDevice::create_texture(
    const format::TextureDescription& texture) noexcept {
    if (auto done = check_support(texture); !done) return done.error();
    if (auto done = begin_call(); !done) return done.error();
    std::size_t size = 0;
    for (std::uint32_t mip = 0; mip < texture.mips; ++mip) size += texture.mip_size(mip);
    return TextureHandle{add({Bytes(size, std::byte{0xcd}), texture})};
}

Result<ProgramHandle> FakeDevice::create_program(const format::EffectSection& /*effect*/,
                                                 std::uint32_t /*program*/) noexcept {
    if (auto done = begin_call(); !done) return done.error();
    return ProgramHandle{add({})};
}

Result<std::span<std::byte>> FakeDevice::lend(std::size_t size) noexcept {
    expect(!loan_, "two loans at once");
    if (auto done = begin_call(); !done) return done.error();
    return std::span(loan_.emplace(size));
}

void FakeDevice::end_loan() noexcept {
    expect(loan_.has_value(), "no loan to end");
    loan_.reset();
}

std::span<std::byte> FakeDevice::range_of(BufferHandle buffer, std::uint64_t offset,
                                          std::size_t size) {
    Bytes& bytes = find(static_cast<std::uint64_t>(buffer)).bytes;
    expect(offset + size <= bytes.size(), "a range outside its buffer");
    return std::span(bytes).subspan(offset, size);
}

std::vector<std::span<std::byte>> FakeDevice::rows_of(TextureHandle texture,
                                                      const TextureRegion& region,
                                                      std::size_t size) {
    auto& [bytes, shape] = find(static_cast<std::uint64_t>(texture));
    expect(region.mip < shape.mips && region.image < shape.images() &&
               region.x + region.width <= shape.mip_width(region.mip) &&
               region.y + region.height <= shape.mip_height(region.mip) &&
               size == image_size(shape.format, region.width, region.height),
           "a region outside its texture");
    std::size_t start = region.image * shape.image_size(region.mip);
    for (std::uint32_t mip = 0; mip < region.mip; ++mip) start += shape.mip_size(mip);
    start += image_size(shape.format, region.x, 1);

    std::vector<std::span<std::byte>> rows;
    for (std::uint32_t y = 0; y < region.height; y += info(shape.format).block_side) {
        const std::size_t above =
            image_size(shape.format, shape.mip_width(region.mip), region.y + y);
        rows.emplace_back(&bytes[start + above], image_size(shape.format, region.width, 1));
    }
    return rows;
}

Result<> FakeDevice::write(BufferHandle buffer, std::uint64_t offset,
                           std::span<const std::byte> bytes) noexcept {
    if (auto done = begin_write(bytes); !done) return done;
    std::copy(bytes.begin(), bytes.end(), range_of(buffer, offset, bytes.size()).begin());
    return {};
}

Result<> FakeDevice::write(TextureHandle texture, const TextureRegion& region,
                           std::span<const std::byte> bytes) noexcept {
    if (auto done = begin_write(bytes); !done) return done;
    for (const auto row : rows_of(texture, region, bytes.size())) {
        std::copy_n(bytes.begin(), row.size(), row.begin());
        bytes = bytes.subspan(row.size());
    }
    return {};
}

Result<> FakeDevice::read(BufferHandle buffer, std::uint64_t offset,
                          std::span<std::byte> bytes) noexcept {
    if (auto done = begin_call(); !done) return done;
    std::ranges::copy(range_of(buffer, offset, bytes.size()), bytes.begin());
    return {};
}

Result<> FakeDevice::read(TextureHandle texture, const TextureRegion& region,
                          std::span<std::byte> bytes) noexcept {
    if (auto done = begin_call(); !done) return done;
    auto next = bytes.begin();
    for (const auto row : rows_of(texture, region, bytes.size()))
        next = std::ranges::copy(row, next).out;
    return {};
}

}  // namespace galley::test
