#pragma once

#include <galley/detail/link.hpp>
#include <galley/device.hpp>
#include <galley/function_ref.hpp>
#include <galley/lifecycle.hpp>
#include <galley/result.hpp>

#include <cstddef>
#include <cstdint>
#include <span>

namespace galley {

class BlockDecoder;

namespace detail {
class Residency;
struct Storage;
}  // namespace detail

/// Something that has objects on the device. A subclass says how to make and free them, and the
/// `DeviceContext` decides when. Only for the device's thread.
class GraphicsResource : private detail::Link {
public:
    [[nodiscard]] ResourcePool pool() const noexcept;
    /// Whether all of it is on the device now.
    [[nodiscard]] bool is_resident() const noexcept { return state_ == State::resident; }
    /// True for good once a resource of the `device` pool has lost its device.
    [[nodiscard]] bool is_lost() const noexcept { return state_ == State::lost; }

protected:
    GraphicsResource() noexcept = default;
    ~GraphicsResource() = default;

    /// Call before handing out a handle. Brings the resource to the device if it is not there, and
    /// keeps it there until the context's next `update`.
    Result<> use() noexcept;

    /// Makes the device's objects. A failure must leave none.
    virtual Result<> create_objects(Device& device) noexcept = 0;
    /// Called after `create_objects` until it returns true. It writes more of the contents, at
    /// least one piece, and takes the bytes written off `allowance`. `destroy_objects` follows a
    /// failure.
    virtual Result<bool> fill_objects(Device& /*device*/, std::uint64_t& /*allowance*/) noexcept {
        return true;
    }
    virtual void destroy_objects(Device& device) noexcept = 0;
    /// What it counts for in the budget; the same all its life. With 0 it is never evicted.
    [[nodiscard]] virtual std::uint64_t device_size() const noexcept { return 0; }
    /// Its share of `Asset::verify`.
    virtual Result<> verify_contents() const noexcept { return {}; }

    [[nodiscard]] detail::Storage& storage() const noexcept { return *storage_; }

    /// Whether only the device has, or had, the current contents.
    [[nodiscard]] bool is_only_on_device() const noexcept {
        return pool() == ResourcePool::device && (is_resident() || is_lost());
    }
    /// Call before changing the contents: fails off the device's thread, if that matters.
    Result<> check_thread() const noexcept;
    /// Passes a change on to the device. Outside the `device` pool the change must be in system
    /// memory already, and `write` runs only if the resource is resident.
    Result<> write_through(FunctionRef<Result<>(Device&)> write) noexcept;
    /// Runs `work` on the device once the resource is there.
    Result<> with_device(FunctionRef<Result<>(Device&)> work) noexcept;
    /// Decodes the next `size` bytes into memory that `device` lends, for `write` to pass on.
    static Result<> decode_on_loan(
        Device& device, BlockDecoder& decoder, std::uint64_t size,
        FunctionRef<Result<>(std::span<const std::byte>)> write) noexcept;

private:
    friend detail::Residency;
    friend detail::Storage;

    enum class State : std::uint8_t { absent, filling, resident, evicted, lost };

    detail::Storage* storage_ = nullptr;
    GraphicsResource* sibling_ = nullptr;
    State state_ = State::absent;
};

}  // namespace galley
