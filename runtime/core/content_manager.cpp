#include <galley/content_manager.hpp>

#include "asset_name.hpp"
#include "context_state.hpp"
#include "errors.hpp"
#include "slot.hpp"

#include <algorithm>

namespace galley {

using detail::ContextState;
using detail::LoadChain;
using detail::Slot;
using detail::Storage;

namespace {

constexpr unsigned max_reference_depth = 16;
constexpr std::size_t first_bucket_count = 64;

/// Whether the load of `slot` cannot end until `chain` does. Needs the mutex.
bool waits_for(const Slot& slot, const LoadChain& chain) noexcept {
    const LoadChain* loader = slot.loader;
    while (loader != &chain && loader->waiting_for) loader = loader->waiting_for->loader;
    return loader == &chain;
}

/// Room for a description's copy and what is read from it, so that one allocation is often enough.
std::size_t expected_size(std::size_t description_size) noexcept {
    return 1024 + description_size + std::min<std::size_t>(3 * description_size, 16 << 10);
}

}  // namespace

ContentManager::~ContentManager() {
    ContextState& context = ContextState::of(context_);
    std::unique_lock lock(context.mutex);
    context.changed.wait(lock, [this] { return background_count_ == 0; });
    for (Slot* slot : buckets_.as<Slot*>()) {
        for (; slot; slot = slot->next_in_bucket) slot->owner = nullptr;
    }
    lock.unlock();
    remove_mounts();
}

Result<detail::SlotHead*> ContentManager::load_slot(std::string_view name,
                                                    const detail::AssetType& type,
                                                    const LoadOptions& options) noexcept {
    LoadChain chain{.uploads = true};
    const auto slot = load_slot(name, type, options, chain);
    if (!slot) return slot.error();
    return *slot;
}

Result<Slot*> ContentManager::load_slot(std::string_view name, const detail::AssetType& type,
                                        const LoadOptions& options, LoadChain& chain) noexcept {
    detail::NameBuffer buffer;
    const auto clean = detail::clean_name(name, buffer);
    if (!clean) return clean.error();

    bool claimed = false;
    const auto found = find_or_claim(*clean, type, options, chain, claimed);
    if (!found) return found.error().in(*clean);
    Slot& slot = **found;
    if (claimed) {
        if (auto done = read_first(slot, chain); !done) return done.error().in(*clean);
    }

    ContextState& context = slot.context;
    if (!chain.uploads || !context.can_upload()) return &slot;
    Result<> done;
    if (slot.storage->is_lost()) {
        // Loading again is how a game makes a lost asset of the device pool anew.
        done = read_again(slot, true);
        if (const auto applied = apply_change(slot); !applied) done = applied.error();
    } else {
        done = context.bring_up_if_possible(slot);
    }
    if (done) return &slot;
    slot.release();
    return done.error().in(*clean);
}

/// Returns a use of the name's slot, after waiting for any other thread that is reading it. If
/// there is none it makes one, which the caller must read.
Result<Slot*> ContentManager::find_or_claim(std::string_view name, const detail::AssetType& type,
                                            const LoadOptions& options, LoadChain& chain,
                                            bool& claimed) noexcept {
    ContextState& context = ContextState::of(context_);
    const std::uint64_t hash = detail::hash_name(name);
    std::unique_lock lock(context.mutex);

    while (Slot* slot = find(name, hash)) {
        if (slot->loader) {
            if (waits_for(*slot, chain)) return detail::corrupt("assets refer to each other");
            chain.waiting_for = slot;
            chain.next_waiter = std::exchange(slot->waiters, &chain);
            context.changed.wait(lock, [&chain] { return !chain.waiting_for; });
        } else if (slot->type != &type) {
            return Error{ErrorCode::wrong_type, "the asset is loaded as another type"};
        } else if (options.load_references && !slot->options.load_references &&
                   !slot->storage->references.empty()) {
            return detail::invalid_call("the asset is loaded without its references");
        } else if (slot->try_retain()) {
            return slot;
        }
    }

    Slot* slot = Slot::create(context, name, options);
    if (!slot) return out_of_memory;
    slot->type = &type;
    slot->hash = hash;
    slot->loader = &chain;
    if (!remember(*slot)) {
        Slot::destroy(slot);
        return out_of_memory;
    }
    claimed = true;
    return slot;
}

/// Reads a claimed slot and makes it live, or else frees it.
Result<> ContentManager::read_first(Slot& slot, LoadChain& chain) noexcept {
    std::uint64_t stamp = 0;
    const auto read = [&]() -> Result<Storage*> {
        if (chain.cancelled && *chain.cancelled) return detail::load_cancelled;
        auto file = read_file(slot.name);
        if (!file) return file.error();
        stamp = file->stamp;
        const auto cooked = CookedFile::open(file->bytes);
        if (!cooked) return cooked.error();
        return read_asset(slot, std::move(*file), *cooked, chain);
    };
    const Result<Storage*> storage = read();

    ContextState& context = slot.context;
    std::unique_lock lock(context.mutex);
    slot.loader = nullptr;
    if (slot.waiters) context.changed.notify_all();
    for (; slot.waiters; slot.waiters = slot.waiters->next_waiter) {
        slot.waiters->waiting_for = nullptr;
    }
    if (!storage) {
        forget(slot);
        lock.unlock();
        Slot::destroy(&slot);
        return storage.error();
    }
    slot.storage = *storage;
    slot.stamp = stamp;
    slot.checksum = slot.storage->checksum;
    context.publish(slot);
    return {};
}

Result<Storage*> ContentManager::read_asset(Slot& slot, FileData file, CookedFile cooked,
                                            LoadChain& chain) noexcept {
    if (cooked.header.kind != slot.type->kind) {
        return Error{ErrorCode::wrong_type, "the asset is of another kind"};
    }
    if (chain.depth == max_reference_depth) {
        return detail::corrupt("assets refer to others more than 16 deep");
    }
    Storage* storage = Storage::create(slot, expected_size(cooked.description.size()));
    if (!storage) return out_of_memory;
    storage->checksum = cooked.header.checksum;
    storage->data_size = cooked.data.size();
    storage->hold_file(std::move(file), cooked.data);

    const auto read = [&]() -> Result<> {
        // The asset's strings point into the description, which must outlast the file.
        std::byte* copy = storage->arena.allocate(cooked.description.size(), 1);
        if (!copy) return out_of_memory;
        std::copy_n(cooked.description.data(), cooked.description.size(), copy);
        cooked.description = {copy, cooked.description.size()};

        const auto references = cooked.read_references(storage->arena);
        if (!references) return references.error();
        storage->references = *references;
        AssetReader reader(*this, *storage, cooked, chain);
        return slot.type->read(reader);
    };
    ++chain.depth;
    const Result<> done = read();
    --chain.depth;
    if (!done) {
        Storage::destroy(storage);
        return done.error();
    }
    if (cooked.data.empty()) storage->release_file();
    storage->account(static_cast<std::int64_t>(storage->arena.size()), 0);
    return storage;
}

Slot*& ContentManager::bucket(std::uint64_t hash) const noexcept {
    const auto buckets = buckets_.as<Slot*>();
    return buckets[hash & (buckets.size() - 1)];
}

Slot* ContentManager::find(std::string_view name, std::uint64_t hash) const noexcept {
    for (Slot* slot = name_count_ > 0 ? bucket(hash) : nullptr; slot; slot = slot->next_in_bucket) {
        if (slot->hash == hash && slot->uses > 0 && detail::same_name(slot->name, name))
            return slot;
    }
    return nullptr;
}

bool ContentManager::remember(Slot& slot) noexcept {
    const auto link = [this](Slot& linked) {
        linked.next_in_bucket = std::exchange(bucket(linked.hash), &linked);
    };
    if (name_count_ == buckets_.as<Slot*>().size()) {
        const std::size_t count = std::max(2 * name_count_, first_bucket_count);
        auto other = Memory::allocate(context_.allocator(), count * sizeof(Slot*));
        if (!other) return false;
        std::ranges::fill(other->as<Slot*>(), nullptr);
        std::swap(buckets_, *other);
        for (Slot* moved : other->as<Slot*>()) {
            while (moved) link(*std::exchange(moved, moved->next_in_bucket));
        }
    }
    link(slot);
    slot.owner = this;
    ++name_count_;
    return true;
}

void ContentManager::forget(Slot& slot) noexcept {
    Slot** link = &bucket(slot.hash);
    while (*link != &slot) link = &(*link)->next_in_bucket;
    *link = slot.next_in_bucket;
    slot.owner = nullptr;
    --name_count_;
}

}  // namespace galley
