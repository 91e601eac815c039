#include <galley/pipeline/effect_processor.hpp>

#include "api/system.hpp"
#include "processors/effect/shader_module.hpp"
#include "processors/effect/stage_links.hpp"

#include <galley/pipeline/parallel.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <set>

namespace galley::pipeline {

namespace {

using format::ResourceKind;

constexpr std::size_t max_programs = 1024;

struct ShaderCode {
    format::ShaderStage stage;
    Spirv spirv;
    std::string glsl;
    std::string glsl_es;

    auto operator<=>(const ShaderCode&) const = default;
};

/// One permutation of one pass, on its way through the steps below.
struct ProgramJob {
    const PassContent& pass;
    std::string_view permutation;
    Defines defines;
    std::vector<ContentError> warnings;
    std::vector<ShaderModule> modules;
    std::vector<ShaderCode> code;
};

/// Owns what a section points at.
class Storage {
public:
    template <class Container>
    const Container& keep(Container items) {
        auto kept = std::make_shared<const Container>(std::move(items));
        kept_.push_back(kept);
        return *kept;
    }
    std::string_view copy(std::string_view text) { return keep(std::string(text)); }

private:
    std::vector<std::shared_ptr<const void>> kept_;
};

std::vector<ProgramJob> list_programs(const EffectContent& effect) {
    std::vector<ProgramJob> jobs;
    for (const TechniqueContent& technique : effect.techniques) {
        if (technique.passes.empty())
            throw ContentError({.object = technique.name}, "the technique has no pass");
        for (const PassContent& pass : technique.passes) {
            jobs.push_back({pass, "", pass.defines});
            for (const PermutationContent& permutation : pass.permutations) {
                jobs.push_back({pass, permutation.name, permutation.defines});
                jobs.back().defines.insert(pass.defines.begin(), pass.defines.end());
            }
        }
    }
    if (jobs.empty() || jobs.size() > max_programs) {
        throw ContentError(
            fmt::format("an effect has from 1 to {} programs, not {}", max_programs, jobs.size()));
    }
    return jobs;
}

/// glslang and SPIRV-Cross recurse once for each operand, branch and call of a shader, and an
/// ordinary stack holds only about a thousand branches.
constexpr std::size_t deep_stack = 256U << 20U;

/// Runs `step` on each program, and says which one a failure belongs to.
void for_each_program(std::span<ProgramJob> jobs, const std::function<void(ProgramJob&)>& step) {
    parallel_for(jobs.size(), [&](std::size_t index) {
        ProgramJob& job = jobs[index];
        const std::string which = job.permutation.empty()
                                      ? ""
                                      : fmt::format(" (in the permutation `{}`)", job.permutation);
        try {
            os::run_with_stack(deep_stack, [&] { step(job); });
        } catch (const ContentError& error) {
            throw ContentError(error.identity(), error.what() + which);
        } catch (const std::runtime_error& error) {
            throw ContentError(job.pass.identity, error.what() + which);
        }
    });
}

void compile_stages(ProgramJob& job, ShaderSources& sources) {
    for (const ShaderContent& shader : job.pass.shaders) {
        CompiledShader compiled = compile_shader(shader, job.defines, sources);
        job.warnings.insert(job.warnings.end(), compiled.warnings.begin(), compiled.warnings.end());
        job.modules.emplace_back(std::move(compiled.spirv), shader);
    }
    if (job.modules.size() == 2)
        link_stages(job.modules[0].interface(), job.modules[1].interface());
}

void report_warnings(std::span<const ProgramJob> jobs, BuildContext& context) {
    std::set<std::tuple<std::string_view, std::uint32_t, std::string_view>> reported;
    for (const ProgramJob& job : jobs) {
        for (const ContentError& warning : job.warnings) {
            const ContentIdentity& where = warning.identity();
            if (reported.emplace(where.file, where.line, warning.what()).second) {
                context.warn(where, warning.what());
            }
        }
    }
}

format::EffectResource to_resource(const ResourceDeclaration& declared,
                                   std::span<const format::EffectResource> earlier,
                                   Storage& storage) {
    const auto family = [](ResourceKind kind) {
        return kind == ResourceKind::push_constants ? ResourceKind::uniform_block : kind;
    };
    std::uint64_t unit = 0;
    for (const format::EffectResource& other : earlier) {
        if (family(other.kind) == family(declared.kind)) unit += other.count;
    }
    if (unit + declared.count > format::max_resource_units) {
        throw ContentError(fmt::format("with `{}`, the effect has over {} resources of one kind",
                                       declared.name, format::max_resource_units));
    }
    std::vector<format::EffectParameter> parameters;
    parameters.reserve(declared.parameters.size());
    for (const NamedParameter& parameter : declared.parameters) {
        parameters.emplace_back(parameter.layout).name = storage.copy(parameter.name);
    }
    return {storage.copy(declared.name),
            storage.keep(fmt::format("galley_resource{}", earlier.size())),
            declared.kind,
            declared.shape,
            static_cast<std::uint32_t>(earlier.size()),
            static_cast<std::uint32_t>(unit),
            declared.count,
            declared.size,
            storage.keep(std::move(parameters))};
}

/// Gives each resource one place for the whole effect. Its binding is its index.
std::span<const format::EffectResource> gather_resources(std::span<ProgramJob> jobs,
                                                         Storage& storage) {
    std::vector<ResourceDeclaration> declarations;
    std::vector<format::EffectResource> resources;
    for (ProgramJob& job : jobs) {
        for (ShaderModule& module : job.modules) {
            for (StageResource& resource : module.interface().resources) {
                resource.index = static_cast<std::uint32_t>(
                    std::ranges::find(declarations, resource.declaration) - declarations.begin());
                if (resource.index < declarations.size()) continue;
                declarations.push_back(resource.declaration);
                resources.push_back(to_resource(resource.declaration, resources, storage));
            }
        }
    }
    return storage.keep(std::move(resources));
}

void translate_program(ProgramJob& job, GlslDialect dialect,
                       std::span<const format::EffectResource> resources) {
    const bool is_embedded = dialect == GlslDialect::embedded;
    std::vector<GeneratedShader> shaders;
    shaders.reserve(job.code.size());
    try {
        for (const ShaderCode& code : job.code) {
            shaders.push_back(translate(code.spirv, code.stage, dialect, resources));
        }
        check_generated(shaders);
    } catch (const std::runtime_error& error) {
        throw std::runtime_error(fmt::format(
            "{} cannot express this pass ({}); if the game does not need it, leave `{}` out of "
            "`shader_languages`",
            is_embedded ? "OpenGL ES" : "OpenGL", error.what(), is_embedded ? "glsl_es" : "glsl"));
    }
    for (std::size_t i = 0; i < shaders.size(); ++i) {
        (is_embedded ? job.code[i].glsl_es : job.code[i].glsl) = std::move(shaders[i].code);
    }
}

void generate_code(ProgramJob& job, std::span<const format::EffectResource> resources,
                   const EffectSettings& settings) {
    std::set<std::uint32_t> push_constants;
    for (ShaderModule& module : job.modules) {
        for (const StageResource& resource : module.interface().resources) {
            if (resource.declaration.kind == ResourceKind::push_constants)
                push_constants.insert(resource.index);
        }
        const GeneratedShader linked = module.link(resources);
        try {
            job.code.push_back({linked.stage, compile_generated(linked)});
        } catch (const std::runtime_error& error) {
            throw std::runtime_error(fmt::format(
                "the pass uses a feature that cannot be translated ({})", error.what()));
        }
    }
    if (push_constants.size() > 1)
        throw std::runtime_error("both stages must declare the same push constants");
    if (settings.glsl) translate_program(job, GlslDialect::desktop, resources);
    if (settings.glsl_es) translate_program(job, GlslDialect::embedded, resources);
    if (!settings.spirv) {
        for (ShaderCode& code : job.code) code.spirv.clear();
    }
}

format::Program describe_program(ProgramJob& job, Storage& storage) {
    format::Program program{.permutation = storage.copy(job.permutation)};
    std::set<std::uint32_t> used;
    for (ShaderModule& module : job.modules) {
        for (const StageResource& resource : module.interface().resources) {
            if (resource.is_used) used.insert(resource.index);
        }
    }
    program.resources = storage.keep(std::vector(used.begin(), used.end()));
    const ShaderInterface& first = job.modules.front().interface();
    if (job.modules.size() == 1) {
        program.group_size = first.group_size;
        return program;
    }
    std::vector<format::VertexInput> inputs = vertex_inputs(first, job.pass.optional_inputs);
    for (format::VertexInput& input : inputs) input.name = storage.copy(input.name);
    program.inputs = storage.keep(std::move(inputs));
    return program;
}

/// Programs share the shaders that come out alike.
void gather_programs(std::span<ProgramJob> jobs, format::EffectSection& section, Storage& storage) {
    std::map<ShaderCode, std::uint32_t> shader_indices;
    std::vector<format::Shader> shaders;
    std::vector<format::Program> programs;
    programs.reserve(jobs.size());
    for (ProgramJob& job : jobs) {
        std::vector<std::uint32_t> indices;
        for (const ShaderCode& code : job.code) {
            const auto [entry, is_new] = shader_indices.try_emplace(code, shaders.size());
            if (is_new) {
                const ShaderCode& kept = storage.keep(code);
                shaders.push_back({kept.stage, kept.spirv, kept.glsl, kept.glsl_es});
            }
            indices.push_back(entry->second);
        }
        programs.emplace_back(describe_program(job, storage)).shaders =
            storage.keep(std::move(indices));
    }
    section.shaders = storage.keep(std::move(shaders));
    section.programs = storage.keep(std::move(programs));
}

std::span<const format::Technique> gather_techniques(const EffectContent& effect,
                                                     Storage& storage) {
    std::vector<format::Technique> techniques;
    techniques.reserve(effect.techniques.size());
    std::uint32_t first_program = 0;
    for (const TechniqueContent& technique : effect.techniques) {
        std::vector<format::Pass> passes;
        for (const PassContent& pass : technique.passes) {
            const auto count = static_cast<std::uint32_t>(1 + pass.permutations.size());
            passes.push_back({storage.copy(pass.name), pass.state, first_program, count});
            first_program += count;
        }
        techniques.push_back({storage.copy(technique.name), storage.keep(std::move(passes))});
    }
    return storage.keep(std::move(techniques));
}

}  // namespace

void EffectSettings::declare(SettingList& list) {
    static constexpr std::array<std::string_view, 3> names{"spirv", "glsl", "glsl_es"};
    SettingValue::List all;
    for (const std::string_view language : names) all.push_back({std::string(language)});
    list.add({.key = "shader_languages",
              .help = "The languages that an effect is cooked to",
              .type = "list of spirv | glsl | glsl_es",
              .default_value = SettingValue{std::move(all)},
              .assign = [this](const SettingValue& value) {
                  if (value.as_list().empty()) throw SettingError("expected at least one language");
                  const std::array fields{&spirv, &glsl, &glsl_es};
                  for (bool* field : fields) *field = false;
                  for (const SettingValue& item : value.as_list())
                      *fields.at(parse_choice(item, names)) = true;
              }});
}

CompiledEffectContent EffectProcessor::process(Input effect, const Settings& settings,
                                               BuildContext& context) {
    const auto storage = std::make_shared<Storage>();
    CompiledEffectContent result{.storage = storage, .defaults = std::move(effect.parameters)};
    std::vector<ProgramJob> jobs = list_programs(effect);

    ShaderSources sources(context);
    for_each_program(jobs, [&](ProgramJob& job) { compile_stages(job, sources); });
    report_warnings(jobs, context);
    result.section.resources = gather_resources(jobs, *storage);
    result.check_parameters(result.defaults, "the effect", {});

    for_each_program(
        jobs, [&](ProgramJob& job) { generate_code(job, result.section.resources, settings); });
    gather_programs(jobs, result.section, *storage);
    result.section.techniques = gather_techniques(effect, *storage);
    result.needs_plain_vertices = std::ranges::any_of(
        jobs, [](ProgramJob& job) { return skips_decoding(job.modules.front().interface()); });
    return result;
}

}  // namespace galley::pipeline
