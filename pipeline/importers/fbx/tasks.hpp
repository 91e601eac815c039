#pragma once

#include <galley/pipeline/parallel.hpp>

namespace galley::pipeline::fbx {

/// `parallel_for`, or a plain loop: starting threads takes longer than reading a small file.
template <class Body>
void run_tasks(std::size_t count, bool worth_threads, const Body& body) {
    parallel_ranges(count, worth_threads ? 1 : count + 1, [&](std::size_t begin, std::size_t end) {
        for (std::size_t task = begin; task < end; ++task) body(task);
    });
}

}  // namespace galley::pipeline::fbx
