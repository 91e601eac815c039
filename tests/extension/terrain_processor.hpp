#pragma once

#include <galley/pipeline/mesh_builder.hpp>
#include <galley/pipeline/model_processor.hpp>
#include <galley/pipeline/texture_content.hpp>

#include <cstring>

namespace studio {

using namespace galley::pipeline;

struct TerrainSettings {
    float spacing = 1;
    float height = 10;
    std::string texture;

    void declare(SettingList& list) {
        list.number("terrain_spacing", spacing, "Metres between texels", {.min = 0.001});
        list.number("terrain_height", height, "Metres at white");
        list.text("terrain_texture", texture, "An image to drape over the terrain");
    }
};

/// From 0 to 1.
inline float red_at(const TextureContent& image, std::size_t texel) {
    const std::span<const std::byte> bytes = image.image(0);
    if (image.description.format == PixelFormat::rgba8)
        return std::to_integer<int>(bytes[4 * texel]) / 255.0F;
    if (image.description.format != PixelFormat::rgba16) {
        throw ContentError("a height map must have 8 or 16 bits in each channel");
    }
    std::uint16_t red = 0;
    std::memcpy(&red, &bytes[8 * texel], sizeof red);
    return red / 65535.0F;
}

/// Makes a model of what the stock image importer read.
struct TerrainProcessor {
    static constexpr std::string_view name = "terrain";
    static constexpr std::string_view help = "Turns a height map into a model";
    static constexpr std::uint32_t version = 1;
    using Input = TextureContent;
    using Settings = TerrainSettings;

    static ModelContent process(Input image, const Settings& settings, BuildContext& context) {
        const std::uint32_t columns = image.description.width;
        const std::uint32_t rows = image.description.height;
        if (columns < 2 || rows < 2) throw ContentError("a height map needs at least 2x2 texels");

        SceneContent scene;
        MaterialContent ground{.name = "ground"};
        if (!settings.texture.empty()) ground.textures["base_color"].file = {settings.texture};

        MeshBuilder builder("terrain");
        builder.set_material(scene.add(std::move(ground)));
        const auto uv = builder.create_vertex_channel<glm::vec2>(channel::uv(0));
        for (std::uint32_t z = 0; z < rows; ++z) {
            for (std::uint32_t x = 0; x < columns; ++x) {
                builder.create_position({x * settings.spacing,
                                         red_at(image, z * columns + x) * settings.height,
                                         z * settings.spacing});
            }
        }
        image.mips.clear();  // Frees the texels before the heavy work.
        const auto add_corner = [&](std::uint32_t x, std::uint32_t z) {
            builder.set_vertex_channel_data(uv, {x / (columns - 1.0F), z / (rows - 1.0F)});
            builder.add_triangle_vertex(z * columns + x);
        };
        for (std::uint32_t z = 0; z + 1 < rows; ++z) {
            for (std::uint32_t x = 0; x + 1 < columns; ++x) {
                for (const auto& [right, down] :
                     {std::pair(0, 0), {0, 1}, {1, 0}, {1, 0}, {0, 1}, {1, 1}}) {
                    add_corner(x + right, z + down);
                }
            }
        }
        const MeshId mesh = scene.add(std::move(builder).finish_mesh());
        scene[scene.add_node("terrain")].mesh = mesh;

        // The stock processor makes normals, compresses, and has the texture cooked.
        return context.process<ModelProcessor>(std::move(scene));
    }
};

}  // namespace studio
