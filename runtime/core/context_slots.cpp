// The context's list of what is alive, and each object's way onto the device.
#include <galley/content_manager.hpp>

#include "asset_name.hpp"
#include "context_state.hpp"
#include "errors.hpp"
#include "slot.hpp"

namespace galley::detail {
namespace {

/// Takes a use of the first slot from `link` on that still has one. Needs the mutex.
Slot* retain_from(Link* link, const Link& head) noexcept {
    for (; link != &head; link = link->next) {
        auto* slot = static_cast<Slot*>(link);
        if (slot->try_retain()) return slot;
    }
    return nullptr;
}

}  // namespace

void free_slot(SlotHead* head) noexcept {
    auto& slot = static_cast<Slot&>(*head);
    slot.context.retire(slot);
}

void ContextState::publish(Slot& slot) noexcept {
    slot.object.store(slot.storage->object, std::memory_order_release);
    slot.number = ++published_count;
    live.push_back(slot);
    ++live_count;
    if (pending == &live) pending = &slot;
}

void ContextState::retire(Slot& slot) noexcept {
    {
        const std::lock_guard lock(mutex);
        if (slot.owner) slot.owner->forget(slot);
        if (pending == &slot) pending = slot.next;
        slot.unlink();
        --live_count;
        if (device && !on_device_thread()) {
            retired.push_back(slot);
            changed.notify_all();
            return;
        }
    }
    Slot::destroy(&slot);
}

void ContextState::free_retired() noexcept {
    std::unique_lock lock(mutex);
    while (!retired.is_alone()) {
        auto* slot = static_cast<Slot*>(retired.next);
        slot->unlink();
        lock.unlock();
        Slot::destroy(slot);
        lock.lock();
    }
}

void ContextState::for_each_slot(FunctionRef<void(Slot&)> visit) noexcept {
    std::unique_lock lock(mutex);
    Slot* slot = retain_from(live.next, live);
    lock.unlock();
    while (slot) {
        visit(*slot);
        lock.lock();
        Slot* next = retain_from(slot->next, live);
        lock.unlock();
        std::exchange(slot, next)->release();
    }
}

Result<bool> ContextState::bring_up(Storage& storage, std::uint64_t& allowance) noexcept {
    using enum Storage::Phase;
    if (storage.phase == valid) return true;
    const Busy busy(*this);
    if (auto done = residency.upload_all(storage, allowance); !done || !*done) return done;

    if (storage.asset) {
        const auto reason = storage.phase == fresh ? InitializeReason::initial_update
                                                   : InitializeReason::device_validate;
        if (auto done = storage.asset->initialize(reason, owner); !done) {
            notice(done.error());
            return done.error().in(storage.slot.name);
        }
    }
    storage.phase = valid;

    const LoadOptions& options = storage.slot.options;
    if (options.pool == ResourcePool::device ||
        (options.pool == ResourcePool::managed && options.backing == Backing::file)) {
        storage.release_file();
    }
    return true;
}

Result<bool> ContextState::bring_up(Slot& slot, std::uint64_t& allowance) noexcept {
    std::unique_lock lock(mutex);
    const bool has_been_up = slot.upload && *slot.upload;
    lock.unlock();
    if (has_been_up && slot.storage->phase == Storage::Phase::valid) return true;

    Result<bool> done = bring_up(*slot.storage, allowance);
    if (done && *done && !has_been_up) done = bring_up_references(slot, allowance);
    if (done ? !*done : failed_with(done, ErrorCode::device_lost)) return done;

    lock.lock();
    slot.upload = done ? Result<>() : done.error();
    return done;
}

Result<bool> ContextState::bring_up_references(Slot& slot, std::uint64_t& allowance) noexcept {
    if (!slot.options.load_references) return true;
    for (const format::Reference& reference : slot.storage->references) {
        std::unique_lock lock(mutex);
        Slot* next = slot.owner ? find_reference(*slot.owner, reference.name) : nullptr;
        // Only an earlier load can be one that the asset holds, so no cycle is followed.
        if (!next || next->loader || next->number >= slot.number || !next->try_retain()) continue;
        lock.unlock();
        const Result<bool> done = bring_up(*next, allowance);
        next->release();
        if (!done || !*done) return done;
    }
    return true;
}

Slot* ContextState::find_reference(const ContentManager& content, std::string_view name) noexcept {
    NameBuffer buffer;
    const auto clean = clean_name(name, buffer);
    return clean ? content.find(*clean, hash_name(*clean)) : nullptr;
}

void ContextState::forget_failure(Slot& slot) noexcept {
    if (!slot.upload || *slot.upload) return;
    slot.upload.reset();
    pending = live.next;
}

Result<> ContextState::bring_up_if_possible(Slot& slot) noexcept {
    if (!can_upload()) return {};
    std::uint64_t allowance = unlimited;
    const Result<bool> done = bring_up(slot, allowance);
    if (done || failed_with(done, ErrorCode::device_lost)) return {};
    return done.error();
}

Result<> ContextState::bring_up_pending(std::uint64_t allowance) noexcept {
    Result<> outcome;
    for (bool more = true; more && state == DeviceState::ok;) {
        std::unique_lock lock(mutex);
        Slot* slot = retain_from(pending, live);
        pending = slot ? slot : &live;
        if (!slot) break;
        const bool has_ended = slot->upload.has_value();
        lock.unlock();

        const Result<bool> done = has_ended ? true : bring_up(*slot, allowance);
        if (!done && outcome) outcome = done.error();
        more = !done || *done;
        lock.lock();
        // Another thread may have sent `pending` back meanwhile, or asked for this slot again.
        if (more && pending == slot && slot->upload) pending = slot->next;
        lock.unlock();
        slot->release();
    }
    return outcome;
}

}  // namespace galley::detail
