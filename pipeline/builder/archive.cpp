#include "builder/archive.hpp"

#include <xxhash.h>

#include <variant>

namespace galley::pipeline::builder {

namespace {

/// Raised with any change to a stored struct, which makes older frames read as damaged.
constexpr std::uint64_t encoding_version = 1;
constexpr std::size_t frame_header_size = 16;
constexpr int deepest_value = 32;

std::uint64_t checksum_of(std::string_view payload) {
    return XXH3_64bits_withSeed(payload.data(), payload.size(), encoding_version);
}

}  // namespace

void Encoder::put(const std::string_view& text) {
    put(static_cast<std::uint32_t>(text.size()));
    bytes += text;
}

void Encoder::put(const SettingValue& value) {
    put(static_cast<std::uint8_t>(value.value.index()));
    std::visit([this](const auto& held) { this->put(held); }, value.value);
}

void Decoder::get(SettingValue& value) {
    if (++depth_ > deepest_value) throw DamagedData();
    switch (next<std::uint8_t>()) {
        case 0: get(value.value.emplace<0>()); break;
        case 1: get(value.value.emplace<1>()); break;
        case 2: get(value.value.emplace<2>()); break;
        case 3: get(value.value.emplace<3>()); break;
        case 4: get(value.value.emplace<4>()); break;
        default: throw DamagedData();
    }
    --depth_;
}

std::string make_frame(std::string_view payload) {
    return encode(std::uint64_t{payload.size()}, checksum_of(payload)).append(payload);
}

std::optional<std::string_view> take_frame(std::string_view& bytes) {
    if (bytes.size() < frame_header_size) return std::nullopt;
    Decoder header(bytes);
    const auto size = header.next<std::uint64_t>();
    const std::string_view payload = bytes.substr(frame_header_size, size);
    if (payload.size() != size || header.next<std::uint64_t>() != checksum_of(payload)) {
        return std::nullopt;
    }
    bytes.remove_prefix(frame_header_size + size);
    return payload;
}

}  // namespace galley::pipeline::builder
