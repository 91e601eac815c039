// In a text file a record is `Name: value, value { children }`, where the values and the braces
// are optional and lines break anywhere. `;` starts a comment.
#include "importers/fbx/record.hpp"

#include <galley/pipeline/text.hpp>

#include <fast_float/fast_float.h>
#include <fmt/core.h>

#include <charconv>
#include <limits>

namespace galley::pipeline::fbx {

namespace {

constexpr bool is_separator(char letter) noexcept {
    return static_cast<unsigned char>(letter) <= ' ' || letter == ',';
}

constexpr bool is_letter(char letter) noexcept {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z');
}

/// Drops the blanks, commas and comments that `text` starts with.
void skip_separators(std::string_view& text) noexcept {
    while (!text.empty()) {
        if (text.front() == ';') {
            text.remove_prefix(std::min(text.find_first_of("\r\n"), text.size()));
        } else if (is_separator(text.front())) {
            text.remove_prefix(1);
        } else {
            return;
        }
    }
}

bool ends_word(const char* where, const char* end) noexcept {
    return where == end || is_separator(*where) || *where == ';';
}

/// Takes a number off the front of `text`, if that is what its first word is.
std::optional<Value> take_number(std::string_view& text) {
    const char* start = text.data() + (text.front() == '+' ? 1 : 0);
    const char* end = text.data() + text.size();
    Value value;
    const auto whole = std::from_chars(start, end, value.integer);
    const char* stop = whole.ptr;
    if (whole.ec == std::errc{} && ends_word(stop, end)) {
        value.real = static_cast<double>(value.integer);
    } else {
        value = {.kind = Value::Kind::real};
        stop = fast_float::from_chars(start, end, value.real).ptr;
        if (stop == start || !ends_word(stop, end)) return std::nullopt;
    }
    text = {stop, end};
    return value;
}

/// The version in a first line such as `; FBX 6.1.0 project file`, or else a common one.
std::uint32_t version_in_comment(std::string_view text) {
    constexpr std::string_view lead = "; FBX ";
    const auto digit = [&](std::size_t at) -> std::uint32_t {
        return (text[lead.size() + at] - '0') & 15U;
    };
    if (!text.starts_with(lead) || text.size() < lead.size() + 3) return 7400;
    return text[lead.size() + 1] == '.' ? digit(0) * 1000 + digit(2) * 100 : 7400;
}

class TextScanner {
public:
    TextScanner(const Source& source, RecordTree& tree)
        : source_(source), tree_(tree), run_(source.bytes.data()) {}

    void scan() {
        const char* end = source_.bytes.data() + source_.bytes.size();
        for (const char* at = run_;; ++at) {
            at += std::strcspn(at, "\";:{}");
            switch (*at) {
                case '"': at = closing_quote(at); break;
                case ';':
                    at += std::strcspn(at, "\r\n") - 1;
                    word_limit_ = at + 1;
                    break;
                case ':': start_record(at); break;
                case '{': open_block(at); break;
                case '}': close_block(at); break;
                default:
                    if (std::any_of(at, end, [](char letter) { return letter != 0; })) {
                        source_.fail(at,
                                     "this is not an FBX file: it is neither binary FBX nor "
                                     "UTF-8 text");
                    }
                    finish(at);
                    return;
            }
        }
    }

private:
    const char* closing_quote(const char* opening) {
        const std::string_view rest(opening + 1, source_.bytes.data() + source_.bytes.size());
        const std::size_t length = rest.find('"');
        if (length == std::string_view::npos) {
            source_.fail(opening, "the file is truncated: a string has no closing quote");
        }
        word_limit_ = rest.data() + length + 1;
        return rest.data() + length;
    }

    /// Gives the text since the last colon or brace to the record whose values it is.
    void end_run(const char* end) {
        std::string_view run(run_, end);
        if (unopened_ != nullptr) {
            unopened_->raw_values = run;
        } else if (skip_separators(run); !run.empty()) {
            source_.fail(run, "this is not FBX: a name and a colon were expected");
        }
        unopened_ = nullptr;
        run_ = word_limit_ = end + 1;
    }

    void start_record(const char* colon) {
        const char* name = colon;
        while (name > word_limit_ && !is_separator(name[-1])) --name;
        if (name == colon) source_.fail(colon, "a colon has no name before it");
        end_run(name);
        unopened_ = &tree_.add({name, colon});
        run_ = word_limit_ = colon + 1;
    }

    void open_block(const char* brace) {
        if (unopened_ == nullptr) source_.fail(brace, "this is not FBX: `{` follows no name");
        end_run(brace);
        tree_.open();
    }

    void close_block(const char* brace) {
        if (tree_.depth() == 0) source_.fail(brace, "`}` closes nothing");
        end_run(brace);
        tree_.close();
    }

    void finish(const char* end) {
        // Every file ends with a section in braces.
        if (tree_.depth() != 0 || unopened_ != nullptr) {
            source_.fail(end, "the file is truncated, or is not FBX: `}` was expected");
        }
        end_run(end);
    }

    const Source& source_;
    RecordTree& tree_;
    const char* run_;
    /// No name starts before this.
    const char* word_limit_ = run_;
    /// The record whose values are being passed.
    Record* unopened_ = nullptr;
};

}  // namespace

std::optional<Value> ValueReader::next_in_text() {
    skip_separators(rest_);
    if (rest_.empty()) return std::nullopt;
    if (rest_.front() == '"') {
        const std::size_t closing = std::min(rest_.find('"', 1), rest_.size());
        const Value value{.kind = Value::Kind::text, .bytes = rest_.substr(1, closing - 1)};
        rest_.remove_prefix(std::min(closing + 1, rest_.size()));
        return value;
    }
    if (const std::optional<Value> number = take_number(rest_)) return number;

    const char* end = rest_.data() + rest_.size();
    const char* stop = rest_.data();
    while (!ends_word(stop, end)) ++stop;
    const std::string_view word = rest_.substr(0, stop - rest_.data());
    rest_ = {stop, end};
    if (is_letter(word.front())) {
        if (word.size() > 1) return Value{.kind = Value::Kind::text, .bytes = word};
        return Value{.integer = word.front(), .real = static_cast<double>(word.front())};
    }
    // Windows prints what is not finite as 1.#INF, -1.#IND and the like.
    if (word.contains(".#")) {
        return Value{.kind = Value::Kind::real, .real = std::numeric_limits<double>::quiet_NaN()};
    }
    source_->fail(word, fmt::format("`{}` is not a number", to_utf8(word.substr(0, 40))));
}

std::uint32_t read_text_records(const Source& source, RecordTree& tree) {
    TextScanner(source, tree).scan();
    const Record* header = tree.root().find("FBXHeaderExtension");
    const double stated = header != nullptr ? header->number_of("FBXVersion", 0) : 0;
    return stated >= 1 && stated < 1e6 ? static_cast<std::uint32_t>(stated)
                                       : version_in_comment(source.bytes);
}

}  // namespace galley::pipeline::fbx
