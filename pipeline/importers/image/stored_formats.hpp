#pragma once

#include "gpu_format_codes.hpp"
#include "stored_texels.hpp"

#include <optional>

namespace galley::pipeline::image {

struct CodedFormat {
    StoredFormat stored;
    bool srgb = false;
};

/// The format that `code` names in one container, which is `&FormatCodes::dxgi` or `::vulkan`.
std::optional<CodedFormat> find_stored_format(FormatCode FormatCodes::* container,
                                              std::uint64_t code);

}  // namespace galley::pipeline::image
