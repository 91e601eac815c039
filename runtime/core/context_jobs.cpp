// Sharing work with the game's threads.
#include "context_state.hpp"

#include <algorithm>

namespace galley::detail {
namespace {

/// On the heap, because a job may begin long after the work is done.
struct SharedWork {
    ContextState& context;
    /// Empty once the caller has finished its own part.
    FunctionRef<void()> work;
    std::size_t holders = 0;
    std::size_t working = 0;

    /// Needs the context's mutex.
    void let_go() noexcept {
        if (--holders == 0) destroy_object(context.allocator, this);
    }

    static void help(void* data) noexcept {
        auto& shared = *static_cast<SharedWork*>(data);
        ContextState& context = shared.context;
        std::unique_lock lock(context.mutex);
        if (const FunctionRef<void()> work = shared.work) {
            ++shared.working;
            lock.unlock();
            work();
            lock.lock();
            --shared.working;
        }
        shared.let_go();
        context.end_job();
    }
};

}  // namespace

void ContextState::run_together(std::size_t threads, FunctionRef<void()> work) noexcept {
    const std::size_t helpers =
        jobs && threads > 1 ? std::min<std::size_t>(threads - 1, jobs->worker_count()) : 0;
    auto* shared =
        helpers > 0 ? create_object<SharedWork>(allocator, *this, work, helpers + 1) : nullptr;
    if (!shared) return work();

    std::unique_lock lock(mutex);
    job_count += helpers;
    lock.unlock();
    for (std::size_t i = 0; i < helpers; ++i) jobs->submit(SharedWork::help, shared);
    work();

    lock.lock();
    shared->work = {};
    changed.wait(lock, [shared] { return shared->working == 0; });
    shared->let_go();
}

void ContextState::end_job() noexcept {
    --job_count;
    changed.notify_all();
}

}  // namespace galley::detail
