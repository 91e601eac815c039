#include "builder/path_lookup.hpp"

#include "builder/paths.hpp"

#include <galley/pipeline/text.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <vector>

namespace galley::pipeline::builder {

namespace {

using Kind = SourceNode::Kind;
using Nodes = std::vector<SourceNode*>;

constexpr std::size_t longest_path = 4096;
constexpr std::size_t most_listed = 10;

std::string percent_decoded(std::string_view uri) {
    std::string decoded;
    for (std::size_t i = 0; i < uri.size(); ++i) {
        unsigned char byte = 0;
        const char* digits = uri.data() + i + 1;
        const bool escaped = uri[i] == '%' && i + 2 < uri.size() &&
                             std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
        decoded += escaped ? static_cast<char>(byte) : uri[i];
        if (escaped) i += 2;
    }
    return decoded;
}

/// The paths that a reference may mean, likeliest first.
std::vector<std::string> spellings_of(const FileReference& reference) {
    std::string_view written = reference.written;
    const bool is_url = ascii_lower(written.substr(0, 7)) == "file://";
    if (is_url) written.remove_prefix(7);
    std::vector<std::string> spellings{std::string(written)};
    if (is_url || reference.syntax == PathSyntax::uri) {
        spellings.insert(spellings.begin(), percent_decoded(written));
    }
    for (std::string& spelling : spellings) {
        spelling = to_utf8(spelling);
        std::ranges::replace(spelling, '\\', '/');
    }
    spellings.erase(std::unique(spellings.begin(), spellings.end()), spellings.end());
    return spellings;
}

bool is_absolute(std::string_view path) {
    return path.starts_with('/') || path.substr(1).starts_with(":/");
}

class Finder {
public:
    Finder(SourceTree& tree, const FileReference& reference,
           const std::function<std::optional<Digest>(SourceNode&)>& digest_of)
        : tree_(tree), reference_(reference), digest_of_(digest_of) {}

    /// Follows a path from a folder.
    std::optional<Lookup> as_written(SourceNode& start, std::string_view path) {
        const auto [folder, rest] = descent_for(start, path);
        if (folder == nullptr) return std::nullopt;
        if (const Nodes exact = descend(*folder, rest, true); !exact.empty()) {
            return Lookup{.name = exact.front()->name};
        }
        return choose(descend(*folder, rest, false), "the letter case differs");
    }

    std::optional<Lookup> nearest_namesake(std::string_view path, std::string_view source) {
        return choose(tree_.namesakes(leaf_of(path)).nearest(folder_of(source), path),
                      "it is the nearest file of that name");
    }

    [[nodiscard]] Lookup nothing() const {
        if (!left_the_roots_) return {};
        return {.warning = fmt::format("`{}` leads outside the root, where galley reads nothing; "
                                       "add its folder to `search_paths`",
                                       to_utf8(reference_.written))};
    }

private:
    /// A folder, and a path from there with no `..`. No folder if the path leaves the roots.
    std::pair<SourceNode*, std::string> descent_for(SourceNode& start, std::string_view path) {
        if (is_absolute(path) && !path.starts_with('/')) return {};
        const std::string normal = std::filesystem::path(path).lexically_normal().string();
        SourceNode* folder = &start;
        std::string_view rest = normal;
        for (; rest.starts_with("../") && folder->parent != nullptr; rest.remove_prefix(3)) {
            folder = folder->parent;
        }
        if (!rest.starts_with("../") && !rest.starts_with('/')) return {folder, std::string(rest)};

        const std::string absolute =
            (std::filesystem::path(folder->real_path) / rest).lexically_normal().string();
        if (const auto mount = tree_.mount_of(absolute)) {
            return {mount->first, std::string(mount->second)};
        }
        left_the_roots_ = left_the_roots_ || !rest.starts_with('/');
        return {};
    }

    Nodes descend(SourceNode& start, std::string_view path, bool exact_case) {
        Nodes reached{&start};
        for (const std::string_view part : split_path(path)) {
            for (SourceNode* folder : std::exchange(reached, {})) {
                for (const auto& child : tree_.children_named(*folder, part)) {
                    if (exact_case && child->leaf() != part) continue;
                    left_the_roots_ = left_the_roots_ || child->kind == Kind::outside_file ||
                                      child->kind == Kind::outside_folder;
                    SourceNode* next = tree_.resolve(*child);
                    if (next != nullptr && !std::ranges::contains(reached, next)) {
                        reached.push_back(next);
                    }
                }
            }
        }
        std::erase_if(reached, [](const SourceNode* node) { return node->kind != Kind::file; });
        return reached;
    }

    [[nodiscard]] std::optional<Lookup> choose(Nodes tied, std::string_view reason) const {
        if (tied.empty()) return std::nullopt;
        // A file that is both in the root and in a search path goes by the root's name for it.
        std::ranges::sort(tied, {}, [](const SourceNode* file) {
            return std::pair(file->name.starts_with('@'), std::string_view(file->name));
        });
        tied.erase(std::unique(tied.begin(), tied.end()), tied.end());
        const std::string written = to_utf8(reference_.written);
        const auto differ = [&](SourceNode* a, SourceNode* b) {
            return digest_of_(*a) != digest_of_(*b);
        };
        if (std::ranges::adjacent_find(tied, differ) == tied.end()) {
            return Lookup{.name = tied.front()->name,
                          .warning = fmt::format("using `{}` for `{}`: {}", tied.front()->name,
                                                 written, reason)};
        }
        std::string names;
        for (const SourceNode* file : std::span(tied).first(std::min(tied.size(), most_listed))) {
            names += fmt::format("{}`{}`", names.empty() ? "" : ", ", file->name);
        }
        if (tied.size() > most_listed)
            names += fmt::format(" and {} more", tied.size() - most_listed);
        return Lookup{.error =
                          fmt::format("`{}` could be any of {}, which differ; correct the path",
                                      written, names)};
    }

    SourceTree& tree_;
    const FileReference& reference_;
    const std::function<std::optional<Digest>(SourceNode&)>& digest_of_;
    bool left_the_roots_ = false;
};

}  // namespace

Lookup look_up(SourceTree& tree, const FileReference& reference, Search search,
               std::string_view source,
               const std::function<std::optional<Digest>(SourceNode&)>& digest_of) {
    if (reference.written.size() > longest_path) return {};
    std::vector<std::string> spellings = spellings_of(reference);
    std::erase(spellings, "");

    Nodes starts{tree.find(folder_of(reference.from))};
    if (search == Search::roots) {
        starts.push_back(&tree.root());
        starts.insert(starts.end(), tree.search_folders().begin(), tree.search_folders().end());
    }
    std::erase(starts, nullptr);

    Finder finder(tree, reference, digest_of);
    for (SourceNode* start : starts) {
        for (const std::string& path : spellings) {
            if (auto found = finder.as_written(*start, path)) return *found;
        }
    }
    if (search == Search::namesakes) {
        for (const std::string& path : spellings) {
            if (auto found = finder.nearest_namesake(path, source)) return *found;
        }
    }
    return finder.nothing();
}

}  // namespace galley::pipeline::builder
