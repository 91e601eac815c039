#include "unzipper.hpp"

#include "errors.hpp"

#define ZSTD_STATIC_LINKING_ONLY
#include <zstd.h>

namespace galley::detail {

Result<> Unzipper::unzip(std::span<const std::byte> frame, std::span<std::byte> out) noexcept {
    if (!decoder_) decoder_ = spare_.taken.exchange(true) ? &own_ : &spare_.decoder;
    if (decoder_->size() == 0) {
        auto memory = Memory::allocate(allocator_, ZSTD_estimateDCtxSize());
        if (!memory) return memory.error();
        *decoder_ = std::move(*memory);
        ZSTD_initStaticDCtx(decoder_->bytes().data(), decoder_->size());
    }
    // A static decoder lies at the start of its memory.
    auto* decoder = reinterpret_cast<ZSTD_DCtx*>(decoder_->bytes().data());
    if (ZSTD_decompressDCtx(decoder, out.data(), out.size(), frame.data(), frame.size()) !=
        out.size()) {
        return corrupt("compressed data is damaged");
    }
    return {};
}

}  // namespace galley::detail
