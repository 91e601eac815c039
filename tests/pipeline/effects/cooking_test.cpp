// Materials, effects and raw files, from sources on disk to what a game loads.
#include "support/catch.hpp"
#include "support/paths.hpp"
#include "support/scratch_folder.hpp"

#include <galley/blob.hpp>
#include <galley/content_manager.hpp>
#include <galley/effect.hpp>
#include <galley/effect_parameters.hpp>
#include <galley/memory_source.hpp>
#include <galley/model.hpp>
#include <galley/pipeline/build.hpp>
#include <galley/pipeline/write_section.hpp>
#include <galley/texture.hpp>

#include <cstring>

using namespace galley;
using test::mentions;

namespace {

const std::string triangles =
    "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\n"
    "usemtl Wood\nf 1/1 2/2 3/3\nusemtl Glass\nf 3/3 2/2 1/1\n";
const std::string tint_pass =
    "[[technique]]\nname = 'main'\n[[technique.pass]]\n"
    "vertex = 'tint.vert'\nfragment = 'tint.frag'\n";

std::string green_png() {
    return test::read_file(test::source_dir() / "tests/extension/content/grass.png");
}

template <class T>
T value_of(Result<T> result) {
    if (!result) FAIL(result.error().asset() << ": " << result.error().cause());
    return std::move(*result);
}

class Project {
public:
    Project() {
        write("models/a.obj", "mtllib a.mtl\n" + triangles);
        write_materials("");
        write("fx/tint.effect",
              tint_pass + "permutations.dim = { DIM = 1 }\n[parameters]\ngain = 2");
        write("fx/tint.vert",
              "in vec3 position;\nvoid main() { gl_Position = vec4(position, 1); }");
        write("fx/tint.frag", R"(#include "lib/tint.glsl"
            uniform Values {
                vec4 base_color;
                vec3 tint;
                float gain;
                mat2 turn;
                layout(row_major) mat2 flip;
                int steps[3];
                mat2x4 detail_mapping;
            };
            uniform sampler2D detail;
            out vec4 result;
            void main() { result = shade() * gain * texture(detail, turn[0]); })");
        write("fx/lib/tint.glsl",
              "#include \"..\\..\\shared\\Level.glsl\"\nvec4 shade() { return vec4(level); }");
        write("shared/level.glsl", "const float level = 0.25;");
    }

    void write(const std::string& name, std::string_view text) const {
        folder_.write("src/" + name, text);
    }
    void write_materials(const std::string& wood) const {
        write("models/a.mtl", "newmtl Wood\nKd 1 1 1\n" + wood + "\nnewmtl Glass\nKd 0 0 1\n");
    }
    void write_rule(const std::string& keys) const {
        write("galley.toml", "[[rule]]\nmatch = '**/*.obj'\n" + keys);
    }

    /// The names of the assets that were cooked.
    std::vector<std::string> build() {
        said.clear();
        pipeline::BuildOptions options{.root = folder_ / "src", .out = folder_ / "out"};
        options.on_diagnostic = [&](const pipeline::Diagnostic& note) {
            said += note.message + "\n";
        };
        std::vector<std::string> cooked;
        for (const auto& asset : pipeline::build(pipeline::stock_registry(), options).assets) {
            if (asset.status == pipeline::AssetStatus::cooked) cooked.push_back(asset.name);
        }
        return cooked;
    }

    template <class T>
    Ref<T> load(std::string_view name) {
        INFO(said);
        REQUIRE(content_.mount((folder_ / "out").string()));
        return value_of(content_.load<T>(name));
    }

    [[nodiscard]] std::string cooked_file(const std::string& name) const {
        return test::read_file(folder_ / ("out/" + name + ".gly"));
    }

    std::string said;

private:
    test::ScratchFolder folder_;
    DeviceContext context_;
    ContentManager content_{context_};
};

const Material& material_named(const Model& model, std::string_view name) {
    const auto found = std::ranges::find(model.materials(), name,
                                         [](const Material& of) { return of.values->name; });
    REQUIRE(found != model.materials().end());
    return *found;
}

template <class Scalar>
std::vector<Scalar> scalars_at(const EffectParameters& parameters, std::size_t offset,
                               std::size_t count) {
    std::vector<Scalar> scalars(count);
    REQUIRE(offset + 4 * count <= parameters.block(0).size());
    std::memcpy(scalars.data(), &parameters.block(0)[offset], 4 * count);
    return scalars;
}

}  // namespace

TEST_CASE("editing an include two levels deep recooks each effect that uses it", "[B2]") {
    Project project;
    project.write("fx/second.effect", tint_pass);
    project.write("fx/plain.effect",
                  "[[technique]]\nname = 'a'\n[[technique.pass]]\ncompute = 'plain.comp'");
    project.write("fx/plain.comp", "void main() {}");
    REQUIRE(project.build().size() == 4);

    project.write("shared/level.glsl", "const float level = 0.75;");

    CHECK(project.build() == std::vector<std::string>{"fx/second.effect", "fx/tint.effect"});
    CHECK_THAT(std::string(project.load<Effect>("fx/second.effect")->section().shaders[1].glsl),
               mentions("0.75"));
}

