#include "slot.hpp"

#include <galley/content_manager.hpp>

#include "context_state.hpp"
#include "errors.hpp"

#include <algorithm>
#include <cstring>

namespace galley::detail {
namespace {

constexpr std::uint64_t check_window = 4 << 20;

}  // namespace

Slot* Slot::create(ContextState& context, std::string_view name,
                   const LoadOptions& options) noexcept {
    auto memory = Memory::allocate(context.allocator, sizeof(Slot) + name.size());
    if (!memory) return nullptr;
    char* first = memory->as<char>().data();
    std::ranges::copy(name, first + sizeof(Slot));
    return new (first)
        Slot(context, std::move(*memory), {first + sizeof(Slot), name.size()}, options);
}

void Slot::destroy(Slot* slot) noexcept {
    Storage::destroy(slot->staged);
    Storage::destroy(slot->storage);
    const Memory memory = std::move(slot->memory);
    slot->~Slot();
}

bool Slot::try_retain() noexcept {
    std::uint32_t seen = uses.load(std::memory_order_relaxed);
    while (seen != 0 && !uses.compare_exchange_weak(seen, seen + 1, std::memory_order_acquire)) {
    }
    return seen != 0;
}

Storage* Storage::create(Slot& slot, std::size_t expected_size) noexcept {
    Arena arena(slot.context.allocator, sizeof(Storage) + expected_size);
    void* memory = arena.allocate(sizeof(Storage), alignof(Storage));
    return memory ? new (memory) Storage(slot, std::move(arena)) : nullptr;
}

void Storage::destroy(Storage* storage) noexcept {
    if (!storage) return;
    storage->slot.context.residency.release_all(*storage);
    if (storage->asset) storage->asset->~Asset();
    storage->account(-static_cast<std::int64_t>(storage->system_bytes.load()), 0);
    const Arena arena = std::move(storage->arena);
    storage->~Storage();
}

void Storage::adopt(Asset& made) noexcept {
    asset = &made;
    made.storage_ = this;
}

void Storage::add_resource(GraphicsResource& resource) noexcept {
    resource.storage_ = this;
    *resources_end = &resource;
    resources_end = &resource.sibling_;
}

Result<> Storage::verify_resources() const noexcept {
    for (const auto* resource = first_resource; resource; resource = resource->sibling_) {
        if (auto done = resource->verify_contents(); !done) return done;
    }
    return {};
}

bool Storage::is_lost() const noexcept { return first_resource && first_resource->is_lost(); }

void Storage::account(std::int64_t system, std::int64_t device) noexcept {
    auto& pool = slot.context.pool_bytes[static_cast<std::size_t>(slot.options.pool)];
    const auto add = [](std::atomic<std::uint64_t>& total, std::int64_t change) {
        total.fetch_add(static_cast<std::uint64_t>(change), std::memory_order_relaxed);
    };
    if (system != 0) {
        add(system_bytes, system);
        add(pool.system, system);
    }
    if (device != 0) {
        add(device_bytes, device);
        add(pool.device, device);
    }
}

Result<> Storage::keep_copy(Memory& copy, std::uint64_t size,
                            std::span<const CheckedBlock> blocks) noexcept {
    if (copy.size() > 0) return {};
    auto made = Memory::allocate(slot.context.allocator, size);
    if (!made) return made.error();
    if (blocks.empty()) {
        std::memset(made->bytes().data(), 0, made->size());
    } else if (auto done = decode(blocks, made->bytes(), 0); !done) {
        return done;
    }
    copy = std::move(*made);
    account(static_cast<std::int64_t>(size), 0);
    return {};
}

void Storage::hold_file(FileData whole, std::span<const std::byte> data) noexcept {
    file = std::move(whole);
    file.bytes = data;
    holds_file = true;
    account(static_cast<std::int64_t>(file.owner.size()), 0);
}

void Storage::hold_file_again() noexcept {
    if (holds_file || data_size == 0 || slot.options.backing != Backing::file) return;
    auto data = open_data();
    if (!data) return;
    const std::span bytes = data->bytes;
    hold_file(std::move(*data), bytes);
}

void Storage::release_file() noexcept {
    account(-static_cast<std::int64_t>(file.owner.size()), 0);
    file = {};
    holds_file = false;
}

Result<FileData> Storage::open_data() const noexcept {
    if (holds_file) return FileData{.bytes = file.bytes};

    std::unique_lock lock(slot.context.mutex);
    ContentManager* content = slot.owner;
    lock.unlock();
    if (!content) return invalid_call("the asset's content manager is gone");

    auto again = content->read_file(slot.name);
    if (!again) return again;
    const auto cooked = CookedFile::open(again->bytes);
    if (!cooked) return cooked.error();
    if (cooked->header.checksum != checksum || cooked->data.size() != data_size) {
        return Error{ErrorCode::read_failed, "the file has changed since it was loaded"};
    }
    again->bytes = cooked->data;
    return again;
}

Result<> Storage::decode(std::span<const CheckedBlock> blocks, std::span<std::byte> out,
                         std::uint64_t offset) const noexcept {
    if (out.empty()) return {};
    const auto data = open_data();
    if (!data) return data.error();

    BlockDecoder decoder(slot.context.owner, data->bytes, blocks, {});
    decoder.skip_to(offset);
    const std::uint64_t lead = offset - decoder.position().offset;
    const std::uint64_t size = decoder.whole_chunks(lead + out.size());
    if (lead > size || out.size() > size - lead) {
        return invalid_argument("the range lies outside the blocks");
    }
    const bool aligned = reinterpret_cast<std::uintptr_t>(out.data()) % 4 == 0;
    if (size == out.size() && aligned) return decoder.decode(out);

    const auto chunks = Memory::allocate(slot.context.allocator, size);
    if (!chunks) return chunks.error();
    if (auto done = decoder.decode(chunks->bytes()); !done) return done;
    std::memcpy(out.data(), chunks->bytes().data() + lead, out.size());
    return {};
}

Result<> Storage::check(std::span<const CheckedBlock> blocks) const noexcept {
    if (blocks.empty()) return {};
    const auto data = open_data();
    if (!data) return data.error();

    BlockDecoder decoder(slot.context.owner, data->bytes, blocks, {});
    Memory window;
    while (const std::uint64_t size = decoder.whole_chunks(check_window)) {
        if (window.size() < size) {
            auto larger = Memory::allocate(slot.context.allocator, size);
            if (!larger) return larger.error();
            window = std::move(*larger);
        }
        if (auto done = decoder.decode(window.bytes().first(size)); !done) return done;
    }
    return {};
}

}  // namespace galley::detail
