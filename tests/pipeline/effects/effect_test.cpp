#include "support/catch.hpp"
#include "support/memory_context.hpp"
#include "support/paths.hpp"
#include "support/scratch_folder.hpp"

#include <galley/pipeline/effect_importer.hpp>
#include <galley/pipeline/effect_processor.hpp>

#include <algorithm>

using namespace galley;
using namespace galley::pipeline;
using test::mentions;

namespace {

const std::string pass_header = "[[technique]]\nname = 'main'\n[[technique.pass]]\n";
const std::string glsl_pass = pass_header + "vertex = 'a.vert'\nfragment = 'a.frag'\n";
const std::string hlsl_pass = pass_header +
                              "vertex = { file = 'a.hlsl', entry = 'VS' }\n"
                              "fragment = { file = 'a.hlsl', entry = 'PS' }\n";
const std::string white_fragment = "out vec4 result;\nvoid main() { result = vec4(1); }\n";

struct EffectFiles : test::MemoryContext {
    EffectFiles() {
        add_file("a.vert", "in vec3 position;\nvoid main() { gl_Position = vec4(position, 1); }\n");
        add_file("a.frag", white_fragment);
    }

    CompiledEffectContent compile(const std::string& effect = glsl_pass) {
        return process<EffectProcessor>(import<EffectImporter>("a.effect", effect));
    }

    /// As `file:line: cause`.
    std::string failure(const std::string& effect = glsl_pass) {
        try {
            compile(effect);
        } catch (const ContentError& error) {
            return error.identity().file + ":" + std::to_string(error.identity().line) + ": " +
                   error.what();
        }
        return "no failure";
    }
};

const format::EffectResource& resource_named(const CompiledEffectContent& effect,
                                             std::string_view name) {
    const auto found =
        std::ranges::find(effect.section.resources, name, &format::EffectResource::name);
    REQUIRE(found != effect.section.resources.end());
    return *found;
}

format::EffectParameter parameter_named(const format::EffectResource& block,
                                        std::string_view name) {
    const auto found = std::ranges::find(block.parameters, name, &format::EffectParameter::name);
    REQUIRE(found != block.parameters.end());
    return *found;
}

std::string input_names(const format::Program& program) {
    std::string names;
    for (const format::VertexInput& input : program.inputs) names += std::string(input.name) + " ";
    return names;
}

}  // namespace

TEST_CASE("a GLSL effect is cooked to three languages, with its interface") {
    EffectFiles project;
    project.add_file("a.vert", R"(#version 330
        struct Light { vec3 color; float range; };
        layout(set = 2, binding = 7) uniform Scene { mat4 transform; Light lights[2]; int mode; };
        layout(location = 3) in vec3 position;
        in vec2 uv0;
        in vec2 uv1;
        in mat4 instance_world;
        out vec2 uv;
        void main() { uv = uv0; gl_Position = transform * instance_world * vec4(position, 1); })");
    project.add_file("a.frag", R"(#version 300 es
        precision mediump float;
        uniform sampler2D wood;
        uniform vec4 tint;
        in vec2 uv;
        out vec4 result;
        void main() { result = tint * texture(wood, uv); })");

    const auto effect = project.compile();

    CHECK(project.warnings.empty());
    const format::Program& program = effect.section.programs[0];
    CHECK(input_names(program) == "position instance_world uv0 ");
    CHECK(program.inputs[0].location == 3);
    CHECK(program.inputs[1].columns == 4);
    CHECK(program.inputs[1].source == format::InputSource::instance);
    CHECK(program.resources.size() == 3);

    const auto& scene = resource_named(effect, "Scene");
    CHECK(scene.size == 112);
    CHECK(parameter_named(scene, "transform").column_stride == 16);
    CHECK(parameter_named(scene, "lights[1].range").offset == 92);
    CHECK(parameter_named(scene, "mode").type == format::ScalarType::int32);
    CHECK(parameter_named(resource_named(effect, "Globals"), "tint").rows == 4);
    CHECK(resource_named(effect, "Globals").unit == 1);
    CHECK(resource_named(effect, "wood").unit == 0);

    const format::Shader& fragment = effect.section.shaders[program.shaders[1]];
    CHECK(fragment.spirv[0] == 0x07230203);
    CHECK(fragment.glsl.starts_with("#version 330"));
    CHECK(fragment.glsl_es.starts_with("#version 300 es"));
    for (const std::string_view code : {fragment.glsl, fragment.glsl_es}) {
        CHECK_THAT(
            std::string(code),
            mentions("uniform " + std::string(resource_named(effect, "Globals").glsl_name) + "\n"));
        CHECK_THAT(
            std::string(code),
            mentions("sampler2D " + std::string(resource_named(effect, "wood").glsl_name) + ";"));
        CHECK_THAT(std::string(code), !mentions("binding"));
    }
}

