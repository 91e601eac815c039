#include <galley/blob.hpp>

#include <galley/asset_reader.hpp>

namespace galley {

Result<> Blob::read(AssetReader& reader) noexcept {
    format::BlobSection section;
    if (auto done = reader.read_section(section); !done) return done;
    const auto bytes = reader.decode({section.bytes});
    if (!bytes) return bytes.error();
    bytes_ = *bytes;
    reader.release_file();
    return {};
}

}  // namespace galley
