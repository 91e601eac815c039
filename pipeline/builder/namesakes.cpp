#include "builder/namesakes.hpp"

#include "builder/paths.hpp"
#include "builder/source_tree.hpp"

#include <galley/pipeline/text.hpp>

#include <algorithm>
#include <limits>

namespace galley::pipeline::builder {

namespace {

std::string folders_outwards(std::string_view path) {
    std::vector<std::string_view> folders = split_path(folder_of(path));
    std::ranges::reverse(folders);
    std::string key;
    for (const std::string_view folder : folders) key += ascii_lower(folder) + '/';
    return key;
}

/// Shows `folder` and each one above it, with the steps up to it.
template <class Visit>
void climb(std::string_view folder, const Visit& visit) {
    for (std::size_t steps = 0;; ++steps, folder = folder_of(folder)) {
        visit(folder, steps);
        if (folder.empty() || folder == "/") return;
    }
}

}  // namespace

std::size_t folder_steps(std::string_view from, std::string_view to) {
    const auto start = split_path(from);
    const auto end = split_path(to);
    const auto [up, down] = std::ranges::mismatch(start, end);
    return (start.end() - up) + (end.end() - down);
}

Namesakes::Namesakes(std::span<SourceNode* const> files) {
    for (SourceNode* file : files) {
        const std::string key = folders_outwards(file->name);
        climb(folder_of(file->name), [&](std::string_view folder, std::size_t depth) {
            Shallowest& below = by_folder_[folder];
            if (below.files.empty() || depth < below.depth) below = {.depth = depth};
            if (depth == below.depth) below.files.emplace(key, file);
        });
    }
}

std::vector<SourceNode*> Namesakes::nearest(std::string_view folder,
                                            std::string_view written) const {
    std::vector<const Shallowest*> groups;
    std::size_t fewest = std::numeric_limits<std::size_t>::max();
    climb(folder, [&](std::string_view above, std::size_t steps_up) {
        const auto found = by_folder_.find(above);
        if (found == by_folder_.end()) return;
        const std::size_t steps = steps_up + found->second.depth;
        if (steps < fewest) groups.clear();
        fewest = std::min(fewest, steps);
        if (steps == fewest) groups.push_back(&found->second);
    });

    std::vector<SourceNode*> best;
    for (std::string ending = folders_outwards(written);;) {
        for (const Shallowest* group : groups) {
            for (auto file = group->files.lower_bound(ending);
                 file != group->files.end() && file->first.starts_with(ending); ++file) {
                best.push_back(file->second);
            }
        }
        if (!best.empty() || ending.empty()) return best;
        ending.pop_back();
        ending.resize(ending.rfind('/') + 1);
    }
}

}  // namespace galley::pipeline::builder