TEST_CASE("HLSL stages link by semantic, with combined samplers and std140 blocks") {
    EffectFiles project;
    project.add_file("a.hlsl", R"(
        cbuffer Scene : register(b0) { float time; float3 tint; float3x4 place; };
        float strength;
        Texture2D wood : register(t0);
        Texture2D moss : register(t1);
        Texture2D<float4> table;
        SamplerState smooth : register(s0);
        struct Input { float3 p : POSITION; float2 t : TEXCOORD1; float wind : WIND; uint4 j : BLENDINDICES; };
        struct Output { float4 p : SV_Position; float3 unread : NORMAL; float2 t : TEXCOORD; uint id : ID; };
        Output VS(Input input) {
            Output output;
            output.p = float4(mul(place, float4(input.p, 1)) * input.wind * time, 1);
            output.unread = input.p;
            output.t = input.t;
            output.id = input.j.x;
            return output;
        }
        static const float scale = 2; // not = an initializer
        float4 shade(Texture2D map, float2 uv) {
            float2 size;
            map.GetDimensions(size.x, size.y);
            return map.Sample(smooth, uv * scale / size);
        }
        float4 PS(uint id : ID, float2 uv : TEXCOORD0) : SV_Target {
            return shade(wood, uv) * shade(moss, uv) * table.Load(int3(id, 0, 0)) * float4(tint, strength);
        })");

    const auto effect = project.compile(hlsl_pass);

    CHECK(project.warnings.empty());
    CHECK(input_names(effect.section.programs[0]) == "position uv1 wind joints0 ");
    CHECK(effect.section.resources.size() == 5);
    const auto& scene = resource_named(effect, "Scene");
    CHECK(parameter_named(scene, "tint").offset == 16);
    CHECK(parameter_named(scene, "place") ==
          format::EffectParameter{"place", format::ScalarType::float32, 3, 4, 1, 32, 4, 16});
    CHECK(parameter_named(resource_named(effect, "Globals"), "strength").offset == 0);
    for (const char* name : {"wood", "moss", "table"}) {
        CHECK(resource_named(effect, name).kind == format::ResourceKind::texture);
    }
    CHECK_THAT(std::string(effect.section.shaders[0].glsl_es), mentions("out vec2 varying_1;"));
    CHECK_THAT(std::string(effect.section.shaders[1].glsl_es), mentions("vec2 varying_1;"));
}

TEST_CASE("interface blocks, push constants and blocks of one type reach OpenGL ES") {
    EffectFiles project;
    project.add_file("a.vert", R"(
        layout(push_constant) uniform Draw { vec4 shift; } draw;
        in vec3 position;
        out Varyings { vec2 uv; flat int id; } to_fragment;
        void main() {
            to_fragment.uv = position.xy;
            to_fragment.id = gl_InstanceIndex;
            gl_Position = draw.shift;
        })");
    project.add_file("a.frag", R"(
        in Varyings { vec2 uv; flat int id; } from_vertex;
        out vec4 result;
        void main() { result = vec4(from_vertex.uv, from_vertex.id, 1); })");
    project.add_file("a.hlsl", R"(
        struct Color { float4 value; };
        ConstantBuffer<Color> first;
        ConstantBuffer<Color> second;
        float4 VS(float4 position : POSITION) : SV_Position { return position; }
        float4 PS() : SV_Target { return first.value - second.value; })");

    const auto glsl = project.compile();
    const auto& draw = resource_named(glsl, "Draw");
    CHECK(draw.kind == format::ResourceKind::push_constants);
    CHECK_THAT(std::string(glsl.section.shaders[0].glsl_es),
               mentions("uniform " + std::string(draw.glsl_name) + "\n"));

    const auto hlsl = project.compile(hlsl_pass);
    REQUIRE(hlsl.section.resources.size() == 2);
    for (const format::EffectResource& block : hlsl.section.resources) {
        CHECK_THAT(std::string(hlsl.section.shaders[1].glsl_es),
                   mentions("uniform " + std::string(block.glsl_name) + "\n"));
    }
}

