#pragma once

#include <galley/pipeline/build.hpp>

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace galley::pipeline {

struct PackOptions {
    /// A folder of cooked assets.
    std::string cooked;
    std::string pack;
    /// These and what they refer to; every asset if empty.
    std::vector<std::string> names;
    /// The packs that players have, in the order of mounting. With any, the pack is a patch.
    std::vector<std::string> bases;
    /// Whether a cooked file may be a link, as it is in a sandbox.
    bool follow_links = false;
    /// A build holds the folder, and the pack is about to wait for it.
    std::function<void()> on_wait = [] {};
};

struct PackResult {
    std::uint64_t assets = 0;
    /// In a patch, the assets that it marks as gone.
    std::uint64_t deleted = 0;
    std::uint64_t cooked_bytes = 0;
    std::uint64_t pack_bytes = 0;
};

/// Writes a .glypak, whole or not at all. The same assets give the same bytes. Throws FileError if
/// an asset is damaged or missing.
PackResult write_pack(const PackOptions& options);

}  // namespace galley::pipeline
