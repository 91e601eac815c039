// The files that a build may read: those under the root and under the search paths. Each folder is
// listed once, when it is first needed, and every read goes through a listed entry.
#pragma once

#include "builder/digest.hpp"
#include "builder/files.hpp"
#include "builder/namesakes.hpp"
#include "builder/project_settings.hpp"

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace galley::pipeline::builder {

/// The first look that this build had at a file or folder.
struct Sighting {
    Stamp stamp;
    bool settled = false;
    std::optional<Digest> digest;
};

class SourceNode {
public:
    enum class Kind : std::uint8_t {
        file,
        folder,
        /// A link to a folder of the root, which goes by its own name.
        folder_alias,
        /// Links that lead out of the roots.
        outside_file,
        outside_folder,
        /// A link to nothing, a loop, a device or a pipe.
        unusable,
    };

    /// The path from the root. A search path outside the root appears as `@` and its last name.
    std::string name;
    /// From the working folder.
    std::string path;
    Kind kind = Kind::unusable;
    bool is_link = false;
    /// With no links. Set for folders and links alone.
    std::string real_path;
    SourceNode* parent = nullptr;
    /// Why a folder could not be listed, once that was tried.
    std::string listing_error;

    [[nodiscard]] std::string_view leaf() const { return leaf_; }

    /// Takes the stamp if none has been.
    Sighting sight();
    /// Keeps `seen` if it is the first sighting, or the digest of the same version.
    void note(const Sighting& seen);

private:
    friend class SourceTree;

    std::string_view leaf_;
    std::mutex mutex_;
    std::optional<Sighting> sighting_;
    std::once_flag listed_;
    bool is_listed_ = false;
    /// In order of `compare_names`, then of bytes.
    std::vector<std::unique_ptr<SourceNode>> children_;
};

/// Safe to call from any thread.
class SourceTree {
public:
    using Children = std::span<const std::unique_ptr<SourceNode>>;

    /// Leaves `out` out of every listing. Throws UsageError for a folder that is not there.
    SourceTree(const std::string& root, std::span<const SearchPath> search_paths,
               const std::string& out, bool follow_links);

    [[nodiscard]] SourceNode& root() const { return *mounts_.front(); }
    /// The folder of each search path, in order.
    [[nodiscard]] std::span<SourceNode* const> search_folders() const { return search_folders_; }

    Children children(SourceNode& folder);
    /// Those whose name is `leaf` in any letter case.
    Children children_named(SourceNode& folder, std::string_view leaf);
    /// What an alias stands for, or else the node itself.
    SourceNode* resolve(SourceNode& node);
    /// By exact name; null if there is none.
    SourceNode* find(std::string_view name);
    /// The root or search path that holds an absolute path, and the rest of that path.
    [[nodiscard]] std::optional<std::pair<SourceNode*, std::string_view>> mount_of(
        std::string_view absolute) const;

    /// Everything under `folder` but hidden entries, folders included.
    std::vector<SourceNode*> descendants(SourceNode& folder);
    /// The files of every root whose name is `leaf` in any letter case.
    const Namesakes& namesakes(std::string_view leaf);

    /// The path from the working folder that a name stands for.
    [[nodiscard]] std::string path_of(std::string_view name) const;

    /// Shows each folder that has been listed. Not to be called while other calls run.
    void for_each_listed(const std::function<void(SourceNode&)>& visit) const;
    /// What has been seen of `node`, without looking again. Not to be called while other calls run.
    static const std::optional<Sighting>& sighting_of(const SourceNode& node) {
        return node.sighting_;
    }

private:
    void add_search_path(const SearchPath& search_path);
    void list(SourceNode& folder);
    void classify_link(SourceNode& link) const;

    bool follow_links_;
    std::optional<std::string> real_out_;
    /// The root, then each search path that is outside it.
    std::vector<std::unique_ptr<SourceNode>> mounts_;
    std::vector<SourceNode*> search_folders_;
    std::once_flag indexed_;
    std::unordered_map<std::string, std::vector<SourceNode*>> files_by_leaf_;
    std::mutex namesakes_mutex_;
    std::unordered_map<std::string, Namesakes> namesakes_;
};

}  // namespace galley::pipeline::builder
