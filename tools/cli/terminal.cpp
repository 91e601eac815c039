#include "terminal.hpp"

#include <galley/pipeline/text.hpp>

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <utility>

namespace galley::cli {

using pipeline::printable;

void print_line(std::FILE* stream, std::string_view text) {
    std::fputs((printable(text) + '\n').c_str(), stream);
    std::fflush(stream);
}

void survive_file_size_limit() { std::signal(SIGXFSZ, SIG_IGN); }

ProgressLine::ProgressLine() {
    const char* kind = std::getenv("TERM");
    winsize size{};
    if (kind == nullptr || kind != std::string_view("dumb")) {
        if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0)
            columns_ = size.ws_col > 0 ? size.ws_col : 80;
    }
}

void ProgressLine::show(std::size_t done, std::size_t total, std::string_view name) {
    if (columns_ == 0) return;
    const auto now = std::chrono::steady_clock::now();
    if (is_shown_ && now < next_draw_) return;
    next_draw_ = now + std::chrono::milliseconds(50);
    is_shown_ = true;

    std::string line = printable(fmt::format("[{}/{}] {}", done, total, name));
    // No character is wider than its UTF-8 is long, so this much does not wrap.
    std::size_t length = std::min(line.size(), columns_ - 1);
    while (length > 0 && (line[length] & 0xc0) == 0x80) --length;
    line.resize(length);
    std::fputs(("\r" + line + "\x1b[K").c_str(), stderr);
}

void ProgressLine::clear() {
    if (std::exchange(is_shown_, false)) std::fputs("\r\x1b[K", stderr);
}

}  // namespace galley::cli