TEST_CASE("a compute pass states its bindings, counted for each kind") {
    EffectFiles project;
    project.add_file("a.comp", R"(
        layout(local_size_x = 8, local_size_y = 4) in;
        uniform float gain;
        layout(binding = 5) buffer Numbers { float numbers[]; };
        layout(rgba8) uniform writeonly image2D picture;
        void main() { imageStore(picture, ivec2(0), vec4(numbers[gl_GlobalInvocationID.x] * gain)); })");

    const auto effect = project.compile(pass_header + "compute = 'a.comp'");

    CHECK(effect.section.programs[0].group_size == std::array<std::uint32_t, 3>{8, 4, 1});
    CHECK(resource_named(effect, "Numbers").binding == 1);
    CHECK(resource_named(effect, "picture").kind == format::ResourceKind::storage_image);
    CHECK(effect.section.shaders[0].glsl.starts_with("#version 430"));
    CHECK_THAT(std::string(effect.section.shaders[0].glsl_es),
               mentions("#version 310 es") && mentions("binding = 0, std430") &&
                   mentions("binding = 0, rgba8"));
}

TEST_CASE("permutations lay their defines over the pass's, and share equal shaders") {
    EffectFiles project;
    project.add_file("a.frag",
                     "out vec4 result;\nvoid main() { result = vec4(RED, GREEN, 0, 1); }");

    const auto effect = project.compile(glsl_pass + R"(
        blend = 'additive'
        depth = 'greater'
        depth_write = false
        cull = 'none'
        defines = { RED = 0.25, GREEN = '0.5' }
        permutations.bright = { RED = 1 })");

    const format::Pass& pass = effect.section.techniques[0].passes[0];
    CHECK(pass.state == format::RenderState{format::Blend::additive, format::DepthTest::greater,
                                            false, format::Cull::none});
    REQUIRE(pass.program_count == 2);
    CHECK(effect.section.programs[1].permutation == "bright");
    REQUIRE(effect.section.shaders.size() == 3);
    CHECK_THAT(std::string(effect.section.shaders[1].glsl), mentions("vec4(0.25, 0.5, 0.0, 1.0)"));
    CHECK_THAT(std::string(effect.section.shaders[2].glsl), mentions("vec4(1.0, 0.5, 0.0, 1.0)"));
}

TEST_CASE("shaders as Windows editors save them compile alike") {
    EffectFiles clean;
    EffectFiles windows;
    windows.add_file("a.frag",
                     "\xef\xbb\xbf#version 450\r\n// Gr\xf6\xdf"
                     "e\r\n#include \"w.glsl\"\r\n#include \"w.glsl\"\r\n");
    windows.add_file(
        "w.glsl",
        "\xef\xbb\xbf#pragma once\r\nout vec4 result;\r\nvoid main() { result = vec4(1); } // end");

    const auto expected = clean.compile();
    const auto got = windows.compile(
        "\xef\xbb\xbf[[technique]]\r\nname='a'\r\n[[technique.pass]]\r\nvertex='a.vert'"
        "\r\nfragment='a.frag'");

    CHECK(got.section.shaders[1].glsl == expected.section.shaders[1].glsl);
    CHECK(windows.warnings.empty());
}

