#include "processors/effect/glslang_compiler.hpp"

#include "processors/effect/expansion_checks.hpp"
#include "processors/effect/source_checks.hpp"

// Declares the HLSL half of the interface, which the library has either way.
#define ENABLE_HLSL
#include <fmt/core.h>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <algorithm>
#include <charconv>
#include <deque>
#include <exception>
#include <optional>

namespace galley::pipeline {

namespace {

constexpr int source_version = 460;
constexpr std::size_t max_include_depth = 32;
constexpr std::size_t max_included_size = 16U << 20U;
constexpr auto vulkan_rules = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules);

EShLanguage to_glslang(format::ShaderStage stage) {
    constexpr std::array stages{EShLangVertex, EShLangFragment, EShLangCompute};
    return stages.at(static_cast<std::size_t>(stage));
}

/// A glslang shader over text that outlives it.
class Unit {
public:
    Unit(format::ShaderStage stage, const std::string& text, const char* name)
        : text_(text.c_str()), name_(name), shader_(to_glslang(stage)) {
        [[maybe_unused]] static const bool initialized = glslang::InitializeProcess();
        shader_.setStringsWithLengthsAndNames(&text_, nullptr, &name_, 1);
    }

    glslang::TShader& shader() { return shader_; }

    glslang::TShader& for_vulkan(glslang::EShSource language) {
        shader_.setEnvInput(language, shader_.getStage(), glslang::EShClientVulkan, 100);
        shader_.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_0);
        shader_.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_0);
        // Allows uniforms outside blocks. Even code that has none takes these rules, since glslang
        // spends a tenth of a second on the built-in functions of each set of rules that it meets.
        if (language == glslang::EShSourceGlsl) shader_.setEnvInputVulkanRulesRelaxed();
        return shader_;
    }

private:
    const char* text_;
    const char* name_;
    glslang::TShader shader_;
};

class Includer final : public glslang::TShader::Includer {
public:
    /// With a `preamble`, it checks how far macros grow before the compiler sees each file.
    Includer(ShaderSources& sources, const ShaderSource& top,
             std::optional<std::string_view> preamble = std::nullopt)
        : sources_(sources), preamble_(preamble), seen_{&top} {
        if (preamble_) check_macro_growth(*preamble_, seen_);
    }

    /// glslang turns to this after `includeLocal`, so it serves both kinds of quotes.
    IncludeResult* includeSystem(const char* written, const char* from,
                                 std::size_t depth) override {
        try {
            return &results_.emplace_back(include({written, from}, depth));
        } catch (...) {
            // glslang is not written to be unwound.
            if (!failure_) failure_ = std::current_exception();
            return nullptr;
        }
    }

    void releaseInclude(IncludeResult* /*owned here*/) override {}

    /// The files read so far, the shader's own first.
    [[nodiscard]] std::span<const ShaderSource* const> seen() const { return seen_; }

    /// `where` is the directive that failed.
    void rethrow_failure(const ContentIdentity& where) const {
        if (!failure_) return;
        try {
            std::rethrow_exception(failure_);
        } catch (const ContentError& error) {
            if (!error.identity().file.empty()) throw;
            throw ContentError(where, error.what());
        }
    }

private:
    IncludeResult include(const FileReference& reference, std::size_t depth) {
        if (depth > max_include_depth) {
            throw ContentError(
                fmt::format("includes nest more than {} deep; does `{}` include itself?",
                            max_include_depth, reference.written));
        }
        const ShaderSource* source = sources_.find(reference);
        if (source == nullptr) {
            throw ContentError(fmt::format("the include `{}` was not found", reference.written));
        }
        const bool is_new = !std::ranges::contains(seen_, source);
        if (is_new) seen_.push_back(source);
        if (is_new && preamble_) check_macro_growth(*preamble_, seen_);
        const bool is_skipped = !is_new && source->include_once;
        const std::string_view text = is_skipped ? std::string_view("\n") : source->text;
        included_size_ += text.size();
        if (included_size_ > max_included_size) {
            throw ContentError(
                fmt::format("the includes add up to over {} bytes", max_included_size));
        }
        return {source->name, text.data(), text.size(), nullptr};
    }

