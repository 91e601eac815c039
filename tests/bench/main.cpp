#include "bench.hpp"
#include "support/paths.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdlib>

using namespace galley::bench;

namespace {

/// A program of its own, because Draco's archive holds another version of tinygltf.
void load(const Path& folder) {
    fmt::print("{}",
               run(".", {galley::test::binary_dir() / "tests/bin/galley-load-bench", folder}));
}

struct Benchmark {
    std::string_view name;
    void (*run)(const Path&);
};

constexpr std::array<Benchmark, 9> benchmarks{{{"cook", cook},
                                               {"scaling", scaling},
                                               {"features", features},
                                               {"idle", idle},
                                               {"load", load},
                                               {"devices", devices},
                                               {"importers", importers},
                                               {"textures", textures},
                                               {"animation", animation}}};

}  // namespace

int main(int argc, char** argv) try {
    const std::string_view wanted = argc > 1 ? argv[1] : "all";
    const Path folder = argc > 2 ? std::filesystem::canonical(argv[2]) : Path();
    if (argc > 3 ||
        (wanted != "all" && !std::ranges::contains(benchmarks, wanted, &Benchmark::name))) {
        fmt::print(stderr, "usage: tools/bench [all");
        for (const Benchmark& benchmark : benchmarks) fmt::print(stderr, "|{}", benchmark.name);
        fmt::print(stderr, "] [FOLDER]\n");
        return 2;
    }
    setenv("PATH", (galley::test::program("").string() + ":" + std::getenv("PATH")).c_str(), 1);
    fmt::print("| Work | galley | Peer | Result |\n|---|---|---|---|\n");
    for (const Benchmark& benchmark : benchmarks) {
        if (wanted == "all" || wanted == benchmark.name) benchmark.run(folder);
    }
    return 0;
} catch (const std::exception& error) {
    fmt::print(stderr, "error: {}\n", error.what());
    return 1;
}
