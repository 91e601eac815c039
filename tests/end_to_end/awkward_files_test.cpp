// Odd names, links and accidents, as a user of the built program meets them.
#include "end_to_end/game_project.hpp"
#include "support/catch.hpp"

#include <nlohmann/json.hpp>

namespace galley::test {

namespace fs = std::filesystem;

TEST_CASE("a report replaces a link, and leaves what it led to") {
    const GameProject project;
    project.write("a.obj", quad_obj());
    const fs::path bait = project.home().write("bait", "keep");
    fs::create_directory(project.home() / "out");
    fs::create_symlink(bait, project.home() / "out/report.json");
    REQUIRE(project.run({"build", "src", "-o", "out", "--report", "out/report.json"}).status == 0);
    CHECK(read_file(bait) == "keep");
    CHECK_THAT(read_file(project.home() / "out/report.json"), mentions("a.obj"));
    CHECK_THAT(project.run({"build", "src", "-o", "out", "--report", "/dev/stdout"}).out,
               mentions("\"assets\""));
}

TEST_CASE("an asset that no game could load by its name fails") {
    const auto [folder, depth] =
        GENERATE(table<std::string, int>({{"d", 64}, {std::string(200, 'd'), 6}}));
    std::string name = "a.obj";
    for (int i = 0; i < depth; ++i) name.insert(0, folder + "/");
    const GameProject project;
    project.write(name, quad_obj());
    const BuildRun build = project.build();
    CHECK(build.having("failed") == Names{name});
    CHECK_THAT(build.err, mentions("over 1024 bytes or 64 parts"));
}

TEST_CASE("no asset is cooked into the folder of the build's records") {
    const GameProject project;
    project.write("a.obj", quad_obj("a.mtl"));
    project.write("a.mtl", textured_mtl(".galley/wood.tga"));
    project.write(".galley/wood.tga", flat_image(1, 2, 3));
    const BuildRun build = project.build();
    CHECK(build.status == 1);
    CHECK_THAT(build.err, mentions("galley's own folder"));
}

TEST_CASE("a texture is read whatever its extension") {
    const std::string image = GENERATE("tex_0", "photo.jfif");
    const GameProject project;
    project.write("a.gltf", triangle_gltf("a.bin", image));
    project.write("a.bin", triangle_bin());
    project.write(image, flat_image(1, 2, 3));
    REQUIRE(project.build().having("cooked") == Names{"a.gltf", image});
    CHECK(project.inspect(image).at("kind") == "texture");
    CHECK(project.build().having("up-to-date") == Names{"a.gltf", image});
}

TEST_CASE("a path saved as Windows-1252 finds its file") {
    const GameProject project;
    project.write("a.obj", quad_obj("a.mtl"));
    project.write("a.mtl", textured_mtl("Zo\xeb\x92s.tga"));
    project.write("Zoë’s.tga", flat_image(1, 2, 3));
    REQUIRE(project.build().status == 0);
    CHECK(project.references("a.obj") == Names{"Zoë’s.tga"});
}

TEST_CASE("a file's text cannot break a diagnostic's line or steer the terminal") {
    const GameProject project;
    project.write("a.gltf", triangle_gltf("a\nb.obj:1: error: forged\xc2\x9b\x1b"));
    const ProgramResult build = project.run({"build", "src", "-o", "out", "--report", "r.html"});
    const auto has_plain_text = mentions(R"(a\x0ab.obj:1: error: forged\x9b\x1b)");
    CHECK_THAT(build.err, has_plain_text);
    CHECK_THAT(read_file(project.home() / "r.html"), has_plain_text);
}

TEST_CASE("a depfile's rule for a deleted input is not a pattern") {
    const GameProject project;
    project.write("a.obj", quad_obj("100%.mtl"));
    project.write("100%.mtl", "newmtl paint\n");
    REQUIRE(project.run({"cook", "src/a.obj", "-o", "out", "--depfile", "a.d"}).status == 0);
    fs::remove(project.source("100%.mtl"));
    project.home().write("Makefile", "out/a.obj.gly:\n\t@echo again\ninclude a.d\n");
    CHECK_THAT(run_program({"make"}, project.home().path()).out, mentions("again"));
}

TEST_CASE("an STL may be in upper case") {
    const GameProject project;
    project.write("a.stl",
                  "SOLID Part\nFACET NORMAL 0 0 1\nOUTER LOOP\nVERTEX 0 0 0\nVERTEX 1E0 0 0\n"
                  "VERTEX 0 1 0\nENDLOOP\nENDFACET\nENDSOLID Part\n");
    REQUIRE(project.build().status == 0);
    CHECK(project.inspect("a.stl").at("triangles") == 1);
}

TEST_CASE("an STL or PLY past the limit is refused by its header") {
    const GameProject project;
    project.write("a.stl", std::string(80, ' ') + "\x01\xc2\xeb\x0b");
    project.write("a.ply", "ply\nformat ascii 1.0\nelement face 200000001\nend_header\n");
    const std::string name = GENERATE("a.stl", "a.ply");
    fs::resize_file(project.source(name), 84 + 50 * 200'000'001ULL);
    CHECK_THAT(project.run({"cook", "src/" + name, "-o", "out"}).err,
               mentions("200000001") && mentions("past the limit of 200000000"));
}

TEST_CASE("an accident is called by its name") {
    const auto [name, text, cause] = GENERATE(table<std::string, std::string, std::string>({
        {"galley.toml", "version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"},
        {"a.mtl", textured_mtl("-o 0 0,5 wood.tga"), "decimal comma"},
        {"a.gltf", "{\"extras\":" + std::string(2000, '[') + std::string(2000, ']') + "}",
         "limit of 1024 levels"},
        {"a.vert", "", "a.vert: error: the file is empty"},
    }));
    const GameProject project;
    project.write("a.obj", quad_obj("a.mtl"));
    project.write("a.effect",
                  "[[technique]]\nname = 'main'\n[[technique.pass]]\nvertex = 'a.vert'\n"
                  "fragment = 'a.vert'\n");
    project.write(name, text);
    CHECK_THAT(project.build().err, mentions(cause));
}

}  // namespace galley::test
