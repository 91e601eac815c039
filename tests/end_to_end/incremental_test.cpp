// Never stale and never wasteful, with the built program and the stock components.
#include "end_to_end/small_game.hpp"
#include "support/catch.hpp"
#include "support/paths.hpp"

#include <fmt/core.h>

#include <chrono>
#include <random>

namespace galley::test {

namespace fs = std::filesystem;

namespace {

/// Makes random changes to a few files that refer to each other.
class RandomEditor {
public:
    explicit RandomEditor(const SmallGame& project) : project_(project) {}

    std::vector<std::string> options;

    /// Returns what it did.
    std::string edit() {
        const int kind = below(20);
        if (kind < 11) return write_source();
        if (kind < 13) return change_settings();
        const std::string top = kind < 18 ? "src" : "out";
        const fs::path file = any_file(top);
        if (file.empty()) return "nothing";
        if (kind < 15 || kind == 18) {
            fs::remove(file);
            return "delete " + file.string();
        }
        if (kind == 19) {
            fs::resize_file(file, fs::file_size(file) / 2);
            return "cut " + file.string();
        }
        const fs::path renamed = project_.source(any_name(file.extension().string()));
        fs::create_directories(renamed.parent_path());
        fs::rename(file, renamed);
        return fmt::format("rename {} to {}", file.string(), renamed.string());
    }

    int below(std::size_t count) { return static_cast<int>(random_() % count); }

private:
    std::string any_of(std::initializer_list<const char*> words) {
        return words.begin()[below(words.size())];
    }

    std::string any_leaf(const std::string& extension) { return any_of({"a", "b"}) + extension; }

    std::string any_name(const std::string& extension) {
        const std::string folder = any_of({"", "", "kit/", "kit/maps/"});
        return folder + any_leaf(extension);
    }

    /// The build's own records are left out: to lose both is to forget which files are its own.
    fs::path any_file(const std::string& top) {
        std::vector<fs::path> files;
        for (const auto& entry : fs::recursive_directory_iterator(project_.home() / top)) {
            if (entry.is_regular_file() && entry.path().has_extension()) files.push_back(entry);
        }
        std::ranges::sort(files);
        return files.empty() ? fs::path() : files[below(files.size())];
    }

    std::string content_for(const std::string& extension) {
        if (below(12) == 0) return "broken";
        const std::string image = any_leaf(".tga");
        if (extension == ".obj") return quad_obj(any_leaf(".mtl"), 1 + below(2));
        if (extension == ".bin") return triangle_bin(1.0F + below(3));
        if (extension == ".mtl")
            return fmt::format("newmtl paint\n{} {}\n", any_of({"map_Kd", "norm"}), image);
        if (extension == ".tga") {
            const int red = below(3);
            return flat_image(red * 100, 128, 255, below(2) == 0 ? 255 : 100);
        }
        // A 1 x 1 TGA.
        const std::string embedded = "data:image/png;base64,AAACAAAAAAAAAAAAAQABABgAChQe";
        const std::string bin = any_leaf(".bin");
        return triangle_gltf(bin, below(2) == 0 ? image : embedded);
    }

    std::string write_source() {
        const std::string extension = any_of({".obj", ".mtl", ".gltf", ".bin", ".tga", ".tga"});
        const std::string name = any_name(extension);
        project_.write(name, content_for(extension));
        return "write " + name;
    }

    std::string change_settings() {
        std::string setting = any_of({"scale=2", "max_size=2", "usage='normal'", "skip=true",
                                      "missing_textures='warn'", "mipmaps=false"});
        if (below(3) == 0) {
            options.clear();
            if (below(2) == 0) options = {"--set", setting};
            return "options";
        }
        project_.write("galley.toml", fmt::format("[[rule]]\nmatch = '{}'\n{}\n",
                                                  any_of({"**", "kit/**", "a.*"}), setting));
        return setting;
    }

