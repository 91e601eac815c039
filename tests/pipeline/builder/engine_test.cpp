#include "support/catch.hpp"
#include "toy_project.hpp"

#include "builder/archive.hpp"
#include "builder/files.hpp"
#include "builder/record.hpp"

#include <fmt/core.h>

#include <chrono>
#include <fstream>
#include <future>
#include <map>
#include <thread>

namespace galley::test {

using namespace pipeline;
namespace fs = std::filesystem;

namespace {

/// Builds until the next build can go by its snapshot of stamps, which visits no asset.
void settle(ToyProject& project) {
    project.options.list_assets = false;
    bool visited = true;
    project.options.on_progress = [&](std::size_t, std::size_t, std::string_view) {
        visited = true;
    };
    for (int tries = 0; std::exchange(visited, false); ++tries) {
        REQUIRE(tries < 1000);
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
        project.build();
    }
    project.options.on_progress = BuildOptions().on_progress;
}

}  // namespace

TEST_CASE("a new version rebuilds what it went into, and nothing else", "[B4]") {
    ToyProject project;
    project.write("a.toy", "text");
    project.write("b.pic", "red");
    project.build();

    project.versions.processor = 2;
    CHECK(project.build() == Names{"a.toy"});
    project.versions.importer = 2;
    CHECK(project.build() == Names{"a.toy"});
    project.versions.library = "2";
    CHECK(project.build() == Names{"a.toy", "b.pic"});
    project.options.target = Target::mobile;
    CHECK(project.build() == Names{"a.toy", "b.pic"});
    CHECK(project.build().empty());
}

TEST_CASE("a setting rebuilds only the assets that read it", "[B3]") {
    ToyProject project;
    project.write("a.toy", "use b.pic");
    project.write("b.pic", "red");
    project.build();

    project.options.settings = {"quality=3"};
    CHECK(project.build() == Names{"b.pic"});
    CHECK(project.content("b.pic") == "red color 3");
    project.options.settings = {"quality=3", "size=1"};
    CHECK(project.build().empty());
}

TEST_CASE("an asset depends on a question's answer, not on the file") {
    ToyProject project;
    project.write("a.toy", "ask word.txt");
    project.write("word.txt", "apple");
    project.build();

    project.write("word.txt", "avocado");
    CHECK(project.build().empty());
    project.versions.question = 2;
    CHECK(project.build().empty());
    project.write("word.txt", "banana");
    CHECK(project.build() == Names{"a.toy"});
    CHECK(project.content("a.toy") == "b");
}

TEST_CASE("an asset depends on all that a loaded asset took") {
    ToyProject project;
    project.write("a.toy", "load inner.toy");
    project.write("b.toy", "load inner.toy");
    // These load what the others have left in memory.
    for (const char* name : {"c.toy", "d.toy"}) project.write(name, "load inner.toy");
    const Names loaders{"a.toy", "b.toy", "c.toy", "d.toy", "inner.toy"};
    project.options.jobs = 1;
    project.write("inner.toy", "read deep.txt");
    project.write("deep.txt", "one");
    project.write("other.toy", "text");
    project.build();

    project.write("deep.txt", "two");
    CHECK(project.build() == loaders);
    project.write("galley.toml", "[[rule]]\nmatch = 'inner.toy'\nsize = 3\n");
    CHECK(project.build() == loaders);
    CHECK(project.content("d.toy") == "two x3");

    project.write("inner.toy", "load a.toy");
    project.build();
    CHECK(project.having(AssetStatus::failed) == loaders);
    CHECK_THAT(project.diagnostics, mentions("loads itself"));
}

TEST_CASE("a source ships in the forms that are asked for") {
    ToyProject project;
    project.write("a.toy", "use n.pic normal");
    project.write("n.pic", "bumps");
    project.write("loose.pic", "red");
    project.build();
    CHECK(project.outputs() == Names{"a.toy", "loose.pic", "n.pic@normal"});
    CHECK(project.content("n.pic@normal") == "bumps normal 1");

    SECTION("an override that equals its own setting is dropped") {
        project.write("galley.toml", "[[rule]]\nmatch = 'n.pic'\nusage = 'normal'\n");
        CHECK(project.build() == Names{"a.toy", "n.pic"});
        CHECK(project.outputs() == Names{"a.toy", "loose.pic", "n.pic"});
    }
    SECTION("a rule's usage keeps the plain form") {
        project.write("galley.toml", "[[rule]]\nmatch = 'n.pic'\nusage = 'color'\n");
        CHECK(project.build() == Names{"n.pic"});
        CHECK(project.outputs() == Names{"a.toy", "loose.pic", "n.pic", "n.pic@normal"});
    }
    SECTION("rules reach a derived asset by its source's name and by its own") {
        const std::string pattern = GENERATE("*.pic", "**@normal");
        project.write("galley.toml", "[[rule]]\nmatch = '" + pattern + "'\nquality = 5\n");
        project.build();
        CHECK(project.content("n.pic@normal") == "bumps normal 5");
    }
    SECTION("a derived asset goes when nothing refers to it") {
        project.write("a.toy", "use n.pic color");
        project.build();
        CHECK(project.outputs() == Names{"a.toy", "loose.pic", "n.pic"});
    }
    SECTION("a file that has a derived asset's name is an error") {
        project.write("n.pic@normal", "text");
        project.write("galley.toml", "[[rule]]\nmatch = '*@normal'\nimporter = 'pic'\n");
        project.build();
        CHECK(project.having(AssetStatus::failed) == Names{"n.pic@normal"});
    }
}

TEST_CASE("embedded bytes are one asset for each set of settings", "[B6]") {
    ToyProject project;
    project.write("a.toy", "embed red");
    project.write("big/b.toy", "embed red");
    project.write("galley.toml", "[[rule]]\nmatch = 'big/**'\nsize = 1\n");
    project.build();
    const std::string shared = project.content("a.toy");
    CHECK(project.outputs() == Names{"a.toy", "big/b.toy", shared});

    fs::remove(project.output(shared));
    CHECK(project.build() == Names{shared});
    CHECK(project.content(shared) == "red color 1");

    const std::string pattern = GENERATE("big/b.toy", "big/*.pic");
    project.write("galley.toml", "[[rule]]\nmatch = '" + pattern + "'\nquality = 4\n");
    project.build();
    CHECK(project.content("a.toy") == shared);
    CHECK(project.content(project.content("big/b.toy")) == "red color 4");
}

TEST_CASE("any exception fails one asset, at every build", "[B8]") {
    ToyProject project;
    project.write("a.toy", "text");
    project.write("b.toy", "text");
    project.write("good.toy", "text");
    project.build();

    project.write("a.toy", "fail broken");
    project.write("b.toy", "throw surprise");
    project.options.list_assets = GENERATE(true, false);
    for (int round = 0; round < 3; ++round) {
        project.build();
        CHECK(project.result.totals.failed == 2);
        CHECK_THAT(project.diagnostics, mentions("/src/a.toy:7: error: `part`: broken\n"));
        CHECK_THAT(project.diagnostics, mentions("/src/b.toy: error: surprise\n"));
        CHECK(project.outputs() == Names{"good.toy"});
    }
}

TEST_CASE("warnings show again, and fail a strict build") {
    ToyProject project;
    project.write("a.toy", "warn careful");
    project.write("b.toy", "text");
    settle(project);
    CHECK(project.result.totals.up_to_date == 2);
    CHECK_THAT(project.diagnostics, mentions("a.toy: warning: careful"));

    project.options.strict = true;
    project.build();
    CHECK(project.result.totals.failed == 1);
    CHECK_THAT(project.diagnostics, mentions("a.toy: error: careful"));
    CHECK(project.outputs() == Names{"b.toy"});
}

TEST_CASE("a build that goes by stamps alone misses no kind of change") {
    ToyProject project;
    project.home.write("shared/far.txt", "far");
    project.write("galley.toml", "search_paths = ['../shared']\n");
    project.write("kit/a.toy", "read near.txt\nread far.txt\nread later.txt\nread link.txt");
    project.write("kit/maps/near.txt", "near");
    project.write(".store/target.txt", "old");
    fs::create_symlink("../.store/target.txt", project.home / "src/kit/link.txt");
    settle(project);
    REQUIRE(project.content("kit/a.toy") == "nearfarnothingold");

    std::string expected = "nearfarnothingold";
    SECTION("an edit that keeps the size and the time") {
        const auto time = fs::last_write_time(project.home / "src/kit/maps/near.txt");
        project.write("kit/maps/near.txt", "NEAR");
        fs::last_write_time(project.home / "src/kit/maps/near.txt", time);
        expected = "NEARfarnothingold";
    }
    SECTION("a nearer namesake") {
        project.write("kit/near.txt", "nearer");
        expected = "nearerfarnothingold";
    }
    SECTION("a missing file that appears in a search path") {
        project.home.write("shared/new/later.txt", "here");
        expected = "nearfarhereold";
    }
    SECTION("an edit behind a link") {
        project.write(".store/target.txt", "new");
        expected = "nearfarnothingnew";
    }
    SECTION("a setting") {
        project.options.settings = {"size=2"};
        expected += " x2";
    }
    SECTION("a version") { project.versions.processor = 2; }
    SECTION("an output altered in place") {
        project.home.write("out/kit/a.toy.gly",
                           std::string(fs::file_size(project.output("kit/a.toy")), 'x'));
    }
    project.build();
    CHECK(project.result.totals.cooked == 1);
    CHECK(project.content("kit/a.toy") == expected);
}

TEST_CASE("edits in the same clock tick as a build are seen") {
    ToyProject project;
    project.options.list_assets = false;
    for (int edit = 100; edit < 200; ++edit) {
        project.write("a.toy", std::to_string(edit));
        project.build();
        REQUIRE(project.content("a.toy") == std::to_string(edit));
    }
}

TEST_CASE("damaged records cost a rebuild at most") {
    ToyProject project;
    project.write("a.toy", "use b.pic normal");
    project.write("b.pic", "red");
    const std::string name = GENERATE("records", "snapshot");
    for (int tenth = 0; tenth < 10; ++tenth) {
        project.write("gone.toy", "text");
        project.build();
        std::string bytes = read_file(project.home / ("out/.galley/" + name));
        const std::size_t at = bytes.size() * tenth / 10;
        if (tenth % 2 == 0) bytes.resize(at);
        if (tenth % 2 == 1) bytes[at] ^= 0x40;
        project.home.write("out/.galley/" + name, bytes);
        fs::remove(project.home / "src/gone.toy");

        project.build();
        CHECK(project.diagnostics.empty());
        CHECK(project.outputs() == Names{"a.toy", "b.pic@normal"});
        CHECK(project.build().empty());
    }
}

TEST_CASE("a build that is cut short keeps its work, and its outputs stay known") {
    ToyProject project;
    project.write("a.toy", "text");
    project.write("b.toy", "text");
    project.options.on_progress = [](std::size_t, std::size_t, std::string_view) {
        throw std::runtime_error("cut short");
    };
    CHECK_THROWS_WITH(project.build(), "cut short");
    REQUIRE(project.outputs() == Names{"a.toy", "b.toy"});

    project.options.on_progress = BuildOptions().on_progress;
    fs::remove(project.home / "src/b.toy");
    CHECK(project.build().empty());
    CHECK(project.outputs() == Names{"a.toy"});
}

TEST_CASE("a second build waits for the first") {
    ToyProject project;
    project.write("a.toy", "text");
    project.build();
    project.write("a.toy", "other");
    std::promise<void> waiting;
    project.options.on_wait = [&] { waiting.set_value(); };

    std::future<Names> second;
    {
        const auto first = builder::File::open_to_update(project.home / "out/.galley/lock");
        first.lock([] {});
        second = std::async(std::launch::async, [&] { return project.build(); });
        REQUIRE(waiting.get_future().wait_for(std::chrono::seconds(60)) ==
                std::future_status::ready);
        CHECK(project.content("a.toy") == "text");
    }
    CHECK(second.get() == Names{"a.toy"});
}

TEST_CASE("jobs overlap", "[B9]") {
    ToyProject project;
    project.options.jobs = 2;
    project.write("a.toy", "meet");
    project.write("b.toy", "meet");
    CHECK(project.build() == Names{"a.toy", "b.toy"});
}

TEST_CASE("nothing is written or removed through a link in the output folder") {
    ToyProject project;
    project.write("kit/a.toy", "text");
    project.build();
    fs::rename(project.home / "out/kit", project.home / "elsewhere");
    fs::create_directory_symlink("../elsewhere", project.home / "out/kit");
    const std::string before = read_file(project.home / "elsewhere/a.toy.gly");

    project.write("kit/a.toy", "other");
    project.build();
    CHECK_THAT(project.diagnostics, mentions("out/kit: this is a link"));
    fs::remove(project.home / "src/kit/a.toy");
    project.build();
    CHECK(read_file(project.home / "elsewhere/a.toy.gly") == before);
}

TEST_CASE("a link in place of an output, a record or a cache entry is not followed") {
    ToyProject project;
    project.options.cache = {.location = project.home / "cache"};
    project.write("a.toy", "text");
    project.build();
    const bool links_folders = GENERATE(false, true);
    std::vector<fs::path> places{project.output("a.toy"), project.home / "out/.galley/records",
                                 project.home / "out/.galley/snapshot"};
    if (links_folders) {
        places.insert(places.end(), {project.home / "cache/files", project.home / "cache/records"});
    }
    for (const auto& entry : fs::recursive_directory_iterator(project.home / "cache")) {
        if (!links_folders && entry.path().filename().string().size() == 32)
            places.push_back(entry);
    }
    const ScratchFolder outside;
    for (const fs::path& place : places) {
        const fs::path moved = outside / std::to_string(fs::hash_value(place));
        fs::rename(place, moved);
        fs::create_symlink(moved, place);
    }
    fs::create_symlink(outside / "journal", project.home / "out/.galley/journal");
    const auto ages = [&] {
        std::map<fs::path, fs::file_time_type> times;
        for (const auto& entry : fs::recursive_directory_iterator(outside.path())) {
            times[entry] = entry.last_write_time();
        }
        return times;
    };
    for (const auto& [path, time] : ages()) fs::last_write_time(path, time - std::chrono::hours(1));
    const auto before = ages();

    CHECK(project.build() == Names{"a.toy"});
    CHECK_FALSE(fs::is_symlink(project.output("a.toy")));
    CHECK((ages() == before));
}

TEST_CASE("a name in a cache entry leads neither outside the root nor outside the output") {
    using namespace builder;
    ToyProject project;
    project.options.cache = {.location = project.home / "cache"};
    project.home.write("secret.pic", "secret");
    project.home.write("secret.pic.gly", "mine");
    project.write("kit/a.toy", "text");
    project.build();
    const std::string name = std::array<std::string, 3>{
        "../secret.pic", "kit/../../secret.pic", project.home / "secret.pic"}[GENERATE(0, 1, 2)];
    for (const auto& entry : fs::recursive_directory_iterator(project.home / "cache/records")) {
        if (!entry.is_regular_file()) continue;
        const std::string bytes = read_file(entry);
        std::string_view frame = bytes;
        auto stored = Decoder(*take_frame(frame)).next<std::pair<Digest, std::vector<Record>>>();
        stored.second[0].requests.push_back(Request{.source = name, .name = name});
        std::ofstream(entry.path(), std::ios::binary) << make_frame(encode(stored));
    }

    fs::remove_all(project.options.out);
    CHECK(project.build().empty());
    CHECK(project.having(AssetStatus::failed) == Names{name});
    project.write("kit/a.toy", "other");
    project.build();
    CHECK(read_file(project.home / "secret.pic.gly") == "mine");
}

TEST_CASE("watch builds after each save, in new folders too, and outlives a bad galley.toml") {
    ToyProject project;
    project.write("a.toy", "one");
    project.options.on_diagnostic = [&](const Diagnostic& said) {
        project.diagnostics += said.message;
        project.write("galley.toml", "[[rule]]\nmatch = '**'\nsize = 2\n");
    };
    int step = 0;
    watch(project.registry(), project.options, [&](const BuildResult& result) {
        if (result.totals.cooked == 0) return true;
        ++step;
        if (step == 1) project.write("new/b.toy", "two");
        if (step == 2) project.write("new/b.toy", "three");
        if (step == 3) project.write("galley.toml", "[[rule]]\nmatch = '**'\nsise = 2\n");
        return step < 4;
    });
    CHECK(project.content("new/b.toy") == "three x2");
    CHECK_THAT(project.diagnostics, mentions("sise"));
}

TEST_CASE("watch cooks what was saved ahead of the rest, and still ends as a build would") {
    ToyProject project;
    project.write("a.toy", "use kit/b.pic normal");
    project.write("kit/b.pic", "one");
    project.write("c.toy", "other");
    std::vector<std::string> visited;
    project.options.jobs = 1;
    project.options.on_progress = [&](std::size_t, std::size_t, std::string_view name) {
        visited.emplace_back(name);
    };
    int step = 0;
    watch(project.registry(), project.options, [&](const BuildResult& result) {
        const std::vector<std::string> order = std::exchange(visited, {});
        if (result.totals.cooked == 0) return true;
        // The first save comes before its folder is watched.
        if (++step <= 2) project.write("kit/b.pic", std::to_string(step));
        if (step == 3) {
            CHECK(order.front() == "kit/b.pic@normal");
            CHECK((result.totals.cooked == 1 && result.totals.up_to_date == 2));
            project.write("kit/b.pic", "three");
            project.write("a.toy", "nothing");
        }
        return step < 4;
    });
    CHECK(project.outputs() == Names{"a.toy", "c.toy", "kit/b.pic"});
    CHECK(project.content("kit/b.pic").starts_with("three"));
}

TEST_CASE("watch outlives its root, and sees the one that takes its place") {
    ToyProject project;
    project.write("a.toy", "one");
    project.options.on_diagnostic = [&](const Diagnostic&) { project.write("a.toy", "two"); };
    int step = 0;
    watch(project.registry(), project.options, [&](const BuildResult& result) {
        if (result.totals.cooked == 0) return true;
        if (++step == 1) fs::remove_all(project.options.root);
        if (step == 2) project.write("a.toy", "three");
        return step < 3;
    });
    CHECK(project.content("a.toy") == "three");
}

TEST_CASE("a cache folder serves each variant of an asset, and keeps to its size") {
    ToyProject project;
    project.options.cache = {.location = project.home / "cache"};
    project.write("a.toy", "read branch.txt\nembed red\nwarn careful");
    for (const std::string branch : {"main", "next"}) {
        project.write("branch.txt", branch);
        project.build();
    }
    project.write("branch.txt", "main");
    fs::remove_all(project.options.out);
    CHECK(project.build().empty());
    CHECK(project.result.totals.cached == 2);
    CHECK(project.content("a.toy").starts_with("main"));
    CHECK_THAT(project.diagnostics, mentions("careful"));

    constexpr std::uint64_t limit = 30'000;
    project.options.cache->size_limit = limit;
    project.home.write("cache/files/notes.txt", "mine");
    for (int i = 0; i < 12; ++i) {
        project.write("large.toy", std::string(5000, static_cast<char>('a' + i)));
        project.build();
        std::uint64_t total = 0;
        for (const auto& entry : fs::recursive_directory_iterator(project.home / "cache")) {
            if (entry.path().filename().string().size() == 32) total += entry.file_size();
        }
        CHECK(total <= limit);
    }
    fs::remove(project.output("large.toy"));
    CHECK(project.build().empty());
    CHECK(fs::exists(project.home / "cache/files/notes.txt"));
}

}  // namespace galley::test