TEST_CASE("only an effect that decodes all it reads may have compact vertices") {
    const auto needs_plain = [](const std::string& body) {
        EffectFiles project;
        project.add_file("a.vert",
                         "#include <galley/vertex.glsl>\nin vec3 position; in vec2 uv0;\n"
                         "void main() { gl_Position = " +
                             body + "; }");
        return project.compile().needs_plain_vertices;
    };
    CHECK(needs_plain("vec4(position, 1)"));
    CHECK(needs_plain("vec4(galley_decode_position(position), uv0.x)"));
    CHECK_FALSE(needs_plain("vec4(galley_decode_position(position), 1)"));
    CHECK_FALSE(needs_plain("vec4(galley_decode_position(position), galley_decode_uv(uv0).x)"));

    EffectFiles project;
    project.add_file("a.hlsl", R"(#include "galley/vertex.hlsl"
        float4 VS(float3 p : POSITION) : SV_Position { return float4(galley_decode_position(p), 1); }
        float4 PS() : SV_Target { return 1; })");
    CHECK_FALSE(project.compile(hlsl_pass).needs_plain_vertices);
}

TEST_CASE("a fault in a shader is reported where it is") {
    EffectFiles project;
    const auto failure_of = [&](const std::string& fragment) {
        project.add_file("a.frag", fragment);
        return project.failure();
    };
    project.add_file("one.glsl", "\n#include \"two: 2.glsl\"\n");
    project.add_file("two: 2.glsl", "\n\nfloat f() { return oops; }\n");
    project.add_file("loop.glsl", "#include \"loop.glsl\"\n");

    CHECK_THAT(failure_of("#include \"one.glsl\"\n" + white_fragment),
               mentions("two: 2.glsl:3: 'oops'"));
    CHECK_THAT(failure_of("#version 450\n#include <galley/vertex.glsl>\nint x = y;\n"),
               mentions("a.frag:3: 'y'"));
    CHECK_THAT(failure_of("\n#include \"gone.glsl\"\n"),
               mentions("a.frag:2: the include `gone.glsl` was not found"));
    CHECK_THAT(failure_of("#include \"loop.glsl\"\n"), mentions("loop.glsl:1: includes nest"));
    CHECK_THAT(failure_of("uniform float gain = 2.0;\n" + white_fragment),
               mentions("a.frag:1:") && mentions("[parameters]"));
    CHECK_THAT(failure_of(std::string("\xff\xfe#\0v\0", 6)), mentions("UTF-16"));
    CHECK_THAT(failure_of("\nint x = " + std::string(100000, '(')),
               mentions("a.frag:2: brackets nest"));
    CHECK_THAT(failure_of("int x = " + std::string(100000, '~')), mentions("1000 operators"));
    CHECK_THAT(failure_of(""), mentions("a.frag:0:") && mentions("is empty"));
    CHECK_THAT(failure_of("in vec4 glow; out vec4 result; void main() { result = glow; }"),
               mentions("a.effect:3: the fragment shader reads `glow`"));
    CHECK_THAT(failure_of("uniform Big { vec4 many[100000]; };\n" + white_fragment),
               mentions("65536 bytes"));

    project.add_file("a.frag", "#ifdef BAD\n#error no\n#endif\n" + white_fragment);
    CHECK_THAT(project.failure(glsl_pass + "permutations.odd = { BAD = 1 }"),
               mentions("a.frag:2:") && mentions("`odd`"));

    project.add_file("a.hlsl", "float4 VS() : SV_Position { return 1; }\n");
    CHECK_THAT(project.failure(hlsl_pass), mentions("a.effect:5: `a.hlsl` has no function `PS`"));
    project.add_file("a.hlsl", "\n#include \"two: 2.glsl\"\n");
    CHECK_THAT(project.failure(hlsl_pass), mentions("two: 2.glsl:3: 'oops'"));
    project.add_file("a.hlsl",
                     "float gain = 2;\nfloat4 VS() : SV_Position { return gain; }\nfloat4 PS() : "
                     "SV_Target { return 1; }");
    CHECK_THAT(project.failure(hlsl_pass), mentions("a.hlsl:1:") && mentions("[parameters]"));
}

