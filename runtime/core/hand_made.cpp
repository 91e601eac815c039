#include "hand_made.hpp"

#include "context_state.hpp"
#include "errors.hpp"

namespace galley::detail {

Result<SlotHead*> make_nameless_slot(DeviceContext& owner, ResourcePool pool,
                                     FunctionRef<Result<>(Storage&)> fill) noexcept {
    constexpr std::size_t expected_size = 512;
    if (pool > ResourcePool::scratch) return invalid_argument("there is no such pool");
    ContextState& context = ContextState::of(owner);
    Slot* slot = Slot::create(context, {}, {.pool = pool});
    if (!slot) return out_of_memory;
    slot->storage = Storage::create(*slot, expected_size);
    if (auto filled = slot->storage ? fill(*slot->storage) : out_of_memory; !filled) {
        Slot::destroy(slot);
        return filled.error();
    }
    slot->storage->account(static_cast<std::int64_t>(slot->storage->arena.size()), 0);

    {
        const std::lock_guard lock(context.mutex);
        context.publish(*slot);
    }
    if (auto done = context.bring_up_if_possible(*slot); !done) {
        slot->release();
        return done.error();
    }
    return slot;
}

}  // namespace galley::detail
