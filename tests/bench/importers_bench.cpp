// Times each of galley's model readers beside Assimp, on large generated files or on the OBJ, GLB
// and FBX files of a folder. Both read from memory, and Assimp does no post-processing.
#include "importers/fbx/fbx_importer.hpp"
#include "importers/gltf/gltf_importer.hpp"
#include "importers/obj/obj_importer.hpp"
#include "pipeline/fbx/fbx_writer.hpp"
#include "pipeline/importers/gltf_file.hpp"
#include "support/memory_context.hpp"
#include "support/scratch_folder.hpp"

#include <galley/pipeline/text.hpp>

#include <fmt/format.h>
#include <assimp/Importer.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <ctime>

namespace {

using namespace galley::pipeline;
using namespace galley::test;

/// Two million triangles of hills.
struct Terrain {
    static constexpr std::uint32_t side = 1001;
    std::vector<glm::vec3> positions, normals;
    std::vector<glm::vec2> uvs;
    std::vector<std::uint32_t> indices;

    Terrain() {
        for (std::uint32_t i = 0; i < side * side; ++i) {
            const glm::vec2 uv = glm::vec2(i / side, i % side) / float{side};
            const float phase = 23 * uv.x + 11 * uv.y;
            positions.emplace_back(10 * uv.x, std::sin(phase) / 5, 10 * uv.y);
            normals.emplace_back(-0.46F * std::cos(phase), 1, -0.22F * std::cos(phase));
            uvs.push_back(uv);
            if (i / side == side - 1 || i % side == side - 1) continue;
            indices.insert(indices.end(), {i, i + 1, i + side + 1, i, i + side + 1, i + side});
        }
    }

    [[nodiscard]] std::string obj() const {
        std::string text;
        const auto out = std::back_inserter(text);
        for (const auto& p : positions)
            fmt::format_to(out, "v {:.6f} {:.6f} {:.6f}\n", p.x, p.y, p.z);
        for (const auto& uv : uvs) fmt::format_to(out, "vt {:.6f} {:.6f}\n", uv.x, uv.y);
        for (const auto& n : normals)
            fmt::format_to(out, "vn {:.5f} {:.5f} {:.5f}\n", n.x, n.y, n.z);
        for (std::size_t i = 0; i < indices.size(); i += 3) {
            fmt::format_to(out, "f {0}/{0}/{0} {1}/{1}/{1} {2}/{2}/{2}\n", indices[i] + 1,
                           indices[i + 1] + 1, indices[i + 2] + 1);
        }
        return text;
    }

    [[nodiscard]] std::string glb() const {
        GltfFile file;
        const auto add = [&]<class T>(const std::vector<T>& items, const char* type, int code) {
            file.accessor(fmt::format(
                R"("bufferView":{},"type":"{}","componentType":{},"count":{})",
                file.view({reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T)}),
                type, code, items.size()));
        };
        add(positions, "VEC3", 5126);
        add(normals, "VEC3", 5126);
        add(uvs, "VEC2", 5126);
        add(indices, "SCALAR", 5125);
        return file.glb(R"("scene":0,"scenes":[{"nodes":[0]}],"nodes":[{"mesh":0}],"meshes":[
            {"primitives":[{"attributes":{"POSITION":0,"NORMAL":1,"TEXCOORD_0":2},"indices":3}]}])");
    }
};

struct Milliseconds {
    double wall = INFINITY;
    double processor = INFINITY;
};

Milliseconds best_of_three(const auto& work) {
    using Clock = std::chrono::steady_clock;
    Milliseconds best;
    for (int run = 0; run < 3; ++run) {
        const auto start = Clock::now();
        const std::clock_t ticks = std::clock();
        work();
        best.processor = std::min(best.processor, 1e3 * (std::clock() - ticks) / CLOCKS_PER_SEC);
        best.wall = std::min(
            best.wall, std::chrono::duration<double, std::milli>(Clock::now() - start).count());
    }
    return best;
}

template <class Importer>
void race(const std::string& name, const std::string& bytes) {
    MemoryContext context;
    const SourceFile& file = context.add_file(name, bytes);
    const Milliseconds ours = best_of_three([&] { Importer::import(file, {}, context); });
    const Milliseconds theirs = best_of_three([&] {
        Assimp::Importer assimp;
        const std::string kind = name.substr(name.rfind('.') + 1);
        if (assimp.ReadFileFromMemory(bytes.data(), bytes.size(), 0, kind.c_str()) == nullptr) {
            throw std::runtime_error(std::string("Assimp: ") + assimp.GetErrorString());
        }
    });
    fmt::print("| {} | {:.1f} | {:.1f} ({:.1f}) | {:.1f} | {:.1f}x |\n", name,
               static_cast<double>(bytes.size()) / 1e6, ours.wall, ours.processor, theirs.wall,
               theirs.wall / ours.wall);
}

void race_folder(const std::filesystem::path& folder) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
        const std::string name = entry.path().filename();
        const std::string extension = ascii_lower(entry.path().extension().string());
        try {
            if (extension == ".obj") race<ObjImporter>(name, read_file(entry));
            if (extension == ".glb") race<GltfImporter>(name, read_file(entry));
            if (extension == ".fbx") race<FbxImporter>(name, read_file(entry));
        } catch (const std::exception& error) {
            fmt::print(stderr, "{}: {}\n", name, error.what());
        }
    }
}

}  // namespace

int main(int argc, char** argv) {
    fmt::print(
        "| File | MB | galley, ms (processor time) | Assimp, ms | Ratio "
        "|\n|---|---|---|---|---|\n");
    if (argc > 1) {
        race_folder(argv[1]);
        return 0;
    }
    const Terrain terrain;
    race<ObjImporter>("terrain.obj", terrain.obj());
    race<GltfImporter>("terrain.glb", terrain.glb());
    race<FbxImporter>("binary.fbx", grid_fbx(700, FbxEncoding::little_endian));
    race<FbxImporter>("text.fbx", grid_fbx(700, FbxEncoding::text));
}
