#include "builder/source_tree.hpp"

#include "builder/paths.hpp"

#include <galley/format/asset_name.hpp>
#include <galley/pipeline/parallel.hpp>
#include <galley/pipeline/text.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace galley::pipeline::builder {

namespace {

using Kind = SourceNode::Kind;

std::unique_ptr<SourceNode> make_mount(std::string name, std::string path, std::string real) {
    auto mount = std::make_unique<SourceNode>();
    mount->name = std::move(name);
    mount->path = std::move(path);
    mount->real_path = std::move(real);
    mount->kind = Kind::folder;
    return mount;
}

std::optional<std::string> real_folder(const std::string& path) {
    return status_of(path).kind == FileKind::folder ? real_path(path) : std::nullopt;
}

}  // namespace

Sighting SourceNode::sight() {
    const std::scoped_lock lock(mutex_);
    if (!sighting_) {
        const FileTime now = file_clock();
        const Stamp stamp = status_of(path).stamp;
        sighting_ = {stamp, is_settled(stamp, now)};
    }
    return *sighting_;
}

void SourceNode::note(const Sighting& seen) {
    const std::scoped_lock lock(mutex_);
    if (!sighting_) sighting_ = seen;
    if (sighting_->stamp == seen.stamp && !sighting_->digest) sighting_->digest = seen.digest;
}

SourceTree::SourceTree(const std::string& root, std::span<const SearchPath> search_paths,
                       const std::string& out, bool follow_links)
    : follow_links_(follow_links), real_out_(real_path(out)) {
    const std::optional<std::string> real = real_folder(root);
    if (!real) throw UsageError(root, "there is no such folder");
    mounts_.push_back(make_mount("", root, *real));
    // A listing judges links by all of the roots, so they come before any look-up.
    for (const SearchPath& search_path : search_paths) add_search_path(search_path);
    for (const SearchPath& search_path : search_paths) {
        const std::string folder = *real_path(path_of(search_path.path));
        const auto [mount, rest] = *mount_of(folder);
        if (SourceNode* node = find(join_path(mount->name, rest))) search_folders_.push_back(node);
    }
}

void SourceTree::add_search_path(const SearchPath& search_path) {
    const std::string path = path_of(search_path.path);
    const std::optional<std::string> real = real_folder(path);
    if (!real) {
        throw UsageError(search_path.place,
                         fmt::format("`search_paths`: there is no folder `{}`", search_path.path));
    }
    if (mount_of(*real)) return;

    // Named as written where that gives a name, since the real folder may differ between machines.
    const std::vector<std::string_view> parts = split_path(search_path.path);
    const std::string stem =
        parts.empty() || parts.back() == ".." ? "up" : std::string(parts.back());
    std::string name = '@' + stem;
    const auto has_name = [&](const auto& mount) {
        return std::is_eq(format::compare_names(mount->name, name));
    };
    for (int number = 2; std::ranges::any_of(mounts_, has_name) ||
                         status_of(join_path(root().path, name)).kind != FileKind::missing;
         ++number) {
        name = fmt::format("@{}-{}", stem, number);
    }
    mounts_.push_back(make_mount(name, path, *real));
}

void SourceTree::classify_link(SourceNode& link) const {
    const FileKind target = status_of(link.path).kind;
    link.is_link = true;
    link.sight();
    link.real_path = real_path(link.path).value_or("");
    const bool allowed = follow_links_ || mount_of(link.real_path);
    if (target == FileKind::file) link.kind = allowed ? Kind::file : Kind::outside_file;
    if (target != FileKind::folder) return;

    // A hidden folder is not scanned, so the link is its only name.
    const auto name = path_within(link.real_path, root().real_path);
    if (name && !name->starts_with('.') && !name->contains("/.")) {
        link.kind = Kind::folder_alias;
        return;
    }
    for (const SourceNode* above = link.parent; above != nullptr; above = above->parent) {
        if (path_within(above->real_path, link.real_path)) return;
    }
    link.kind = allowed ? Kind::folder : Kind::outside_folder;
}

