#include "export/lone_asset.hpp"

#include <galley/detail/file.hpp>

namespace galley::exporting {

void fail(const std::filesystem::path& file, const Error& error) {
    throw CommandError(CommandError::Fault::file, file, error.cause());
}

std::string kind_name(format::Kind kind) {
    if (kind == format::model_kind) return "model";
    if (kind == format::texture_kind) return "texture";
    if (kind == format::effect_kind) return "effect";
    if (kind == format::raw_kind) return "raw";

    std::string name;
    for (unsigned shift = 0; shift < 32; shift += 8) {
        const auto c = static_cast<char>(static_cast<std::uint32_t>(kind) >> shift);
        name += c >= ' ' && c <= '~' ? c : '?';
    }
    return name;
}

LoneAsset::LoneAsset(const std::filesystem::path& file) : file_(file) {
    const auto opened = value_or_throw(detail::File::open(file.string()), file);
    const auto status = value_or_throw(opened.status(), file);
    if (status.type != detail::FileStatus::Type::file) {
        throw CommandError(CommandError::Fault::command, file, "not a file; name one .gly");
    }
    own_bytes_ = value_or_throw(opened.read(0, status.size, default_allocator()), file);
    open(own_bytes_.bytes());
}

LoneAsset::LoneAsset(std::filesystem::path file, std::span<const std::byte> bytes)
    : file_(std::move(file)) {
    open(bytes);
}

void LoneAsset::open(std::span<const std::byte> bytes) {
    const CookedFile cooked = value_or_throw(CookedFile::open(bytes), file_);
    kind_ = cooked.header.kind;
    references_ = value_or_throw(cooked.read_references(arena_), file_);
    in_memory_ = {"asset", bytes};
    value_or_throw(content_.mount(source_), file_);
}

}  // namespace galley::exporting
