#include <galley/effect.hpp>

#include <galley/asset_reader.hpp>

#include <algorithm>

namespace galley {

namespace {

using format::EffectSection;

constexpr std::uint32_t spirv_magic = 0x07230203;
constexpr std::size_t spirv_header_words = 5;
constexpr std::size_t max_resources = 4 * format::max_resource_units;

bool is_one_to(std::uint32_t value, std::uint32_t most) noexcept { return value - 1 < most; }

bool is_inside(const format::EffectParameter& parameter, std::uint32_t block_size) noexcept {
    if (!is_one_to(parameter.rows, 4) || !is_one_to(parameter.columns, 4) ||
        !is_one_to(parameter.elements, block_size / 4)) {
        return false;
    }
    return parameter.offset + std::uint64_t{parameter.rows - 1} * parameter.row_stride +
               std::uint64_t{parameter.columns - 1} * parameter.column_stride +
               std::uint64_t{parameter.elements - 1} * parameter.element_stride + 4 <=
           block_size;
}

bool is_valid(const format::EffectResource& resource, std::size_t index) noexcept {
    const bool is_block = resource.kind <= format::ResourceKind::push_constants;
    return resource.binding == index && resource.unit < format::max_resource_units &&
           is_one_to(resource.count, format::max_resource_units - resource.unit) &&
           resource.size % 16 == 0 &&
           (is_block ? is_one_to(resource.size, format::max_uniform_block_size)
                     : resource.size == 0) &&
           std::ranges::all_of(
               resource.parameters,
               [&](const auto& parameter) { return is_inside(parameter, resource.size); });
}

bool is_valid(const format::Shader& shader) noexcept {
    return shader.spirv.empty() ||
           (shader.spirv.size() > spirv_header_words && shader.spirv[0] == spirv_magic);
}

bool has_valid_inputs(const format::Program& program) noexcept {
    std::uint32_t next = 0;
    for (const format::VertexInput& input : program.inputs) {
        if (input.location < next || input.location >= format::max_input_locations ||
            !is_one_to(input.components, 4) || !is_one_to(input.columns, 4)) {
            return false;
        }
        next = input.location + input.columns;
    }
    return next <= format::max_input_locations;
}

bool is_valid(const format::Program& program, const EffectSection& effect) noexcept {
    using enum format::ShaderStage;
    const auto is_stage = [&](std::size_t place, format::ShaderStage stage) {
        const std::uint32_t shader = program.shaders[place];
        return shader < effect.shaders.size() && effect.shaders[shader].stage == stage;
    };
    const auto& resources = program.resources;
    return (program.shaders.size() == 2 ? is_stage(0, vertex) && is_stage(1, fragment)
                                        : program.shaders.size() == 1 && is_stage(0, compute)) &&
           std::ranges::adjacent_find(resources, std::ranges::greater_equal{}) == resources.end() &&
           (resources.empty() || resources.back() < effect.resources.size()) &&
           has_valid_inputs(program);
}

bool is_valid(const format::Technique& technique, const EffectSection& effect) noexcept {
    return !technique.passes.empty() &&
           std::ranges::all_of(technique.passes, [&](const format::Pass& pass) {
               return pass.program_count != 0 &&
                      std::uint64_t{pass.first_program} + pass.program_count <=
                          effect.programs.size();
           });
}

bool is_valid(const EffectSection& effect) noexcept {
    if (effect.techniques.empty() || effect.resources.size() > max_resources) return false;
    for (std::size_t i = 0; i < effect.resources.size(); ++i) {
        if (!is_valid(effect.resources[i], i)) return false;
    }
    const auto is_valid_part = [&](const auto& part) { return is_valid(part, effect); };
    return std::ranges::all_of(effect.shaders,
                               [](const auto& shader) { return is_valid(shader); }) &&
           std::ranges::all_of(effect.programs, is_valid_part) &&
           std::ranges::all_of(effect.techniques, is_valid_part);
}

}  // namespace

Result<> Effect::read(AssetReader& reader) noexcept {
    if (auto done = reader.read_section(section_); !done) return done;
    if (!is_valid(section_))
        return Error{ErrorCode::corrupt, "an effect's index or offset is out of range"};
    if (!reader.arena().make_array(programs_, section_.programs.size())) return out_of_memory;
    reader.add_resource(*this);
    return {};
}

const format::Technique* Effect::find_technique(std::string_view name) const noexcept {
    for (const format::Technique& technique : section_.techniques) {
        if (name.empty() || technique.name == name) return &technique;
    }
    return nullptr;
}

Result<std::uint32_t> Effect::find_program(std::string_view technique, std::uint32_t pass,
                                           std::string_view permutation) const noexcept {
    const format::Technique* found = find_technique(technique);
    if (!found) return Error{ErrorCode::not_found, "the effect has no such technique"}.in(name());
    if (pass >= found->passes.size())
        return Error{ErrorCode::not_found, "the technique has no such pass"}.in(name());
    for (std::uint32_t i = 0; i < found->passes[pass].program_count; ++i) {
        const std::uint32_t program = found->passes[pass].first_program + i;
        if (section_.programs[program].permutation == permutation) return program;
    }
    return Error{ErrorCode::not_found, "the pass has no such permutation"}.in(name());
}

Result<ProgramHandle> Effect::handle(std::uint32_t program) noexcept {
    if (program >= programs_.size()) {
        return Error{ErrorCode::invalid_argument, "the effect has no such program"}.in(name());
    }
    if (auto ready = use(); !ready) return ready.error();
    if (const char* refusal = programs_[program].refusal)
        return Error{ErrorCode::unsupported, refusal}.in(name());
    return programs_[program].handle;
}

Result<> Effect::create_objects(Device& /*device*/) noexcept { return {}; }

Result<bool> Effect::fill_objects(Device& device, std::uint64_t& allowance) noexcept {
    const Result<ProgramHandle> made = device.create_program(section_, made_count_);
    if (!made && made.error().code() != ErrorCode::unsupported) return made.error();
    programs_[made_count_] =
        made ? DeviceProgram{*made} : DeviceProgram{.refusal = made.error().cause()};
    // Linking is slow for its bytes, so a program counts as a large upload.
    constexpr std::uint64_t program_cost = 4U << 20U;
    allowance -= std::min(allowance, program_cost);
    return ++made_count_ == programs_.size();
}

void Effect::destroy_objects(Device& device) noexcept {
    for (const DeviceProgram& program : programs_.first(std::exchange(made_count_, 0))) {
        if (!program.refusal) device.destroy(program.handle);
    }
}

}  // namespace galley
