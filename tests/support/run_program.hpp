#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace galley::test {

struct ProgramResult {
    /// 128 + n after signal n.
    int status = 0;
    std::string out;
    std::string err;
};

/// Runs `command`, with no shell, in `folder` and waits for it. The program is looked up on PATH.
ProgramResult run_program(std::vector<std::string> command,
                          const std::filesystem::path& folder = ".");

}  // namespace galley::test
