// The words and numbers of OBJ and MTL text.
#pragma once

#include <fast_float/fast_float.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace galley::pipeline::obj {

/// Makes any text fit for a `LineScanner`, even if its last line is continued.
inline constexpr std::string_view closing_line_ends = "\n\n";

constexpr bool is_blank(char c) noexcept { return c == ' ' || c == '\t'; }
constexpr bool is_line_end(char c) noexcept { return c == '\n' || c == '\r'; }

/// Throws ContentError for a file that begins as UTF-16 does.
void refuse_utf16(std::string_view start, const std::string& file);

/// Reads one statement after another. Its errors carry the line, and no file.
class LineScanner {
public:
    /// `text` is empty, or ends with a line end that no backslash continues.
    explicit LineScanner(std::string_view text) noexcept
        : at_(text.data()), end_(text.data() + text.size()) {}

    [[nodiscard]] bool at_end() const noexcept { return at_ == end_; }
    /// From 1.
    [[nodiscard]] std::uint32_t line() const noexcept { return line_; }

    /// Moves to the statement's next word, if it has one.
    bool more() noexcept {
        while (true) {
            while (is_blank(*at_)) ++at_;
            if (*at_ != '\\' || !skip_continuation()) return !is_line_end(*at_) && *at_ != '#';
        }
    }

    /// Leaves the rest of the line unread.
    void next_line() noexcept {
        while (!is_line_end(*at_)) ++at_;
        skip_line_end();
    }

    /// Empty at the end of the statement.
    std::string_view word() noexcept {
        if (!more()) return {};
        const char* start = at_;
        while (!at_word_end()) ++at_;
        return {start, at_};
    }

    /// The rest of the statement, in UTF-8. A `#` that touches a word is part of the name, as in
    /// `Material #25`.
    std::string name();

    /// Reads the next word if it is a number. Call it after `more`.
    std::optional<float> try_number() noexcept {
        float value = 0;
        const char* start = at_;
        const auto [after, error] = fast_float::from_chars(at_ + (*at_ == '+'), end_, value);
        if (error != std::errc()) return std::nullopt;
        at_ = after;
        // `1.#INF` is no number and a comment.
        if (at_word_end() || (*at_ == '#' && at_[-1] != '.')) return value;
        at_ = start;
        return std::nullopt;
    }

    float number() {
        if (!more()) fail("a number is missing");
        const std::optional<float> value = try_number();
        if (!value) fail_at_number();
        return *value;
    }

    /// Reads digits, if there are any. A value past ten digits comes out as some other such value.
    std::uint64_t digits() noexcept {
        const char* at = at_;
        std::uint64_t value = 0;
        for (unsigned digit = 0; (digit = static_cast<unsigned char>(*at) - unsigned{'0'}) < 10;
             ++at) {
            value = value * 10 + digit;
        }
        if (at - at_ > 18) value = UINT64_MAX;
        at_ = at;
        return value;
    }

    bool skip(char wanted) noexcept {
        if (*at_ != wanted) return false;
        ++at_;
        return true;
    }

    [[nodiscard]] bool at_word_end() const noexcept {
        return is_blank(*at_) || is_line_end(*at_) || (*at_ == '\\' && continuation() != nullptr);
    }

    [[noreturn]] void fail(const std::string& cause) const;
    /// Says why the next word is not a number.
    [[noreturn]] void fail_at_number();

private:
    /// At a backslash: the line end that it joins across, or null.
    [[nodiscard]] const char* continuation() const noexcept {
        const char* after = at_ + 1;
        while (is_blank(*after)) ++after;
        return is_line_end(*after) ? after : nullptr;
    }

    bool skip_continuation() noexcept {
        const char* line_end = continuation();
        if (line_end == nullptr) return false;
        at_ = line_end;
        skip_line_end();
        return true;
    }

    void skip_line_end() noexcept {
        const char first = *at_++;
        if (first == '\r' && at_ != end_ && *at_ == '\n') ++at_;
        ++line_;
    }

    const char* at_;
    const char* end_;
    std::uint32_t line_ = 1;
};

/// A short, printable form of a word from the file, for a message.
std::string excerpt(std::string_view word);

}  // namespace galley::pipeline::obj
