#pragma once

namespace galley {

/// The game's threads. With them the runtime decodes large blocks in parallel and loads in the
/// background. It has none of its own.
class Jobs {
public:
    using Job = void (*)(void* data) noexcept;

    /// Runs `job(data)` once, on any thread, now or later. Called from any thread.
    virtual void submit(Job job, void* data) noexcept = 0;
    /// How many threads, besides its own, one decode may ask for.
    [[nodiscard]] virtual unsigned worker_count() const noexcept = 0;

protected:
    ~Jobs() = default;
};

}  // namespace galley
