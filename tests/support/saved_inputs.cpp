#include "support/saved_inputs.hpp"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>

namespace galley::test {

void save_input(std::string_view name, std::string_view bytes) {
    constexpr std::size_t largest_seed = 16 << 10;
    const char* folder = std::getenv("GALLEY_SAVE_INPUTS");
    if (folder == nullptr || bytes.size() > largest_seed) return;
    std::filesystem::path file = folder;
    file /= std::to_string(std::hash<std::string_view>()(bytes));
    file += std::filesystem::path(name).extension();
    std::ofstream(file, std::ios::binary) << bytes;
}

}  // namespace galley::test
