// What a Ref points at: a slot, which is stable, and its storage, which a reload replaces.
#pragma once

#include <galley/arena.hpp>
#include <galley/asset_reader.hpp>
#include <galley/detail/link.hpp>
#include <galley/graphics_resource.hpp>
#include <galley/load_options.hpp>
#include <galley/ref.hpp>
#include <galley/source.hpp>

#include <atomic>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace galley::detail {

struct ContextState;
struct Slot;

/// One version of an asset or a hand-made resource, with all its memory.
struct Storage {
    enum class Phase : std::uint8_t { fresh, valid, invalidated };

    /// Null when memory is short.
    static Storage* create(Slot& slot, std::size_t expected_size) noexcept;
    /// For the device's thread, if the storage has anything on the device.
    static void destroy(Storage* storage) noexcept;

    Storage(Slot& owner, Arena&& memory) noexcept : slot(owner), arena(std::move(memory)) {}

    /// From now on the storage destroys `made`.
    void adopt(Asset& made) noexcept;
    void add_resource(GraphicsResource& resource) noexcept;
    Result<> verify_resources() const noexcept;
    [[nodiscard]] bool is_lost() const noexcept;

    /// Changes its bytes, and its pool's.
    void account(std::int64_t system, std::int64_t device) noexcept;
    /// Unless `copy` has bytes already, gives it `size` of them: the decoded `blocks`, or zeros if
    /// there are none.
    Result<> keep_copy(Memory& copy, std::uint64_t size,
                       std::span<const CheckedBlock> blocks) noexcept;

    void hold_file(FileData whole, std::span<const std::byte> data) noexcept;
    /// For an asset that is backed by its file, so that its resources share one reading of it. A
    /// failure is left for them to meet.
    void hold_file_again() noexcept;
    void release_file() noexcept;
    /// The data part of its file, which is read again if it was released.
    Result<FileData> open_data() const noexcept;
    /// As `Asset`'s.
    Result<> decode(std::span<const CheckedBlock> blocks, std::span<std::byte> out,
                    std::uint64_t offset) const noexcept;
    Result<> check(std::span<const CheckedBlock> blocks) const noexcept;

    Slot& slot;
    /// Holds the storage itself.
    Arena arena;
    void* object = nullptr;
    /// Null for a hand-made buffer.
    Asset* asset = nullptr;
    GraphicsResource* first_resource = nullptr;
    GraphicsResource** resources_end = &first_resource;

    /// Its `bytes` are only the data part.
    FileData file;
    bool holds_file = false;
    std::uint64_t checksum = 0;
    std::uint64_t data_size = 0;
    std::span<const format::Reference> references;

    std::atomic<std::uint64_t> system_bytes{0};
    std::atomic<std::uint64_t> device_bytes{0};
    /// What `Asset::initialize` last heard. For the device's thread.
    Phase phase = Phase::fresh;
};

/// One call of `load`, and the loads of references beneath it.
struct LoadChain {
    /// Whether to upload each asset as soon as it is read.
    bool uploads = false;
    const std::atomic<bool>* cancelled = nullptr;
    unsigned depth = 0;
    /// Guarded by the context's mutex.
    Slot* waiting_for = nullptr;
    LoadChain* next_waiter = nullptr;
};

struct Slot : SlotHead, Link {
    /// Null when memory is short. The name is copied.
    static Slot* create(ContextState& context, std::string_view name,
                        const LoadOptions& options) noexcept;
    /// With its storage.
    static void destroy(Slot* slot) noexcept;

    Slot(ContextState& state, Memory&& own, std::string_view asset_name,
         const LoadOptions& load_options) noexcept
        : context(state), memory(std::move(own)), name(asset_name), options(load_options) {}

    /// Adds a use, unless the last one has gone.
    [[nodiscard]] bool try_retain() noexcept;
    void release() noexcept { Ref<Slot>(this).reset(); }

    ContextState& context;
    /// Holds the slot itself, and its name.
    Memory memory;
    const std::string_view name;
    const LoadOptions options;
    /// Null for a hand-made resource.
    const AssetType* type = nullptr;
    std::uint64_t hash = 0;

    // The context's mutex guards the rest. The device's thread may read `storage` without it.

    Storage* storage = nullptr;
    /// A newer version, which waits for `apply_changes`.
    Storage* staged = nullptr;
    ContentManager* owner = nullptr;
    Slot* next_in_bucket = nullptr;
    /// Rises in the order that loads end.
    std::uint64_t number = 0;
    /// Who is reading it for the first time, and who waits for that.
    LoadChain* loader = nullptr;
    LoadChain* waiters = nullptr;
    /// Of the last file that was read.
    std::uint64_t stamp = 0;
    std::uint64_t checksum = 0;
    /// Of the last file that was reported as bad.
    std::uint64_t reported_stamp = 0;
    /// The last search for a cycle of references that came by.
    std::uint64_t last_search = 0;
    /// How its upload, and that of what it refers to, ended. None until it has.
    std::optional<Result<>> upload;
};

}  // namespace galley::detail
