// galley under the real Make, Ninja, CMake and Bazel, and its report in a real browser. The cases
// tagged [.heavy] need large packages, and run with `ctest -C all`.
#include "end_to_end/small_game.hpp"
#include "support/catch.hpp"
#include "support/paths.hpp"

#include <fmt/core.h>

#include <chrono>
#include <thread>

namespace galley::test {

namespace fs = std::filesystem;

namespace {

/// Returns all that the command printed.
std::string succeed(const GameProject& project, const std::vector<std::string>& command) {
    const ProgramResult result = run_program(command, project.home().path());
    INFO(result.out << result.err);
    REQUIRE(result.status == 0);
    return result.out + result.err;
}

/// Make and Ninja go by times, and cannot see an edit in the tick of their last output.
void let_the_clock_tick() { std::this_thread::sleep_for(std::chrono::milliseconds(15)); }

}  // namespace

TEST_CASE("a depfile has Make and Ninja cook after each relevant change, and only then") {
    const SmallGame project;
    fs::create_symlink(program("galley"), project.home() / "galley");
    project.write("galley.toml", "");
    project.write("crate.mtl", textured_mtl("D:/art/$5 oak (1).tga"));
    project.write("maps #1/$5 oak (1).tga", flat_image(1, 2, 3));
    project.home().write("Makefile",
                         "out/my\\ crate.obj.gly: src/my\\ crate.obj\n"
                         "\t./galley cook '$<' -o out --depfile crate.d\n"
                         "-include crate.d\n");
    project.home().write("build.ninja",
                         "rule cook\n  command = ./galley cook $in -o out --depfile crate.d\n"
                         "  depfile = crate.d\n  deps = gcc\n"
                         "build out/my$ crate.obj.gly: cook src/my$ crate.obj\n");
    const std::string tool = GENERATE("make", "ninja");
    CAPTURE(tool);
    const auto cooks = [&] {
        const std::string said = succeed(project, {tool});
        let_the_clock_tick();
        return said.contains("galley cook");
    };
    const auto cooks_once = [&] { return cooks() && !cooks(); };

    CHECK(cooks_once());
    project.write("box.bin", triangle_bin(2));
    CHECK_FALSE(cooks());
    project.write("maps #1/$5 oak (1).tga", flat_image(3, 2, 1));
    CHECK(cooks_once());
    project.write("galley.toml", "[[rule]]\nmatch = '**'\nscale = 2\n");
    CHECK(cooks_once());
    project.write("$5 oak (1).tga", flat_image(9, 9, 9));
    CHECK(cooks_once());
    CHECK(project.references("my crate.obj") == Names{"$5 oak (1).tga"});
    project.write("crate.mtl", textured_mtl("wood.tga"));
    fs::remove(project.source("$5 oak (1).tga"));
    CHECK(cooks_once());

    project.write("wood.tga", "broken");
    for (int run = 0; run < 2; ++run) CHECK(run_program({tool}, project.home().path()).status != 0);
}

TEST_CASE("parallel cooks share a texture and an output folder") {
    const SmallGame project;
    fs::create_symlink(program("galley"), project.home() / "galley");
    std::string rules = "rule cook\n  command = ./galley cook $in --root src -o out\n";
    for (int i = 0; i < 24; ++i) {
        project.write(fmt::format("kit/{}.obj", i), quad_obj("../crate.mtl"));
        rules += fmt::format("build out/kit/{0}.obj.gly: cook src/kit/{0}.obj\n", i);
    }
    project.home().write("build.ninja", rules);
    succeed(project, {"ninja", "-j", "12"});
    fs::remove(project.source("box.gltf"));
    fs::remove(project.source("my crate.obj"));
    CHECK(project.equals_clean_build());
    CHECK(std::distance(fs::directory_iterator(project.home() / "out"), {}) == 2);
}

TEST_CASE("galley_add_content keeps a folder and a pack up to date") {
    const SmallGame project;
    project.home().write("CMakeLists.txt", R"(
        cmake_minimum_required(VERSION 4.4)
        project(game NONE)
        include("${GALLEY_SOURCE}/tools/cmake/galley_add_content.cmake")
        add_executable(galley::galley IMPORTED)
        set_target_properties(galley::galley PROPERTIES IMPORTED_LOCATION "${GALLEY}")
        add_custom_target(game ALL COMMAND galley::galley verify "my game.glypak" VERBATIM)
        galley_add_content(game SOURCE src PACK "my game.glypak" SET "rotation=[0, 90, 0]" scale=2)
        galley_add_content(phone SOURCE src OUTPUT phone PLATFORM mobile STRICT)
    )");
    const std::string generator = GENERATE("Ninja", "Unix Makefiles");
    CAPTURE(generator);
    succeed(project,
            {"cmake", "-G", generator, "-B", "my build", "-DGALLEY=" + program("galley").string(),
             "-DGALLEY_SOURCE=" + source_dir().string()});
    const auto build = [&] {
        let_the_clock_tick();
        return succeed(project, {"cmake", "--build", "my build"});
    };

    CHECK_THAT(build(), mentions("3 packed") && mentions("3 checked"));
    CHECK_THAT(build(), mentions("0 cooked") && !mentions("packed"));
    project.write("new.obj", quad_obj());
    CHECK_THAT(build(), mentions("1 cooked") && mentions("4 checked"));
    CHECK(project.equals_clean_build("my build/cooked/src",
                                     {"--set", "rotation=0,90,0", "--set", "scale=2"}));
    CHECK(project.equals_clean_build("my build/phone", {"--target", "mobile"}));

    succeed(project, {"cmake", "--build", "my build", "--target", "clean"});
    CHECK_THAT(build(), mentions("4 packed"));
    CHECK_THAT(build(), !mentions("packed"));

    project.write("new.obj", "");
    CHECK(run_program({"cmake", "--build", "my build"}, project.home().path()).status != 0);
}

TEST_CASE("the Bazel rule cooks each asset in an action of its own", "[.heavy]") {
    const SmallGame project;
    project.write("kit/b.obj", quad_obj("../crate.mtl"));
    project.write("kit/c.off", "OFF\n3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n");
    project.write("galley.toml", "[[rule]]\nmatch = 'kit/**'\nscale = 2\n");
    fs::copy(source_dir() / "tools/bazel/galley.bzl", project.home().path());
    fs::create_directory(project.home() / "bin");
    for (const char* tool : {"galley", "galley-assimp"})
        fs::copy(program(tool), project.home() / "bin");
    project.home().write("WORKSPACE", "");
    project.home().write("BUILD", R"(load(":galley.bzl", "galley_content")
[galley_content(
    name = name,
    srcs = glob(["src/**/*.obj", "src/**/*.gltf", "src/**/*.off"]),
    data = glob(["src/*.mtl", "src/*.bin", "src/*.tga", "src/galley.toml"]),
    root = "src",
    settings = {"max_size": "2"},
    pack = name == "packed",
    galley = "bin/galley",
    galley_helpers = ["bin/galley-assimp"],
) for name in ["content", "packed"]]
)");
    const ScratchFolder state;
    const auto bazel = [&](const std::string& target) {
        return succeed(project,
                       {"bazel", "--batch", "--output_user_root=" + state.path().string(), "build",
                        "--experimental_repository_disable_download", "--subcommands",
                        "--spawn_strategy=sandboxed", "--nosandbox_debug", target});
    };

    CHECK_THAT(bazel("//:all"), mentions("Cooking src/box.gltf"));
    CHECK(project.equals_clean_build("bazel-bin/content", {"--set", "max_size=2"}));
    CHECK(project.run({"verify", "bazel-bin/packed.glypak"}).out == "5 checked, 0 at fault\n");
    project.write("kit/b.obj", quad_obj("../crate.mtl", 3));
    CHECK_THAT(bazel("//:content"),
               mentions("Cooking src/kit/b.obj") && !mentions("Cooking src/my crate"));
    CHECK(project.equals_clean_build("bazel-bin/content", {"--set", "max_size=2"}));
    // Bazel leaves its folders read-only.
    succeed(project, {"chmod", "-R", "u+w", state.path()});
}

TEST_CASE("the HTML report shows names as text, and sorts and filters in Chromium", "[.heavy]") {
    const SmallGame project;
    project.write("<img src=x onerror=document.title=1>.obj", "");
    project.build({"--report", "report.html"});
    project.home().write("driven.html", read_file(project.home() / "report.html") + R"(<script>
        const names = () => [...document.querySelectorAll("tbody tr")]
            .map(row => row.cells[0].textContent.slice(0, 4)).join();
        document.querySelector("th button").click();
        const sorted = names();
        const box = document.querySelector("input");
        box.value = "CRATE";
        box.dispatchEvent(new Event("input"));
        document.body.dataset.found = [
            document.title, document.images.length, performance.getEntriesByType("resource").length,
            document.querySelector("li.error").textContent.endsWith("is empty"),
            sorted.replace("<", ""), names()].join("|");
    </script>)");
    const std::string page = succeed(
        project, {"chromium", "--headless", "--no-sandbox", "--disable-background-networking",
                  "--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server",
                  "--user-data-dir=" + (project.home() / "profile").string(), "--dump-dom",
                  "file://" + (project.home() / "driven.html").string()});
    CHECK_THAT(page,
               mentions(R"(data-found="galley build report|0|0|true|img,box.,my c,wood|my c")"));
}

}  // namespace galley::test
