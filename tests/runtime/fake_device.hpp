#pragma once

#include <galley/device.hpp>

#include <cstdint>
#include <map>
#include <optional>
#include <thread>
#include <vector>

namespace galley::test {

using Bytes = std::vector<std::byte>;

/// A device in system memory. It aborts on any call that breaks the contract of `Device`, and when
/// it is destroyed with objects alive.
class FakeDevice final : public Device {
public:
    static constexpr format::Tag tag = format::make_tag("FAKE");

    FakeDevice() = default;
    FakeDevice(const FakeDevice&) = delete;
    FakeDevice& operator=(const FakeDevice&) = delete;
    ~FakeDevice() override;

    bool lost = false;
    /// How many more calls that can fail succeed, before the device is lost.
    std::optional<int> calls_until_loss;
    /// The same, before one call runs out of device memory.
    std::optional<int> calls_until_full;
    std::uint32_t max_texture_side = 1024;

    int objects_made = 0;
    std::uint64_t bytes_written = 0;
    std::uint64_t bytes_written_from_loans = 0;

    [[nodiscard]] std::size_t live_objects() const { return objects_.size(); }
    [[nodiscard]] const Bytes& contents(BufferHandle buffer);
    /// All its pictures, mip by mip.
    [[nodiscard]] const Bytes& contents(TextureHandle texture);

    void* query(format::Tag wanted) noexcept override { return wanted == tag ? this : nullptr; }
    bool is_lost() noexcept override { return lost; }
    Result<> check_support(const format::TextureDescription& texture) noexcept override;
    Result<BufferHandle> create_buffer(const BufferDescription& buffer) noexcept override;
    Result<TextureHandle> create_texture(
        const format::TextureDescription& texture) noexcept override;
    Result<ProgramHandle> create_program(const format::EffectSection& effect,
                                         std::uint32_t program) noexcept override;
    void destroy(BufferHandle buffer) noexcept override {
        erase(static_cast<std::uint64_t>(buffer));
    }
    void destroy(TextureHandle texture) noexcept override {
        erase(static_cast<std::uint64_t>(texture));
    }
    void destroy(ProgramHandle program) noexcept override {
        erase(static_cast<std::uint64_t>(program));
    }
    Result<std::span<std::byte>> lend(std::size_t size) noexcept override;
    void end_loan() noexcept override;
    Result<> write(BufferHandle buffer, std::uint64_t offset,
                   std::span<const std::byte> bytes) noexcept override;
    Result<> write(TextureHandle texture, const TextureRegion& region,
                   std::span<const std::byte> bytes) noexcept override;
    Result<> read(BufferHandle buffer, std::uint64_t offset,
                  std::span<std::byte> bytes) noexcept override;
    Result<> read(TextureHandle texture, const TextureRegion& region,
                  std::span<std::byte> bytes) noexcept override;

private:
    struct Object {
        Bytes bytes;
        format::TextureDescription texture;
    };

    Result<> begin_call();
    Result<> begin_write(std::span<const std::byte> bytes);
    Object& find(std::uint64_t handle);
    std::uint64_t add(Object object);
    void erase(std::uint64_t handle);
    std::span<std::byte> range_of(BufferHandle buffer, std::uint64_t offset, std::size_t size);
    std::vector<std::span<std::byte>> rows_of(TextureHandle texture, const TextureRegion& region,
                                              std::size_t size);

    std::thread::id thread_ = std::this_thread::get_id();
    std::map<std::uint64_t, Object> objects_;
    std::optional<Bytes> loan_;
};

}  // namespace galley::test
