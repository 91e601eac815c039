#include "writer/blob_writer.hpp"

#include <galley/pipeline/write_section.hpp>

namespace galley::pipeline {

void BlobWriter::write(const Content& blob, CookedWriter& file) {
    write_section(file,
                  format::BlobSection{file.add_bytes(blob.bytes, Compression::where_it_pays)});
}

}  // namespace galley::pipeline
