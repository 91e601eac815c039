#pragma once

#include <atomic>
#include <cstdint>
#include <utility>

namespace galley {
namespace detail {

/// What a `Ref` sees of a slot.
struct SlotHead {
    std::atomic<std::uint32_t> uses{1};
    std::atomic<std::uint32_t> generation{1};
    std::atomic<void*> object{nullptr};
};

void free_slot(SlotHead* slot) noexcept;

}  // namespace detail

/// A counted use of an asset or a hand-made resource, or nothing. It stays valid through a reload,
/// a lost device and a change of device. Any thread may copy or drop one; the last frees the
/// object. None may outlive its `DeviceContext`.
template <class T>
class Ref {
public:
    Ref() noexcept = default;
    /// Takes over one use of `slot`.
    explicit Ref(detail::SlotHead* slot) noexcept : slot_(slot) {}
    Ref(const Ref& other) noexcept : slot_(other.slot_) {
        if (slot_) slot_->uses.fetch_add(1, std::memory_order_relaxed);
    }
    Ref(Ref&& other) noexcept : slot_(std::exchange(other.slot_, nullptr)) {}
    Ref& operator=(Ref other) noexcept {
        std::swap(slot_, other.slot_);
        return *this;
    }
    ~Ref() { reset(); }

    void reset() noexcept {
        detail::SlotHead* slot = std::exchange(slot_, nullptr);
        if (slot && slot->uses.fetch_sub(1, std::memory_order_acq_rel) == 1) {
            detail::free_slot(slot);
        }
    }

    /// The object, and all that it hands out, lasts until a reload replaces it.
    [[nodiscard]] T* get() const noexcept {
        return slot_ ? static_cast<T*>(slot_->object.load(std::memory_order_acquire)) : nullptr;
    }
    T* operator->() const noexcept { return get(); }
    T& operator*() const noexcept { return *get(); }
    explicit operator bool() const noexcept { return slot_ != nullptr; }

    /// Changes whenever the object is replaced or any of its device handles ends. Keep it beside
    /// whatever is built on those, such as a vertex array or a descriptor set.
    [[nodiscard]] std::uint32_t generation() const noexcept {
        return slot_ ? slot_->generation.load(std::memory_order_relaxed) : 0;
    }

    bool operator==(const Ref&) const = default;

private:
    detail::SlotHead* slot_ = nullptr;
};

}  // namespace galley
