// Finds the file that a path means, however its author's machine spelled it.
#pragma once

#include "builder/source_tree.hpp"

#include <galley/pipeline/build_context.hpp>

#include <functional>
#include <string>
#include <string_view>

namespace galley::pipeline::builder {

struct Lookup {
    /// Empty if no file was found.
    std::string name;
    std::string warning;
    /// Set if files that differ tie.
    std::string error;

    void serialize(auto& archive) { archive(name, warning, error); }
};

/// `reference.from` is not empty. Namesakes compete by their distance from `source`, and tied ones
/// are compared through `digest_of`.
Lookup look_up(SourceTree& tree, const FileReference& reference, Search search,
               std::string_view source,
               const std::function<std::optional<Digest>(SourceNode&)>& digest_of);

}  // namespace galley::pipeline::builder
