#pragma once

#include "builder/asset_graph.hpp"
#include "builder/source_tree.hpp"

#include <span>
#include <string>
#include <vector>

namespace galley::pipeline::builder {

/// The paths whose change should cook the graph's assets again: the files that were read and, for
/// a path that was not found as written, the folders where a better match could appear. Folders
/// that hold any of `written_folders` are left out, or the rule would never be up to date.
std::vector<std::string> inputs_of(SourceTree& tree, const AssetGraph& graph,
                                   const std::vector<std::string>& written_folders);

/// A rule with no recipe, as both Make and Ninja read it. Each input also gets an empty rule, so
/// that deleting it is no error.
std::string make_rule(const std::string& target, std::span<const std::string> inputs);

}  // namespace galley::pipeline::builder
