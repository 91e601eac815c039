#include "importers/obj/line_scanner.hpp"

#include <galley/pipeline/content_error.hpp>
#include <galley/pipeline/text.hpp>

#include <algorithm>

namespace galley::pipeline::obj {

void refuse_utf16(std::string_view start, const std::string& file) {
    if (start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff") ||
        start.substr(0, 2).contains('\0')) {
        throw ContentError({.file = file}, "the file is UTF-16 or not text; save it as UTF-8");
    }
}

std::string LineScanner::name() {
    std::string text;
    more();
    while (!is_line_end(*at_)) {
        if (*at_ == '\\' && skip_continuation()) {
            more();
            continue;
        }
        const bool starts_word = text.empty() || is_blank(text.back());
        if (*at_ == '#' && starts_word && (is_blank(at_[1]) || is_line_end(at_[1]))) break;
        text += *at_++;
    }
    while (!text.empty() && is_blank(text.back())) text.pop_back();
    if (text.size() >= 2 && text.front() == '"' && text.find('"', 1) == text.size() - 1) {
        text = text.substr(1, text.size() - 2);
    }
    return to_utf8(text);
}

void LineScanner::fail(const std::string& cause) const {
    throw ContentError({.line = line_}, cause);
}

void LineScanner::fail_at_number() {
    const std::string_view found = word();
    if (found.contains(',')) {
        fail("`" + excerpt(found) + "` has a decimal comma; export the file with decimal points");
    }
    fail("`" + excerpt(found) + "` is not a number");
}

std::string excerpt(std::string_view word) {
    std::string text(word.substr(0, 40));
    std::ranges::replace_if(text, [](unsigned char c) { return c < ' '; }, '?');
    return to_utf8(text);
}

}  // namespace galley::pipeline::obj
