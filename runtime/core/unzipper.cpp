#include "unzipper.hpp"

#include "errors.hpp"

#define ZSTD_STATIC_LINKING_ONLY
#include <zstd.h>

namespace galley::detail {

Result<> Unzipper::unzip(std::span<const std::byte> frame, std::span<std::byte> out) noexcept {
    if (!decoder_) {
        auto memory = Memory::allocate(allocator_, ZSTD_estimateDCtxSize());
        if (!memory) return memory.error();
        memory_ = std::move(*memory);
        decoder_ = ZSTD_initStaticDCtx(memory_.bytes().data(), memory_.size());
    }
    if (ZSTD_decompressDCtx(decoder_, out.data(), out.size(), frame.data(), frame.size()) !=
        out.size()) {
        return corrupt("compressed data is damaged");
    }
    return {};
}

}  // namespace galley::detail
