// The example of docs/extending.md, built as a studio would: against an installed galley.
#include "support/catch.hpp"
#include "support/paths.hpp"
#include "support/run_program.hpp"
#include "support/scratch_folder.hpp"

#include <filesystem>

using namespace galley::test;

namespace {

ProgramResult expect_success(const std::vector<std::string>& command, const ScratchFolder& folder) {
    ProgramResult result = run_program(command, folder.path());
    INFO(command[0] << ": " << result.out << result.err);
    REQUIRE(result.status == 0);
    return result;
}

}  // namespace

TEST_CASE("a studio's tool and game build against an installed galley, and work") {
    const ScratchFolder folder;
    expect_success({"cmake", "--install", binary_dir(), "--prefix", folder / "first"}, folder);
    // A package may be unpacked anywhere.
    std::filesystem::rename(folder / "first", folder / "galley");
    std::filesystem::copy(source_dir() / "tests/extension", folder / "studio",
                          std::filesystem::copy_options::recursive);
    expect_success({"cmake", "-S", "studio", "-B", "build", "-G", "Ninja", "-C",
                    binary_dir() / "tests/pipeline/effects/toolchain.cmake",
                    "-Dgalley_ROOT=" + (folder / "galley").string()},
                   folder);
    expect_success({"cmake", "--build", "build"}, folder);
    const std::string tool = folder / "build/studio-cook";
    const std::string game = folder / "build/studio-game";

    CHECK(expect_success({game, "build/cooked"}, folder).out ==
          "Walk the ridge.\ngo to 4 4\ngo to 16 28\ngo to 28.5 8\n512 triangles, 8 m high\ncovered "
          "in grass.png\n");
    CHECK_THAT(expect_success({tool, "settings"}, folder).out,
               mentions("terrain_height") && mentions(".route"));

    // The stock processor's settings apply to what the custom one hands it.
    expect_success({tool, "build", "studio/content", "-o", "cooked", "--set", "scale=2"}, folder);
    CHECK_THAT(expect_success({game}, folder).out, mentions("16 m high"));

    folder.write("studio/content/patrol.route", "hills.png\r\n1 2\r\n");
    CHECK_THAT(expect_success({tool, "build", "studio/content", "-o", "cooked"}, folder).err,
               mentions("patrol.route: warning: the route leads nowhere"));
    CHECK_THAT(expect_success({game}, folder).out, mentions("go to 1 2\n512 triangles, 8 m high"));

    folder.write("studio/content/patrol.route", "hills.png\n1 2\nnorth\n");
    const ProgramResult failed =
        run_program({tool, "build", "studio/content", "-o", "cooked"}, folder.path());
    CHECK(failed.status == 1);
    CHECK_THAT(failed.err, mentions("patrol.route:3: error: expected two numbers"));

    expect_success(
        {folder / "galley/bin/galley", "build", "galley/share/galley/effects", "-o", "stock"},
        folder);
    CHECK(std::filesystem::exists(folder / "stock/pbr.effect.gly"));
}
