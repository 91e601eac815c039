// Runs a fuzz target once on each file, or folder of files, in a build without libFuzzer.
#include "fuzz/fuzz_target.hpp"
#include "support/scratch_folder.hpp"

#include <filesystem>
#include <vector>

int main(int count, char** arguments) {
    namespace fs = std::filesystem;
    std::vector<fs::path> files;
    for (const char* argument : std::span(arguments, count).subspan(1)) {
        const fs::path path = fs::absolute(argument);
        if (fs::is_directory(path)) {
            files.insert(files.end(), fs::directory_iterator(path), fs::directory_iterator());
        } else {
            files.push_back(path);
        }
    }
    for (const fs::path& file : files) {
        std::fprintf(stderr, "%s\n", file.c_str());
        galley::fuzz::run_input(galley::test::read_file(file));
    }
    return files.empty() ? 1 : 0;
}
