#include "importers/assimp/worker/conversion.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

namespace galley::pipeline::assimp {

namespace {

struct MapKind {
    aiTextureType type;
    std::string_view slot;
    TextureUsage usage;
};

/// Of two for one slot, the first wins.
constexpr auto map_kinds = std::to_array<MapKind>({
    {aiTextureType_BASE_COLOR, slot::base_color, TextureUsage::color},
    {aiTextureType_DIFFUSE, slot::base_color, TextureUsage::color},
    {aiTextureType_NORMALS, slot::normal, TextureUsage::normal},
    {aiTextureType_NORMAL_CAMERA, slot::normal, TextureUsage::normal},
    {aiTextureType_HEIGHT, slot::normal, TextureUsage::normal},
    {aiTextureType_SPECULAR, slot::specular, TextureUsage::color},
    {aiTextureType_EMISSION_COLOR, slot::emissive, TextureUsage::color},
    {aiTextureType_EMISSIVE, slot::emissive, TextureUsage::color},
    {aiTextureType_OPACITY, slot::opacity, TextureUsage::data},
    {aiTextureType_AMBIENT_OCCLUSION, slot::occlusion, TextureUsage::data},
    {aiTextureType_LIGHTMAP, slot::occlusion, TextureUsage::data},
    {aiTextureType_DISPLACEMENT, slot::height, TextureUsage::data},
    {aiTextureType_METALNESS, slot::metallic, TextureUsage::data},
    {aiTextureType_DIFFUSE_ROUGHNESS, slot::roughness, TextureUsage::data},
    {aiTextureType_SHININESS, "specular_power", TextureUsage::data},
    {aiTextureType_REFLECTION, "reflection", TextureUsage::color},
});

/// An image file's bytes. Bare texels, which are BGRA from the top row down, become a TGA file.
Bytes image_file(const aiTexture& texture) {
    const auto* data = reinterpret_cast<const std::byte*>(texture.pcData);
    if (texture.mHeight == 0) return {data, data + texture.mWidth};
    if (std::max(texture.mWidth, texture.mHeight) > UINT16_MAX) {
        throw ContentError("an embedded image is too large");
    }
    const std::array<unsigned, 18> header = {0,
                                             0,
                                             2,
                                             0,
                                             0,
                                             0,
                                             0,
                                             0,
                                             0,
                                             0,
                                             0,
                                             0,
                                             texture.mWidth & 0xffU,
                                             texture.mWidth >> 8U,
                                             texture.mHeight & 0xffU,
                                             texture.mHeight >> 8U,
                                             32,
                                             0x28};
    Bytes file(header.size());
    std::ranges::transform(header, file.begin(), [](unsigned value) { return std::byte(value); });
    file.insert(file.end(), data, data + std::size_t{4} * texture.mWidth * texture.mHeight);
    return file;
}

format::Wrap wrap_of(int mode) {
    if (mode == aiTextureMapMode_Mirror) return format::Wrap::mirror;
    return mode == aiTextureMapMode_Wrap ? format::Wrap::repeat : format::Wrap::clamp;
}

/// Assimp scales and then turns about the image's centre, with V pointing up.
TextureTransform transform_of(const aiUVTransform& from) {
    const float c = std::cos(from.mRotation);
    const float s = std::sin(from.mRotation);
    const float top = from.mScaling.y - 0.5F;
    return {.offset = {from.mTranslation.x + 0.5F - 0.5F * c - top * s,
                       0.5F - from.mTranslation.y + 0.5F * s - top * c},
            .rotation = from.mRotation,
            .scale = {from.mScaling.x, from.mScaling.y}};
}

class MaterialConverter {
public:
    MaterialConverter(const Conversion& conversion, const aiMaterial& from, EmbeddedImages& images)
        : conversion_(conversion), from_(from), images_(images) {}

    MaterialContent convert() {
        material_.name = text_of(get(AI_MATKEY_NAME, aiString()));
        material_.double_sided = get(AI_MATKEY_TWOSIDED, 0) != 0;
        material_.unlit = get(AI_MATKEY_SHADING_MODEL, 0) == aiShadingMode_NoShading;
        for (const MapKind& kind : map_kinds) add_texture(kind);

        // No artist makes a mesh invisible, but several exporters write opacity the wrong way up.
        float alpha = get(AI_MATKEY_OPACITY, 1.0F);
        if (!(alpha > 0 && alpha < 1)) alpha = 1;
        if (alpha < 1 || has_map(slot::opacity)) material_.alpha_mode = AlphaMode::blend;
        drop_if_same(slot::opacity, slot::base_color);
        if (conversion_.is_gltf()) {
            convert_gltf();
        } else {
            material_.shading = BasicMaterialContent{
                .diffuse = color(AI_MATKEY_COLOR_DIFFUSE, slot::base_color, 1),
                .alpha = alpha,
                .emissive = color(AI_MATKEY_COLOR_EMISSIVE, slot::emissive, 0),
                .specular = color(AI_MATKEY_COLOR_SPECULAR, slot::specular, 0) *
                            std::min(1.0F, get(AI_MATKEY_SHININESS_STRENGTH, 1.0F)),
                .specular_power = std::max(1.0F, get(AI_MATKEY_SHININESS, 16.0F))};
        }
        return std::move(material_);
    }

private:
    template <class Value>
    Value get(const char* key, unsigned type, unsigned index, Value fallback) const {
        from_.Get(key, type, index, fallback);
        return fallback;
    }