    const SmallGame& project_;
    std::mt19937 random_{2024};
};

}  // namespace

TEST_CASE("an edit cooks just what read the file", "[B1]") {
    const SmallGame project;
    CHECK(project.build().having("cooked") == SmallGame::all);
    project.write("box.bin", triangle_bin(2));
    CHECK(project.build().having("cooked") == Names{"box.gltf"});
    project.write("crate.mtl", textured_mtl("wood.tga") + "Ns 9\n");
    CHECK(project.build().having("cooked") == Names{"my crate.obj"});
    project.write("wood.tga", flat_image(1, 2, 3));
    CHECK(project.build().having("cooked") == Names{"wood.tga"});
    CHECK(project.equals_clean_build());
}

TEST_CASE("a texture's setting cooks no model", "[B3]") {
    const SmallGame project;
    project.build();
    CHECK(project.build({"--set", "texture_format=bc1"}).having("cooked") == Names{"wood.tga"});
}

TEST_CASE("touching the sources or moving the project cooks nothing", "[B5]") {
    const SmallGame project;
    project.build();
    for (const fs::path& file : fs::directory_iterator(project.home() / "src")) {
        project.write(file.filename().string(), read_file(file));
    }
    CHECK(project.build().having("up-to-date") == SmallGame::all);

    const GameProject elsewhere;
    fs::copy(project.home().path(), elsewhere.home().path(), fs::copy_options::recursive);
    CHECK(elsewhere.build().having("up-to-date") == SmallGame::all);
}

TEST_CASE("a lost output alone is made again", "[B6]") {
    const SmallGame project;
    project.build();
    fs::remove(project.cooked("my crate.obj"));
    CHECK(project.build().having("cooked") == Names{"my crate.obj"});
}

TEST_CASE("sources with one stem have outputs of their own", "[B7]") {
    const SmallGame project;
    project.write("box.obj", quad_obj());
    project.build();
    CHECK(project.outputs().at("box.obj") != project.outputs().at("box.gltf"));
}

TEST_CASE("a cut-off .bin fails its model among ten good ones", "[B8]") {
    const SmallGame project;
    for (int i = 0; i < 8; ++i) project.write(fmt::format("{}.obj", i), quad_obj());
    project.build();
    project.write("box.bin", triangle_bin().substr(0, 20));
    const BuildRun build = project.build();
    CHECK(build.status == 1);
    CHECK(build.having("failed") == Names{"box.gltf"});
    CHECK_THAT(build.err, mentions("box.gltf"));
    CHECK(project.outputs().size() == 10);
}

TEST_CASE("100 textures cook alike with one job and with four", "[B9]") {
    const GameProject project;
    for (int i = 0; i < 100; ++i) project.write(fmt::format("{}.tga", i), flat_image(i, 2 * i, 9));
    project.build({"-j", "1"}, "one");
    project.build({"-j", "4"}, "four");
    CHECK(project.outputs("one").size() == 100);
    CHECK(project.outputs("one") == project.outputs("four"));
}

TEST_CASE("a deleted source's output goes, and other files stay") {
    const SmallGame project;
    project.write("old/a.obj", quad_obj());
    project.build();
    project.home().write("out/theirs.gly", "mine");
    fs::remove_all(project.source("old"));
    CHECK_THAT(project.build().out, mentions("1 removed"));
    CHECK_FALSE(fs::exists(project.home() / "out/old"));
    CHECK(read_file(project.home() / "out/theirs.gly") == "mine");
}

TEST_CASE("a write that fails, as on a full disk, leaves nothing that passes for current") {
    const SmallGame project;
    project.write("galley.toml", "[[rule]]\nmatch = '*.dat'\nprocessor = 'copy'\n");
    project.write("large.dat", "small at first");
    project.build();
    project.write("large.dat", noise(50'000));

    // The smaller limit stops the records too.
    const std::string limit = GENERATE("--fsize=20000", "--fsize=300");
    const ProgramResult full = run_program(
        {"prlimit", limit, program("galley"), "build", "src", "-o", "out"}, project.home().path());
    CHECK(full.status == 1);
    CHECK_THAT(full.err, mentions("cannot write the file"));
    CHECK_FALSE(fs::exists(project.cooked("large.dat")));
    CHECK(fs::is_empty(project.home() / "out/.galley/staging"));
    CHECK(project.build().having("cooked") == Names{"large.dat"});
    CHECK(project.equals_clean_build());
}

TEST_CASE("why names each cause, and changes nothing") {
    const SmallGame project;
    project.write("old.obj", quad_obj());
    project.build();
    CHECK(project.run({"why", "src", "-o", "out"}).out == "everything is up to date\n");

    const auto before = project.outputs();
    project.write("crate.mtl", textured_mtl("wood.tga") + "Ns 9\n");
    project.write("galley.toml", "[[rule]]\nmatch = '*.gltf'\nscale = 2\n");
    fs::rename(project.source("old.obj"), project.source("new.obj"));
    const std::string said = project.run({"why", "src", "-o", "out"}).out;
    CHECK_THAT(said, mentions("box.gltf: the processor `model` changed") && mentions("scale = 2"));
    CHECK_THAT(said, mentions("my crate.obj: `crate.mtl` changed\n"));
    CHECK_THAT(said, mentions("new.obj: it is new") && mentions("old.obj: it would be removed"));
    CHECK(project.run({"why", "src", "-o", "out", "WOOD.tga"}).out == "wood.tga: up to date\n");
    CHECK(project.outputs() == before);
}

TEST_CASE("after each of 200 random edits and kills, the output equals a clean build's") {
    const SmallGame project;
    project.build();
    RandomEditor editor(project);
    const auto build_under = [&](std::vector<std::string> command) {
        command.insert(command.end(), {program("galley"), "build", "src", "-o", "out"});
        command.insert(command.end(), editor.options.begin(), editor.options.end());
        return run_program(command, project.home().path()).status;
    };
    std::string history;
    Names ever_cooked;
    std::chrono::duration<double> clean_time{0.01};
    for (int step = 0; step < 200; ++step) {
        if (editor.below(4) == 0) {
            history += editor.edit() + "\nkill\n";
            const double delay = clean_time.count() * (10 + editor.below(60)) / 100;
            build_under({"timeout", "-s", "KILL", fmt::format("{:f}", delay)});
        }
        history += editor.edit() + '\n';
        INFO(history);
        const int status = build_under({});
        fs::remove_all(project.home() / "clean");
        const auto start = std::chrono::steady_clock::now();
        const BuildRun clean = project.build(editor.options, "clean");
        clean_time = std::chrono::steady_clock::now() - start;
        REQUIRE(status == clean.status);
        REQUIRE((project.outputs() == project.outputs("clean")));
        ever_cooked.merge(clean.having("cooked"));
    }
    const auto some_name_has = [&](std::string_view part) {
        return std::ranges::any_of(ever_cooked,
                                   [&](const std::string& name) { return name.contains(part); });
    };
    CHECK(some_name_has("@embedded/"));
    CHECK(some_name_has("@normal"));
}

}  // namespace galley::test
