#pragma once

#include <galley/pipeline/build_context.hpp>
#include <galley/pipeline/effect_content.hpp>

#include <map>
#include <mutex>
#include <string>

namespace galley::pipeline {

struct ShaderSource {
    /// As the build context names it, or a built-in include's own name.
    std::string name;
    /// UTF-8, ending in a line break, with any `#pragma once` blanked.
    std::string text;
    bool include_once = false;
};

/// Reads each file of an effect once. Safe to call from any thread.
class ShaderSources {
public:
    explicit ShaderSources(BuildContext& context) : context_(context) {}

    /// Null if there is no such file. It lives as long as this object.
    const ShaderSource* find(const FileReference& reference);

private:
    BuildContext& context_;
    std::mutex mutex_;
    std::map<std::string, ShaderSource> by_name_;
};

}  // namespace galley::pipeline