    ShaderSources& sources_;
    std::optional<std::string_view> preamble_;
    std::vector<const ShaderSource*> seen_;
    std::deque<IncludeResult> results_;
    std::size_t included_size_ = 0;
    std::exception_ptr failure_;
};

std::string tidy_message(std::string_view message) {
    if (message.starts_with("'' : ")) message.remove_prefix(5);
    message.remove_prefix(std::min(message.find_first_not_of(' '), message.size()));
    return std::string(message.substr(0, message.find_last_not_of(" \r") + 1));
}

/// Splits `file:line: message`, where the file's name may hold colons too.
ContentError parse_diagnostic(std::string_view line, const std::string& top_file) {
    for (auto colon = line.find(':'); colon != line.npos; colon = line.find(':', colon + 1)) {
        int number = 0;
        const auto [end, error] =
            std::from_chars(&line[colon] + 1, line.data() + line.size(), number);
        const std::string_view rest = line.substr(end - line.data());
        if (error != std::errc{} || !rest.starts_with(": ")) continue;
        const std::string_view file = line.substr(0, colon);
        // The preamble, and a `#line` with a number for a file, have no name.
        if (file.find_first_not_of("-0123456789") == file.npos) {
            return {{top_file}, tidy_message(rest.substr(2))};
        }
        return {{std::string(file), static_cast<std::uint32_t>(std::max(number, 0))},
                tidy_message(rest.substr(2))};
    }
    return {{top_file}, tidy_message(line)};
}

std::vector<ContentError> diagnostics_in(std::string_view log, std::string_view severity,
                                         const std::string& top_file) {
    std::vector<ContentError> found;
    while (!log.empty()) {
        const std::string_view line = log.substr(0, log.find('\n'));
        log.remove_prefix(std::min(line.size() + 1, log.size()));
        if (line.starts_with(severity)) {
            found.push_back(parse_diagnostic(line.substr(severity.size()), top_file));
        }
    }
    return found;
}

ContentError first_error(std::string_view log, const std::string& top_file) {
    const std::vector<ContentError> errors = diagnostics_in(log, "ERROR: ", top_file);
    return errors.empty() ? ContentError({top_file}, tidy_message(log)) : errors.front();
}

/// Throws for those that glslang lets pass although the shader would not do as written.
std::vector<ContentError> warnings_in(std::string_view log, const ShaderContent& shader,
                                      const std::string& top_file) {
    std::vector<ContentError> warnings = diagnostics_in(log, "WARNING: ", top_file);
    for (const ContentError& warning : warnings) {
        const std::string_view text = warning.what();
        if (text.contains("Entry point not found")) {
            throw ContentError(
                shader.identity,
                fmt::format("`{}` has no function `{}`; name its `entry`", top_file, shader.entry));
        }
        if (text.contains("nitializer")) {
            throw ContentError(
                warning.identity(),
                fmt::format("{}; give its value under [parameters] in the effect", text));
        }
    }
    std::erase_if(warnings, [](const ContentError& warning) {
        const std::string_view text = warning.what();
        return text.contains("forced to be") || text.contains("ignoring layout") ||
               text.contains("default precisions");
    });
    return warnings;
}

std::string preamble_of(ShaderLanguage language, const Defines& defines) {
    std::string preamble =
        language == ShaderLanguage::glsl ? "#extension GL_GOOGLE_include_directive : enable\n" : "";
    for (const auto& [name, text] : defines) preamble += fmt::format("#define {} {}\n", name, text);
    return preamble;
}

/// Then a `sampler` is a texture too, which in later shaders it is not.
bool samples_as_direct3d9(std::string_view code) {
    for (const char* shape : {"tex2D", "tex3D", "texCUBE"}) {
        for (const char* mode : {"", "bias", "grad", "lod", "proj"}) {
            if (has_word(code, std::string(shape) + mode)) return true;
        }
    }
    return false;
}

Spirv to_spirv(const glslang::TProgram& program, EShLanguage stage, bool legalize) {
    glslang::SpvOptions options;
    options.disableOptimizer = !legalize;
    spv::SpvBuildLogger logger;
    Spirv spirv;
    glslang::GlslangToSpv(*program.getIntermediate(stage), spirv, &logger, &options);
    return spirv;
}

void expect_success(bool succeeded, auto& logger) {
    if (!succeeded) throw std::runtime_error(first_error(logger.getInfoLog(), "").what());
}

}  // namespace

