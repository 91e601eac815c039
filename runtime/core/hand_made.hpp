#pragma once

#include <galley/device_context.hpp>
#include <galley/function_ref.hpp>

#include "slot.hpp"

#include <new>
#include <type_traits>

namespace galley::detail {

inline constexpr Error not_system_memory{ErrorCode::invalid_call,
                                         "only the system_memory pool can be copied from"};

/// Makes a live slot with no name, whose storage `fill` gives its object.
Result<SlotHead*> make_nameless_slot(DeviceContext& context, ResourcePool pool,
                                     FunctionRef<Result<>(Storage&)> fill) noexcept;

/// Makes a resource that no file stands behind. `start` gives it its shape and contents.
template <class T>
Result<Ref<T>> make_by_hand(DeviceContext& context, ResourcePool pool,
                            FunctionRef<Result<>(T&)> start) noexcept {
    const auto slot = make_nameless_slot(context, pool, [&](Storage& storage) -> Result<> {
        T* resource = nullptr;
        if constexpr (std::is_base_of_v<Asset, T>) {
            void* memory = storage.arena.allocate(sizeof(T), alignof(T));
            if (memory) storage.adopt(*(resource = new (memory) T()));
        } else {
            resource = storage.arena.make<T>();
        }
        if (!resource) return out_of_memory;
        storage.object = resource;
        storage.add_resource(*resource);
        return start(*resource);
    });
    if (!slot) return slot.error();
    return Ref<T>(*slot);
}

}  // namespace galley::detail
