#include "astc.hpp"

#include <astcenc.h>

#include <compare>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace galley::pipeline::codecs {

namespace {

constexpr std::size_t block_bytes = 16;
constexpr astcenc_swizzle unswizzled{ASTCENC_SWZ_R, ASTCENC_SWZ_G, ASTCENC_SWZ_B, ASTCENC_SWZ_A};

struct Setup {
    std::uint32_t block_side = 0;
    astcenc_profile profile = ASTCENC_PRF_LDR;
    bool best = false;
    unsigned flags = 0;
    bool one_partition = false;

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
        if (setup.one_partition) config.tune_partition_count_limit = 1;
        astcenc_context* made = nullptr;
        check(astcenc_context_alloc(&config, 1, &made));
        context.reset(made);
    }
    return context.get();
}

void compress(const Setup& setup, const Rows& rows, std::span<std::byte> blocks) {
    void* slice = const_cast<std::byte*>(rows.bytes.data());
    astcenc_image image{rows.width, rows.height, 1, ASTCENC_TYPE_U8, &slice};
    check(astcenc_compress_image(context_for(setup), &image, &unswizzled,
                                 reinterpret_cast<std::uint8_t*>(blocks.data()), blocks.size(), 0));
}

bool has_opaque_endpoints(const Setup& setup, std::span<const std::byte> block) {
    astcenc_block_info about{};
    check(astcenc_get_block_info(context_for(setup),
                                 reinterpret_cast<const std::uint8_t*>(block.data()), &about));
    return about.is_constant_block ||
           std::ranges::all_of(std::span(about.color_endpoints, about.partition_count),
                               [](const auto& ends) { return ends[0][3] == 1 && ends[1][3] == 1; });
}

/// astcenc now and then gives one partition of an opaque block an alpha just under 1.
void restore_opacity(const Setup& setup, const Rows& rows, std::span<std::byte> blocks) {
    Setup simple = setup;
    simple.one_partition = true;
    const std::uint32_t side = setup.block_side;
    std::vector<Rgba8> texels;
    for (std::uint32_t top = 0; top < rows.height; top += side) {
        for (std::uint32_t left = 0; left < rows.width; left += side) {
            const std::span<std::byte> block = blocks.first(block_bytes);
            blocks = blocks.subspan(block_bytes);
            if (has_opaque_endpoints(setup, block)) continue;

            const std::uint32_t width = std::min(side, rows.width - left);
            const std::uint32_t height = std::min(side, rows.height - top);
            texels.resize(std::size_t{width} * height);
            for (std::size_t y = 0; y < height; ++y) {
                std::memcpy(&texels[y * width],
                            &rows.bytes[((top + y) * rows.width + left) * sizeof(Rgba8)],
                            width * sizeof(Rgba8));
            }
            if (std::ranges::all_of(texels, [](Rgba8 texel) { return texel[3] == 255; })) {
                compress(simple, {std::as_bytes(std::span(texels)), width, height}, block);
            }
        }
    }
}

}  // namespace

std::string_view astcenc_version() { return GALLEY_ASTCENC_VERSION; }

void encode_astc(std::uint32_t block_side, const EncodeOptions& options, const Rows& rows,
                 std::span<std::byte> blocks) {
    const Setup setup{block_side, options.srgb ? ASTCENC_PRF_LDR_SRGB : ASTCENC_PRF_LDR,
                      options.best, ASTCENC_FLG_SELF_DECOMPRESS_ONLY};
    compress(setup, rows, blocks);
    restore_opacity(setup, rows, blocks);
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
