// Commands, settings and paths, as a user of the built program meets them.
#include "end_to_end/game_project.hpp"
#include "support/catch.hpp"
#include "support/paths.hpp"

#include <nlohmann/json.hpp>

#include <sys/stat.h>

namespace galley::test {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

namespace {

void write_model(const GameProject& project, const std::string& texture_path) {
    project.write("kit/models/a.obj", quad_obj("a.mtl"));
    project.write("kit/models/a.mtl", textured_mtl(texture_path));
}

}  // namespace

TEST_CASE("a texture is found however its path was written", "[P1][P2][P3][P4]") {
    const auto [written, actual, warns] = GENERATE(table<std::string, std::string, bool>({
        {R"(..\maps\wood.tga)", "kit/maps/wood.tga", false},
        {"old wood/oak 1.tga", "kit/models/old wood/oak 1.tga", false},
        {"100%20.tga", "kit/models/100%20.tga", false},
        {"../Maps/Wood.TGA", "kit/maps/wood.tga", true},
        {R"(D:\art\wood.tga)", "kit/models/wood.tga", true},
        {R"(\\server\art\wood.tga)", "kit/maps/wood.tga", true},
        {"file:///C:/my%20art/my%20wood.tga", "kit/my wood.tga", true},
        {"../../../../../wood.tga", "kit/maps/wood.tga", true},
        {"D:/art/oak/wood.tga", "kit/oak/wood.tga", true},
    }));
    CAPTURE(written);
    const GameProject project;
    write_model(project, written);
    project.write(actual, flat_image(1, 2, 3));
    project.write("far/away/wood.tga", flat_image(255, 0, 255));
    if (actual == "kit/oak/wood.tga") project.write("kit/elm/wood.tga", flat_image(255, 0, 255));

    const BuildRun build = project.build();
    REQUIRE(build.status == 0);
    CHECK(project.references("kit/models/a.obj") == Names{actual});
    CHECK((build.err.contains("a.mtl: warning: using")) == warns);
    CHECK_THAT(read_file(project.cooked("kit/models/a.obj")), !mentions("art"));
}

TEST_CASE("equally near namesakes are an error only if they differ") {
    const GameProject project;
    write_model(project, "D:/art/wood.tga");
    project.write("kit/oak/wood.tga", flat_image(1, 1, 1));
    project.write("kit/elm/wood.tga", flat_image(1, 1, 1));
    REQUIRE(project.build().status == 0);
    CHECK(project.references("kit/models/a.obj") == Names{"kit/elm/wood.tga"});

    project.write("kit/oak/wood.tga", flat_image(2, 2, 2));
    const BuildRun build = project.build();
    CHECK(build.having("failed") == Names{"kit/models/a.obj"});
    CHECK_THAT(build.err, mentions("`kit/elm/wood.tga`, `kit/oak/wood.tga`"));
}

TEST_CASE("a URI's escapes are decoded", "[P5]") {
    const GameProject project;
    project.write("a.gltf", triangle_gltf("a%20b.bin", "a%20b.tga"));
    project.write("a b.bin", triangle_bin());
    project.write("a b.tga", flat_image(1, 2, 3));
    CHECK(project.build().err.empty());
    CHECK(project.references("a.gltf") == Names{"a b.tga"});
}

TEST_CASE("names in other scripts stay intact", "[P6]") {
    const GameProject project;
    project.write("größe/木.obj", "o 屋根\n" + quad_obj());
    CHECK(project.build().having("cooked") == Names{"größe/木.obj"});
    CHECK(project.inspect("größe/木.obj").at("bones").get<Names>().contains("屋根"));
    CHECK(project.run({"verify", "out"}).status == 0);
}

TEST_CASE("a file outside the root is read only from a search path") {
    const GameProject project;
    const fs::path outside = project.home().write("library/maps/wood.tga", flat_image(1, 2, 3));
    std::string name = "@library/maps/wood.tga";
    SECTION("a relative path") { write_model(project, "../../../library/maps/wood.tga"); }
    SECTION("an absolute path") { write_model(project, outside); }
    SECTION("a bare name") { write_model(project, "wood.tga"); }
    SECTION("a link to the file") {
        write_model(project, "link.tga");
        name = "kit/models/link.tga";
        fs::create_symlink(outside, project.source(name));
    }
    SECTION("a link to its folder") {
        write_model(project, "../../maps/wood.tga");
        name = "maps/wood.tga";
        fs::create_directory_symlink(outside.parent_path(), project.source("maps"));
    }
    CHECK(project.build().status == 1);
    CHECK(project.outputs().empty());

    project.write("galley.toml", "search_paths = ['..\\library']\n");
    REQUIRE(project.build().status == 0);
    CHECK(project.references("kit/models/a.obj") == Names{name});
    CHECK(project.outputs().size() == 2);
}

TEST_CASE("links lead outside the root only with --follow-links") {
    const GameProject project;
    fs::create_symlink(project.home().write("kept/galley.toml", ""), project.source("galley.toml"));
    fs::create_symlink(project.home().write("kept/a.obj", quad_obj()), project.source("a.obj"));
    CHECK_THAT(project.build().err, mentions("galley.toml: error: this link leads outside"));
    CHECK(project.build({"--follow-links"}).having("cooked") == Names{"a.obj"});
}

TEST_CASE("a scan passes over loops, hidden files and the output folder") {
    const GameProject project;
    write_model(project, "../loop/wood.tga");
    project.write("wood.tga", flat_image(1, 2, 3));
    project.write("._wood.tga", "resource fork");
    project.write(".git/a.obj", "object");
    project.write("notes.txt", "text");
    project.write("galley.toml", "[[rule]]\nmatch = '**/*.gly'\nprocessor = 'copy'\n");
    fs::create_directory_symlink("..", project.source("kit/loop"));

    CHECK(project.build({}, "src/cooked").having("cooked") ==
          Names{"kit/models/a.obj", "wood.tga"});
    const BuildRun again = project.build({}, "src/cooked");
    CHECK(again.err.empty());
    CHECK_THAT(again.out, mentions("0 cooked, 2 up to date, 2 other files skipped"));
}

TEST_CASE("common accidents are named, and stop no other asset") {
    const GameProject project;
    project.write("good.obj", quad_obj());
    project.write("empty.obj", "");
    project.write("hero.fbx",
                  "version https://git-lfs.github.com/spec/v1\noid sha256:ab\nsize 9\n");
    project.write("Twin.obj", quad_obj());
    project.write("twin.obj", quad_obj());
    project.write("caf\xe9.obj", quad_obj());
    project.write("bell\a.obj", "");
    fs::create_symlink("nowhere", project.source("dangling.obj"));
    REQUIRE(mkfifo(project.source("pipe.obj").c_str(), 0600) == 0);

    const BuildRun build = project.build();
    CHECK(build.status == 1);
    CHECK_THAT(build.err, mentions("src/empty.obj: error: the file is empty\n"));
    CHECK_THAT(build.err, mentions("src/hero.fbx: error: this is a Git LFS pointer"));
    CHECK_THAT(build.err, mentions("`Twin.obj` and `twin.obj` differ only in letter case"));
    CHECK_THAT(build.err, mentions("not UTF-8"));
    CHECK_THAT(build.err, mentions("src/bell\\x07.obj: error"));
    CHECK_THAT(build.err, mentions("src/dangling.obj: error: this link leads to no file"));
    CHECK_THAT(build.err, mentions("src/pipe.obj: error: this is not a regular file"));
    CHECK(project.outputs().size() == 1);
}

TEST_CASE("later rules win, rules keep to their target, and --set wins over all") {
    const GameProject project;
    project.write("big/a.obj", quad_obj());
    project.write("draft.obj", "not a model");
    project.write("galley.toml",
                  "\xef\xbb\xbf[[rule]]\r\nmatch = '**'\r\nscale = 2\r\n"
                  "[[rule]]\r\nmatch = ['x', 'BIG/*.obj']\r\nscale = 4\r\n"
                  "[[rule]]\r\nmatch = '**'\r\ntarget = 'mobile'\r\nscale = 8\r\n"
                  "[[rule]]\r\nmatch = 'draft.*'\r\nskip = true\r\n");
    const auto [options, corner] = GENERATE(table<Words, std::string>({
        {Words{}, "v 4 4 0"},
        {Words{"--target", "mobile"}, "v 8 8 0"},
        {Words{"--target", "mobile", "--set", "scale=16", "--set", "rotation=0,0,0"}, "v 16 16 0"},
    }));
    REQUIRE(project.build(options).status == 0);
    CHECK_THAT(project.exported("big/a.obj", ".obj"), mentions(corner));
}

TEST_CASE("a fault in galley.toml gives its line and the nearest right word") {
    const auto [text, message] = GENERATE(table<std::string, std::string>({
        {"[[rule]]\nmatch = '*'\nscael = 3",
         ":3: error: unknown key `scael`; did you mean `scale`?"},
        {"[[rule]]\nmatch = '*'\n\nusage = 'colour'", ":4: error: `usage`: expected one of"},
        {"[[rule]]\nmatch = '*'\nprocessor = 'cpoy'", "did you mean `copy`?"},
        {"[[rule]]\nmatch = '*'\nscale = '2'", ":3: error: `scale`: expected a number"},
        {"[[rule]]\nmatch = '*'\ntarget = 'mobil'", "did you mean `mobile`?"},
        {"\n[[rule]]\nscale = 2", ":2: error: the rule has no `match`"},
        {"[[rules]]\nmatch = '*'", ":1: error: unknown key `rules`; did you mean `rule`?"},
        {"[rule]\nmatch = '*'", ":1: error: start each rule with [[rule]]"},
        {"scale = 2", ":1: error: `scale` belongs in a [[rule]]"},
        {"search_paths = ['gone']", ":1: error: `search_paths`: there is no folder `gone`"},
        {"[[rule]]\nmatch = \"ui\\icons\"", "forward slashes"},
        {"\n\n[[rule]\n", ":3: error: "},
    }));
    const GameProject project;
    project.write("galley.toml", text);
    const BuildRun build = project.build();
    CHECK(build.status == 2);
    CHECK_THAT(build.err, mentions("src/galley.toml:") && mentions(message));
}

TEST_CASE("a fault in the command has the status 2") {
    const auto [arguments, message] = GENERATE(table<Words, std::string>({
        {Words{"biuld"}, "did you mean `build`?"},
        {Words{"build", "src"}, "--output is required"},
        {Words{"build", "gone", "-o", "out"}, "gone: error: there is no such folder"},
        {Words{"build", "src", "-o", "src"}, "cannot be the folder of sources"},
        {Words{"build", "src", "-o", "out", "--set", "scael=2"}, "did you mean `scale`?"},
        {Words{"build", "src", "-o", "out", "--set", "scale=big"}, "expected a number"},
        {Words{"build", "src", "-o", "out", "--set", "scale"}, "KEY=VALUE"},
        {Words{"build", "src", "-o", "out", "--target", "tv"}, "desktop"},
        {Words{"cook", "src/gone.obj", "-o", "out"}, "there is no such file"},
        {Words{"cook", "a.obj", "--root", "src", "-o", "out"}, "outside the root"},
        {Words{"why", "src", "-o", "out", "gone.obj"}, "no asset is named `gone.obj`"},
    }));
    const GameProject project;
    project.home().write("a.obj", quad_obj());
    const ProgramResult result = project.run(arguments);
    CHECK(result.status == 2);
    CHECK_THAT(result.err, mentions(message));
}

TEST_CASE("settings lists what the components declare") {
    const std::string listing = GameProject().run({"settings"}).out;
    CHECK_THAT(listing, mentions("reads .gltf .glb for the processor \"model\""));
    CHECK_THAT(listing, mentions("crease_angle (number; default: 60)"));
    CHECK_THAT(listing, mentions("usage (color | data | normal; default: \"color\")"));
}

TEST_CASE("cook gives the bytes that build does, and finds the root") {
    const GameProject project;
    write_model(project, "D:/art/wood.tga");
    project.write("kit/maps/wood.tga", flat_image(1, 2, 3));
    REQUIRE(project.run({"cook", "src/kit/models/a.obj", "-o", "from_here"}).status == 0);
    CHECK(project.outputs("from_here").contains("src/kit/models/a.obj"));

    project.write("galley.toml", "[[rule]]\nmatch = 'kit/**'\nscale = 2\n");
    project.build();
    REQUIRE(project.run({"cook", "src/kit/models/a.obj", "-o", "single"}).status == 0);
    CHECK(project.outputs("single") == project.outputs());
    CHECK_FALSE(fs::exists(project.home() / "single/.galley"));
    REQUIRE(project.run({"cook", "src/kit/models/a.obj", "-o", "src/kit"}).status == 0);
    CHECK(project.outputs("src/kit") == project.outputs());
}

TEST_CASE("a terminal shows progress, and a pipe does not") {
    const GameProject project;
    project.write("a.obj", quad_obj());
    const ProgramResult on_terminal =
        run_program({"env", "TERM=xterm", "GALLEY=" + program("galley").string(), "script", "-qec",
                     "\"$GALLEY\" build src -o shown", "/dev/null"},
                    project.home().path());
    CHECK_THAT(on_terminal.out, mentions("\r[1/1] a.obj") && mentions("\r\x1b[K1 cooked"));
    CHECK(project.build().err.empty());
}

TEST_CASE("a trace has each asset's steps inside its own span") {
    const GameProject project;
    project.write("say \"hi\".obj", quad_obj());
    project.build({"--trace", "trace.json"});
    const auto trace = nlohmann::json::parse(read_file(project.home() / "trace.json"));
    Words names;
    const nlohmann::json& asset = trace.at("traceEvents").at(1);
    const auto end_of = [](const nlohmann::json& event) {
        return event.at("ts").get<int>() + event.at("dur").get<int>();
    };
    for (const nlohmann::json& event : trace.at("traceEvents")) {
        names.push_back(event.at("name"));
        if (event.at("cat") != "step") continue;
        CHECK(event.at("ts") >= asset.at("ts"));
        CHECK(end_of(event) <= end_of(asset));
    }
    CHECK(names == Words{"build", "say \"hi\".obj", "import", "process", "encode", "write"});
}

}  // namespace galley::test
