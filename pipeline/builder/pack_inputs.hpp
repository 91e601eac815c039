// What the pack writer reads: cooked files, and the index of an earlier pack. Failures throw
// FileError.
#pragma once

#include "builder/digest.hpp"

#include <galley/format/asset_name.hpp>
#include <galley/format/container.hpp>
#include <galley/format/pack.hpp>

#include <map>
#include <string>
#include <vector>

namespace galley::pipeline::builder {

template <class Value>
using ByAssetName = std::map<std::string, Value, format::NameLess>;

/// The path of each cooked file under `folder`.
ByAssetName<std::string> list_cooked_files(const std::string& folder, bool follow_links);

struct CookedFile {
    Bytes bytes;
    format::Header header;
    std::vector<std::string> references;
};

/// Checks the checksum.
CookedFile read_cooked_file(const std::string& path);

/// Lays a pack's entries over `entries`, as mounting it would.
void mount_pack_index(const std::string& path, ByAssetName<format::PackEntry>& entries);

/// For `PackHeader::checksum`. `index` starts with the header.
std::uint64_t checksum_after_header(std::string_view index);

}  // namespace galley::pipeline::builder