TEST_CASE("only an initializer that HLSL would drop is refused") {
    EffectFiles project;
    const auto failure_with = [&](const std::string& globals) {
        project.add_file("a.hlsl", "\n" + globals +
                                       "\nfloat4 VS() : SV_Position { return 1; }\n"
                                       "float4 PS() : SV_Target { return 1; }");
        return project.failure(hlsl_pass);
    };
    for (const char* dropped : {"float static_friction = 2;", "vector<float, 2> constants = 2;",
                                "float gain <string a = \"x\"; int b = 1;> = 2;"}) {
        CHECK_THAT(failure_with(dropped), mentions("a.hlsl:2:") && mentions("[parameters]"));
    }
    CHECK(failure_with("#if 0\nfloat gain = 2;\n#endif\nstatic const bool less = 1 < 2;\n"
                       "float size <string a = \"x\"; int b = 1;>;") == "no failure");
}

TEST_CASE("HLSL as XNA's shaders have it places vertices and samples textures") {
    EffectFiles project;
    project.add_file("a.hlsl",
                     "sampler2D map; samplerCUBE sky;\n"
                     "struct Vertex { float4 at : POSITION0; float2 uv : TEXCOORD0; };\n"
                     "Vertex VS(Vertex input) { return input; }\n"
                     "float4 PS(Vertex input) : COLOR0 {\n"
                     "    return tex2D(map, input.uv) * texCUBE(sky, input.uv.xyy);\n}");
    const auto effect = project.compile(hlsl_pass);
    CHECK(input_names(effect.section.programs[0]) == "position uv0 ");
    CHECK(resource_named(effect, "map").shape == format::ImageShape::plane);
    CHECK(resource_named(effect, "sky").shape == format::ImageShape::cube);
    CHECK_THAT(std::string(effect.section.shaders[0].glsl_es), mentions("gl_Position = position"));
}

TEST_CASE("a shader that could not draw as written is refused with the cause") {
    EffectFiles project;
    project.add_file("a.frag",
                     "struct M { sampler2D map; }; uniform M material; out vec4 result;\n"
                     "void main() { result = texture(material.map, vec2(0)); }");
    CHECK_THAT(project.failure(), mentions("`material` holds a texture"));
    project.add_file("a.vert", "void main() {}");
    CHECK_THAT(project.failure(),
               mentions("a.effect:3:") && mentions("never writes `gl_Position`"));
}

TEST_CASE("a shader of thousands of branches compiles, and one that expands too far is refused") {
    EffectFiles project;
    const auto repeating = [&](const std::string& statement) {
        project.add_file("a.frag",
                         "#define TEN(s) s s s s s s s s s s\n"
                         "uniform float u; out vec4 result;\n"
                         "void main() { float x = u; " +
                             statement + " result = vec4(x); }");
    };
    repeating("TEN(TEN(TEN(if (x < u) x *= u; if (x > u) x -= u;)))");
    CHECK(project.compile().section.shaders.size() == 2);
    repeating("x = TEN(TEN(TEN(TEN(TEN(x +))))) u;");
    CHECK_THAT(project.failure(), mentions("a.frag") && mentions("100000 tokens"));
}

TEST_CASE("macros or calls that double themselves are refused before they grow") {
    const auto doubling = [](const std::string& first, const std::string& step, int steps) {
        std::string text = first + "\n";
        for (int i = 1; i <= steps; ++i) {
            for (const char c : step)
                text += c == '@'   ? std::to_string(i)
                        : c == '$' ? std::to_string(i - 1)
                                   : std::string{c};
            text += "\n";
        }
        return text;
    };
    EffectFiles project;
    const auto failure_of = [&](const std::string& library, const std::string& expression) {
        project.add_file("lib.glsl", library);
        project.add_file("a.frag",
                         "uniform float u; out vec4 result;\n#include \"lib.glsl\"\n"
                         "void main() { result = vec4(" +
                             expression + "); }");
        return project.failure();
    };

    const std::string objects = doubling("#define M0 u", "#define M@ (M$ + \\\r\n M$)", 60);
    CHECK(failure_of(objects, "M5") == "no failure");
    CHECK_THAT(failure_of(objects, "M60"), mentions("a.frag") && mentions("100000 tokens"));
    const std::string squares = doubling("#define M0(a) a*a", "#define M@(a) M$(M$(a))", 20);
    CHECK(failure_of(squares, "M2(u)") == "no failure");
    CHECK_THAT(failure_of(squares, "M6(u)"), mentions("100000 tokens"));
    CHECK_THAT(failure_of(squares, "M20(u)"), mentions("100000 tokens"));

    const std::string calls = doubling("float f0(float a) { return a * a; }",
                                       "float f@(float a) { return f$(a) + f$(a + 1.0); }", 60);
    CHECK(failure_of(calls, "f5(u)") == "no failure");
    CHECK_THAT(failure_of(calls, "f60(u)"), mentions("a.frag") && mentions("calls inlined"));
    project.add_file("a.hlsl",
                     calls + "float4 VS(float p : POSITION) : SV_Position { return f60(p); }");
    CHECK_THAT(project.failure(hlsl_pass), mentions("a.hlsl") && mentions("calls inlined"));
}

