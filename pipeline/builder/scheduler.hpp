#pragma once

#include <cstdint>
#include <functional>
#include <memory>

namespace galley::pipeline::builder {

/// Runs `work` with `jobs` threads for it and its parallel loops; with every core if that is 0.
void with_threads(unsigned jobs, const std::function<void()>& work);

/// Runs jobs, the largest first, as many at once as there are threads and as fit in a budget of
/// memory. A job larger than the budget runs alone. Threads without a job join in the running
/// jobs' parallel loops.
class Scheduler {
public:
    struct Job {
        std::uint64_t memory = 0;
        /// Goes before all others, as one that holds memory while it waits should.
        bool urgent = false;
        std::function<void()> run;
    };

    /// A budget of 0 is half of what the process can use.
    explicit Scheduler(std::uint64_t memory_budget);
    Scheduler(const Scheduler&) = delete;
    Scheduler& operator=(const Scheduler&) = delete;
    ~Scheduler();

    /// A running job may call this.
    void add(Job job);

    /// Returns when no job is left. If jobs threw, rethrows the first exception.
    void run();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace galley::pipeline::builder
