#include <galley/pipeline/parallel.hpp>

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <atomic>
#include <exception>
#include <mutex>

namespace galley::pipeline {

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body) {
    // Starting TBB's threads takes longer than cooking a small model.
    if (count <= 1) {
        if (count == 1) body(0);
        return;
    }

    std::mutex mutex;
    std::atomic<std::size_t> first_failure = count;
    std::exception_ptr error;
    const auto guarded = [&](std::size_t i) {
        if (i > first_failure.load(std::memory_order_relaxed)) return;
        try {
            body(i);
        } catch (...) {
            const std::scoped_lock lock(mutex);
            if (i < first_failure) {
                first_failure = i;
                error = std::current_exception();
            }
        }
    };
    // Isolated, so that a thread that waits here does not start on another asset.
    tbb::this_task_arena::isolate([&] { tbb::parallel_for(std::size_t{0}, count, guarded); });
    if (error) std::rethrow_exception(error);
}

}  // namespace galley::pipeline
