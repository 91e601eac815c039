// Paths and asset names as text, with forward slashes.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace galley::pipeline::builder {

/// Either part may be empty.
std::string join_path(std::string_view folder, std::string_view leaf);

std::string_view leaf_of(std::string_view path);
/// Empty if the path has no slash.
std::string_view folder_of(std::string_view path);
/// The folder to open for a path that the user gave: `.` if it has no slash.
std::string containing_folder(std::string_view path);
/// In lower case, with its dot; or empty.
std::string extension_of(std::string_view path);

/// The parts between slashes, less empty ones and `.`.
std::vector<std::string_view> split_path(std::string_view path);

/// `path` from `folder`, if it is that folder or lies in it. Both are absolute and normal.
std::optional<std::string_view> path_within(std::string_view path, std::string_view folder);

/// The order of `compare_names`, and then of bytes.
bool listing_order(std::string_view a, std::string_view b);

/// Whether `name` stays inside any folder that it is joined to.
bool is_contained(std::string_view name);

}  // namespace galley::pipeline::builder
