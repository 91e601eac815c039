#include "residency.hpp"

#include "context_state.hpp"
#include "errors.hpp"
#include "slot.hpp"

namespace galley::detail {

Result<bool> Residency::upload_all(Storage& storage, std::uint64_t& allowance) noexcept {
    using State = GraphicsResource::State;
    if (!goes_to_device(storage.slot.options.pool)) return true;
    for (auto* resource = storage.first_resource; resource; resource = resource->sibling_) {
        if (resource->state_ != State::absent && resource->state_ != State::filling) continue;
        if (resource->sibling_) storage.hold_file_again();
        if (auto done = upload(*resource, allowance); !done || !*done) return done;
    }
    return true;
}

void Residency::release_all(Storage& storage) noexcept {
    for (auto* resource = storage.first_resource; resource; resource = resource->sibling_) {
        release(*resource);
    }
}

void Residency::release(GraphicsResource& resource) noexcept {
    using State = GraphicsResource::State;
    if (resource.state_ != State::filling && resource.state_ != State::resident) return;

    Storage& storage = resource.storage();
    resource.destroy_objects(*context_.device);
    resource.unlink();
    storage.account(0, -static_cast<std::int64_t>(resource.device_size()));
    if (resource.is_resident()) storage.slot.generation.fetch_add(1, std::memory_order_relaxed);

    // Until its first upload ends, even the device pool has something to start again from.
    const bool gone =
        resource.pool() == ResourcePool::device && storage.phase != Storage::Phase::fresh;
    resource.state_ = gone ? State::lost : State::absent;
}

Result<> Residency::use(GraphicsResource& resource) noexcept {
    if (!goes_to_device(resource.pool())) {
        return invalid_call("the resource's pool never goes to the device");
    }
    const DeviceState state = context_.state;
    if (state == DeviceState::lost) return device_lost;
    if (!context_.on_device_thread()) return wrong_thread;
    if (resource.is_lost()) {
        return Error{ErrorCode::device_lost,
                     "the resource was lost with its device; make it again"};
    }

    if (!resource.is_resident()) {
        if (state != DeviceState::ok) return device_lost;
        std::uint64_t allowance = unlimited;
        if (auto done = upload(resource, allowance); !done) return done.error();
    }
    if (!resource.is_alone()) in_use_.push_back(resource);
    return {};
}

void Residency::set_budget(std::uint64_t bytes) noexcept {
    budget_ = bytes;
    make_room(0);
}

void Residency::end_frame() noexcept {
    make_room(0);
    idle_.append_all(in_use_);
}

Result<bool> Residency::upload(GraphicsResource& resource, std::uint64_t& allowance) noexcept {
    using State = GraphicsResource::State;
    if (allowance == 0) return false;

    const ContextState::Busy busy(context_);
    Device& device = *context_.device;
    const std::uint64_t size = resource.device_size();
    const bool evictable = resource.pool() == ResourcePool::managed && size > 0;
    const auto fail = [&](const Error& error) {
        context_.notice(error);
        release(resource);
        return error.in(resource.storage().slot.name);
    };

    if (resource.state_ != State::filling) {
        if (evictable) make_room(size);
        if (auto made = resource.create_objects(device); !made) return fail(made.error());
        resource.state_ = State::filling;
        resource.storage().account(0, static_cast<std::int64_t>(size));
    }
    while (allowance > 0) {
        const Result<bool> filled = resource.fill_objects(device, allowance);
        if (!filled) return fail(filled.error());
        if (!*filled) continue;
        resource.state_ = State::resident;
        if (evictable) idle_.push_back(resource);
        return true;
    }
    return false;
}

void Residency::make_room(std::uint64_t size) noexcept {
    const auto& held = context_.pool_bytes[static_cast<std::size_t>(ResourcePool::managed)].device;
    while (!idle_.is_alone() && held + size > budget_) {
        auto& oldest = static_cast<GraphicsResource&>(*idle_.next);
        release(oldest);
        oldest.state_ = GraphicsResource::State::evicted;
    }
}

}  // namespace galley::detail
