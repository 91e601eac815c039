#include "processors/effect/expansion_checks.hpp"

#include "processors/effect/source_checks.hpp"

#include <fmt/core.h>
#include <spirv.hpp>

#include <algorithm>
#include <deque>
#include <unordered_map>
#include <utility>
#include <vector>

namespace galley::pipeline {

namespace {

constexpr std::size_t max_tokens = 100'000;
/// The estimate takes in code that `#if` leaves out, so it gets far more room.
constexpr double max_estimated_tokens = 50.0 * max_tokens;
constexpr std::uint64_t max_inlined_instructions = 1'000'000;
constexpr int max_macro_depth = 1000;

using Tokens = std::span<const std::string_view>;

/// Takes the next word, mark or line break off `text`; empty at the end.
std::string_view take_token(std::string_view& text) {
    while (true) {
        text.remove_prefix(std::min(text.find_first_not_of(" \t\r."), text.size()));
        if (!text.starts_with("\\\n") && !text.starts_with("\\\r\n")) break;
        text.remove_prefix(text.find('\n') + 1);
    }
    const std::size_t word = std::ranges::find_if_not(text, is_word_character) - text.begin();
    const std::string_view token = text.substr(0, std::max<std::size_t>(word, 1));
    text.remove_prefix(token.size());
    return token;
}

[[noreturn]] void refuse_tokens(const ShaderSource& source) {
    throw ContentError(
        {source.name},
        fmt::format("with its includes and macros, the shader has over {} tokens", max_tokens));
}

class MacroGrowth {
public:
    explicit MacroGrowth(const ShaderSource& top) : top_(top) {}

    void read(std::string_view source) {
        std::string_view text = texts_.emplace_back(bare_code(std::string(source), false));
        std::vector<std::string_view> line;
        while (!text.empty()) {
            line.clear();
            for (auto token = take_token(text); !token.empty() && token != "\n";
                 token = take_token(text)) {
                line.push_back(token);
            }
            if (line.size() > 2 && line[0] == "#" && line[1] == "define") {
                define(line[2], Tokens(line).subspan(3));
            } else {
                code_.insert(code_.end(), line.begin(), line.end());
            }
        }
    }

    void check() {
        if (macros_.empty()) return;
        Tokens code = code_;
        Size size(1);
        while (!code.empty()) add_next(code, {}, 1, size, 0);
        if (!(size[0] <= max_estimated_tokens)) refuse_tokens(top_);
    }

private:
    /// How often each parameter is repeated, and last the tokens that are there in any case.
    using Size = std::vector<double>;

    struct Macro {
        bool takes_arguments = false;
        std::vector<std::string_view> parameters, body;
        /// Empty until it is measured.
        Size size;
    };

    void define(std::string_view name, Tokens rest) {
        Macro macro{.takes_arguments = !rest.empty() && rest[0] == "(" &&
                                       rest[0].data() == name.data() + name.size()};
        auto token = rest.begin();
        while (macro.takes_arguments && token != rest.end() && *token++ != ")") {
            if (token != rest.end() && is_word_character(token->front()))
                macro.parameters.push_back(*token);
        }
        macro.body.assign(token, rest.end());
        Macro& known = macros_[name];
        if (macro.body.size() >= known.body.size()) known = std::move(macro);
    }

    const Size& size_of(Macro& macro, int depth) {
        if (!macro.size.empty()) return macro.size;
        // A macro is not expanded inside itself.
        macro.size.assign(macro.parameters.size() + 1, 1);
        Size size(macro.size.size());
        for (Tokens body = macro.body; !body.empty();)
            add_next(body, macro.parameters, 1, size, depth);
        // An argument is expanded once even if it is never used.
        for (double& part : size) part = std::max(part, 1.0);
        return macro.size = std::move(size);
    }

    /// Takes a token, or a macro's whole call, off `tokens`, and adds it to `size` `copies` times.
    void add_next(Tokens& tokens, Tokens parameters, double copies, Size& size, int depth) {
        if (depth > max_macro_depth) {
            throw ContentError({top_.name},
                               fmt::format("macros nest more than {} deep", max_macro_depth));
        }
        const std::string_view token = tokens.front();
        tokens = tokens.subspan(1);
        const std::size_t slot = std::ranges::find(parameters, token) - parameters.begin();
        const auto found = slot == parameters.size() ? macros_.find(token) : macros_.end();
        if (found == macros_.end()) {
            size[slot] += copies;
            return;
        }
        const Size inner = size_of(found->second, depth + 1);
        size.back() += copies * inner.back();
        if (!found->second.takes_arguments || tokens.empty() || tokens.front() != "(") return;

        std::size_t argument = 0;
        for (int open = 0; !tokens.empty();) {
            open += (tokens.front() == "(" ? 1 : 0) - (tokens.front() == ")" ? 1 : 0);
            if (open == 1 && tokens.front() == ",") ++argument;
            const double repeats = argument + 1 < inner.size() ? inner[argument] : 1;
            add_next(tokens, parameters, copies * repeats, size, depth + 1);
            if (open == 0) break;
        }
    }

    const ShaderSource& top_;
    std::deque<std::string> texts_;
    std::unordered_map<std::string_view, Macro> macros_;
    std::vector<std::string_view> code_;
};

struct Function {
    std::uint64_t instructions = 0;
    std::vector<std::uint32_t> callees;
};

/// Folds the callees into the function's own count, which stops just past the limit.
std::uint64_t inlined_size(std::unordered_map<std::uint32_t, Function>& functions,
                           std::uint32_t id) {
    std::uint64_t size = functions.at(id).instructions;
    for (const std::uint32_t callee : std::exchange(functions.at(id).callees, {}))
        size += inlined_size(functions, callee);
    return functions.at(id).instructions = std::min(size, max_inlined_instructions + 1);
}

}  // namespace

void check_macro_growth(std::string_view preamble, std::span<const ShaderSource* const> sources) {
    MacroGrowth growth(*sources.front());
    growth.read(preamble);
    for (const ShaderSource* source : sources) growth.read(source->text);
    growth.check();
}

void check_expanded_size(std::string_view preprocessed, const ShaderSource& source) {
    std::size_t tokens = 0;
    for (auto token = take_token(preprocessed); !token.empty(); token = take_token(preprocessed)) {
        if (token != "\n" && ++tokens > max_tokens) refuse_tokens(source);
    }
}

void check_inlined_size(std::span<const std::uint32_t> spirv, const ShaderSource& source) {
    constexpr std::size_t header_words = 5;
    std::unordered_map<std::uint32_t, Function> functions;
    Function* current = nullptr;
    for (std::size_t at = header_words; at < spirv.size();
         at += std::max(spirv[at] >> spv::WordCountShift, 1U)) {
        const std::uint32_t operation = spirv[at] & spv::OpCodeMask;
        if (operation == spv::OpFunction) current = &functions[spirv[at + 2]];
        if (current == nullptr) continue;
        ++current->instructions;
        if (operation == spv::OpFunctionCall) current->callees.push_back(spirv[at + 3]);
    }
    for (const auto& [id, function] : functions) {
        if (inlined_size(functions, id) <= max_inlined_instructions) continue;
        throw ContentError(
            {source.name},
            fmt::format("with its calls inlined, the shader has over {} instructions",
                        max_inlined_instructions));
    }
}

}  // namespace galley::pipeline
