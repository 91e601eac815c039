#include "asset_name.hpp"

#include <galley/format/asset_name.hpp>

#include "errors.hpp"

#include <algorithm>

namespace galley::detail {
namespace {

bool is_slash(char c) noexcept { return c == '/' || c == '\\'; }

}  // namespace

Result<std::string_view> clean_name(std::string_view name, NameBuffer& buffer) noexcept {
    const auto refuse = [name](const char* cause) { return invalid_argument(cause).in(name); };
    if (name.size() > buffer.size()) return refuse("an asset's name has at most 1024 bytes");
    if (name.contains('\0')) return refuse("the name has a null character");

    std::size_t size = 0;
    std::size_t parts = 0;
    for (std::size_t start = 0; start < name.size();) {
        std::size_t end = start;
        while (end < name.size() && !is_slash(name[end])) ++end;
        const std::string_view part(name.data() + start, end - start);
        start = end + 1;

        if (part == ".." || end == 0) return refuse("the name leads outside the content");
        if (part.empty() || part == ".") continue;
        if (++parts > format::max_name_parts) return refuse("an asset's name has at most 64 parts");
        if (size > 0) buffer[size++] = '/';
        std::ranges::copy(part, buffer.data() + size);
        size += part.size();
    }
    if (size == 0) return refuse("the name is empty");
    return std::string_view(buffer.data(), size);
}

bool same_name(std::string_view a, std::string_view b) noexcept {
    return a.size() == b.size() && (a == b || std::is_eq(format::compare_names(a, b)));
}

std::uint64_t hash_name(std::string_view name) noexcept {
    // FNV-1a, with the high half folded in because a table takes the low bits.
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const char c : name) hash = (hash ^ format::fold_name_char(c)) * 0x100000001b3;
    return hash ^ (hash >> 32U);
}

}  // namespace galley::detail
