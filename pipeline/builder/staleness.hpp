#pragma once

#include "builder/project.hpp"
#include "builder/record.hpp"

#include <cstddef>
#include <string>
#include <vector>

namespace galley::pipeline::builder {

/// Up to `most` reasons, for people, why `record` is not what `recipe` would cook now; none if it
/// is. Renews the basis of each question whose answer has held.
std::vector<std::string> find_changes(Project& project, const Recipe& recipe, Record& record,
                                      std::size_t most);

}  // namespace galley::pipeline::builder
