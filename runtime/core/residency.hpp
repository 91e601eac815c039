#pragma once

#include <galley/detail/link.hpp>
#include <galley/device_context.hpp>
#include <galley/graphics_resource.hpp>

#include <cstdint>

namespace galley::detail {

/// Puts resources on the device and takes them off, within the budget. For the device's thread.
class Residency {
public:
    explicit Residency(ContextState& context) noexcept : context_(context) {}

    /// Uploads those of its resources that should be on the device and are not. False if the
    /// allowance ran out first. Needs a device that is `ok`.
    Result<bool> upload_all(Storage& storage, std::uint64_t& allowance) noexcept;
    void release_all(Storage& storage) noexcept;
    /// Frees its objects, if it has any.
    void release(GraphicsResource& resource) noexcept;

    /// As `GraphicsResource::use`.
    Result<> use(GraphicsResource& resource) noexcept;

    void set_budget(std::uint64_t bytes) noexcept;
    /// Evicts down to the budget, and then lets what was used in the frame be evicted too.
    void end_frame() noexcept;

private:
    Result<bool> upload(GraphicsResource& resource, std::uint64_t& allowance) noexcept;
    void make_room(std::uint64_t size) noexcept;

    ContextState& context_;
    std::uint64_t budget_ = unlimited;
    /// Resident managed resources, the least recently used first: those whose handles are out in
    /// this frame, and the others.
    Link in_use_;
    Link idle_;
};

}  // namespace galley::detail
