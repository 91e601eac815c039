#include "folder_listings.hpp"

#include <galley/arena.hpp>

#include "asset_name.hpp"
#include "context_state.hpp"

#include <bit>
#include <chrono>
#include <optional>

namespace galley::detail {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::size_t least_indexed_entries = 100;
/// A change in the clock tick of the one before leaves a folder's stamp as it was. So an index is
/// made only once the stamp has been known for longer than a tick.
constexpr auto longest_tick = std::chrono::milliseconds(20);

struct Entry {
    Entry* next;
    std::string_view name;
};

}  // namespace

struct FolderListings::Index {
    Index* next;
    std::uint64_t path_hash;
    std::size_t entry_count;
    std::uint64_t stamp = 0;
    Clock::time_point stamp_seen{};
    std::optional<Arena> arena{};
    /// Empty until the stamp can be trusted, or if memory was short.
    std::span<Entry*> buckets{};

    [[nodiscard]] Entry*& bucket(std::string_view name) const noexcept {
        return buckets[hash_name(name) & (buckets.size() - 1)];
    }

    /// Returns whether the buckets hold the folder as it is now.
    bool refresh(const File& folder, Allocator& allocator) noexcept {
        const auto status = folder.status();
        if (!status) return false;
        if (std::exchange(stamp, status->stamp) != status->stamp) {
            stamp_seen = Clock::now();
            buckets = {};
        }
        if (buckets.empty() && Clock::now() - stamp_seen > longest_tick) fill(folder, allocator);
        return !buckets.empty();
    }

    void fill(const File& folder, Allocator& allocator) noexcept {
        if (!arena.emplace(allocator).make_array(buckets, std::bit_ceil(entry_count))) return;
        std::size_t count = 0;
        bool is_whole = true;
        folder.for_each_entry([&](std::string_view name) {
            auto* copy = reinterpret_cast<char*>(arena->allocate(name.size(), 1));
            Entry* entry = copy ? arena->make<Entry>() : nullptr;
            is_whole = is_whole && entry;
            if (!entry) return;
            *entry = {std::exchange(bucket(name), entry), {copy, name.copy(copy, name.size())}};
            ++count;
        });
        // A listing that could not be opened has no entries.
        if (!is_whole || count == 0) buckets = {};
        entry_count = std::max(count, entry_count);
    }
};

FolderListings::~FolderListings() {
    while (indices_) destroy_object(allocator_, std::exchange(indices_, indices_->next));
}

bool FolderListings::respell(const File& folder, std::string_view path, std::span<char> name,
                             bool first) noexcept {
    const std::string_view wanted(name.data(), name.size());
    NameBuffer buffer;
    std::string_view least;
    std::size_t count = 0;
    const auto consider = [&](std::string_view entry) {
        ++count;
        if (same_name(entry, wanted) && (first || entry > wanted) &&
            (least.empty() || entry < least)) {
            least = {buffer.data(), entry.copy(buffer.data(), buffer.size())};
        }
    };

    const std::uint64_t path_hash = hash_name(path);
    std::unique_lock lock(mutex_);
    Index* index = indices_;
    while (index && index->path_hash != path_hash) index = index->next;
    if (index && index->refresh(folder, allocator_)) {
        for (const Entry* entry = index->bucket(wanted); entry; entry = entry->next) {
            consider(entry->name);
        }
    } else {
        lock.unlock();
        folder.for_each_entry(consider);
        lock.lock();
        if (!index && count >= least_indexed_entries) {
            index = create_object<Index>(allocator_, indices_, path_hash, count);
            if (index) indices_ = index;
        }
    }
    return least.copy(name.data(), name.size()) > 0;
}

}  // namespace galley::detail
