#include "builder/scheduler.hpp"

#include "builder/files.hpp"

#include <tbb/global_control.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <algorithm>
#include <exception>
#include <mutex>
#include <optional>
#include <tuple>
#include <vector>

namespace galley::pipeline::builder {

void with_threads(unsigned jobs, const std::function<void()>& work) {
    if (jobs == 0) {
        work();
        return;
    }
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, jobs);
    tbb::task_arena(static_cast<int>(jobs)).execute(work);
}

// A lane is a loop that takes jobs while there is one that it may start. No thread ever blocks to
// wait for a job, and TBB is not started until two jobs can run at once.
struct Scheduler::State {
    struct Waiting {
        Job job;
        std::uint64_t arrival = 0;

        bool operator<(const Waiting& other) const {
            return std::tie(job.urgent, job.memory, other.arrival) <
                   std::tie(other.job.urgent, other.job.memory, arrival);
        }
    };

    bool next_fits() {
        if (heap.empty()) return false;
        if (running == 0) return true;
        if (budget == 0) budget = memory_size() / 2;
        return memory_in_use + heap.front().job.memory <= budget;
    }

    void run_lane() {
        std::unique_lock lock(mutex);
        while (next_fits()) {
            std::pop_heap(heap.begin(), heap.end());
            const Job job = std::move(heap.back().job);
            heap.pop_back();
            ++running;
            memory_in_use += job.memory;
            if (next_fits()) add_lane();

            lock.unlock();
            std::exception_ptr thrown;
            try {
                job.run();
            } catch (...) {
                thrown = std::current_exception();
            }
            lock.lock();
            if (!failure) failure = thrown;
            --running;
            memory_in_use -= job.memory;
        }
        --lanes;
    }

    void add_lane() {
        if (lanes >= tbb::this_task_arena::max_concurrency()) return;
        ++lanes;
        if (!helpers) helpers.emplace();
        helpers->run([this] { run_lane(); });
    }

    std::mutex mutex;
    std::vector<Waiting> heap;
    std::uint64_t arrivals = 0;
    std::uint64_t budget = 0;
    std::uint64_t memory_in_use = 0;
    int running = 0;
    int lanes = 0;
    std::exception_ptr failure;
    std::optional<tbb::task_group> helpers;
};

Scheduler::Scheduler(std::uint64_t memory_budget) : state_(std::make_unique<State>()) {
    state_->budget = memory_budget;
}

Scheduler::~Scheduler() = default;

void Scheduler::add(Job job) {
    const std::scoped_lock lock(state_->mutex);
    state_->heap.push_back({std::move(job), state_->arrivals++});
    std::push_heap(state_->heap.begin(), state_->heap.end());
}

void Scheduler::run() {
    state_->lanes = 1;
    state_->run_lane();
    if (state_->helpers) state_->helpers->wait();
    if (state_->failure) std::rethrow_exception(std::exchange(state_->failure, nullptr));
}

}  // namespace galley::pipeline::builder
