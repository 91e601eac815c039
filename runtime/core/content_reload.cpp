// Hot reload.
#include <galley/content_manager.hpp>

#include "context_state.hpp"
#include "errors.hpp"
#include "slot.hpp"

namespace galley {

using detail::ContextState;
using detail::Slot;
using detail::Storage;

void ContentManager::find_changes(ReloadReport report) noexcept {
    if (finding_changes_.exchange(true)) return;
    ContextState& context = ContextState::of(context_);
    context.for_each_slot([&](Slot& slot) {
        std::unique_lock lock(context.mutex);
        if (slot.owner != this) return;
        const std::uint64_t known = slot.stamp;
        lock.unlock();

        const auto now = stamp(slot.name);
        if (!now || *now == known) return;
        const Result<> done = read_again(slot, false);

        lock.lock();
        // A file that is sound itself is tried again: what it refers to may be cooked next.
        if (done ||
            (detail::failed_with(done, ErrorCode::corrupt) && done.error().asset().empty())) {
            slot.stamp = *now;
        }
        const bool is_news = !done && std::exchange(slot.reported_stamp, *now) != *now;
        lock.unlock();
        if (is_news && report) report(slot.name, done.error().in(slot.name));
    });
    finding_changes_ = false;
}

std::size_t ContentManager::apply_changes(ReloadReport report) noexcept {
    ContextState& context = ContextState::of(context_);
    std::unique_lock lock(context.mutex);
    if ((context.device && !context.on_device_thread()) || !has_staged_.exchange(false)) return 0;
    lock.unlock();

    std::size_t count = 0;
    context.for_each_slot([&](Slot& slot) {
        const Result<bool> applied = apply_change(slot);
        if (applied && !*applied) return;
        if (applied) ++count;
        if (report) report(slot.name, applied ? Result<>() : applied.error().in(slot.name));
    });
    return count;
}

std::size_t ContentManager::reload_changes(ReloadReport report) noexcept {
    find_changes(report);
    return apply_changes(report);
}

/// Stages the slot's file, if it has changed or the asset is lost.
Result<> ContentManager::read_again(Slot& slot, bool is_lost) noexcept {
    auto file = read_file(slot.name);
    if (!file) return file.error();
    const auto cooked = CookedFile::open(file->bytes);
    if (!cooked) return cooked.error();

    std::unique_lock lock(slot.context.mutex);
    if (cooked->header.checksum == slot.checksum && !is_lost) return {};
    lock.unlock();

    detail::LoadChain chain{.uploads = is_lost};
    const auto storage = read_asset(slot, std::move(*file), *cooked, chain);
    if (!storage) return storage.error();

    lock.lock();
    slot.checksum = cooked->header.checksum;
    Storage* overtaken = std::exchange(slot.staged, *storage);
    lock.unlock();
    has_staged_ = true;
    Storage::destroy(overtaken);
    return {};
}

/// Whether `from` refers to `target`, however indirectly, or is too deep to tell. Needs the mutex.
bool ContentManager::leads_to(const Storage& from, const Slot& target, unsigned depth) noexcept {
    constexpr unsigned max_depth = 64;
    for (const format::Reference& reference : from.references) {
        Slot* next = ContextState::find_reference(*this, reference.name);
        if (next == &target) return true;
        if (!next || !next->storage ||
            std::exchange(next->last_search, search_count_) == search_count_)
            continue;
        if (depth == max_depth || leads_to(*next->storage, target, depth + 1)) return true;
    }
    return false;
}

/// Puts the slot's staged version in place once it has proved sound. False if there is none.
Result<bool> ContentManager::apply_change(Slot& slot) noexcept {
    ContextState& context = slot.context;
    std::unique_lock lock(context.mutex);
    Storage* storage = slot.owner == this ? std::exchange(slot.staged, nullptr) : nullptr;
    if (!storage) return false;
    Result<> done;
    ++search_count_;
    if (leads_to(*storage, slot, 0)) done = detail::corrupt("assets refer to each other");
    lock.unlock();

    if (done && context.can_upload()) {
        std::uint64_t allowance = unlimited;
        const auto uploaded = context.bring_up(*storage, allowance);
        if (!uploaded && !detail::failed_with(uploaded, ErrorCode::device_lost)) {
            done = uploaded.error();
        }
    }
    const bool decoded =
        storage->phase == Storage::Phase::valid && goes_to_device(slot.options.pool);
    if (done && !decoded) done = storage->asset->verify();
    if (!done) {
        Storage::destroy(storage);
        return done.error();
    }

    lock.lock();
    std::swap(slot.storage, storage);
    slot.object.store(slot.storage->object, std::memory_order_release);
    slot.generation.fetch_add(1, std::memory_order_relaxed);
    slot.upload = Result<>();
    lock.unlock();
    Storage::destroy(storage);
    return true;
}

}  // namespace galley
