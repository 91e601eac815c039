#include "support/catch.hpp"
#include "support/memory_context.hpp"

#include <galley/pipeline/image_importer.hpp>
#include <galley/pipeline/material_processor.hpp>

using namespace galley;
using namespace galley::pipeline;
using test::mentions;

namespace {

MaterialContent textured(std::string_view slot_name, const std::string& file,
                         TextureUsage usage = TextureUsage::color) {
    MaterialContent material{.name = "Wood"};
    material.textures[std::string(slot_name)] = {.file = {file}, .usage = usage};
    return material;
}

struct MaterialFiles : test::MemoryContext {
    MaterialSettings chosen;

    MaterialFiles() {
        for (const char* name : {"rgb.png", "rgba.png", "other.png"}) add_file(name, "");
        answers_by_file = {{"rgb.png", "no"}, {"rgba.png", "yes"}};
    }

    ModelMaterialContent run(MaterialContent material) {
        return process<MaterialProcessor>({std::move(material)}, chosen).at(0);
    }
    std::string asset_of(MaterialContent material) {
        return run(std::move(material)).texture_assets.begin()->second;
    }
};

}  // namespace

TEST_CASE("a texture is asked for as its slot and its material need it") {
    MaterialFiles project;
    CHECK(project.asset_of(textured(slot::base_color, "rgb.png")) == "rgb.png@color");
    CHECK(project.asset_of(textured(slot::base_color, "rgba.png")) == "rgba.png@color@opaque");
    CHECK(project.asset_of(textured(slot::normal, "rgba.png", TextureUsage::normal)) ==
          "rgba.png@normal");

    MaterialContent glass = textured(slot::base_color, "rgba.png");
    glass.alpha_mode = AlphaMode::blend;
    CHECK(project.asset_of(glass) == "rgba.png@color@opacity");

    MaterialContent glow = textured(slot::emissive, "rgba.png");
    glow.alpha_mode = AlphaMode::blend;
    CHECK(project.asset_of(glow) == "rgba.png@color@opaque");
}

TEST_CASE("a mask's cutoff reaches its texture, allowing for the material's own alpha", "[T3]") {
    MaterialFiles project;
    MaterialContent leaves = textured(slot::base_color, "rgba.png");
    leaves.alpha_mode = AlphaMode::mask;
    leaves.alpha_cutoff = 0.25F;
    CHECK(project.asset_of(leaves) == "rgba.png@color@opacity@cutoff0.25");
    leaves.shading = PbrMaterialContent{.base_color = {1, 1, 1, 0.5F}};
    CHECK(project.asset_of(leaves) == "rgba.png@color@opacity@cutoff0.5");
    leaves.alpha_cutoff = 0;
    CHECK(project.asset_of(leaves) == "rgba.png@color@opacity");
}

TEST_CASE("a missing texture is an error, or gets a placeholder that suits its slot") {
    MaterialFiles project;
    CHECK_THROWS_WITH(project.run(textured(slot::normal, "gone.png")),
                      mentions("`gone.png` was not found"));

    project.chosen.missing_textures = MissingTextures::warn;
    const auto placeholder = [&](std::string_view slot_name, TextureUsage usage) {
        project.run(textured(slot_name, "gone.png", usage));
        const TextureContent image = decode_image_file(*project.requests.back().embedded);
        std::vector<int> texel;
        for (const std::byte value : image.image(0)) texel.push_back(std::to_integer<int>(value));
        return texel;
    };
    CHECK(placeholder(slot::base_color, TextureUsage::color) == std::vector{255, 255, 255, 255});
    CHECK(placeholder(slot::emissive, TextureUsage::color) == std::vector{0, 0, 0, 255});
    CHECK(placeholder(slot::metallic_roughness, TextureUsage::data) ==
          std::vector{255, 255, 0, 255});
    CHECK(placeholder("clearcoat_normal", TextureUsage::normal) == std::vector{128, 128, 255, 255});
    CHECK(placeholder(slot::specular, TextureUsage::color) == std::vector{0, 0, 0, 255});
    REQUIRE(project.warnings.size() == 5);
    CHECK_THAT(project.warnings[0], mentions("gone.png"));
}

TEST_CASE("materials that share an image ask for it once") {
    MaterialFiles project;
    const std::vector materials(100, textured(slot::base_color, "rgb.png"));
    CHECK(project.process<MaterialProcessor>(materials).size() == 100);
    CHECK(project.requests.size() == 1);
}

TEST_CASE("materials draw alike when they differ only in name or in a path's spelling") {
    MaterialFiles project;
    const ModelMaterialContent first = project.run(textured(slot::base_color, "rgb.png"));
    const auto alike_after = [&](const auto& change) {
        MaterialContent material = first.material;
        change(material, material.textures.begin()->second);
        return project.run(material).draws_like(first);
    };
    CHECK(alike_after([](auto& material, auto&) { material.name = "Oak"; }));
    CHECK(alike_after([](auto&, auto& texture) { texture.file.from = "b.mtl"; }));
    CHECK_FALSE(alike_after([](auto&, auto& texture) { texture.file.written = "other.png"; }));
    CHECK_FALSE(
        alike_after([](auto&, auto& texture) { texture.sampler.wrap_v = format::Wrap::clamp; }));
    CHECK_FALSE(alike_after([](auto& material, auto&) { material.double_sided = true; }));
    CHECK_FALSE(alike_after([](auto& material, auto&) { material.opaque_data["sound"] = 1.0; }));
}

TEST_CASE("rules pick materials by name, and later ones win") {
    MaterialFiles project;
    const auto picks = [&](const std::string& pattern) {
        project.chosen.rules = {{.textures = {{"base_color", {"other.png"}}}},
                                {.name = pattern, .textures = {{"base_color", {""}}}}};
        MaterialContent material = textured(slot::base_color, "gone.png");
        material.name = "K木t/Wood [2]";
        return project.run(material).texture_assets.empty();
    };
    for (const char* pattern : {"K木t/Wood [2]", "*", "*o*]", "K?t*", "**2]*"})
        CHECK(picks(pattern));
    for (const char* pattern : {"Wood", "", "*o", "k木t*", "K木t/Wood [2]?", "K???t*"})
        CHECK_FALSE(picks(pattern));
}
