#include <galley/graphics_resource.hpp>

#include <galley/block_decoder.hpp>

#include "context_state.hpp"
#include "errors.hpp"
#include "slot.hpp"

namespace galley {

ResourcePool GraphicsResource::pool() const noexcept { return storage_->slot.options.pool; }

Result<> GraphicsResource::use() noexcept { return storage_->slot.context.residency.use(*this); }

Result<> GraphicsResource::check_thread() const noexcept {
    const detail::ContextState& context = storage_->slot.context;
    if (goes_to_device(pool()) && context.state != DeviceState::lost &&
        !context.on_device_thread()) {
        return detail::wrong_thread;
    }
    return {};
}

Result<> GraphicsResource::write_through(FunctionRef<Result<>(Device&)> write) noexcept {
    if (pool() == ResourcePool::device) return with_device(write);
    if (state_ != State::resident && state_ != State::filling) return {};

    detail::ContextState& context = storage_->slot.context;
    Result<> done;
    if (is_resident() && context.state != DeviceState::lost) {
        done = write(*context.device);
        if (done) return {};
        context.notice(done.error());
    }
    // The device's copy is stale. The next use or restore makes it again.
    context.residency.release(*this);
    return detail::failed_with(done, ErrorCode::device_lost) ? Result<>() : done;
}

Result<> GraphicsResource::with_device(FunctionRef<Result<>(Device&)> work) noexcept {
    if (auto used = use(); !used) return used;
    detail::ContextState& context = storage_->slot.context;
    Result<> done = work(*context.device);
    if (!done) context.notice(done.error());
    return done;
}

Result<> GraphicsResource::decode_on_loan(
    Device& device, BlockDecoder& decoder, std::uint64_t size,
    FunctionRef<Result<>(std::span<const std::byte>)> write) noexcept {
    if (size > SIZE_MAX) return out_of_memory;
    const auto loan = device.lend(static_cast<std::size_t>(size));
    if (!loan) return loan.error();
    Result<> done = decoder.decode(*loan);
    if (done) done = write(*loan);
    device.end_loan();
    return done;
}

}  // namespace galley