TEST_CASE("a texture is found however the artist's machine spelled its path", "[P2][P3]") {
    const std::string written = GENERATE("D:\\art\\wood.png", "Wood.PNG");
    Project project;
    project.write("models/wood.png", green_png());
    project.write_materials("map_Kd " + written);
    project.build();

    CHECK_THAT(project.said, mentions(written));
    const auto model = project.load<Model>("models/a.obj");
    CHECK(material_named(*model, "Wood").find_texture("base_color")->texture->name() ==
          "models/wood.png");
    CHECK_THAT(project.cooked_file("models/a.obj"), !mentions("D:") && !mentions("PNG"));
}

TEST_CASE("an embedded image is cooked with no file on disk, once for all models", "[P7]") {
    const std::array<float, 9> corners{0, 0, 0, 1, 0, 0, 0, 1, 0};
    const std::string png = green_png();
    const std::string gltf = R"({"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
                      {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC2"}],
        "textures": [{"source": 0}], "images": [{"bufferView": 1, "mimeType": "image/png"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36},
                        {"buffer": 0, "byteOffset": 36, "byteLength": )" +
                             std::to_string(png.size()) + R"(}],
        "buffers": [{"uri": "a.bin", "byteLength": )" +
                             std::to_string(36 + png.size()) + R"(}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}, "alphaMode": )";
    Project project;
    project.write("a.bin", std::string(reinterpret_cast<const char*>(corners.data()), 36) + png);
    project.write("solid.gltf", gltf + "\"OPAQUE\"}]}");
    project.write("clear.gltf", gltf + "\"BLEND\"}]}");
    project.build();

    const auto solid = project.load<Model>("solid.gltf");
    const Ref<Texture>& texture = solid->materials()[0].textures[0].texture;
    CHECK(texture->description().width == 16);
    CHECK(texture == project.load<Model>("clear.gltf")->materials()[0].textures[0].texture);
}

TEST_CASE("rules give materials their effect, parameters and textures") {
    Project project;
    project.write("maps/moss.png", green_png());
    project.write_rule(R"(effect = 'fx/tint.effect'
        [[rule.material]]
        name = 'W*'
        parameters = { tint = [1, 0.5, 0], gain = 3 }
        textures = { detail = { file = 'maps/moss.png', usage = 'data' } }
        [[rule]]
        match = 'models/a.obj'
        [[rule.material]]
        name = 'Wood'
        parameters = { gain = 4 })");
    project.build();

    const auto model = project.load<Model>("models/a.obj");
    const Material& wood = material_named(*model, "Wood");
    const Material& glass = material_named(*model, "Glass");
    CHECK(wood.effect == glass.effect);
    CHECK(wood.effect->name() == "fx/tint.effect");
    CHECK(wood.find_texture("detail")->texture->name() == "maps/moss.png@data");
    // The effect does not decode positions.
    CHECK(model->meshes()[0].parts[0].position_grid.step == 0);

    EffectParameters parameters = value_of(EffectParameters::create(wood.effect->section()));
    parameters.set_material(*wood.values);
    CHECK(scalars_at<float>(parameters, 0, 8) == std::vector<float>{1, 1, 1, 1, 1, 0.5, 0, 4});
    CHECK(scalars_at<float>(parameters, 144, 8) == std::vector<float>{1, 0, 0, 0, 0, 1, 0, 1});
    parameters.set_material(*glass.values);
    CHECK(scalars_at<float>(parameters, 0, 8) == std::vector<float>{0, 0, 1, 1, 0, 0, 0, 2});
    CHECK(scalars_at<float>(parameters, 144, 8) == std::vector<float>(8));
}

TEST_CASE("what an effect lacks or needs is named at cook time") {
    Project project;
    project.write("moss.png", green_png());
    const auto said_of = [&](const std::string& keys) {
        project.write_rule("[[rule.material]]\nname = 'Wood'\n" + keys);
        CHECK(std::ranges::count(project.build(), "models/a.obj") == 0);
        return project.said;
    };
    const std::string effect = "effect = 'fx/tint.effect'\n";
    CHECK_THAT(said_of(effect + "parameters = { tnit = 1 }"),
               mentions("Wood") &&
                   mentions("`fx/tint.effect` has no parameter `tnit`; did you mean `tint`?"));
    CHECK_THAT(said_of(effect + "parameters = { tint = [1, 2] }"),
               mentions("`tint`") && mentions("takes 3 numbers"));
    CHECK_THAT(said_of(effect + "textures = { detial = 'moss.png' }"),
               mentions("no texture `detial`"));
    CHECK_THAT(said_of("parameters = { gain = 1 }"), mentions("has no effect"));
    CHECK_THAT(said_of("effect = 'fx/gone.effect'"), mentions("`fx/gone.effect` was not found"));

    project.write("fx/tint.vert", "in vec4 wind;\nvoid main() { gl_Position = wind; }");
    CHECK_THAT(said_of(effect), mentions("wind") && mentions("fx/tint.effect"));
    project.write("fx/tint.effect", tint_pass + "optional_inputs = ['wind']");
    CHECK(std::ranges::count(project.build(), "models/a.obj") == 1);

    project.write_rule("[[rule.material]]\nnaem = 'Wood'");
    CHECK_THROWS_WITH(project.build(), mentions("did you mean `name`?"));
}

TEST_CASE("a game finds programs and sets parameters by name") {
    Project project;
    project.build();
    const auto effect = project.load<Effect>("fx/tint.effect");

    CHECK(value_of(effect->find_program()) == 0);
    CHECK(value_of(effect->find_program("main", 0, "dim")) == 1);
    CHECK(effect->find_program("shadow").error().code() == ErrorCode::not_found);
    CHECK(effect->find_program("main", 1).error().code() == ErrorCode::not_found);
    CHECK(effect->find_program("main", 0, "bright").error().code() == ErrorCode::not_found);

    EffectParameters parameters = value_of(EffectParameters::create(effect->section()));
    CHECK(scalars_at<float>(parameters, 28, 1) == std::vector<float>{2});
    const std::array<float, 4> matrix{1, 2, 3, 4};
    REQUIRE(parameters.set("turn", matrix));
    REQUIRE(parameters.set("flip", matrix));
    CHECK(scalars_at<float>(parameters, 32, 16) ==
          std::vector<float>{1, 2, 0, 0, 3, 4, 0, 0, 1, 3, 0, 0, 2, 4, 0, 0});
    REQUIRE(parameters.set("steps", std::array{-5, 7}));
    CHECK(scalars_at<int>(parameters, 96, 9) == std::vector{-5, 0, 0, 0, 7, 0, 0, 0, 0});
    CHECK(parameters.set("steps", matrix).error().code() == ErrorCode::invalid_argument);
    CHECK(parameters.set("tint", 1).error().code() == ErrorCode::invalid_argument);
    CHECK(parameters.set("glow", 1).error().code() == ErrorCode::not_found);
}

TEST_CASE("an effect with an index or offset out of range is refused") {
    struct Parts {
        format::EffectParameter parameter{.name = "tint", .rows = 4};
        format::EffectResource resource{.size = 16};
        std::array<format::Shader, 2> shaders{{{}, {format::ShaderStage::fragment}}};
        std::array<std::uint32_t, 2> stages{0, 1};
        std::uint32_t used = 0;
        format::VertexInput input;
        format::Pass pass;
    };
    const auto loads_after = [](const std::function<void(Parts&)>& change) {
        Parts parts;
        change(parts);
        parts.resource.parameters = {&parts.parameter, 1};
        const format::Program program{"", parts.stages, {&parts.used, 1}, {&parts.input, 1}};
        const format::Technique technique{"main", {&parts.pass, 1}};
        pipeline::CookedWriter writer;
        write_section(writer,
                      format::EffectSection{
                          {&technique, 1}, {&program, 1}, parts.shaders, {&parts.resource, 1}});
        const pipeline::Bytes bytes = std::move(writer).finish(format::effect_kind);
        const MemoryFile file{"a", bytes};
        MemorySource source({&file, 1});
        DeviceContext context;
        ContentManager content(context);
        REQUIRE(content.mount(source));
        return static_cast<bool>(content.load<Effect>("a"));
    };
    CHECK(loads_after([](Parts&) {}));
    CHECK_FALSE(loads_after([](Parts& parts) { parts.parameter.offset = 4; }));
    CHECK_FALSE(loads_after([](Parts& parts) { parts.parameter.row_stride = 0x55555556; }));
    CHECK_FALSE(loads_after([](Parts& parts) { parts.parameter.columns = 0; }));
    CHECK_FALSE(loads_after([](Parts& parts) { parts.resource.size = 1U << 30U; }));
    CHECK_FALSE(loads_after([](Parts& parts) { parts.resource.count = 1000; }));
    CHECK_FALSE(loads_after([](Parts& parts) { parts.stages[1] = 2; }));
    CHECK_FALSE(loads_after([](Parts& parts) { parts.stages[1] = 0; }));
    CHECK_FALSE(loads_after([](Parts& parts) { parts.used = 1; }));
    CHECK_FALSE(loads_after([](Parts& parts) { parts.input.location = 16; }));
    CHECK_FALSE(loads_after([](Parts& parts) { parts.pass.first_program = 0xffffffff; }));
}

TEST_CASE("the copy processor ships any file as it is") {
    const std::string name = GENERATE("data/empty.bin", "data/notes", "data/grass.png");
    const std::string bytes = name == "data/empty.bin" ? "" : green_png();
    Project project;
    project.write(name, bytes);
    project.write("galley.toml", "[[rule]]\nmatch = 'data/*'\nprocessor = 'copy'");
    project.build();

    CHECK(std::ranges::equal(project.load<Blob>(name)->bytes(), std::as_bytes(std::span(bytes))));
}
