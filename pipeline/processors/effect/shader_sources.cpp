#include "processors/effect/shader_sources.hpp"

#include "built_in_includes.hpp"
#include "processors/effect/source_checks.hpp"

#include <galley/pipeline/text.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace galley::pipeline {

namespace {

constexpr std::uint64_t max_source_size = 1U << 20U;

bool is_pragma_once(std::string_view line) {
    for (const std::string_view word : {"#", "pragma", "once"}) {
        line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
        if (!line.starts_with(word)) return false;
        line.remove_prefix(word.size());
    }
    return line.empty() || line.find_first_of(" \t\r/") == 0;
}

/// glslang leaves `#pragma once` to its caller.
bool blank_pragma_once(std::string& text) {
    for (std::size_t start = 0; start < text.size(); start = text.find('\n', start) + 1) {
        const std::string_view line =
            std::string_view(text).substr(start, text.find('\n', start) - start);
        if (!is_pragma_once(line)) continue;
        std::fill_n(&text[start], line.find("once") + 4, ' ');
        return true;
    }
    return false;
}

ShaderSource read_source(const SourceFile& file) {
    if (file.size() > max_source_size) {
        throw ContentError({file.name()},
                           fmt::format("a shader file may have up to {} bytes", max_source_size));
    }
    const Bytes bytes = file.read_all();
    ShaderSource source{file.name(), to_utf8(as_text(bytes)) + '\n'};
    if (source.text.contains('\0')) {
        throw ContentError({file.name()}, "the file is binary or UTF-16; save the shader as UTF-8");
    }
    source.include_once = blank_pragma_once(source.text);
    return source;
}

}  // namespace

const ShaderSource* ShaderSources::find(const FileReference& reference) {
    const auto* built_in =
        std::ranges::find(built_in_includes, reference.written, &BuiltInInclude::name);
    const bool is_built_in = built_in != std::end(built_in_includes);
    const std::optional<std::string> name =
        is_built_in ? reference.written : context_.locate(reference, Search::roots);
    if (!name) return nullptr;

    const std::scoped_lock lock(mutex_);
    if (const auto known = by_name_.find(*name); known != by_name_.end()) return &known->second;
    ShaderSource source = is_built_in ? ShaderSource{*name, std::string(built_in->text)}
                                      : read_source(context_.open(*name));
    check_complexity(source);
    return &by_name_.emplace(*name, std::move(source)).first->second;
}

}  // namespace galley::pipeline
