#pragma once

#include "export/texture/texture_export.hpp"

#include <galley/texture.hpp>

#include <cstddef>
#include <vector>

namespace galley::exporting {

/// A texture's decoded blocks.
class TextureBytes {
public:
    /// Throws std::runtime_error.
    explicit TextureBytes(Texture& texture);
    TextureBytes(const TextureBytes&) = delete;
    TextureBytes& operator=(const TextureBytes&) = delete;

    [[nodiscard]] const TextureData& data() const { return data_; }

private:
    std::vector<std::vector<std::byte>> mips_;
    TextureData data_;
};

}  // namespace galley::exporting
