// make_seeds FOLDER: fills a folder of seeds for each fuzz target. The sources are the files that
// the importers' tests make, and the cooked files are made from those.
#include "builder/archive.hpp"
#include "fuzz/cook_source.hpp"
#include "fuzz/fuzz_target.hpp"
#include "fuzz/sample_build.hpp"
#include "importers/fbx/fbx_importer.hpp"
#include "importers/gltf/gltf_importer.hpp"
#include "pipeline/animation/scenes.hpp"
#include "runtime/cooked_files.hpp"
#include "support/paths.hpp"
#include "support/run_program.hpp"
#include "writer/effect_writer.hpp"

#include <galley/pipeline/effect_importer.hpp>
#include <galley/pipeline/effect_processor.hpp>
#include <galley/pipeline/pack.hpp>
#include <galley/pipeline/text.hpp>

#include <cstring>
#include <set>

namespace galley::fuzz {
namespace {

namespace fs = std::filesystem;
using namespace pipeline;
using test::read_file;

class Seeds {
public:
    explicit Seeds(fs::path folder) : folder_(std::move(folder)) {}

    void add(std::string_view target, std::string_view bytes) const {
        fs::create_directories(folder_ / target);
        write_file(folder_ / target / std::to_string(std::hash<std::string_view>()(bytes)), bytes);
    }

private:
    fs::path folder_;
};

std::string joined(std::string first, std::string_view second) {
    return first.append(separator).append(second);
}

/// A GLB as text and a buffer, so that the text can change its length. Empty if it is damaged.
std::string unpacked_glb(std::string_view glb) {
    constexpr std::size_t json_start = 20;
    constexpr std::string_view buffers = R"("buffers":[{)";
    if (!glb.starts_with("glTF") || glb.size() < json_start) return {};
    std::uint32_t size = 0;
    std::memcpy(&size, &glb[12], sizeof size);
    std::string json(glb.substr(json_start, size));
    const std::size_t list = json.find(buffers);
    if (list == std::string::npos || json_start + size + 8 > glb.size()) return {};
    return joined(json.insert(list + buffers.size(), R"("uri":"a.bin",)"),
                  glb.substr(json_start + size + 8));
}

template <class Importer>
void add_cooked(const Seeds& seeds, std::string_view file) {
    try {
        const SceneContent scene = CompanionContext().import<Importer>("model", file);
        seeds.add("gly", as_text(cook_model(scene, variant_of(file))));
    } catch (const ContentError&) {
        return;
    }
}

void add_source(const Seeds& seeds, const fs::path& path, const std::vector<std::string>& mtls) {
    const std::string file = read_file(path);
    const fs::path extension = path.extension();
    if (extension == ".fbx") {
        add_cooked<FbxImporter>(seeds, file);
        seeds.add("fbx", file);
    } else if (extension == ".glb" || extension == ".gltf") {
        add_cooked<GltfImporter>(seeds, file);
        seeds.add("gltf", file);
        seeds.add("gltf", unpacked_glb(file));
    } else if (extension == ".obj") {
        seeds.add("obj", file);
        if (!file.contains("usemtl")) return;
        for (const std::string& mtl : mtls) seeds.add("obj", joined(file, mtl));
    } else if (extension == ".image") {
        seeds.add(file.starts_with("DDS ")      ? "dds"
                  : file.starts_with("\xabKTX") ? "ktx2"
                                                : "image",
                  file);
    }
}

void add_sources_of_tests(const Seeds& seeds) {
    const test::ScratchFolder saved;
    for (const auto& [program, file] : {std::pair{"fbx_tests", "*"},
                                        {"importers_tests", "[#gltf_test]"},
                                        {"importers_tests", "[#obj_test]"},
                                        {"textures_tests", "[#image_importer_test]"}}) {
        // Those that damage a file in every way, or make a large one, give nothing new.
        const std::string cases =
            std::string(R"(~"*cut short*" ~"*byte changed*" ~"*large*" )") + file;
        const auto result =
            test::run_program({"env", "GALLEY_SAVE_INPUTS=" + saved.path().string(),
                               test::binary_dir() / "tests/bin" / program, "-#", cases});
        require(result.status == 0, result.out + result.err);
    }
    const std::set<fs::path> files(fs::directory_iterator(saved.path()), {});
    std::vector<std::string> mtls;
    for (const fs::path& file : files) {
        if (file.extension() == ".mtl") mtls.push_back(read_file(file));
    }
    for (const fs::path& file : files) add_source(seeds, file, mtls);
}

std::string small_effect() {
    test::MemoryContext context;
    context.add_file("a.vert", R"(#version 450
uniform Frame { mat4 view; vec4 base_color; float shares[3]; };
in vec3 position;
void main() { gl_Position = view * vec4(position, shares[1]) + base_color; })");
    context.add_file("a.frag", R"(#version 450
uniform sampler2D image;
out vec4 color;
void main() { color = texture(image, vec2(0)); })");
    const auto effect =
        context.process<EffectProcessor>(context.import<EffectImporter>("a.effect", R"(
[[technique]]
name = "main"
[[technique.pass]]
vertex = "a.vert"
fragment = "a.frag"
[parameters]
shares = [1, 2, 3])"));
    CookedWriter file;
    EffectWriter::write(effect, file);
    return std::string(as_text(std::move(file).finish(EffectWriter::kind)));
}

void add_cooked_files_and_packs(const Seeds& seeds) {
    const test::ScratchFolder home;
    const auto add = [&](const std::string& name, std::string_view file) {
        seeds.add("gly", file);
        home.write("out/" + name + ".gly", file);
    };
    const auto pack = [&](std::string_view name, std::vector<std::string> bases) {
        write_pack({.cooked = home / "out", .pack = home / name, .bases = std::move(bases)});
        seeds.add("pack", read_file(home / name));
    };
    add("Blob", test::cook_blob(std::string(300, 'a')));
    add("t/a.png", test::cook_texture());
    add("a.effect", test::cook_effect());
    pack("small", {});
    add("model", test::ModelDraft().with_texture("t/a.png").with_effect("a.effect").cook());
    add("a.effect", small_effect());
    pack("base", {});
    fs::remove(home / "out/Blob.gly");
    add("t/a.png", test::cook_texture({.width = 2, .height = 2, .faces = 6, .layers = 2}));
    pack("patch", {home / "base"});

    seeds.add("gly", test::ModelDraft().with_texture("self").with_effect("self").cook());
    for (std::size_t format = 0; format < format::pixel_formats.size(); ++format) {
        seeds.add("gly", test::cook_texture({.format = static_cast<format::PixelFormat>(format),
                                             .width = 9,
                                             .height = 5,
                                             .mips = 3}));
    }
    for (std::uint32_t seed = 0; seed < 4; ++seed) {
        seeds.add("gly", as_text(cook_model(test::random_character(seed), seed)));
    }
}

/// The payloads of a file's frames.
std::string unframed(const fs::path& path) {
    const std::string file = read_file(path);
    std::string_view rest = file;
    std::string payloads(builder::take_frame(rest).value());
    while (const auto payload = builder::take_frame(rest)) payloads = joined(payloads, *payload);
    return payloads;
}

void add_records(const Seeds& seeds) {
    const SampleBuild sample;
    const std::string records = unframed(sample.records_folder() / "records");
    seeds.add("records", joined(unframed(sample.records_folder() / "snapshot"), records));
    seeds.add("records", joined("", records));
    seeds.add("cache", unframed(sample.cache_entry()));
}

}  // namespace
}  // namespace galley::fuzz

int main(int count, char** arguments) {
    using namespace galley::fuzz;
    require(count == 2, "the only argument is a folder");
    const Seeds seeds(arguments[1]);
    add_sources_of_tests(seeds);
    add_cooked_files_and_packs(seeds);
    add_records(seeds);
}
