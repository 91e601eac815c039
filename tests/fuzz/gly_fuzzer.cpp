// A .gly whose size and checksum are put right, through the runtime and then through the exports.
#include "export/commands.hpp"
#include "fuzz/fuzz_target.hpp"
#include "fuzz/play_asset.hpp"
#include "runtime/cooked_files.hpp"
#include "support/scratch_folder.hpp"

#include <cstring>

namespace galley::fuzz {
namespace {

format::Header reseal(std::string& file) {
    format::Header header;
    std::memcpy(&header, file.data(), sizeof header);
    header.data_size = file.size() - format::data_start(header.description_size);
    std::memcpy(file.data(), &header, sizeof header);
    test::reseal(file);
    return header;
}

void inspect_and_export(const std::string& file, format::Kind kind, std::size_t variant) {
    using namespace exporting;
    static const test::ScratchFolder folder;
    const std::filesystem::path cooked = folder.write("self.gly", file);
    try {
        inspect(cooked, variant % 2 == 0 ? InspectAs::json : InspectAs::text);
        if (kind == format::texture_kind) {
            export_asset(cooked, folder / std::array{"a.png", "a.dds", "a.ktx2"}[variant % 3], {});
        } else if (variant % 3 == 0) {
            export_asset(cooked, folder / "a.obj", {.clip = "0", .time = 0.25});
        } else {
            export_asset(cooked, folder / (variant % 3 == 1 ? "a.obj" : "a.glb"), {});
        }
    } catch (const CommandError& error) {
        require(std::strstr(error.what(), ": error: ") != nullptr, "a refusal is a diagnostic");
    }
}

}  // namespace

void run_input(std::string_view input) {
    if (input.size() < format::header_size) return (void)play_file(bytes_of(input));
    std::string file(input);
    const format::Kind kind = reseal(file).kind;
    // Files cost more than the rest, so one input in eight is exported.
    const std::size_t hash = std::hash<std::string>()(file);
    if (play_file(bytes_of(file)) && hash % 8 == 0) inspect_and_export(file, kind, hash / 8);
}

}  // namespace galley::fuzz
