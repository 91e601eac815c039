// A cache's entry of records, past its checksum.
#include "builder/archive.hpp"
#include "fuzz/fuzz_target.hpp"
#include "fuzz/sample_build.hpp"

void galley::fuzz::run_input(std::string_view input) {
    static SampleBuild sample;
    write_file(sample.cache_entry(), pipeline::builder::make_frame(input));
    std::filesystem::remove(sample.records_folder() / "records");
    std::filesystem::remove(sample.records_folder() / "snapshot");
    sample.build_again(true);
}
