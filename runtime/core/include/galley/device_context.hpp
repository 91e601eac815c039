#pragma once

#include <galley/allocator.hpp>
#include <galley/detail/link.hpp>
#include <galley/device.hpp>
#include <galley/function_ref.hpp>
#include <galley/jobs.hpp>
#include <galley/lifecycle.hpp>
#include <galley/result.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace galley {

class DeviceContext;

namespace detail {
struct ContextState;
}

/// A part of the game with device objects of its own. It hears of a loss or a change before
/// galley's resources leave the device, and of a new device after they are back.
class DeviceListener : private detail::Link {
public:
    virtual void initialize(InitializeReason /*reason*/, DeviceContext& /*context*/) noexcept {}
    /// After the listener's first device, and after each replacement.
    virtual void device_created(DeviceContext& /*context*/) noexcept {}
    /// After a lost device has come back.
    virtual void device_reset(DeviceContext& /*context*/) noexcept {}

protected:
    DeviceListener() noexcept = default;
    /// Stops listening.
    ~DeviceListener() { unlink(); }

private:
    friend DeviceContext;
    friend detail::ContextState;

    enum class Heard : std::uint8_t { nothing, validate, event, invalidate, changed };

    Heard heard_ = Heard::nothing;
    bool knows_device_ = false;
};

/// An asset or a hand-made resource that is alive.
struct LiveObject {
    /// Empty for a hand-made resource.
    std::string_view name;
    /// `{}` for a hand-made resource.
    format::Kind kind{};
    ResourcePool pool = ResourcePool::managed;
    /// `Ref`s to it, those in other assets included.
    std::uint32_t uses = 0;
    std::uint64_t system_bytes = 0;
    std::uint64_t device_bytes = 0;
};

struct PoolBytes {
    std::uint64_t system = 0;
    std::uint64_t device = 0;
};

inline constexpr std::uint64_t unlimited = ~std::uint64_t{0};

/// Holds the current device, and takes every resource through its loss and replacement. Content
/// can be loaded before there is a device, or without ever having one.
///
/// The device's thread is the one that last called `set_device`, `reset_device` or `update`. Only
/// it may call the methods here, except where one says otherwise.
class DeviceContext {
public:
    /// Both must outlive the context.
    explicit DeviceContext(Jobs* jobs = nullptr,
                           Allocator& allocator = default_allocator()) noexcept;
    DeviceContext(const DeviceContext&) = delete;
    DeviceContext& operator=(const DeviceContext&) = delete;
    /// Waits for the jobs that it submitted. Every `Ref` must be gone.
    ~DeviceContext();

    /// Takes the first device, or replaces the current one, and brings all managed resources to it.
    /// `device` must live until it is lost, replaced or removed. Fails with `device_lost` if it is
    /// lost on the way: call `reset_device` with the next. After any other error the device is in
    /// use, and what failed is tried again when it is next used.
    Result<> set_device(Device& device) noexcept;
    /// The first half of a replacement, for a game that ends one device before it makes the next.
    void remove_device() noexcept;
    /// Says that the device is lost. On return galley is done with the `Device` object, unless a
    /// listener is calling: then it is done when the call that ran the listener returns.
    void lose_device() noexcept;
    /// Takes the device that follows a lost one, and restores as `set_device` does.
    Result<> reset_device(Device& device) noexcept;

    /// Call once between frames. It notices a lost device, frees what other threads let go of,
    /// evicts down to the budget, and uploads what other threads loaded. It stops uploading at the
    /// first chunk or mip that reaches `upload_bytes`. Fails with `device_lost` while there is no
    /// device, or else with the first upload's error.
    Result<> update(std::uint64_t upload_bytes = unlimited) noexcept;

    /// Past this many managed bytes on the device, the least recently used are evicted. What has
    /// been used since the last `update` stays, even over the budget.
    void set_budget(std::uint64_t device_bytes) noexcept;

    /// If there is a device, the listener hears `initial_update` and `device_created` now.
    void add_listener(DeviceListener& listener) noexcept;
    void remove_listener(DeviceListener& listener) noexcept;

    [[nodiscard]] DeviceState state() const noexcept;
    /// Null when there is none.
    [[nodiscard]] Device* device() const noexcept;
    /// The device as its back end's class, or null if it is another's.
    template <class BackEnd>
    [[nodiscard]] BackEnd* query() const noexcept {
        Device* current = device();
        return current ? static_cast<BackEnd*>(current->query(BackEnd::tag)) : nullptr;
    }

    /// For any thread.
    [[nodiscard]] Allocator& allocator() const noexcept;
    /// For any thread.
    [[nodiscard]] PoolBytes bytes_in(ResourcePool pool) const noexcept;
    /// For any thread. Loads wait meanwhile, so `visit` must neither load nor drop a `Ref`.
    void for_each_live(FunctionRef<void(const LiveObject&)> visit) const noexcept;
    /// For any thread.
    [[nodiscard]] std::size_t live_count() const noexcept;

private:
    friend detail::ContextState;

    /// Holds the state in place, so that a context needs no allocation and this header no mutex.
    alignas(std::max_align_t) mutable std::array<std::byte, 512> state_;
};

}  // namespace galley