void SourceTree::list(SourceNode& folder) {
    folder.sight();
    folder.is_listed_ = true;
    std::vector<FolderEntry> entries;
    try {
        entries = list_folder(folder.path);
    } catch (const FileError& error) {
        folder.listing_error = error.what();
    }
    std::ranges::sort(entries, listing_order, &FolderEntry::leaf);

    folder.children_.reserve(entries.size());
    for (const FolderEntry& entry : entries) {
        auto node = std::make_unique<SourceNode>();
        node->name = join_path(folder.name, entry.leaf);
        node->path = join_path(folder.path, entry.leaf);
        node->leaf_ = leaf_of(node->name);
        node->parent = &folder;
        if (entry.kind == FileKind::file) node->kind = Kind::file;
        if (entry.kind == FileKind::link) classify_link(*node);
        if (entry.kind == FileKind::folder) {
            node->kind = Kind::folder;
            node->real_path = join_path(folder.real_path, entry.leaf);
            // A search path may hold the root, whose files keep their own names.
            const auto is_here = [&](const auto& at) { return at->real_path == node->real_path; };
            if (std::ranges::any_of(mounts_, is_here)) continue;
        }
        if (node->real_path == real_out_) node->kind = Kind::unusable;
        folder.children_.push_back(std::move(node));
    }
}

SourceTree::Children SourceTree::children(SourceNode& folder) {
    if (folder.kind != Kind::folder) return {};
    std::call_once(folder.listed_, [&] { list(folder); });
    return folder.children_;
}

SourceTree::Children SourceTree::children_named(SourceNode& folder, std::string_view leaf) {
    const Children all = children(folder);
    return std::ranges::equal_range(all, leaf, format::NameLess(),
                                    [](const auto& node) { return node->leaf(); });
}

SourceNode* SourceTree::resolve(SourceNode& node) {
    if (node.kind != Kind::folder_alias) return &node;
    return find(*path_within(node.real_path, root().real_path));
}

SourceNode* SourceTree::find(std::string_view name) {
    SourceNode* node = &root();
    for (const auto& mount : std::span(mounts_).subspan(1)) {
        if (const auto rest = path_within(name, mount->name)) {
            node = mount.get();
            name = *rest;
            break;
        }
    }
    for (const std::string_view part : split_path(name)) {
        const Children alike = children_named(*node, part);
        const auto found = std::ranges::find(alike, part, [](auto& it) { return it->leaf(); });
        if (found == alike.end()) return nullptr;
        node = found->get();
    }
    return node;
}

std::optional<std::pair<SourceNode*, std::string_view>> SourceTree::mount_of(
    std::string_view absolute) const {
    for (const auto& mount : mounts_) {
        if (const auto rest = path_within(absolute, mount->real_path))
            return {{mount.get(), *rest}};
    }
    return std::nullopt;
}

std::vector<SourceNode*> SourceTree::descendants(SourceNode& folder) {
    std::vector<SourceNode*> found;
    for (std::vector<SourceNode*> level{&folder}; !level.empty();) {
        parallel_ranges(level.size(), 8, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i) children(*level[i]);
        });
        for (SourceNode* parent : std::exchange(level, {})) {
            for (const auto& child : children(*parent)) {
                if (child->leaf().starts_with('.') || child->real_path == real_out_) continue;
                found.push_back(child.get());
                if (child->kind == Kind::folder) level.push_back(child.get());
            }
        }
    }
    return found;
}

const Namesakes& SourceTree::namesakes(std::string_view leaf) {
    std::call_once(indexed_, [&] {
        std::vector<SourceNode*> tops = search_folders_;
        tops.push_back(&root());
        for (SourceNode* top : tops) {
            for (SourceNode* node : descendants(*top)) {
                if (node->kind == Kind::file) {
                    files_by_leaf_[ascii_lower(node->leaf())].push_back(node);
                }
            }
        }
    });
    const std::string key = ascii_lower(leaf);
    const std::scoped_lock lock(namesakes_mutex_);
    return namesakes_.try_emplace(key, files_by_leaf_[key]).first->second;
}

std::string SourceTree::path_of(std::string_view name) const {
    if (name.starts_with('/')) return std::string(name);
    for (const auto& mount : std::span(mounts_).subspan(1)) {
        if (const auto rest = path_within(name, mount->name)) return join_path(mount->path, *rest);
    }
    return join_path(root().path, name);
}

void SourceTree::for_each_listed(const std::function<void(SourceNode&)>& visit) const {
    std::vector<SourceNode*> pending;
    pending.reserve(mounts_.size());
    for (const auto& mount : mounts_) pending.push_back(mount.get());
    while (!pending.empty()) {
        SourceNode& folder = *pending.back();
        pending.pop_back();
        if (!folder.is_listed_) continue;
        visit(folder);
        for (const auto& child : folder.children_) pending.push_back(child.get());
    }
}

}  // namespace galley::pipeline::builder
