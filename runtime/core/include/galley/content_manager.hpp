#pragma once

#include <galley/asset_reader.hpp>
#include <galley/device_context.hpp>
#include <galley/function_ref.hpp>
#include <galley/load_options.hpp>
#include <galley/loading.hpp>
#include <galley/ref.hpp>
#include <galley/result.hpp>
#include <galley/source.hpp>

#include <atomic>
#include <cstddef>
#include <string_view>

namespace galley {

namespace detail {
struct Mount;
struct Slot;
}  // namespace detail

/// Told of each changed file: that it was reloaded, or why its old content stays.
using ReloadReport = FunctionRef<void(std::string_view name, const Result<>& outcome)>;

/// Loads cooked assets and shares them by name. Safe to call from any thread, except where a method
/// says otherwise.
class ContentManager {
public:
    explicit ContentManager(DeviceContext& context) noexcept : context_(context) {}
    ContentManager(const ContentManager&) = delete;
    ContentManager& operator=(const ContentManager&) = delete;
    /// Waits for background loads. Assets that outlive it can no longer read their files.
    ~ContentManager();

    /// Adds a folder or a .glypak. The latest mount that has or deletes a name decides.
    Result<> mount(std::string_view path) noexcept;
    /// Adds a source, which must outlive the manager.
    Result<> mount(Source& source) noexcept;

    /// Returns the asset `name`, e.g. `load<Model>("ships/scout.fbx")`: its source's path under
    /// the content root, in any case and with either slash. Repeat loads share one object, which
    /// lives while any `Ref` holds it. Failures are not remembered.
    ///
    /// On the device's thread it also uploads. Elsewhere that is left to `DeviceContext::update`,
    /// or to the first use of a handle.
    template <class T>
    Result<Ref<T>> load(std::string_view name, const LoadOptions& options = {}) noexcept {
        const auto slot = load_slot(name, AssetReader::type_of<T>, options);
        if (!slot) return slot.error();
        return Ref<T>(*slot);
    }

    /// Reads the asset in one of the game's jobs, or now if the context has no `Jobs`. It is
    /// uploaded by `DeviceContext::update`, within each frame's allowance.
    template <class T>
    [[nodiscard]] Loading<T> load_in_background(std::string_view name,
                                                const LoadOptions& options = {}) noexcept {
        return Loading<T>(start_load(name, AssetReader::type_of<T>, options));
    }

    /// An asset's file, unchecked, as the mounts give it.
    Result<FileData> read_file(std::string_view name) noexcept;

    /// Reads the files of live assets that have changed, for `apply_changes`. It asks the mounts
    /// about every live asset, so a large game calls it in a job, a few times a second.
    void find_changes(ReloadReport report = {}) noexcept;
    /// Makes existing `Ref`s show what `find_changes` read, and returns how many assets changed.
    /// For the device's thread, at a moment when no thread is looking into an asset. On another
    /// thread it changes nothing.
    std::size_t apply_changes(ReloadReport report = {}) noexcept;
    /// Both of the above.
    std::size_t reload_changes(ReloadReport report = {}) noexcept;

    [[nodiscard]] DeviceContext& context() const noexcept { return context_; }

private:
    friend AssetReader;
    friend detail::BackgroundLoad;
    friend detail::ContextState;

    Result<detail::SlotHead*> load_slot(std::string_view name, const detail::AssetType& type,
                                        const LoadOptions& options) noexcept;
    Result<detail::Slot*> load_slot(std::string_view name, const detail::AssetType& type,
                                    const LoadOptions& options, detail::LoadChain& chain) noexcept;
    detail::BackgroundLoad* start_load(std::string_view name, const detail::AssetType& type,
                                       const LoadOptions& options) noexcept;
    Result<detail::Slot*> find_or_claim(std::string_view name, const detail::AssetType& type,
                                        const LoadOptions& options, detail::LoadChain& chain,
                                        bool& claimed) noexcept;
    Result<> read_first(detail::Slot& slot, detail::LoadChain& chain) noexcept;
    Result<detail::Storage*> read_asset(detail::Slot& slot, FileData file, CookedFile cooked,
                                        detail::LoadChain& chain) noexcept;
    Result<> read_again(detail::Slot& slot, bool is_lost) noexcept;
    bool leads_to(const detail::Storage& from, const detail::Slot& target, unsigned depth) noexcept;
    Result<bool> apply_change(detail::Slot& slot) noexcept;
    Result<std::uint64_t> stamp(std::string_view name) noexcept;
    Result<> add_mount(detail::Mount&& made) noexcept;
    void remove_mounts() noexcept;

    /// The table of names, which the context's mutex guards.
    [[nodiscard]] detail::Slot*& bucket(std::uint64_t hash) const noexcept;
    [[nodiscard]] detail::Slot* find(std::string_view name, std::uint64_t hash) const noexcept;
    [[nodiscard]] bool remember(detail::Slot& slot) noexcept;
    void forget(detail::Slot& slot) noexcept;

    DeviceContext& context_;
    std::atomic<detail::Mount*> latest_mount_{nullptr};
    Memory buckets_;
    std::size_t name_count_ = 0;
    std::size_t background_count_ = 0;
    std::uint64_t search_count_ = 0;
    std::atomic<bool> finding_changes_{false};
    std::atomic<bool> has_staged_{false};
};

}  // namespace galley
