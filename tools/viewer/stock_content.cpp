#include "stock_content.hpp"

#include "failure.hpp"

namespace galley::viewer {
namespace {

Ref<Texture> make_white(DeviceContext& context, std::uint32_t faces, std::uint32_t layers) {
    const TextureDescription description{.width = 1, .height = 1, .faces = faces, .layers = layers};
    Ref<Texture> texture = check(Texture::create(context, description));
    constexpr std::array<std::uint8_t, 4> white{255, 255, 255, 255};
    for (std::uint32_t image = 0; image < description.images(); ++image) {
        check(texture->set_data(TextureRegion::whole(description, 0, image), std::span(white)));
    }
    return texture;
}

}  // namespace

StockContent::StockContent(DeviceContext& context)
    : content_(context),
      plane_(make_white(context, 1, 1)),
      plane_array_(make_white(context, 1, 2)),
      cube_(make_white(context, format::cube_faces, 1)) {
    check(content_.mount(source_));
}

Effect& StockContent::effect_for(const Material& material) {
    if (material.effect) return *material.effect;
    const bool pbr = material.values->shading == format::Shading::pbr;
    Ref<Effect>& effect = pbr ? pbr_ : basic_;
    if (!effect) effect = check(content_.load<Effect>(pbr ? "pbr.effect" : "basic.effect"));
    return *effect;
}

Texture* StockContent::blank(format::ImageShape shape) const {
    switch (shape) {
        case format::ImageShape::plane: return plane_.get();
        case format::ImageShape::plane_array: return plane_array_.get();
        case format::ImageShape::cube: return cube_.get();
        default: return nullptr;
    }
}

}  // namespace galley::viewer
