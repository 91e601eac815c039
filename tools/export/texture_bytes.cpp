#include "export/texture_bytes.hpp"

#include <stdexcept>

namespace galley::exporting {

TextureBytes::TextureBytes(Texture& texture) : data_{texture.description()} {
    const TextureDescription& shape = data_.description;
    for (std::uint32_t mip = 0; mip < shape.mips; ++mip) {
        const std::span bytes(mips_.emplace_back(shape.mip_size(mip)));
        const std::size_t size = shape.image_size(mip);
        for (std::uint32_t image = 0; image < shape.images(); ++image) {
            const Result<> done = texture.get_data(TextureRegion::whole(shape, mip, image),
                                                   bytes.subspan(image * size, size));
            if (!done) throw std::runtime_error(done.error().cause());
        }
        data_.mips.emplace_back(bytes);
    }
}

}  // namespace galley::exporting
