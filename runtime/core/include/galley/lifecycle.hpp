// The words of a resource's life. See docs/runtime.md.
#pragma once

#include <cstddef>
#include <cstdint>

namespace galley {

enum class ResourcePool : std::uint8_t {
    /// On the device as needed, and restored by galley.
    managed,
    /// On the device only. Once the device is lost or replaced, the game makes it again.
    device,
    /// In system memory, within the device's limits. It can be copied to a device resource.
    system_memory,
    /// In system memory, free of the device's limits.
    scratch,
};
inline constexpr std::size_t resource_pool_count = 4;

constexpr bool goes_to_device(ResourcePool pool) noexcept { return pool <= ResourcePool::device; }

struct ResourceUsage {
    /// `get_data` is refused.
    bool write_only = false;
    /// A hint that the contents change often.
    bool dynamic = false;
};

enum class DeviceState : std::uint8_t {
    ok,
    /// Also when there is no device.
    lost,
    /// The device still works, but is about to go.
    shutting_down,
};

/// Why `initialize` is called.
enum class InitializeReason : std::uint8_t {
    /// The object meets a device for the first time.
    initial_update,
    /// The device is lost: free what was made on it.
    device_invalidate,
    /// There is a device again: make those things anew.
    device_validate,
    /// The device is being replaced, perhaps by another API's: free what was made on it.
    device_changed,
};

}  // namespace galley
