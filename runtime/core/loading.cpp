#include <galley/loading.hpp>

#include <galley/content_manager.hpp>

#include "asset_name.hpp"
#include "context_state.hpp"
#include "errors.hpp"
#include "slot.hpp"

#include <optional>

namespace galley {
namespace detail {

/// Shared by a job and a `Loading`. The later of the two to let go frees it.
struct BackgroundLoad {
    ContextState& context;
    ContentManager& content;
    const AssetType& type;
    LoadOptions options;
    NameBuffer buffer{};
    std::string_view name;
    std::atomic<bool> cancelled{false};

    // Guarded by the context's mutex.
    std::optional<Result<Slot*>> outcome;
    /// None until it is ready.
    std::optional<Result<>> verdict;

    static void run(void* data) noexcept;
    void destroy() noexcept;
};

void BackgroundLoad::run(void* data) noexcept {
    auto& load = *static_cast<BackgroundLoad*>(data);
    ContextState& context = load.context;
    ContentManager& content = load.content;
    LoadChain chain{.cancelled = &load.cancelled};
    const Result<Slot*> slot = content.load_slot(load.name, load.type, load.options, chain);

    std::unique_lock lock(context.mutex);
    load.outcome = slot;
    if (slot) context.forget_failure(**slot);
    if (load.cancelled) {
        lock.unlock();
        load.destroy();
        lock.lock();
    }
    --content.background_count_;
    context.end_job();
}

void BackgroundLoad::destroy() noexcept {
    if (*outcome) (**outcome)->release();
    destroy_object(context.allocator, this);
}

bool is_ready(BackgroundLoad* load) noexcept {
    if (!load) return true;
    const std::lock_guard lock(load->context.mutex);
    if (load->verdict || !load->outcome) return load->verdict.has_value();
    const Result<Slot*>& slot = *load->outcome;
    if (!slot) {
        load->verdict = slot.error();
    } else if ((*slot)->upload || load->context.state != DeviceState::ok) {
        load->verdict = (*slot)->upload.value_or(Result<>());
    }
    return load->verdict.has_value();
}

Result<SlotHead*> take(BackgroundLoad* load) noexcept {
    if (!load) return out_of_memory;
    if (!is_ready(load)) return invalid_call("the load is not ready");

    const std::lock_guard lock(load->context.mutex);
    if (!*load->verdict) return load->verdict->error();
    Slot& slot = ***load->outcome;
    slot.uses.fetch_add(1, std::memory_order_relaxed);
    return &slot;
}

void abandon(BackgroundLoad* load) noexcept {
    if (!load) return;
    std::unique_lock lock(load->context.mutex);
    load->cancelled = true;
    if (!load->outcome) return;
    lock.unlock();
    load->destroy();
}

}  // namespace detail

detail::BackgroundLoad* ContentManager::start_load(std::string_view name,
                                                   const detail::AssetType& type,
                                                   const LoadOptions& options) noexcept {
    using detail::BackgroundLoad;
    auto& context = detail::ContextState::of(context_);
    auto* load =
        detail::create_object<BackgroundLoad>(context.allocator, context, *this, type, options);
    if (!load) return nullptr;
    const auto clean = detail::clean_name(name, load->buffer);
    if (!clean) {
        load->outcome = clean.error();
        return load;
    }
    load->name = *clean;

    {
        const std::lock_guard lock(context.mutex);
        ++background_count_;
        ++context.job_count;
    }
    if (context.jobs) {
        context.jobs->submit(BackgroundLoad::run, load);
    } else {
        BackgroundLoad::run(load);
    }
    return load;
}

}  // namespace galley
