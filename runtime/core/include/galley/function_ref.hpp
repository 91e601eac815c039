#pragma once

#include <type_traits>
#include <utility>

namespace galley {

template <class Signature>
class FunctionRef;

/// A callback parameter that borrows its callable, and so never allocates. It may be empty.
template <class Return, class... Arguments>
class FunctionRef<Return(Arguments...)> {
public:
    FunctionRef() noexcept = default;

    template <class Callable>
        requires std::is_invocable_r_v<Return, const Callable&, Arguments...>
    FunctionRef(const Callable& callable) noexcept
        : callable_(&callable), call_([](const void* target, Arguments... arguments) -> Return {
              return (*static_cast<const Callable*>(target))(std::forward<Arguments>(arguments)...);
          }) {}

    explicit operator bool() const noexcept { return call_ != nullptr; }
    Return operator()(Arguments... arguments) const noexcept {
        return call_(callable_, std::forward<Arguments>(arguments)...);
    }

private:
    const void* callable_ = nullptr;
    Return (*call_)(const void*, Arguments...) = nullptr;
};

}  // namespace galley
