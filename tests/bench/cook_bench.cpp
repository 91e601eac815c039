// Whole commands beside gltfpack, Assimp and Ninja, and at ten times the size.
#include "inputs.hpp"

#include <fmt/core.h>

namespace galley::bench {

namespace {

namespace fs = std::filesystem;
using test::ScratchFolder;

/// At the precision nearest to galley's, so that sizes compare.
const std::string gltfpack = "gltfpack -cc -kn -vp 14 -vt 13 -vn 10";
const std::string build = "galley build src -o out";
const std::string on_every_core = "xargs -0 -P $(nproc) -I F ";

void large_model(const std::string& name, const std::string& bytes) {
    const ScratchFolder folder;
    folder.write("src/" + name, bytes);
    write_terrain_material(folder, "src");
    const auto costs = race(
        folder.path(), {"cat src/* >/dev/null", gltfpack + " -o peer.glb -i src/" + name, build});
    print_race(fmt::format("Cook 2M triangles, `{}` ({:.0f} MB)", name, bytes.size() / 1e6),
               costs[2].seconds, "gltfpack", costs[1].seconds,
               fmt::format("{:.2f} of its memory, {:.2f} of its size; reading takes {}",
                           costs[2].peak_bytes / costs[1].peak_bytes,
                           double(fs::file_size(folder / ("out/" + name + ".gly"))) /
                               fs::file_size(folder / "peer.glb"),
                           milliseconds(costs[0].seconds)));
}

void small_models(const Path& real) {
    const ScratchFolder folder;
    write_small_models(folder, real, 500);
    auto costs = race(
        folder.path(),
        {build, "cd src; printf '%s\\0' *.glb | " + on_every_core + gltfpack + " -i F -o ../out/F",
         "cp src/* out"});
    print_race("Cook 500 small models", costs[0].seconds, "gltfpack on every core",
               costs[1].seconds, "copying them takes " + milliseconds(costs[2].seconds));

    folder.write("src/one.glb", terrain_glb(20));
    costs = race(folder.path(), {"galley cook src/one.glb -o out",
                                 gltfpack + " -i src/one.glb -o out/one.glb", "env true"});
    print_row("`galley cook` of one small model", milliseconds(costs[0].seconds),
              "gltfpack, " + milliseconds(costs[1].seconds),
              fmt::format("{} apart; starting `true` takes {}",
                          milliseconds(costs[0].seconds - costs[1].seconds),
                          milliseconds(costs[2].seconds)));
}

/// The files of one format under `real`, or else terrains that Assimp converts to it.
void other_format(const Path& real, const std::string& extension) {
    const ScratchFolder folder;
    std::vector<Path> files = files_under(real, "." + extension);
    for (std::size_t i = 0; i < files.size(); ++i) {
        folder.write(fmt::format("src/{}.{}", i, extension), test::read_file(files[i]));
    }
    std::string prepare = "rm -rf out; mkdir out";
    if (files.empty()) {
        files.resize(8);
        folder.write("terrain.glb", terrain_glb(100));
        prepare += fmt::format(
            "; [ -d src ] || (mkdir src; for i in $(seq 8); do assimp export terrain.glb "
            "src/$i.{}; done)",
            extension);
    }
    // Neither side cooks images, and a file that Assimp cannot read costs it next to nothing.
    const auto costs = race(
        folder.path(),
        {build + " --set missing_textures=warn --set texture_format=rgba8 --set mipmaps=false",
         "cd src; printf '%s\\0' * | " + on_every_core + "assimp export F ../out/F.glb || true"},
        prepare);
    print_race(fmt::format("Cook {} .{} files", files.size(), extension), costs[0].seconds,
               "`assimp export` on every core", costs[1].seconds);
}

/// `write(folder, factor)` fills `src` for a factor of 1 and then of 10.
void ten_times(std::string_view work, const std::function<void(const ScratchFolder&, int)>& write) {
    std::vector<Cost> costs;
    for (const int factor : {1, 10}) {
        const ScratchFolder folder;
        write(folder, factor);
        costs.push_back(race(folder.path(), {build})[0]);
    }
    print_row(
        work, milliseconds(costs[1].seconds), "a tenth of it, " + milliseconds(costs[0].seconds),
        fmt::format("{:.1f}x the time, {:.1f}x the memory", costs[1].seconds / costs[0].seconds,
                    costs[1].peak_bytes / costs[0].peak_bytes));
}

void nothing_to_do(int assets) {
    const ScratchFolder folder;
    std::string rules = "rule cp\n  command = cp $in $out\n";
    for (int i = 0; i < assets; ++i) {
        const std::string name = fmt::format("kit{}/m{}.obj", i / 100, i);
        folder.write("src/" + name, fmt::format("v 0 0 0\nv 1 0 0\nv 1 1 {}\nf 1 2 3\n", i));
        rules += fmt::format("build copies/{0}: cp src/{0}\n", name);
    }
    folder.write("build.ninja", rules);
    const auto costs = race(folder.path(), {build, "ninja"}, ":");
    print_race(fmt::format("Nothing to do among {},000 assets", assets / 1000), costs[0].seconds,
               "Ninja", costs[1].seconds);
}

}  // namespace

void cook(const Path& folder) {
    large_model("terrain.obj", terrain_obj(1001));
    large_model("terrain.glb", terrain_glb(1001));
    small_models(folder);
    for (const char* extension : {"fbx", "dae", "ply", "stl"}) other_format(folder, extension);
}

void scaling(const Path& /*folder*/) {
    using Folder = const ScratchFolder&;
    ten_times("Cook 8M triangles", [](Folder folder, int factor) {
        folder.write("src/a.glb", terrain_glb(factor == 1 ? 633 : 2001));
        write_terrain_material(folder, "src");
    });
    ten_times("Cook 5,000 models",
              [](Folder folder, int factor) { write_small_models(folder, {}, 500 * factor); });
    ten_times("Cook 500,000 nodes", [](Folder folder, int factor) {
        folder.write("src/a.glb", many_nodes_glb(50'000 * factor));
    });
    ten_times("Cook 20,000 materials", [](Folder folder, int factor) {
        folder.write("src/a.glb", many_materials_glb(2000 * factor));
    });
    ten_times("Cook a polygon of 1M corners", [](Folder folder, int factor) {
        folder.write("src/a.obj", polygon_obj(100'000 * factor));
    });
    ten_times("Cook a clip of 10 minutes on 60 bones", [](Folder folder, int factor) {
        folder.write("src/a.glb", long_clip_glb(60, 60 * factor));
    });
    ten_times("Cook a clip of 10 s on 600 bones", [](Folder folder, int factor) {
        folder.write("src/a.glb", long_clip_glb(60 * factor, 10));
    });
    ten_times("Cook a PNG of 42 Mpixel", [](Folder folder, int factor) {
        folder.write("src/a.png", photo_png(factor == 1 ? 2048 : 6476));
    });
}

void features(const Path& /*folder*/) {
    const ScratchFolder folder;
    const auto beside_gltfpack = [&](std::string_view work, const std::string& name,
                                     const std::string& bytes, const std::string& settings = "",
                                     const std::string& flags = "") {
        folder.write(name, bytes);
        const auto costs =
            race(folder.path(), {fmt::format("galley cook {} -o out {}", name, settings),
                                 fmt::format("{} -i {} -o out/a.glb {}", gltfpack, name, flags)});
        print_race(work, costs[0].seconds, "gltfpack", costs[1].seconds);
    };
    write_terrain_material(folder, ".");
    const std::string terrain = terrain_glb(501);
    beside_gltfpack("Cook 50,000 nodes", "a.glb", many_nodes_glb(50'000));
    beside_gltfpack("Flatten 50,000 nodes", "a.glb", many_nodes_glb(50'000), "--set flatten=true",
                    "-mm");
    beside_gltfpack("Cook 2,000 materials", "a.glb", many_materials_glb(2000));
    beside_gltfpack("Cook a clip of 10 minutes on 60 bones", "a.glb", long_clip_glb(60, 600));
    beside_gltfpack("Cook 500,000 triangles and one coarser level", "a.glb", terrain,
                    "--set lods=1", "-si 0.5");

    const auto alone = [&](std::string_view work, const std::string& command,
                           const std::string& prepare) {
        print_row(work, milliseconds(race(folder.path(), {command}, prepare)[0].seconds), "", "");
    };
    folder.write("a.png", photo_png(1024));
    folder.write("a.effect",
                 "[[technique]]\nname = \"main\"\n[[technique.pass]]\nvertex = "
                 "\"a.vert\"\nfragment = \"a.frag\"\n");
    folder.write("a.vert",
                 "#version 450\nlayout(location = 0) in vec4 position;\nvoid main() { gl_Position "
                 "= position; }\n");
    folder.write(
        "a.frag",
        "#version 450\nlayout(location = 0) out vec4 color;\nvoid main() { color = vec4(1); }\n");
    alone("Cook 500,000 triangles", "galley cook a.glb -o out", ":");
    alone("The same with tangents", "galley cook a.glb -o out --set tangents=true", ":");
    alone("The same with meshlets", "galley cook a.glb -o out --set meshlets=true", ":");
    alone("Export them as .obj", "galley export out/a.glb.gly -o out/a.obj", ":");
    alone("Export them as .glb", "galley export out/a.glb.gly -o out/a.glb", ":");
    alone("Cook 1 Mpixel to BC7", "galley cook a.png -o out", ":");
    alone("Cook 1 Mpixel to ASTC", "galley cook a.png -o out --target mobile", ":");
    alone("Cook a small effect", "galley cook a.effect -o out", ":");

    write_small_models(folder, {}, 500);
    alone("Build 500 small models from a cache folder", build + " --cache cache", "rm -rf out");
    alone("Build them after an edit to one", build, "echo >>src/0.glb");
    alone("Verify them", "galley verify out", ":");
    alone("Pack them", "galley pack out -o a.glypak", ":");
}

void idle(const Path& /*folder*/) {
    nothing_to_do(10'000);
    nothing_to_do(100'000);
}

}  // namespace galley::bench
