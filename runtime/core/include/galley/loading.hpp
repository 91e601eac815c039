#pragma once

#include <galley/ref.hpp>
#include <galley/result.hpp>

#include <utility>

namespace galley {
namespace detail {

struct BackgroundLoad;

inline constexpr Error load_cancelled{ErrorCode::cancelled, "the load was cancelled"};

/// Null stands for a load that had no memory to start.
[[nodiscard]] bool is_ready(BackgroundLoad* load) noexcept;
Result<SlotHead*> take(BackgroundLoad* load) noexcept;
void abandon(BackgroundLoad* load) noexcept;

}  // namespace detail

/// A load that goes on in the background. Dropping it cancels the load. It must not outlive its
/// `DeviceContext`.
template <class T>
class Loading {
public:
    /// As if cancelled.
    Loading() noexcept = default;
    explicit Loading(detail::BackgroundLoad* load) noexcept : load_(load), cancelled_(false) {}
    Loading(Loading&& other) noexcept
        : load_(std::exchange(other.load_, nullptr)),
          cancelled_(std::exchange(other.cancelled_, true)) {}
    Loading& operator=(Loading other) noexcept {
        std::swap(load_, other.load_);
        std::swap(cancelled_, other.cancelled_);
        return *this;
    }
    ~Loading() { cancel(); }

    /// Whether it has failed, or has been read and, if there is a device, uploaded.
    [[nodiscard]] bool is_ready() const noexcept { return detail::is_ready(load_); }

    /// The asset or the load's error. Fails with `invalid_call` until it is ready.
    Result<Ref<T>> get() const noexcept {
        if (cancelled_) return detail::load_cancelled;
        const auto slot = detail::take(load_);
        if (!slot) return slot.error();
        return Ref<T>(*slot);
    }

    /// Stops the load before its next file and lets go of what it has. Does not wait.
    void cancel() noexcept {
        detail::abandon(std::exchange(load_, nullptr));
        cancelled_ = true;
    }

private:
    detail::BackgroundLoad* load_ = nullptr;
    bool cancelled_ = true;
};

}  // namespace galley
