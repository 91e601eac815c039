#pragma once

#include <galley/pipeline/build.hpp>

#include <set>
#include <string>

namespace galley::pipeline::builder {

/// Cooks the assets that the last build made from the `saved` files, so that they need not wait for
/// the check of a whole project. Returns their names. It reports nothing: a `build` must
/// follow, which finds them up to date, meets any fault again, and removes what is not needed.
std::set<std::string> give_head_start(const Registry& registry, const BuildOptions& options,
                                      const std::set<std::string>& saved);

}  // namespace galley::pipeline::builder
