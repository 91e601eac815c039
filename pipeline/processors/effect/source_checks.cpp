#include "processors/effect/source_checks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

namespace galley::pipeline {

namespace {

constexpr int max_nesting = 100;
constexpr int max_operators = 1000;

[[noreturn]] void fail_at(const ShaderSource& source, std::size_t offset,
                          const std::string& cause) {
    const auto breaks = std::ranges::count(std::string_view(source.text).substr(0, offset), '\n');
    throw ContentError({source.name, static_cast<std::uint32_t>(breaks + 1)}, cause);
}

bool is_one_of(char c, std::string_view set) { return set.contains(c); }

int depth_after(int depth, char c) {
    return std::max(0, depth + (is_one_of(c, "([{") ? 1 : 0) - (is_one_of(c, ")]}") ? 1 : 0));
}

/// Where the first global that is neither `static` nor `const` is given a value.
std::optional<std::size_t> find_initializer(const std::string& text) {
    const std::string code = bare_code(text, true);
    int depth = 0;
    std::size_t start = 0;
    bool in_angles = false;
    for (std::size_t at = 0; at < code.size(); ++at) {
        depth = depth_after(depth, code[at]);
        if (depth != 0) continue;
        // They hold a template's arguments, or annotations.
        if (is_one_of(code[at], "<>")) in_angles = code[at] == '<';
        if (in_angles) continue;
        if (is_one_of(code[at], ";}")) start = at;
        if (code[at] != '=') continue;
        const std::string_view declaration = std::string_view(code).substr(start, at - start);
        if (!has_word(declaration, "static") && !has_word(declaration, "const")) return at;
        at = std::min(code.find(';', at), code.size()) - 1;
    }
    return std::nullopt;
}

}  // namespace

std::string bare_code(std::string text, bool blank_directives) {
    for (std::size_t at = 0; at < text.size(); ++at) {
        std::size_t end = at;
        if (text.compare(at, 2, "/*") == 0) {
            end = std::min(text.find("*/", at + 2), text.size() - 2) + 2;
        } else if (text.compare(at, 2, "//") == 0 || (blank_directives && text[at] == '#')) {
            const auto is_continued = [&] {
                return text[end - (text[end - 1] == '\r' ? 2 : 1)] == '\\';
            };
            do {
                end = std::min(text.find('\n', end + 1), text.size());
            } while (end < text.size() && is_continued());
        }
        for (std::size_t i = at; i < end; ++i) text[i] = text[i] == '\n' ? '\n' : ' ';
    }
    return text;
}

void check_complexity(const ShaderSource& source) {
    const std::string code = bare_code(source.text, false);
    int depth = 0;
    int operators = 0;
    for (std::size_t at = 0; at < code.size(); ++at) {
        depth = depth_after(depth, code[at]);
        if (is_one_of(code[at], ";,#")) operators = 0;
        if (is_one_of(code[at], "+-*/%&|^!~<>=?[(.")) ++operators;
        if (depth > max_nesting) {
            fail_at(source, at, fmt::format("brackets nest more than {} deep", max_nesting));
        }
        if (operators > max_operators) {
            fail_at(source, at,
                    fmt::format("an expression has more than {} operators", max_operators));
        }
    }
}

bool is_word_character(unsigned char c) {
    return c == '_' || (c >= '0' && c <= '9') || ((c | 0x20U) >= 'a' && (c | 0x20U) <= 'z');
}

bool has_word(std::string_view code, std::string_view word) {
    for (auto at = code.find(word); at != code.npos; at = code.find(word, at + 1)) {
        const std::size_t end = at + word.size();
        if ((at == 0 || !is_word_character(code[at - 1])) &&
            (end == code.size() || !is_word_character(code[end]))) {
            return true;
        }
    }
    return false;
}

void check_hlsl_initializers(const std::string& preprocessed,
                             std::span<const ShaderSource* const> sources) {
    if (!find_initializer(preprocessed)) return;
    const std::string cause =
        "a global's initializer would be ignored; make it `static`, or give its value under "
        "[parameters] in the effect";
    for (const ShaderSource* source : sources) {
        if (const auto at = find_initializer(source->text)) fail_at(*source, *at, cause);
    }
    throw ContentError({sources.front()->name}, cause);
}

}  // namespace galley::pipeline
