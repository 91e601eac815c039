#pragma once

#include <galley/detail/spare_unzipper.hpp>
#include <galley/device_context.hpp>

#include "residency.hpp"

#include <array>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <new>
#include <thread>

namespace galley {
class ContentManager;
}

namespace galley::detail {

struct Slot;

inline constexpr Error wrong_thread{ErrorCode::invalid_call,
                                    "only the device's thread may do this"};

/// The inside of a `DeviceContext`. Its mutex is never held while a device, a source, a job hook or
/// a listener runs.
struct ContextState {
    /// Marks a stretch in which the device must stay, so that a loss is only noted.
    class Busy {
    public:
        explicit Busy(ContextState& context) noexcept : depth_(context.busy_depth) { ++depth_; }
        Busy(const Busy&) = delete;
        Busy& operator=(const Busy&) = delete;
        ~Busy() { --depth_; }

    private:
        unsigned& depth_;
    };

    struct AtomicPoolBytes {
        std::atomic<std::uint64_t> system{0};
        std::atomic<std::uint64_t> device{0};
    };

    static ContextState& of(const DeviceContext& context) noexcept {
        return *std::launder(reinterpret_cast<ContextState*>(context.state_.data()));
    }

    ContextState(DeviceContext& context, Jobs* job_hook, Allocator& memory) noexcept
        : owner(context), jobs(job_hook), allocator(memory) {}

    [[nodiscard]] bool on_device_thread() const noexcept {
        return device_thread.load(std::memory_order_relaxed) == std::this_thread::get_id();
    }
    [[nodiscard]] bool can_upload() const noexcept {
        return on_device_thread() && state == DeviceState::ok;
    }

    // context_slots.cpp

    /// Makes a slot with its storage live. Needs the mutex.
    void publish(Slot& slot) noexcept;
    /// Frees a slot whose last use has gone, now or at the next `update`.
    void retire(Slot& slot) noexcept;
    void free_retired() noexcept;
    /// Visits each live slot, holding a use of it and no lock.
    void for_each_slot(FunctionRef<void(Slot&)> visit) noexcept;
    /// Uploads the storage and initialises its asset. False if the allowance ran out first.
    Result<bool> bring_up(Storage& storage, std::uint64_t& allowance) noexcept;
    /// The same for a live slot and what it refers to. The slot remembers how it ended.
    Result<bool> bring_up(Slot& slot, std::uint64_t& allowance) noexcept;
    Result<bool> bring_up_references(Slot& slot, std::uint64_t& allowance) noexcept;
    /// The slot that a file means by `name`, or null. Needs the mutex.
    static Slot* find_reference(const ContentManager& content, std::string_view name) noexcept;
    /// Has `update` try again, if the slot's upload failed. Needs the mutex.
    void forget_failure(Slot& slot) noexcept;
    /// Brings up a slot now, if this thread can. A lost device is no failure: the restore does it.
    Result<> bring_up_if_possible(Slot& slot) noexcept;
    Result<> bring_up_pending(std::uint64_t allowance) noexcept;

    // device_context.cpp

    /// Notes a lost device, if that is what `error` says.
    void notice(const Error& error) noexcept;
    Result<> attach(Device& next) noexcept;
    /// Takes everything off the device, which is lost or shutting down, and lets go of it.
    void detach() noexcept;
    /// Detaches a device that has been found lost, unless it is too early to.
    void finish_loss() noexcept;
    void for_each_listener(FunctionRef<void(DeviceListener&)> visit) noexcept;
    void tell_of_device(DeviceListener& listener) noexcept;
    void tell_event(DeviceListener& listener) noexcept;

    // context_jobs.cpp

    /// Runs `work` here and, as far as the job hook can, on up to `threads` threads in all. It
    /// waits only for those that have begun, so `work` must be able to do everything alone.
    void run_together(std::size_t threads, FunctionRef<void()> work) noexcept;
    /// The last thing that a job does with the context. Needs the mutex.
    void end_job() noexcept;

    DeviceContext& owner;
    Jobs* const jobs;
    Allocator& allocator;
    SpareUnzipper spare_unzipper;
    std::array<AtomicPoolBytes, resource_pool_count> pool_bytes;
    std::atomic<std::thread::id> device_thread{std::thread::id()};
    /// `lost` while there is still a `device` means that nobody has been told yet.
    std::atomic<DeviceState> state{DeviceState::lost};

    // For the device's thread.
    Residency residency{*this};
    Link listeners;
    unsigned busy_depth = 0;

    std::mutex mutex;
    std::condition_variable changed;
    // Guarded by the mutex. The device's thread may read `device` without it.
    Device* device = nullptr;
    /// In the order that their loads ended, so an asset follows what it refers to.
    Link live;
    std::size_t live_count = 0;
    std::uint64_t published_count = 0;
    /// The first of `live` that `update` has not looked at.
    Link* pending = &live;
    Link retired;
    std::size_t job_count = 0;
};

template <class T, class... Arguments>
[[nodiscard]] T* create_object(Allocator& allocator, Arguments&&... arguments) noexcept {
    void* memory = allocator.allocate(sizeof(T), alignof(T));
    return memory ? new (memory) T{std::forward<Arguments>(arguments)...} : nullptr;
}

template <class T>
void destroy_object(Allocator& allocator, T* object) noexcept {
    object->~T();
    allocator.deallocate(object, sizeof(T), alignof(T));
}

}  // namespace galley::detail
