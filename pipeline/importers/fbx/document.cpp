#include "importers/fbx/document.hpp"

#include <galley/pipeline/content_error.hpp>
#include <galley/pipeline/text.hpp>

#include <fmt/core.h>

#include <charconv>

namespace galley::pipeline::fbx {

namespace {

constexpr std::string_view binary_magic = "Kaydara FBX Binary";
constexpr std::size_t byte_order_offset = 22;

Bytes read_with_final_zero(const SourceFile& file) {
    Bytes bytes(file.size() + 1);
    file.read(0, std::span(bytes).first(file.size()));
    bytes.back() = std::byte{0};
    return bytes;
}

Source identify(const Bytes& bytes) {
    const std::string_view text = as_text(std::span(bytes).first(bytes.size() - 1));
    if (text.empty()) throw ContentError("the file is empty");
    if (!text.starts_with(binary_magic)) return {text, Encoding::text};
    const bool big_endian = text.size() > byte_order_offset && text[byte_order_offset] != 0;
    return {text, big_endian ? Encoding::big_endian : Encoding::little_endian};
}

/// From a creator such as `Blender (stable FBX IO) - 2.93.1 - 4.22.0`.
int blender_version_in(std::string_view creator) {
    constexpr std::string_view lead = "Blender (stable FBX IO) - ";
    if (!creator.starts_with(lead)) return 0;
    const char* end = creator.data() + creator.size();
    std::uint8_t major = 0;
    std::uint8_t minor = 0;
    const char* dot = std::from_chars(creator.data() + lead.size(), end, major).ptr;
    if (dot != end) std::from_chars(dot + 1, end, minor);
    return major * 100 + minor;
}

bool counts_new_ticks(const Record& header) {
    constexpr double old_definition = 127;
    const Record* flags = header.find("OtherFlags");
    return header.number_of("FBXHeaderVersion", 0) >= 1004 && flags != nullptr &&
           flags->number_of("TCDefinition", old_definition) != old_definition;
}

}  // namespace

Document::Document(const SourceFile& file)
    : bytes_(read_with_final_zero(file)), source_(identify(bytes_)), tree_(source_) {
    version_ = source_.encoding == Encoding::text ? read_text_records(source_, tree_)
                                                  : read_binary_records(source_, tree_);
    if (version_ < 6000) {
        throw ContentError(fmt::format(
            "FBX version {} is too old; export the model again as FBX 2006 or later", version_));
    }
    for (const std::string_view section : {"Objects", "Connections"}) {
        if (root().find(section) == nullptr) {
            throw ContentError(
                fmt::format("the file is truncated, or is not FBX: it has no `{}`", section));
        }
    }
    if (const Record* header = root().find("FBXHeaderExtension")) {
        blender_version_ = blender_version_in(header->text_of("Creator"));
        if (counts_new_ticks(*header)) ticks_per_second_ = 141'120'000;
    }
}

}  // namespace galley::pipeline::fbx
