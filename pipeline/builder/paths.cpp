#include "builder/paths.hpp"

#include <galley/format/asset_name.hpp>
#include <galley/pipeline/text.hpp>

#include <algorithm>

namespace galley::pipeline::builder {

std::string join_path(std::string_view folder, std::string_view leaf) {
    std::string path;
    path.reserve(folder.size() + leaf.size() + 1);
    path = folder;
    if (!folder.empty() && !leaf.empty() && !folder.ends_with('/')) path += '/';
    path += leaf;
    return path;
}

std::string_view leaf_of(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string_view folder_of(std::string_view path) {
    const std::size_t slash = path.rfind('/');
    return slash == std::string_view::npos ? "" : path.substr(0, std::max<std::size_t>(slash, 1));
}

std::string containing_folder(std::string_view path) {
    const std::string_view folder = folder_of(path);
    return std::string(folder.empty() ? "." : folder);
}

std::string extension_of(std::string_view path) {
    const std::string_view leaf = leaf_of(path);
    return ascii_lower(leaf.substr(std::min(leaf.rfind('.'), leaf.size())));
}

std::vector<std::string_view> split_path(std::string_view path) {
    std::vector<std::string_view> parts;
    while (!path.empty()) {
        const std::string_view part = path.substr(0, path.find('/'));
        if (!part.empty() && part != ".") parts.push_back(part);
        path.remove_prefix(std::min(part.size() + 1, path.size()));
    }
    return parts;
}

std::optional<std::string_view> path_within(std::string_view path, std::string_view folder) {
    if (!path.starts_with(folder)) return std::nullopt;
    path.remove_prefix(folder.size());
    if (path.empty() || folder.ends_with('/')) return path;
    return path.starts_with('/') ? std::optional(path.substr(1)) : std::nullopt;
}

bool listing_order(std::string_view a, std::string_view b) {
    const auto order = format::compare_names(a, b);
    return std::is_neq(order) ? std::is_lt(order) : a < b;
}

bool is_contained(std::string_view name) {
    const std::vector<std::string_view> parts = split_path(name);
    return !parts.empty() && !name.starts_with('/') && !name.contains('\0') &&
           !std::ranges::contains(parts, "..");
}

}  // namespace galley::pipeline::builder
