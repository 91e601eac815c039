#include "processors/effect/stage_links.hpp"

#include <galley/pipeline/vertex_content.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

namespace galley::pipeline {

namespace {

using format::ScalarType;

constexpr std::string_view instance_prefix = "instance_";

bool is_integer_channel(std::string_view name) {
    return name == channel::morph_row || channel::is_set_of(name, "joints");
}

bool is_float_channel(std::string_view name) {
    return name == "position" || name == channel::normal || name == channel::tangent ||
           channel::is_set_of(name, "uv") || channel::is_set_of(name, "color") ||
           channel::is_set_of(name, "weights");
}

/// A name that galley knows wins over a semantic, and a semantic that it knows over other names.
std::string channel_of(const StageVariable& input) {
    const std::string& name = input.name;
    if (is_float_channel(name) || is_integer_channel(name) || name.starts_with(instance_prefix))
        return name;
    for (const std::string_view single : {"position", "normal", "tangent"}) {
        if (input.semantic == fmt::format("{}0", single)) return std::string(single);
    }
    using Stems = std::pair<std::string_view, std::string_view>;
    for (const auto& [semantic, stem] :
         {Stems("texcoord", "uv"), Stems("color", "color"), Stems("blendindices", "joints"),
          Stems("blendweight", "weights")}) {
        if (channel::is_set_of(input.semantic, semantic)) {
            return fmt::format("{}{}", stem, input.semantic.substr(semantic.size()));
        }
    }
    return name;
}

void check_vertex_input(const StageVariable& input) {
    const auto fail = [&](std::string_view fault) {
        throw std::runtime_error(fmt::format("the vertex input `{}` {}", input.name, fault));
    };
    if (input.type.is_aggregate) fail("must be a scalar, vector or matrix");
    if (is_integer_channel(input.name) && input.type.scalar != ScalarType::uint32) {
        fail("must be made of unsigned integers");
    }
    if (is_float_channel(input.name) && input.type.scalar != ScalarType::float32)
        fail("must be made of floats");
    if (*input.location + input.type.locations > format::max_input_locations) {
        fail(fmt::format("lies beyond the {} locations that every device has",
                         format::max_input_locations));
    }
}

/// Keeps the locations that the source states, and puts the rest after them.
void fill_locations(std::vector<StageVariable>& variables) {
    std::uint32_t next = 0;
    for (const StageVariable& variable : variables) {
        if (variable.location) next = std::max(next, *variable.location + variable.type.locations);
    }
    for (StageVariable& variable : variables) {
        if (!variable.location)
            variable.location = std::exchange(next, next + variable.type.locations);
    }
}

bool feeds(const StageVariable& output, const StageVariable& input) {
    if (!output.semantic.empty() && !input.semantic.empty())
        return output.semantic == input.semantic;
    if (output.location && input.location) return output.location == input.location;
    return output.name == input.name;
}

StageVariable& source_of(const StageVariable& input, std::vector<StageVariable>& outputs) {
    const auto output =
        std::ranges::find_if(outputs, [&](const auto& other) { return feeds(other, input); });
    if (output == outputs.end()) {
        throw std::runtime_error(fmt::format(
            "the fragment shader reads `{}`, which the vertex shader does not write", input.name));
    }
    if (output->type != input.type) {
        throw std::runtime_error(
            fmt::format("the fragment shader's `{}` has another type than the vertex shader's `{}`",
                        input.name, output->name));
    }
    return *output;
}

void link_varyings(std::vector<StageVariable>& outputs, std::vector<StageVariable>& inputs) {
    std::vector<StageVariable*> sources;
    sources.reserve(inputs.size());
    for (const StageVariable& input : inputs) sources.push_back(&source_of(input, outputs));

    for (StageVariable& output : outputs) {
        output.location.reset();
        output.interpolation.flat |= output.type.scalar != ScalarType::float32;
    }
    fill_locations(outputs);
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        inputs[i].location = sources[i]->location;
        // OpenGL wants both sides to agree, where elsewhere the fragment shader decides.
        inputs[i].interpolation.flat |= inputs[i].type.scalar != ScalarType::float32;
        sources[i]->interpolation = inputs[i].interpolation;
    }
}

}  // namespace

void link_stages(ShaderInterface& vertex, ShaderInterface& fragment) {
    fill_locations(vertex.inputs);
    for (StageVariable& input : vertex.inputs) {
        input.name = channel_of(input);
        check_vertex_input(input);
    }
    link_varyings(vertex.outputs, fragment.inputs);
    if (fragment.outputs.size() > 1 &&
        !std::ranges::all_of(fragment.outputs,
                             [](const auto& output) { return output.location.has_value(); })) {
        throw std::runtime_error(
            "a fragment shader with several outputs must give each a `location`");
    }
    fill_locations(fragment.outputs);
    for (StageVariable& output : fragment.outputs)
        output.name = fmt::format("target_{}", *output.location);
}

std::vector<format::VertexInput> vertex_inputs(const ShaderInterface& vertex,
                                               std::span<const std::string> optional_inputs) {
    std::vector<format::VertexInput> inputs;
    inputs.reserve(vertex.inputs.size());
    for (const StageVariable& variable : vertex.inputs) {
        format::VertexInput input{variable.name, *variable.location, variable.type.scalar,
                                  variable.type.components, variable.type.locations};
        if (input.name.starts_with(instance_prefix)) {
            input.source = format::InputSource::instance;
        } else if (std::ranges::contains(optional_inputs, input.name)) {
            input.source = format::InputSource::vertex_or_fallback;
            if (channel::is_set_of(input.name, "color")) input.fallback = {1, 1, 1, 1};
        }
        inputs.push_back(input);
    }
    std::ranges::sort(inputs, {}, &format::VertexInput::location);
    return inputs;
}

bool skips_decoding(const ShaderInterface& vertex) {
    return std::ranges::any_of(vertex.inputs, [&](const StageVariable& input) {
        const bool is_uv = channel::is_set_of(input.name, "uv");
        if (!is_uv && input.name != "position") return false;
        const std::string_view grid =
            is_uv ? format::uv_grid_parameter : format::position_grid_parameter;
        return !std::ranges::contains(vertex.used_members, grid);
    });
}

}  // namespace galley::pipeline