CompiledShader compile_shader(const ShaderContent& shader, const Defines& defines,
                              ShaderSources& sources) {
    const ShaderSource* source = sources.find(shader.file);
    if (source == nullptr) {
        throw ContentError(shader.identity,
                           fmt::format("the shader `{}` was not found", shader.file.written));
    }
    if (source->text == "\n") throw ContentError({source->name}, "the file is empty");
    const bool is_hlsl = shader.language == ShaderLanguage::hlsl;
    const std::string preamble = preamble_of(shader.language, defines);
    Unit input(shader.stage, source->text, source->name.c_str());
    const glslang::EShSource language = is_hlsl ? glslang::EShSourceHlsl : glslang::EShSourceGlsl;
    glslang::TShader& unit = input.for_vulkan(language);
    unit.setPreamble(preamble.c_str());
    unit.setEntryPoint("main");
    unit.setSourceEntryPoint(shader.entry.c_str());
    unit.setAutoMapBindings(true);
    unit.setAutoMapLocations(true);
    if (is_hlsl) {
        unit.setEnvTargetHlslFunctionality1();
    } else {
        unit.setGlobalUniformBlockName(global_block_name);
    }

    auto rules = static_cast<EShMessages>(vulkan_rules |
                                          (is_hlsl ? EShMsgReadHlsl | EShMsgHlslLegalization : 0));
    // A fault in the text is left for `parse` to report.
    Unit trial(shader.stage, source->text, source->name.c_str());
    trial.for_vulkan(language).setPreamble(preamble.c_str());
    Includer trial_includer(sources, *source, preamble);
    std::string expanded;
    trial.shader().preprocess(GetDefaultResources(), source_version, ECoreProfile, !is_hlsl, false,
                              rules, &expanded, trial_includer);
    trial_includer.rethrow_failure(
        first_error(trial.shader().getInfoLog(), source->name).identity());
    check_expanded_size(expanded, *source);
    if (is_hlsl) check_hlsl_initializers(expanded, trial_includer.seen());
    if (is_hlsl && samples_as_direct3d9(expanded))
        rules = static_cast<EShMessages>(rules | EShMsgHlslDX9Compatible);

    Includer includer(sources, *source);
    // Any #version is read as the newest, since the language of the output does not depend on it.
    if (!unit.parse(GetDefaultResources(), source_version, ECoreProfile, !is_hlsl, false, rules,
                    includer)) {
        const ContentError error = first_error(unit.getInfoLog(), source->name);
        includer.rethrow_failure(error.identity());
        throw ContentError(error);
    }
    glslang::TProgram program;
    program.addShader(&unit);
    if (!program.link(rules)) throw first_error(program.getInfoLog(), source->name);
    auto warnings =
        warnings_in(std::string(unit.getInfoLog()) + program.getInfoLog(), shader, source->name);
    Spirv spirv = to_spirv(program, unit.getStage(), false);
    check_inlined_size(spirv, *source);
    if (is_hlsl) spirv = to_spirv(program, unit.getStage(), true);
    return {std::move(spirv), std::move(warnings)};
}

Spirv compile_generated(const GeneratedShader& shader) {
    Unit input(shader.stage, shader.code, "generated");
    glslang::TShader& unit = input.for_vulkan(glslang::EShSourceGlsl);
    expect_success(unit.parse(GetDefaultResources(), source_version, false, vulkan_rules), unit);
    glslang::TProgram program;
    program.addShader(&unit);
    expect_success(program.link(vulkan_rules), program);
    return to_spirv(program, unit.getStage(), false);
}

void check_generated(std::span<const GeneratedShader> shaders) {
    std::deque<Unit> units;
    glslang::TProgram program;
    for (const GeneratedShader& shader : shaders) {
        glslang::TShader& unit =
            units.emplace_back(shader.stage, shader.code, "generated").shader();
        expect_success(unit.parse(GetDefaultResources(), source_version, false, EShMsgDefault),
                       unit);
        program.addShader(&unit);
    }
    expect_success(program.link(EShMsgDefault), program);
}

std::string glslang_version() {
    const glslang::Version version = glslang::GetVersion();
    return fmt::format("{}.{}.{}", version.major, version.minor, version.patch);
}

}  // namespace galley::pipeline