    [[nodiscard]] bool has_map(std::string_view name) const {
        return material_.textures.contains(name);
    }

    /// In most formats a map replaces its colour.
    glm::vec3 color(const char* key, unsigned type, unsigned index, std::string_view map,
                    float fallback) const {
        const aiColor3D value = get(key, type, index, aiColor3D(fallback));
        const bool multiplies = conversion_.extension == ".x" || conversion_.extension == ".obj" ||
                                conversion_.is_gltf();
        if (has_map(map) && (!multiplies || value.IsBlack())) return glm::vec3(1);
        return {value.r, value.g, value.b};
    }

    bool drop_if_same(std::string_view name, std::string_view other) {
        auto& textures = material_.textures;
        if (!has_map(name) || !has_map(other)) return false;
        if (textures.find(name)->second.file != textures.find(other)->second.file) return false;
        textures.erase(textures.find(name));
        return true;
    }

    void convert_gltf() {
        const aiColor4D base = get(AI_MATKEY_BASE_COLOR, aiColor4D(1));
        material_.shading =
            PbrMaterialContent{.base_color = {base.r, base.g, base.b, base.a},
                               .metallic = get(AI_MATKEY_METALLIC_FACTOR, 1.0F),
                               .roughness = get(AI_MATKEY_ROUGHNESS_FACTOR, 1.0F),
                               .emissive = color(AI_MATKEY_COLOR_EMISSIVE, slot::emissive, 0)};
        const std::string mode = text_of(get("$mat.gltf.alphaMode", 0, 0, aiString()));
        material_.alpha_mode = mode == "BLEND"  ? AlphaMode::blend
                               : mode == "MASK" ? AlphaMode::mask
                                                : AlphaMode::opaque;
        material_.alpha_cutoff = get("$mat.gltf.alphaCutoff", 0, 0, 0.5F);
        if (drop_if_same(slot::metallic, slot::roughness)) {
            auto packed = material_.textures.extract(std::string(slot::roughness));
            packed.key() = slot::metallic_roughness;
            material_.textures.insert(std::move(packed));
        }
    }

    void add_texture(const MapKind& kind) {
        const aiString path = get(AI_MATKEY_TEXTURE(kind.type, 0), aiString());
        if (path.length == 0 || has_map(kind.slot)) return;
        // Assimp names an image that it expects the game to supply, as for a Quake model's skin.
        if (std::string_view(path.C_Str()).starts_with("$texture_dummy")) return;

        TextureReference texture{
            .file = FileReference{.written = text_of(path),
                                  .syntax =
                                      conversion_.is_gltf() ? PathSyntax::uri : PathSyntax::plain},
            .usage = kind.usage,
            .uv_set =
                static_cast<std::uint32_t>(std::max(0, get(AI_MATKEY_UVWSRC(kind.type, 0), 0))),
            .sampler = {.wrap_u = wrap_of(get(AI_MATKEY_MAPPINGMODE_U(kind.type, 0), 0)),
                        .wrap_v = wrap_of(get(AI_MATKEY_MAPPINGMODE_V(kind.type, 0), 0))},
            .transform = transform_of(get(AI_MATKEY_UVTRANSFORM(kind.type, 0), aiUVTransform()))};
        if (const aiTexture* embedded = conversion_.from.GetEmbeddedTexture(path.C_Str())) {
            auto& bytes = images_[embedded];
            if (!bytes) bytes = std::make_shared<const Bytes>(image_file(*embedded));
            texture.embedded = bytes;
        }
        material_.textures.emplace(kind.slot, std::move(texture));
    }

    const Conversion& conversion_;
    const aiMaterial& from_;
    EmbeddedImages& images_;
    MaterialContent material_;
};

}  // namespace

std::optional<MaterialContent> convert_material(const Conversion& conversion,
                                                const aiMaterial& material,
                                                EmbeddedImages& images) {
    MaterialContent converted = MaterialConverter(conversion, material, images).convert();
    if (converted.name == AI_DEFAULT_MATERIAL_NAME && converted.textures.empty())
        return std::nullopt;
    return converted;
}

}  // namespace galley::pipeline::assimp
