#include "importers/gltf/document.hpp"

#include <galley/pipeline/limits.hpp>
#include <galley/pipeline/parallel.hpp>
#include <galley/pipeline/text.hpp>

#include "importers/gltf/data_uri.hpp"
#include "importers/gltf/meshopt.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace galley::pipeline::gltf {

static_assert(std::endian::native == std::endian::little, "glTF data is read as it is stored");

namespace {

/// Up to this size, one read is cheaper than one for each accessor.
constexpr std::uint64_t read_whole_below = std::uint64_t{8} << 20U;

constexpr std::string_view meshopt_extension = "EXT_meshopt_compression";

constexpr auto known_extensions = std::to_array<std::string_view>({
    meshopt_extension,
    "EXT_mesh_gpu_instancing",
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_diffuse_transmission",
    "KHR_materials_dispersion",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
    "KHR_xmp_json_ld",
    "MSFT_texture_dds",
});

constexpr std::uint32_t glb_magic = 0x46546c67;
constexpr std::uint32_t json_chunk = 0x4e4f534a;
constexpr std::uint32_t binary_chunk = 0x004e4942;

template <std::size_t count>
std::array<std::uint32_t, count> words_at(const ByteRange& file, std::uint64_t offset) {
    std::array<std::uint32_t, count> words{};
    if (!file.holds(offset, sizeof words)) throw ContentError("the GLB file is cut short");
    file.part(offset, sizeof words).copy_to(std::as_writable_bytes(std::span(words)));
    return words;
}

/// The bytes that a buffer view, or its compressed form, names.
ByteRange range_in(const std::vector<ByteRange>& buffers, const Json& view) {
    const ByteRange buffer = view["buffer"].in(buffers);
    const std::uint64_t offset = view["byteOffset"].whole(0);
    const std::uint64_t size = view["byteLength"].whole();
    if (!buffer.holds(offset, size)) view.fail("reaches past the end of its buffer");
    return buffer.part(offset, size);
}

}  // namespace

ByteRange ByteRange::part(std::uint64_t offset, std::uint64_t size) const noexcept {
    ByteRange result = *this;
    result.offset_ += offset;
    result.size_ = size;
    return result;
}

void ByteRange::copy_to(std::span<std::byte> out) const {
    if (file_ != nullptr) {
        file_->read(offset_, out);
    } else {
        std::copy_n(memory_ + offset_, size_, out.data());
    }
}

std::span<const std::byte> ByteRange::view(Bytes& scratch) const {
    if (file_ == nullptr) return {memory_ + offset_, size_};
    scratch.resize(size_);
    copy_to(scratch);
    return scratch;
}

Document::Document(const SourceFile& source, BuildContext& context) {
    ByteRange json = open(source);
    if (json.size() >= 4 && words_at<1>(json, 0)[0] == glb_magic) json = split_glb(json);
    if (json.size() > limits::whole_file_bytes) {
        throw ContentError("the JSON is past the limit of 4 GiB; export the data as a .bin file");
    }
    {
        Bytes scratch;
        std::string_view text = as_text(json.view(scratch));
        while (text.ends_with('\0')) text.remove_suffix(1);
        json_.emplace(text);
    }
    check_version_and_extensions();

    std::vector<ByteRange> buffers;
    for (const Json& buffer : root()["buffers"].items()) {
        const bool is_first = buffers.empty();
        buffers.push_back(find_buffer(buffer, is_first, context));
    }
    find_views(buffers);
    accessors_ = root()["accessors"].items();
}

void Document::account_for(std::uint64_t bytes) const {
    const std::uint64_t allowed = (std::uint64_t{256} << 20U) + 1024 * source_bytes_;
    if (bytes > allowed || decoded_bytes_.fetch_add(bytes) + bytes > allowed) {
        throw ContentError(
            "the data unpacks to over 1024 times the size of the files; a `count` is wrong, or too "
            "much is repeated");
    }
}

ByteRange Document::open(const SourceFile& file) {
    const auto [entry, is_new] = files_.try_emplace(file.name(), file);
    if (!is_new) return entry->second;
    source_bytes_ += file.size();
    if (file.size() < read_whole_below) {
        entry->second = ByteRange(loaded_.emplace_back(file.read_all()));
    }
    return entry->second;
}

