// Does with a cooked asset all that a game might, and requires that it be safe.
#pragma once

#include <galley/result.hpp>
#include <galley/source.hpp>

#include <cstddef>
#include <span>
#include <string_view>

namespace galley::fuzz {

/// Loads `name` as each kind of asset, then decodes, uploads, draws and animates what loads.
/// Returns the runtime's refusal, if it makes one. What `source` lacks is stood in for.
Result<> play_asset(Source& source, std::string_view name);

/// The same for a whole .gly, whose name is `self`.
Result<> play_file(std::span<const std::byte> file);

/// Requires that the runtime take a file that the pipeline wrote.
void play_fresh_file(std::span<const std::byte> file);

}  // namespace galley::fuzz
