#include "support/catch.hpp"
#include "support/scratch_folder.hpp"

#include "builder/archive.hpp"
#include "builder/depfile.hpp"
#include "builder/glob.hpp"
#include "builder/namesakes.hpp"
#include "builder/paths.hpp"
#include "builder/record.hpp"
#include "builder/scheduler.hpp"
#include "builder/source_reader.hpp"

#include <galley/pipeline/report.hpp>

#include <atomic>
#include <chrono>
#include <deque>
#include <random>
#include <set>
#include <thread>

namespace galley::test {

using namespace pipeline;
using namespace pipeline::builder;

TEST_CASE("globs match whole names, in any case and with either slash") {
    const auto [pattern, name, expected] = GENERATE(table<std::string, std::string, bool>({
        {"*.png", "a.png", true},
        {"*.png", "ui/a.png", false},
        {"*.png", "a.png@normal", false},
        {"**/*.png", "a.png", true},
        {"**/*.png", "ui/icons/a.png", true},
        {"**/a.png", "ui/data.png", false},
        {"ui/**", "ui/icons/a.png", true},
        {"ui/", "ui/icons/a.png", true},
        {"ui/**/a.png", "ui/a.png", true},
        {"./UI\\*.PNG", "ui/A.png", true},
        {"?.obj", "木.obj", true},
        {"??.obj", "木.obj", false},
        {"a?b", "a/b", false},
        {"lod[0-2].fbx", "lod1.fbx", true},
        {"lod[!0-2].fbx", "lod1.fbx", false},
        {"[[]old].obj", "[old].obj", true},
        {"*.{png,j{pg,peg}}", "a.jpeg", true},
        {"*.{png,jpg}", "a.tga", false},
        {"a,b", "a,b", true},
        {"*a*a*a*a*a*a*a*a*a*a*a*a*b", std::string(200, 'a'), false},
    }));
    CAPTURE(pattern, name);
    CHECK(Glob(pattern).matches(name) == expected);
}

TEST_CASE("a malformed glob is refused") {
    CHECK_THROWS_WITH(Glob("a[bc"), mentions("`[` is not closed"));
    CHECK_THROWS_WITH(Glob("a{b,c"), mentions("`{` is not closed"));
    std::string doubling;
    for (int i = 0; i < 40; ++i) doubling += "{a,b}";
    CHECK_THROWS_WITH(Glob(doubling), mentions("1024"));
}

TEST_CASE("the nearest namesakes are those that comparing them all finds") {
    std::mt19937 random(1);
    const auto any_folder = [&] {
        std::string folder;
        for (auto depth = random() % 4; depth > 0; --depth)
            folder += random() % 2 == 0 ? "a/" : "b/";
        return folder;
    };
    for (int round = 0; round < 300; ++round) {
        const std::string from = any_folder();
        const std::string written = "/D:/" + any_folder() + "x";
        std::deque<SourceNode> files(6);
        std::vector<SourceNode*> all;
        std::map<std::pair<std::size_t, std::ptrdiff_t>, std::set<SourceNode*>> by_rank;
        for (SourceNode& file : files) {
            file.name = any_folder() + "x";
            all.push_back(&file);
            // Each folder is one letter and a slash, so text in common is folders in common.
            const auto differing = std::mismatch(file.name.rbegin(), file.name.rend(),
                                                 written.rbegin(), written.rend());
            const std::ptrdiff_t in_common = (differing.first - file.name.rbegin() - 1) / 2;
            by_rank[{folder_steps(from, folder_of(file.name)), -in_common}].insert(&file);
        }
        const auto nearest = Namesakes(all).nearest(folder_of(from), written);
        REQUIRE(std::set(nearest.begin(), nearest.end()) == by_rank.begin()->second);
    }
}

TEST_CASE("a file's digest does not depend on which windows were read") {
    const ScratchFolder folder;
    std::mt19937 random(1);
    std::string bytes(GENERATE(0, 100, 131'073, 700'001), 0);
    for (char& byte : bytes) byte = static_cast<char>(random());
    const DiskReader reader("a.bin", folder.write("a.bin", bytes), Hashing::as_read);

    for (int count = GENERATE(0, 3, 40); count > 0; --count) {
        const std::size_t offset = random() % (bytes.size() + 1);
        Bytes window(random() % (bytes.size() - offset + 1));
        reader.read(offset, window);
        REQUIRE((chars_of(window) == bytes.substr(offset, window.size())));
    }
    Bytes one(1);
    CHECK_THROWS_WITH(reader.read(bytes.size(), one), mentions("ends early"));
    CHECK(reader.finish().digest == content_digest(bytes_of(bytes)));
}

TEST_CASE("a large file that is saved while it is read is not trusted") {
    const ScratchFolder folder;
    const DiskReader reader("a.bin", folder.write("a.bin", std::string(300'000, 'a')),
                            Hashing::as_read);
    folder.write("a.bin", std::string(300'000, 'b'));
    CHECK_THROWS_WITH(reader.finish(), mentions("changed while it was read"));
}

TEST_CASE("a stamp is trusted only once its clock tick is over") {
    constexpr FileTime second = 1'000'000'000;
    const Stamp fine{.changed = 50 * second + 123};
    CHECK_FALSE(is_settled(fine, fine.changed));
    CHECK(is_settled(fine, fine.changed + 1));
    const Stamp coarse{.changed = 50 * second};
    CHECK_FALSE(is_settled(coarse, 52 * second));
    CHECK(is_settled(coarse, 53 * second));
}

TEST_CASE("a record survives its encoding, and no part of one is accepted") {
    const SettingValue nested{SettingValue::Table{{"k", {SettingValue::List{{1.5}, {true}}}}}};
    const Record record{.name = "a",
                        .observations = {{Probe::file, "a", "", "digest"}},
                        .requests = {{.source = "b", .overrides = {{{"key", nested, "label"}}}}}};
    const std::string bytes = encode(record);
    CHECK(try_decode<Record>(bytes)->requests.at(0).overrides.at(0).value.to_toml() ==
          R"({"k" = [1.5, true]})");
    for (std::size_t size = 0; size < bytes.size(); ++size) {
        REQUIRE_FALSE(try_decode<Record>(bytes.substr(0, size)));
    }

    std::string deep;
    for (int level = 0; level < 100'000; ++level) deep += encode(std::uint8_t{3}, 1U);
    CHECK_FALSE(try_decode<SettingValue>(deep));
}

TEST_CASE("large jobs start first, and urgent ones before them") {
    std::vector<int> order;
    with_threads(1, [&] {
        Scheduler scheduler(100);
        for (const int size : {2, 500, 30}) {
            scheduler.add(
                {static_cast<std::uint64_t>(size), false, [&, size] { order.push_back(size); }});
        }
        scheduler.add({1, true, [&] { order.push_back(1); }});
        scheduler.run();
    });
    CHECK(order == std::vector{1, 500, 30, 2});
}

TEST_CASE("jobs that run together fit in the memory budget") {
    std::atomic<int> in_use = 0;
    std::atomic<int> excesses = 0;
    std::atomic<int> done = 0;
    with_threads(4, [&] {
        Scheduler scheduler(100);
        for (int i = 0; i < 24; ++i) {
            scheduler.add({40, false, [&] {
                               in_use += 40;
                               if (in_use > 100) ++excesses;
                               std::this_thread::sleep_for(std::chrono::milliseconds(3));
                               in_use -= 40;
                               ++done;
                           }});
        }
        scheduler.run();
    });
    CHECK(done == 24);
    CHECK(excesses == 0);
}

TEST_CASE("names in a depfile stay text") {
    const std::vector<std::string> inputs{"a b#$:%.png", "x; touch y.png"};
    CHECK(make_rule("out/a b%.gly", inputs) ==
          "out/a\\ b\\%.gly: \\\n  a\\ b\\#$$\\:%.png \\\n  .galley-always-cook\n"
          "a\\ b\\#$$\\:%.png:\n\t\n.galley-always-cook:\n");
}

TEST_CASE("a build sums up in one line") {
    const BuildResult result{.totals = {.cooked = 2,
                                        .up_to_date = 5,
                                        .failed = 1,
                                        .skipped = 3,
                                        .source_bytes = 12'340'000,
                                        .cooked_bytes = 999},
                             .seconds = 0.25};
    CHECK(summary_line(result) ==
          "2 cooked, 5 up to date, 1 failed, 3 other files skipped in 0.250 s; 12.3 MB in, 999 B "
          "out");
}

}  // namespace galley::test