/// Returns the JSON chunk.
ByteRange Document::split_glb(const ByteRange& file) {
    const auto [magic, version, length] = words_at<3>(file, 0);
    if (version != 2) {
        throw ContentError(fmt::format("the GLB is of version {}; export it as glTF 2.0", version));
    }
    if (length > file.size()) {
        throw ContentError(
            fmt::format("the GLB file is cut short: it has {} of {} bytes", file.size(), length));
    }
    std::uint64_t offset = 12;
    const auto next_chunk = [&](std::uint32_t wanted) -> std::optional<ByteRange> {
        const auto [size, type] = words_at<2>(file, offset);
        if (!file.holds(offset + 8, size)) throw ContentError("a chunk of the GLB is cut short");
        const ByteRange chunk = file.part(offset + 8, size);
        offset += 8 + std::uint64_t{size};
        return type == wanted ? std::optional(chunk) : std::nullopt;
    };
    const std::optional<ByteRange> json = next_chunk(json_chunk);
    if (!json) throw ContentError("the GLB does not begin with a JSON chunk");
    if (offset + 8 <= length) binary_chunk_ = next_chunk(binary_chunk);
    return *json;
}

void Document::check_version_and_extensions() const {
    const Json asset = root()["asset"];
    if (!asset) throw ContentError("the JSON is not a glTF 2.0 document: it has no `asset`");
    // Some exporters of glTF 1 wrote a number.
    const std::string version = asset["version"].type() == Json::Type::number
                                    ? asset["version"].minified()
                                    : std::string(asset["version"].text());
    if (!version.starts_with('2') || asset["minVersion"].text("2.0") != "2.0") {
        throw ContentError(fmt::format("the file is glTF {}; export it as glTF 2.0", version));
    }
    for (const Json& required : root()["extensionsRequired"].items()) {
        if (!std::ranges::contains(known_extensions, required.text())) {
            throw ContentError(fmt::format(
                "the file requires the extension {}, which galley does not read; export without it",
                required.text()));
        }
    }
}

ByteRange Document::find_buffer(const Json& buffer, bool is_first, BuildContext& context) {
    const Json uri = buffer["uri"];
    if (buffer.extension(meshopt_extension)["fallback"].flag(false)) return {};
    ByteRange bytes;
    std::string holder = "its data";
    if (!uri) {
        // Only compressed views may name a buffer that has no data.
        if (!is_first || !binary_chunk_) return {};
        bytes = *binary_chunk_;
    } else if (auto decoded = decode_data_uri(uri)) {
        bytes = ByteRange(loaded_.emplace_back(std::move(*decoded)));
    } else {
        const auto name = context.locate(
            {.written = std::string(uri.text()), .syntax = PathSyntax::uri}, Search::nowhere_else);
        if (!name) throw ContentError(fmt::format("cannot find the buffer `{}`", uri.text()));
        bytes = open(context.open(*name));
        holder = "`" + *name + "`";
        if (bytes.size() == 0) throw ContentError({.file = *name}, "the file is empty");
    }
    const std::uint64_t size = buffer["byteLength"].whole();
    if (size > bytes.size()) {
        buffer.fail(fmt::format("is cut short: {} has {} of {} bytes", holder, bytes.size(), size));
    }
    return bytes;
}

void Document::find_views(const std::vector<ByteRange>& buffers) {
    struct Compressed {
        std::size_t view;
        Json extension;
        Bytes* decoded;
    };
    std::vector<Compressed> compressed;
    for (const Json& view : root()["bufferViews"].items()) {
        const Json extension = view.extension(meshopt_extension);
        if (extension) compressed.push_back({views_.size(), extension, &loaded_.emplace_back()});
        const std::uint64_t stride = view["byteStride"].whole(0);
        if (stride > 65536) view["byteStride"].fail("is too large");
        views_.push_back({range_in(buffers, extension ? extension : view), stride});
    }
    for_each(compressed.size(), [&](std::size_t i) {
        const Compressed& item = compressed[i];
        ByteRange& bytes = views_[item.view].bytes;
        *item.decoded = decode_meshopt(*this, item.extension, bytes);
        bytes = ByteRange(*item.decoded);
    });
}

void Document::for_each(std::size_t count, const std::function<void(std::size_t)>& body) const {
    if (source_bytes_ > (1U << 20U)) return parallel_for(count, body);
    for (std::size_t i = 0; i < count; ++i) body(i);
}

}  // namespace galley::pipeline::gltf
