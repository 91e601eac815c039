// The files of OUT/.galley, past their checksums: a snapshot, then any number of records.
#include "builder/archive.hpp"
#include "builder/snapshot.hpp"
#include "fuzz/fuzz_target.hpp"
#include "fuzz/sample_build.hpp"

void galley::fuzz::run_input(std::string_view input) {
    using namespace pipeline::builder;
    static SampleBuild sample;
    const std::filesystem::path folder = sample.records_folder();

    TwoFiles parts(input);
    write_file(folder / "snapshot", make_frame(parts.first));
    std::string records;
    while (!parts.second.empty()) {
        parts = TwoFiles(parts.second);
        records += make_frame(parts.first);
    }
    const bool was_killed = variant_of(input) % 4 == 0;
    write_file(folder / "records", was_killed ? "" : records);
    if (was_killed) write_file(folder / "journal", records);

    (void)Snapshot(folder / "snapshot").stamps_hold();
    sample.build_again(false);
}
