#include "astc.hpp"

// The shared library has C names.
#define ASTCENC_DYNAMIC_LIBRARY
#include <astcenc.h>

#include <compare>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>

namespace galley::pipeline::codecs {

namespace {

constexpr astcenc_swizzle unswizzled{ASTCENC_SWZ_R, ASTCENC_SWZ_G, ASTCENC_SWZ_B, ASTCENC_SWZ_A};

struct Setup {
    std::uint32_t block_side = 0;
    astcenc_profile profile = ASTCENC_PRF_LDR;
    bool best = false;
    unsigned flags = 0;

    auto operator<=>(const Setup&) const = default;
};

struct FreeContext {
    void operator()(astcenc_context* context) const { astcenc_context_free(context); }
};

void check(astcenc_error status) {
    if (status != ASTCENC_SUCCESS) {
        throw std::runtime_error(std::string("astcenc failed: ") +
                                 astcenc_get_error_string(status));
    }
}

/// Each thread keeps its contexts: making one takes longer than encoding a small texture.
astcenc_context* context_for(const Setup& setup) {
    thread_local std::map<Setup, std::unique_ptr<astcenc_context, FreeContext>> contexts;
    auto& context = contexts[setup];
    if (!context) {
        astcenc_config config{};
        check(astcenc_config_init(setup.profile, setup.block_side, setup.block_side, 1,
                                  setup.best ? ASTCENC_PRE_MEDIUM : ASTCENC_PRE_FAST, setup.flags,
                                  &config));
        astcenc_context* made = nullptr;
        check(astcenc_context_alloc(&config, 1, &made));
        context.reset(made);
    }
    return context.get();
}

}  // namespace

void encode_astc(std::uint32_t block_side, const EncodeOptions& options, const Rows& rows,
                 std::span<std::byte> blocks) {
    astcenc_context* context =
        context_for({block_side, options.srgb ? ASTCENC_PRF_LDR_SRGB : ASTCENC_PRF_LDR,
                     options.best, ASTCENC_FLG_SELF_DECOMPRESS_ONLY});
    void* slice = const_cast<std::byte*>(rows.bytes.data());
    astcenc_image image{rows.width, rows.height, 1, ASTCENC_TYPE_U8, &slice};
    check(astcenc_compress_image(context, &image, &unswizzled,
                                 reinterpret_cast<std::uint8_t*>(blocks.data()), blocks.size(), 0));
}

void decode_astc(std::uint32_t block_side, std::span<const std::byte> blocks, std::uint32_t width,
                 std::uint32_t height, std::span<std::byte> texels) {
    astcenc_context* context =
        context_for({.block_side = block_side, .flags = ASTCENC_FLG_DECOMPRESS_ONLY});
    void* slice = texels.data();
    astcenc_image image{width, height, 1, ASTCENC_TYPE_U8, &slice};
    check(astcenc_decompress_image(context, reinterpret_cast<const std::uint8_t*>(blocks.data()),
                                   blocks.size(), &image, &unswizzled, 0));
}

}  // namespace galley::pipeline::codecs
