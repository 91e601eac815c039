#pragma once

#include <galley/format/asset_name.hpp>
#include <galley/result.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace galley::detail {

using NameBuffer = std::array<char, format::max_name_size>;

/// Writes `name` as a `Source` is given it. Fails with `invalid_argument` if it is empty, too long,
/// absolute or has a `..` part.
Result<std::string_view> clean_name(std::string_view name, NameBuffer& buffer) noexcept;

[[nodiscard]] bool same_name(std::string_view a, std::string_view b) noexcept;
/// Equal for names that are the same.
[[nodiscard]] std::uint64_t hash_name(std::string_view name) noexcept;

}  // namespace galley::detail
