#include <galley/pipeline/texture_processor.hpp>
#include <galley/pipeline/write_section.hpp>

#include <utility>
#include <vector>

namespace galley::pipeline {

void TextureWriter::write(const TextureContent& texture, CookedWriter& file) {
    const format::PixelFormatInfo& pixels = info(texture.description.format);
    std::vector<format::Block> mips;
    mips.reserve(texture.mips.size());
    for (const Bytes& mip : texture.mips) {
        mips.push_back(file.add_bytes(mip, Compression::where_it_pays, pixels.block_bytes));
    }
    const format::TextureSection section{texture.description, file.keep(std::move(mips))};
    if (!section.is_valid()) throw ContentError("the texture's mips do not fit its description");
    write_section(file, section);
}

}  // namespace galley::pipeline
