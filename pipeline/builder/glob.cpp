#include "builder/glob.hpp"

#include <galley/format/asset_name.hpp>
#include <galley/pipeline/settings.hpp>

#include <algorithm>
#include <cstddef>

namespace galley::pipeline::builder {

namespace {

using format::fold_name_char;

constexpr std::size_t most_alternatives = 1024;
constexpr std::size_t none = std::string_view::npos;

/// The length of the piece that `pattern` starts with.
std::size_t piece_size(std::string_view pattern) {
    if (pattern.starts_with("**/")) return 3;
    if (pattern.starts_with("**")) return 2;
    if (!pattern.starts_with('[')) return 1;
    const std::size_t close = pattern.find(']', 2);
    if (close == none) throw SettingError("a `[` is not closed; `[[]` matches the bracket itself");
    return close + 1;
}

bool set_holds(std::string_view set, unsigned char c) {
    const bool negated = set.starts_with('!') || set.starts_with('^');
    if (negated) set.remove_prefix(1);
    while (!set.empty()) {
        const std::size_t last = set.size() >= 3 && set[1] == '-' ? 2 : 0;
        if (fold_name_char(set[0]) <= c && c <= fold_name_char(set[last])) return !negated;
        set.remove_prefix(last + 1);
    }
    return negated;
}

/// `ends[i]` says whether the pattern so far can match the first i bytes. Adds `piece` to that.
void advance(std::string& ends, std::string_view piece, std::string_view name) {
    if (piece.starts_with('*')) {
        bool started = false;
        for (std::size_t i = 1; i <= name.size(); ++i) {
            const bool slash = fold_name_char(name[i - 1]) == '/';
            started = (started || ends[i - 1] != 0) && !(slash && piece == "*");
            if (started && (slash || piece != "**/")) ends[i] = 1;
        }
        return;
    }
    const bool wild = piece == "?" || piece.size() > 1;
    for (std::size_t i = name.size(); i-- > 0;) {
        const unsigned char c = fold_name_char(name[i]);
        const bool fits =
            wild ? c != '/' && (piece == "?" || set_holds(piece.substr(1, piece.size() - 2), c))
                 : c == fold_name_char(piece[0]);
        const bool reached = std::exchange(ends[i], 0) != 0;
        if (i + 1 == name.size()) ends.back() = 0;
        if (!reached || !fits) continue;
        // A wildcard takes the whole of a UTF-8 character.
        std::size_t end = i + 1;
        while (wild && end < name.size() && (name[end] & 0xc0) == 0x80) ++end;
        ends[end] = 1;
    }
}

bool matches_plain(std::string_view pattern, std::string_view name) {
    std::string ends(name.size() + 1, 0);
    ends[0] = 1;
    while (!pattern.empty() && ends.find(char{1}) != none) {
        const std::string_view piece = pattern.substr(0, piece_size(pattern));
        advance(ends, piece, name);
        pattern.remove_prefix(piece.size());
    }
    return pattern.empty() && ends.back() != 0;
}

/// The patterns that the first innermost braces stand for; none if there are no braces.
std::vector<std::string> expand_braces(std::string_view pattern) {
    std::vector<std::size_t> marks;
    for (std::size_t i = 0; i < pattern.size(); i += piece_size(pattern.substr(i))) {
        if (pattern[i] == '{') marks = {i};
        if (marks.empty() || (pattern[i] != ',' && pattern[i] != '}')) continue;
        marks.push_back(i);
        if (pattern[i] == ',') continue;
        std::vector<std::string> expanded(marks.size() - 1, std::string(pattern, 0, marks[0]));
        for (std::size_t choice = 0; choice < expanded.size(); ++choice) {
            const std::size_t start = marks[choice] + 1;
            expanded[choice] += pattern.substr(start, marks[choice + 1] - start);
            expanded[choice] += pattern.substr(i + 1);
        }
        return expanded;
    }
    if (!marks.empty()) throw SettingError("a `{` is not closed; `[{]` matches the brace itself");
    return {};
}

}  // namespace

Glob::Glob(std::string_view pattern) {
    std::string folded(pattern);
    std::ranges::transform(folded, folded.begin(), fold_name_char);
    if (folded.starts_with("./")) folded.erase(0, 2);
    if (folded.starts_with('/')) folded.erase(0, 1);
    if (folded.ends_with('/')) folded += "**";

    std::vector<std::string> pending{folded};
    while (!pending.empty()) {
        std::string next = std::move(pending.back());
        pending.pop_back();
        const std::vector<std::string> expanded = expand_braces(next);
        if (expanded.empty()) alternatives_.push_back(std::move(next));
        pending.insert(pending.end(), expanded.begin(), expanded.end());
        if (pending.size() + alternatives_.size() > most_alternatives) {
            throw SettingError("the braces give more than 1024 patterns");
        }
    }
}

bool Glob::matches(std::string_view name) const {
    return !name.empty() && std::ranges::any_of(alternatives_, [&](const std::string& pattern) {
        return matches_plain(pattern, name);
    });
}

}  // namespace galley::pipeline::builder
