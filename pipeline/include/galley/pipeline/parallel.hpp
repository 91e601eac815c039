// Loops that share the build's threads. Split work by its size, never by the number of threads,
// so that cooked bytes are the same on every machine.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>

namespace galley::pipeline {

/// Calls `body(i)` for each i below `count`, in any order and on any thread. If calls throw, the
/// exception of the lowest i is rethrown. Loops may nest.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body);

/// How many ranges of at most `grain` items cover `count`.
constexpr std::size_t range_count(std::size_t count, std::size_t grain) noexcept {
    return (count + grain - 1) / grain;
}

/// Calls `body(begin, end)` for each such range, as `parallel_for` does.
template <class Body>
void parallel_ranges(std::size_t count, std::size_t grain, const Body& body) {
    parallel_for(range_count(count, grain), [&](std::size_t range) {
        body(range * grain, std::min(count, (range + 1) * grain));
    });
}

}  // namespace galley::pipeline
