#include "export/model_images.hpp"

#include "export/lone_asset.hpp"
#include "export/texture_bytes.hpp"

#include <galley/folder_source.hpp>
#include <galley/pipeline/parallel.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <optional>

namespace galley::exporting {
namespace {

namespace fs = std::filesystem;

/// A cooked file does not know its own name, and so not where its names count from. Of the folders
/// above it that have every texture, this is the nearest with a build's records, or else the
/// nearest.
fs::path find_output_folder(const fs::path& cooked, std::span<const std::string_view> textures) {
    std::optional<fs::path> nearest;
    auto missing = textures.begin();
    fs::path folder = fs::absolute(cooked).lexically_normal();
    while (folder.has_relative_path()) {
        folder = folder.parent_path();
        auto source = FolderSource::open(folder.string());
        if (!source) continue;
        const auto lacked =
            std::ranges::find_if(textures, [&](auto name) { return !source->stamp(name); });
        missing = std::max(missing, lacked);

        std::error_code ignored;
        const bool has_records = fs::is_directory(folder / ".galley", ignored);
        if (lacked == textures.end() && (has_records || !nearest)) nearest = folder;
        if (has_records) break;
    }
    if (nearest) return *nearest;
    throw CommandError(CommandError::Fault::file, cooked,
                       fmt::format("its texture `{}` is in no output folder above it", *missing));
}

}  // namespace

std::vector<std::string> images_of(const Model& model, const fs::path& cooked) {
    const auto references = model.references();
    std::vector<std::string> images(references.size());
    std::vector<std::string_view> textures;
    for (const auto& [name, kind] : references) {
        if (kind == Texture::kind) textures.push_back(name);
    }
    if (textures.empty()) return images;

    const fs::path folder = find_output_folder(cooked, textures);
    ContentManager content(model.context());
    value_or_throw(content.mount(folder.string()), folder);
    pipeline::parallel_for(references.size(), [&](std::size_t index) {
        const auto& [name, kind] = references[index];
        if (kind != Texture::kind) return;
        const fs::path file = (folder / name) += format::cooked_extension;
        const Ref<Texture> texture = value_or_throw(content.load<Texture>(name), file);
        images[index] = texture_to_png(TextureBytes(*texture).data(), 0);
    });
    return images;
}

}  // namespace galley::exporting
