#include "fuzz/cook_source.hpp"

#include "fuzz/fuzz_target.hpp"
#include "fuzz/play_asset.hpp"
#include "writer/model_writer.hpp"

#include <galley/pipeline/image_importer.hpp>
#include <galley/pipeline/model_processor.hpp>
#include <galley/pipeline/texture_processor.hpp>

namespace galley::fuzz {

using namespace pipeline;

namespace {

/// Larger content is imported and checked, but would take too long to process.
constexpr std::size_t most_items = 4000;
constexpr std::size_t most_texels = 1024;

std::size_t item_count(const SceneContent& scene) {
    std::size_t count = scene.nodes.size();
    for (const MeshContent& mesh : scene.meshes) {
        for (const GeometryContent& geometry : mesh.geometries) count += geometry.indices.size();
    }
    for (const AnimationContent& clip : scene.animations) {
        for (const AnimationChannel& keys : clip.channels) count += keys.times.size();
    }
    return count;
}

void play_texture(TextureContent texture, std::size_t variant) {
    const TextureDescription& shape = texture.description;
    require(shape.width > 0 && shape.height > 0 && texture.mips.size() == shape.mips,
            "an image has texels in each mip");
    for (std::uint32_t mip = 0; mip < shape.mips; ++mip) {
        require(texture.mips[mip].size() == shape.mip_size(mip), "a mip has its stated size");
    }
    if (std::uint64_t{shape.width} * shape.height * shape.images() > most_texels) return;

    TextureSettings settings{.usage = static_cast<TextureUsage>(variant % 3)};
    // The encoders are slow, and see only texels.
    if (variant % 8 != 0) settings.format = PixelFormat::rgba8;
    if (variant % 5 == 0) settings.max_size = 4;
    test::MemoryContext context;
    CookedWriter file;
    TextureWriter::write(context.process<TextureProcessor>(std::move(texture), settings), file);
    play_fresh_file(std::move(file).finish(TextureWriter::kind));
}

}  // namespace

Bytes cook_model(SceneContent scene, std::size_t variant) {
    ModelSettings settings;
    settings.flatten = variant % 8 == 1;
    settings.quantize = variant % 8 != 2;
    settings.lods = variant % 8 == 3 ? 2 : 0;
    settings.meshlets = variant % 8 == 3;
    if (variant % 8 == 4) settings.tangents = Tangents::always;

    CompanionContext context;
    const ModelContent model = context.process<ModelProcessor>(std::move(scene), settings);
    CookedWriter file;
    ModelWriter::write(model, file);
    return std::move(file).finish(ModelWriter::kind);
}

void play_scene(SceneContent scene, std::size_t variant) {
    validate_scene(scene);
    if (item_count(scene) <= most_items) play_fresh_file(cook_model(std::move(scene), variant));
}

void fuzz_image(std::string_view file, std::string_view signature) {
    if (!file.starts_with(signature)) return;
    image_has_alpha(bytes_of(file));
    try {
        play_texture(decode_image_file(bytes_of(file)), std::hash<std::string_view>()(file));
    } catch (const ContentError&) {
        return;
    }
}

}  // namespace galley::fuzz