TEST_CASE("what OpenGL ES cannot do fails the cook, unless that language is left out") {
    EffectFiles project;
    project.add_file("a.frag",
                     "uniform sampler2D map; out vec4 result;\n"
                     "void main() { result = vec4(textureQueryLod(map, vec2(0)), 0, 1); }");
    CHECK_THAT(project.failure(),
               mentions("OpenGL ES cannot express") && mentions("shader_languages"));

    project.setting_values["shader_languages"] = {SettingValue::List{{"spirv"}, {"glsl"}}};
    const auto effect = project.compile();
    CHECK(effect.section.shaders[1].glsl_es.empty());
    CHECK_THAT(std::string(effect.section.shaders[1].glsl), mentions("textureQueryL"));
}

TEST_CASE("a fault in an effect file is reported with its line") {
    EffectFiles project;
    project.add_file("a.frag", "uniform ivec2 size;\n" + white_fragment);
    CHECK_THAT(project.failure(""), mentions("at least one [[technique]]"));
    CHECK_THAT(project.failure("\n\nname = "), mentions("a.effect:3:"));
    CHECK_THAT(project.failure(glsl_pass + "blnd = 'alpha'"),
               mentions("a.effect:6: unknown key `blnd`; did you mean `blend`?"));
    CHECK_THAT(project.failure(glsl_pass + "cull = 'bak'"),
               mentions("a.effect:6:") && mentions("`back`?"));
    CHECK_THAT(project.failure(glsl_pass + "compute = 'a.comp'"), mentions("`compute` alone"));
    CHECK_THAT(project.failure(glsl_pass + "defines = { A = \"1\\n#error\" }"),
               mentions("one line"));
    CHECK_THAT(project.failure(glsl_pass + glsl_pass),
               mentions("a.effect:6: the name `main` is used twice"));
    CHECK_THAT(project.failure(pass_header + "compute = 'gone.comp'"),
               mentions("a.effect:4: the shader `gone.comp` was not found"));
    CHECK_THAT(project.failure(glsl_pass + "[parameters]\nsise = 1"),
               mentions("no parameter `sise`; did you mean `size`?"));
    CHECK_THAT(project.failure(glsl_pass + "[parameters]\nsize = [1, 2.5]"),
               mentions("takes 2 whole numbers"));
}

TEST_CASE("the stock effects take compact vertices and need only positions and normals") {
    const auto folder = test::source_dir() / "pipeline/effects";
    EffectFiles project;
    for (const char* name : {"mesh.vert", "frame.glsl", "surface.glsl", "basic.frag", "pbr.frag"}) {
        project.add_file(name, test::read_file(folder / name));
    }
    const auto effect =
        project.compile(test::read_file(folder / GENERATE("basic.effect", "pbr.effect")));

    CHECK(project.warnings.empty());
    CHECK_FALSE(effect.needs_plain_vertices);
    CHECK(effect.section.shaders.size() == 3);
    for (const format::VertexInput& input : effect.section.programs[1].inputs) {
        CHECK((input.source == format::InputSource::vertex) ==
              (input.name == "position" || input.name == "normal"));
    }
}
