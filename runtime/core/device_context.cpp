#include <galley/device_context.hpp>

#include "context_state.hpp"
#include "errors.hpp"
#include "slot.hpp"

#include <cassert>

namespace galley {

using detail::ContextState;
using detail::Link;
using detail::Slot;
using detail::Storage;

namespace {

constexpr Error inside_callback{ErrorCode::invalid_call,
                                "the device cannot change or update from inside a callback"};

/// Whether some thread has dropped a slot's last use and not yet retired it. Needs the mutex.
bool has_dying_slot(const Link& live) noexcept {
    for (const Link* link = live.next; link != &live; link = link->next) {
        if (static_cast<const Slot&>(*link).uses == 0) return true;
    }
    return false;
}

}  // namespace

void ContextState::notice(const Error& error) noexcept {
    if (error.code() == ErrorCode::device_lost && state == DeviceState::ok) {
        state = DeviceState::lost;
    }
}

Result<> ContextState::attach(Device& next) noexcept {
    {
        const std::lock_guard lock(mutex);
        device = &next;
        device_thread = std::this_thread::get_id();
        state = DeviceState::ok;
    }
    Result<> outcome;
    {
        const Busy busy(*this);
        for_each_slot([&](Slot& slot) {
            const Result<> done = bring_up_if_possible(slot);
            if (outcome) outcome = done;
        });
        if (next.is_lost()) state = DeviceState::lost;
        for_each_listener([this](DeviceListener& listener) { tell_of_device(listener); });
        for_each_listener([this](DeviceListener& listener) { tell_event(listener); });
    }
    finish_loss();
    return device ? outcome : device_lost;
}

void ContextState::detach() noexcept {
    using Heard = DeviceListener::Heard;
    const bool lost = state == DeviceState::lost;
    const auto reason =
        lost ? InitializeReason::device_invalidate : InitializeReason::device_changed;
    const Busy busy(*this);

    for_each_listener([&](DeviceListener& listener) {
        if (!lost) listener.knows_device_ = false;
        if (listener.heard_ == Heard::nothing || listener.heard_ == Heard::changed ||
            (lost && listener.heard_ == Heard::invalidate)) {
            return;
        }
        listener.heard_ = lost ? Heard::invalidate : Heard::changed;
        listener.initialize(reason, owner);
    });
    for_each_slot([&](Slot& slot) {
        Storage& storage = *slot.storage;
        if (storage.phase == Storage::Phase::valid) {
            storage.phase = Storage::Phase::invalidated;
            // Freeing cannot fail in a way that anyone could act on.
            if (storage.asset) (void)storage.asset->initialize(reason, owner);
        }
        residency.release_all(storage);
    });

    // What other threads dropped meanwhile missed the visit, and still has objects on the device.
    std::unique_lock lock(mutex);
    while (device) {
        changed.wait(lock, [this] { return !retired.is_alone() || !has_dying_slot(live); });
        if (retired.is_alone()) break;
        lock.unlock();
        free_retired();
        lock.lock();
    }
    device = nullptr;
    state = DeviceState::lost;
}

void ContextState::finish_loss() noexcept {
    if (device && state == DeviceState::lost && busy_depth == 0) detach();
}

void ContextState::for_each_listener(FunctionRef<void(DeviceListener&)> visit) noexcept {
    // Each goes back on the list before it is called, so that it may add or remove any listener.
    Link waiting;
    waiting.append_all(listeners);
    while (!waiting.is_alone()) {
        auto& listener = static_cast<DeviceListener&>(*waiting.next);
        listeners.push_back(listener);
        visit(listener);
    }
}

void ContextState::tell_of_device(DeviceListener& listener) noexcept {
    using Heard = DeviceListener::Heard;
    const Heard before = listener.heard_;
    if (state != DeviceState::ok || before == Heard::validate || before == Heard::event) return;
    listener.heard_ = Heard::validate;
    listener.initialize(before == Heard::nothing ? InitializeReason::initial_update
                                                 : InitializeReason::device_validate,
                        owner);
}

void ContextState::tell_event(DeviceListener& listener) noexcept {
    if (state != DeviceState::ok || listener.heard_ != DeviceListener::Heard::validate) return;
    listener.heard_ = DeviceListener::Heard::event;
    if (std::exchange(listener.knows_device_, true)) {
        listener.device_reset(owner);
    } else {
        listener.device_created(owner);
    }
}

DeviceContext::DeviceContext(Jobs* jobs, Allocator& allocator) noexcept {
    static_assert(sizeof(ContextState) <= sizeof state_);
    new (state_.data()) ContextState(*this, jobs, allocator);
}

DeviceContext::~DeviceContext() {
    ContextState& state = ContextState::of(*this);
    {
        std::unique_lock lock(state.mutex);
        state.changed.wait(lock, [&] { return state.job_count == 0; });
    }
    state.device_thread = std::this_thread::get_id();
    if (state.device) remove_device();
    assert(state.live.is_alone() && "a Ref outlives its DeviceContext");
    state.for_each_listener([](DeviceListener& listener) { listener.unlink(); });
    state.~ContextState();
}

Result<> DeviceContext::set_device(Device& device) noexcept {
    ContextState& state = ContextState::of(*this);
    if (state.busy_depth > 0) return inside_callback;
    state.device_thread = std::this_thread::get_id();
    remove_device();
    return state.attach(device);
}

void DeviceContext::remove_device() noexcept {
    ContextState& state = ContextState::of(*this);
    assert(state.busy_depth == 0 && "the device cannot be removed from inside a callback");
    if (state.busy_depth > 0) return;
    state.finish_loss();
    state.state = DeviceState::shutting_down;
    state.detach();
}

void DeviceContext::lose_device() noexcept {
    ContextState& state = ContextState::of(*this);
    state.notice(device_lost);
    state.finish_loss();
}

Result<> DeviceContext::reset_device(Device& device) noexcept {
    ContextState& state = ContextState::of(*this);
    if (state.busy_depth > 0) return inside_callback;
    state.device_thread = std::this_thread::get_id();
    lose_device();
    return state.attach(device);
}

Result<> DeviceContext::update(std::uint64_t upload_bytes) noexcept {
    ContextState& state = ContextState::of(*this);
    if (state.busy_depth > 0) return inside_callback;
    state.device_thread = std::this_thread::get_id();
    if (state.device && state.device->is_lost()) state.notice(device_lost);

    state.free_retired();
    state.residency.end_frame();
    const Result<> uploaded = state.bring_up_pending(upload_bytes);
    state.finish_loss();
    return state.device ? uploaded : device_lost;
}

void DeviceContext::set_budget(std::uint64_t device_bytes) noexcept {
    ContextState::of(*this).residency.set_budget(device_bytes);
}

void DeviceContext::add_listener(DeviceListener& listener) noexcept {
    ContextState& state = ContextState::of(*this);
    state.listeners.push_back(listener);
    {
        const ContextState::Busy busy(state);
        state.tell_of_device(listener);
        if (!listener.is_alone()) state.tell_event(listener);
    }
    state.finish_loss();
}

void DeviceContext::remove_listener(DeviceListener& listener) noexcept {
    listener.unlink();
    listener.heard_ = DeviceListener::Heard::nothing;
    listener.knows_device_ = false;
}

DeviceState DeviceContext::state() const noexcept { return ContextState::of(*this).state; }

Device* DeviceContext::device() const noexcept { return ContextState::of(*this).device; }

Allocator& DeviceContext::allocator() const noexcept { return ContextState::of(*this).allocator; }

PoolBytes DeviceContext::bytes_in(ResourcePool pool) const noexcept {
    const auto& bytes = ContextState::of(*this).pool_bytes[static_cast<std::size_t>(pool)];
    return {bytes.system, bytes.device};
}

void DeviceContext::for_each_live(FunctionRef<void(const LiveObject&)> visit) const noexcept {
    ContextState& state = ContextState::of(*this);
    const std::lock_guard lock(state.mutex);
    for (const Link* link = state.live.next; link != &state.live; link = link->next) {
        const auto& slot = static_cast<const Slot&>(*link);
        visit({.name = slot.name,
               .kind = slot.type ? slot.type->kind : format::Kind{},
               .pool = slot.options.pool,
               .uses = slot.uses,
               .system_bytes = slot.storage->system_bytes,
               .device_bytes = slot.storage->device_bytes});
    }
}

std::size_t DeviceContext::live_count() const noexcept {
    ContextState& state = ContextState::of(*this);
    const std::lock_guard lock(state.mutex);
    return state.live_count;
}

}  // namespace galley
