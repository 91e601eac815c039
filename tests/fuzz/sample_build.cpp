#include "fuzz/sample_build.hpp"

#include "fuzz/fuzz_target.hpp"

#include <fstream>

namespace galley::fuzz {

namespace fs = std::filesystem;

SampleBuild::SampleBuild() : cache_{.location = project_.home / "cache"} {
    project_.write("main.toy",
                   "read a.txt\nask a.txt\nuse p.pic normal\nembed e\nload b.toy\nwarn seedling");
    project_.write("a.txt", "a");
    project_.write("b.toy", "b");
    project_.write("d/p.pic", "p");
    project_.home.write("bystander.gly", "kept");
    project_.options.jobs = 1;
    project_.options.cache = cache_;
    project_.build();

    for (const fs::path& file : fs::recursive_directory_iterator(project_.home / "cache/records")) {
        if (fs::is_regular_file(file) && test::read_file(file).contains("seedling")) {
            cache_entry_ = file;
        }
    }
    require(!cache_entry_.empty(), "a build fills its cache");
    cache_.read_only = true;
}

fs::path SampleBuild::records_folder() const { return project_.home / "out/.galley"; }

void SampleBuild::build_again(bool with_cache) {
    project_.options.cache = with_cache ? std::optional(cache_) : std::nullopt;
    if (!with_cache) forecast_build(project_.registry(), project_.options);
    project_.build();

    require(fs::exists(project_.output("main.toy")), "damaged records fail no sound source");
    const auto entries = std::distance(fs::directory_iterator(project_.home.path()), {});
    require(entries == 4 && fs::file_size(project_.home / "bystander.gly") == 4,
            "a build changes nothing beside its output folder");
}

void write_file(const fs::path& file, std::string_view bytes) {
    // A file that is cut to nothing and written again is flushed to the disk, which is slow.
    fs::remove(file);
    std::ofstream(file, std::ios::binary) << bytes;
}

}  // namespace galley::fuzz
