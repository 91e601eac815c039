// Each of galley's model readers beside Assimp, on large generated files or on the largest of each
// format in a folder. Both read from memory, and Assimp does no post-processing.
#include "importers/fbx/fbx_importer.hpp"
#include "importers/gltf/gltf_importer.hpp"
#include "importers/obj/obj_importer.hpp"
#include "inputs.hpp"
#include "pipeline/fbx/fbx_writer.hpp"
#include "support/memory_context.hpp"

#include <fmt/core.h>
#include <assimp/Importer.hpp>

#include <algorithm>

namespace galley::bench {

namespace {

template <class Importer>
void race_reader(const std::string& name, const std::string& bytes) {
    test::MemoryContext context;
    const pipeline::SourceFile& file = context.add_file(name, bytes);
    const double ours = least_seconds([&] { Importer::import(file, {}, context); });
    const double theirs = least_seconds([&] {
        Assimp::Importer assimp;
        const std::string kind = name.substr(name.rfind('.') + 1);
        if (assimp.ReadFileFromMemory(bytes.data(), bytes.size(), 0, kind.c_str()) == nullptr) {
            throw std::runtime_error(name + ": Assimp: " + assimp.GetErrorString());
        }
    });
    print_race(fmt::format("Read `{}` ({:.1f} MB)", name, bytes.size() / 1e6), ours, "Assimp",
               theirs);
}

template <class Importer>
void race_largest(const Path& folder, std::string_view extension) {
    const std::vector<Path> files = files_under(folder, extension);
    if (files.empty()) return;
    const Path largest =
        std::ranges::max(files, {}, [](const Path& file) { return file_size(file); });
    race_reader<Importer>(largest.filename(), test::read_file(largest));
}

}  // namespace

void importers(const Path& folder) {
    using namespace pipeline;
    if (!folder.empty()) {
        race_largest<ObjImporter>(folder, ".obj");
        race_largest<GltfImporter>(folder, ".glb");
        race_largest<FbxImporter>(folder, ".fbx");
        return;
    }
    race_reader<ObjImporter>("terrain.obj", terrain_obj(1001));
    race_reader<GltfImporter>("terrain.glb", terrain_glb(1001));
    race_reader<FbxImporter>("binary.fbx", test::grid_fbx(700, test::FbxEncoding::little_endian));
    race_reader<FbxImporter>("text.fbx", test::grid_fbx(700, test::FbxEncoding::text));
}

}  // namespace galley::bench
