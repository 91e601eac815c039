#include <galley/result.hpp>

#include "errors.hpp"

#include <algorithm>

namespace galley {

Error Error::in(std::string_view name) const noexcept {
    Error named = *this;
    if (asset_size_ != 0) return named;

    if (name.size() > asset_.size()) {
        name.remove_prefix(name.size() - asset_.size());
        // Start on a whole UTF-8 character.
        while (!name.empty() && (static_cast<unsigned char>(name.front()) & 0xc0U) == 0x80U) {
            name.remove_prefix(1);
        }
    }
    std::ranges::copy(name, named.asset_.begin());
    named.asset_size_ = static_cast<std::uint8_t>(name.size());
    return named;
}

namespace detail {

Error corrupt(const char* cause) noexcept { return {ErrorCode::corrupt, cause}; }
Error invalid_argument(const char* cause) noexcept { return {ErrorCode::invalid_argument, cause}; }
Error invalid_call(const char* cause) noexcept { return {ErrorCode::invalid_call, cause}; }

}  // namespace detail
}  // namespace galley
