#include "processors/effect/source_checks.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace galley::pipeline {

namespace {

constexpr int max_nesting = 100;
constexpr int max_operators = 1000;

[[noreturn]] void fail_at(const ShaderSource& source, std::size_t offset,
                          const std::string& cause) {
    const auto breaks = std::ranges::count(std::string_view(source.text).substr(0, offset), '\n');
    throw ContentError({source.name, static_cast<std::uint32_t>(breaks + 1)}, cause);
}

bool is_one_of(char c, std::string_view set) { return set.find(c) != std::string_view::npos; }

int depth_after(int depth, char c) {
    return std::max(0, depth + (is_one_of(c, "([{") ? 1 : 0) - (is_one_of(c, ")]}") ? 1 : 0));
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

void check_hlsl_initializers(const ShaderSource& source) {
    const std::string code = bare_code(source.text, true);
    int depth = 0;
    std::size_t start = 0;
    for (std::size_t at = 0; at < code.size(); ++at) {
        depth = depth_after(depth, code[at]);
        if (depth != 0) continue;
        if (is_one_of(code[at], ";}")) start = at;
        if (code[at] != '=') continue;
        const std::string_view declaration = std::string_view(code).substr(start, at - start);
        // Constants keep their values, and `<` opens an annotation.
        const auto has = [&](std::string_view word) {
            return declaration.find(word) != std::string_view::npos;
        };
        if (has("static") || has("const") || has("<")) {
            at = std::min(code.find(';', at), code.size()) - 1;
            continue;
        }
        fail_at(source, at,
                "a global's initializer would be ignored; make it `static`, or give its "
                "value under [parameters] in the effect");
    }
}

}  // namespace galley::pipeline
