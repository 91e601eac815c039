#pragma once

#include <libdeflate.h>

#include <cstddef>
#include <memory>
#include <new>
#include <span>

namespace galley::pipeline::image {

/// Whether `stream` is sound and holds exactly the bytes that fill `to`.
inline bool inflate_zlib(std::span<const std::byte> stream, std::span<std::byte> to) {
    const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> zlib(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (!zlib) throw std::bad_alloc();
    return libdeflate_zlib_decompress(zlib.get(), stream.data(), stream.size(), to.data(),
                                      to.size(), nullptr) == LIBDEFLATE_SUCCESS;
}

}  // namespace galley::pipeline::image
