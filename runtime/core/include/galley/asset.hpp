#pragma once

#include <galley/block_decoder.hpp>
#include <galley/format/container.hpp>
#include <galley/lifecycle.hpp>
#include <galley/result.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace galley {

class DeviceContext;

namespace detail {
struct Storage;
}

/// What a `ContentManager` loads. A game adds a content type as the stock ones are made:
///
///     class Level : public galley::Asset {
///     public:
///         static constexpr auto kind = galley::format::make_tag("LEVL");
///         galley::Result<> read(galley::AssetReader& reader) noexcept;
///     };
///
/// `load<Level>(name)` makes one and calls `read`, which may be on any thread and so must not touch
/// a device. While there is a device, an object that has met it is destroyed on its thread.
class Asset {
public:
    Asset() noexcept = default;
    Asset(const Asset&) = delete;
    Asset& operator=(const Asset&) = delete;
    virtual ~Asset() = default;

    /// As it was first asked for, with forward slashes. Empty for a hand-made resource.
    [[nodiscard]] std::string_view name() const noexcept;
    /// Every asset that its file refers to.
    [[nodiscard]] std::span<const format::Reference> references() const noexcept;
    [[nodiscard]] DeviceContext& context() const noexcept;

    /// Decodes and range-checks all that the asset has stored, with no device.
    virtual Result<> verify() const noexcept { return verify_resources(); }

    /// For device objects that the asset makes itself. Called on the device's thread, after its
    /// `GraphicsResource`s have gone to the device and before they leave. A failure must leave
    /// nothing to free, and the same reason may then come again.
    virtual Result<> initialize(InitializeReason /*reason*/, DeviceContext& /*context*/) noexcept {
        return {};
    }

    /// Fills `out` from the decoded byte `offset` of `blocks`, which are of this asset's file and
    /// lie end to end. For any thread, unless the asset lets its file go after the first upload
    /// (`Backing::file`, `ResourcePool::device`): then for the device's.
    Result<> decode(std::span<const CheckedBlock> blocks, std::span<std::byte> out,
                    std::uint64_t offset = 0) const noexcept;
    /// Decodes and checks `blocks` in little memory, and keeps nothing.
    Result<> check(std::span<const CheckedBlock> blocks) const noexcept;

private:
    friend detail::Storage;

    // Every virtual method of a public base is inline. The runtime has no RTTI, so a game that has
    // must be able to emit the base's type information itself.
    Result<> verify_resources() const noexcept;

    detail::Storage* storage_ = nullptr;
};

}  // namespace galley
