#include "builder/pack_inputs.hpp"

#include "builder/archive.hpp"
#include "builder/paths.hpp"

#include <fmt/core.h>
#include <xxhash.h>

namespace galley::pipeline::builder {

namespace {

std::vector<std::string> references_in(std::string_view description) {
    std::vector<std::string> names;
    for (Decoder sections(description); !sections.at_end();) {
        const auto tag = sections.next<format::Tag>();
        Decoder section(sections.next<std::string_view>());
        if (tag != format::ReferenceSection::tag) continue;
        section.take(sizeof format::little_endian_mark);
        for (auto count = section.next<std::uint64_t>(); count > 0; --count) {
            names.emplace_back(section.take(section.next<std::uint64_t>()));
            section.take(sizeof(format::Kind));
        }
    }
    return names;
}

Bytes read_start(const File& file, std::uint64_t size) {
    if (size > file.status().stamp.size) throw DamagedData();
    Bytes bytes(size);
    file.read(0, bytes);
    return bytes;
}

}  // namespace

std::uint64_t checksum_after_header(std::string_view index) {
    index.remove_prefix(format::checksum_start);
    return XXH3_64bits(index.data(), index.size());
}

ByAssetName<std::string> list_cooked_files(const std::string& folder, bool follow_links) {
    ByAssetName<std::string> paths;
    for (std::vector<std::string> pending{""}; !pending.empty();) {
        const std::string parent = std::move(pending.back());
        pending.pop_back();
        for (const FolderEntry& entry : list_folder(join_path(folder, parent))) {
            std::string name = join_path(parent, entry.leaf);
            if (entry.kind == FileKind::folder) pending.push_back(name);
            if (entry.kind == FileKind::folder || !name.ends_with(format::cooked_extension))
                continue;
            const std::string path = join_path(folder, name);
            if (entry.kind == FileKind::link && !follow_links) {
                throw FileError(path, "this is a link; `--follow-links` allows that");
            }
            name.resize(name.size() - format::cooked_extension.size());
            const auto [other, is_new] = paths.emplace(name, path);
            if (is_new) continue;
            throw FileError(path,
                            fmt::format("the name differs only in case from `{}`", other->first));
        }
    }
    return paths;
}

CookedFile read_cooked_file(const std::string& path) {
    try {
        const File file = File::open_to_read(path);
        CookedFile cooked{.bytes = read_start(file, file.status().stamp.size)};
        Decoder decoder(chars_of(cooked.bytes));
        decoder(cooked.header);
        if (cooked.header.magic != format::magic ||
            cooked.header.checksum != checksum_after_header(chars_of(cooked.bytes))) {
            throw DamagedData();
        }
        cooked.references = references_in(decoder.take(cooked.header.description_size));
        return cooked;
    } catch (const DamagedData&) {
        throw FileError(path, "the cooked file is damaged; build again");
    }
}

void mount_pack_index(const std::string& path, ByAssetName<format::PackEntry>& entries) {
    try {
        const File file = File::open_to_read(path);
        const auto header = Decoder(chars_of(read_start(file, format::pack_header_size)))
                                .next<format::PackHeader>();
        if (header.magic != format::pack_magic || header.version != format::pack_version) {
            throw DamagedData();
        }
        const Bytes bytes = read_start(file, format::pack_index_end(header));
        const std::string_view index = chars_of(bytes);
        if (header.checksum != checksum_after_header(index)) throw DamagedData();

        Decoder stored(index.substr(format::pack_header_size));
        std::string previous;
        for (std::uint32_t i = 0; i < header.entry_count; ++i) {
            const auto entry = stored.next<format::PackEntry>();
            Decoder names(index.substr(format::pack_names_start(header)));
            names.take(entry.name_offset);
            const std::string name(names.take(entry.name_size));
            if (!is_known(entry.encoding) || !format::NameLess()(previous, name))
                throw DamagedData();
            previous = name;
            entries.erase(name);
            if (entry.encoding != format::PackEncoding::deleted) entries.emplace(name, entry);
        }
    } catch (const DamagedData&) {
        throw FileError(path, "the file is damaged, or is no pack of this version");
    }
}

}  // namespace galley::pipeline::builder
