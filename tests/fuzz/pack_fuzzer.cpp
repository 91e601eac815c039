// A .glypak whose size and checksum are put right, as a mount and as the base of a patch.
#include "fuzz/fuzz_target.hpp"
#include "fuzz/play_asset.hpp"
#include "runtime/cooked_files.hpp"
#include "support/scratch_folder.hpp"

#include <galley/pack_source.hpp>
#include <galley/pipeline/pack.hpp>

#include <cstring>

namespace galley::fuzz {
namespace {

std::string resealed(std::string_view input) {
    std::string file(input);
    format::PackHeader header;
    if (file.size() < sizeof header) return file;
    std::memcpy(&header, file.data(), sizeof header);
    header.size = file.size();
    std::memcpy(file.data(), &header, sizeof header);
    test::reseal(file, pack_index_end(header));
    return file;
}

void play_pack(const std::string& path) {
    auto pack = PackSource::open(path);
    if (!pack) return;
    for (const format::PackEntry& entry : pack->entries()) {
        const std::string_view name = pack->name_of(entry);
        require(bool(pack->stamp(name)) != pack->deletes(name), "an entry is found by its name");
        (void)play_asset(*pack, name);
    }
}

}  // namespace

void run_input(std::string_view input) {
    static const test::ScratchFolder folder;
    static const auto cooked = folder.write("out/a.gly", test::cook_blob("a")).parent_path();
    const std::string base = folder.write("base.glypak", resealed(input));
    play_pack(base);

    const std::string patch = folder / "patch.glypak";
    try {
        pipeline::write_pack({.cooked = cooked, .pack = patch, .bases = {base}});
    } catch (const pipeline::FileError&) {
        return;
    }
    require(bool(PackSource::open(patch)), "a patch that was written can be mounted");
}

}  // namespace galley::fuzz
