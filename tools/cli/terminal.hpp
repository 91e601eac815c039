#pragma once

#include <chrono>
#include <cstddef>
#include <cstdio>
#include <string>
#include <string_view>

namespace galley::cli {

/// Writes `text` and a newline at once. Control characters, which names and messages may bring from
/// any file, are spelled out.
void print_line(std::FILE* stream, std::string_view text);

/// Makes a limit on the size of files fail one write, as a full disk does, and not end the program.
void survive_file_size_limit();

/// One line of standard error that is drawn over and over, if that is a terminal.
class ProgressLine {
public:
    ProgressLine();
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;
    ~ProgressLine() { clear(); }

    void show(std::size_t done, std::size_t total, std::string_view name);
    void clear();

private:
    /// 0 if there is no terminal.
    std::size_t columns_ = 0;
    bool is_shown_ = false;
    std::chrono::steady_clock::time_point next_draw_;
};

}  // namespace galley::cli
