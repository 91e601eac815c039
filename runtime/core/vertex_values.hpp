#pragma once

#include <galley/format/vertex.hpp>

#include <cstddef>
#include <string_view>

namespace galley::detail {

/// Whether `name` is `stem` and a number, as `uv1` is.
[[nodiscard]] bool is_numbered(std::string_view name, std::string_view stem) noexcept;

/// The number stored at `bytes` in the CPU's byte order, before any normalising.
[[nodiscard]] double stored_value(format::ComponentType type, const std::byte* bytes) noexcept;

}  // namespace galley::detail
