// What one compiled stage reads and writes.
#pragma once

#include <galley/format/effect.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace galley::pipeline {

/// A variable's number in its SPIR-V module.
using SpirvId = std::uint32_t;

struct ValueType {
    format::ScalarType scalar = format::ScalarType::float32;
    std::uint32_t components = 1;
    /// Matrix columns, array elements and a structure's members each take their own.
    std::uint32_t locations = 1;
    bool is_aggregate = false;

    bool operator==(const ValueType&) const = default;
};

struct VaryingQualifiers {
    bool flat = false;
    bool no_perspective = false;
    bool centroid = false;
};

struct StageVariable {
    SpirvId id = 0;
    /// For an interface block, the block's.
    std::string name;
    /// HLSL's, in lower case and ending in its index; else empty.
    std::string semantic;
    std::optional<std::uint32_t> location;
    ValueType type;
    VaryingQualifiers interpolation;
};

struct NamedParameter {
    std::string name;
    /// Its own name is empty.
    format::EffectParameter layout;

    bool operator==(const NamedParameter&) const = default;
};

/// Stages and programs whose declarations are equal share one resource.
struct ResourceDeclaration {
    std::string name;
    format::ResourceKind kind = format::ResourceKind::uniform_block;
    format::ImageShape shape = format::ImageShape::none;
    std::uint32_t count = 1;
    std::uint32_t size = 0;
    /// Tells apart the samplers that one texture is combined with, and the types of its texels.
    std::string variant;
    std::vector<NamedParameter> parameters;

    bool operator==(const ResourceDeclaration&) const = default;
};

struct StageResource {
    SpirvId id = 0;
    ResourceDeclaration declaration;
    bool is_used = false;
    /// Its place among the effect's resources, once it has one.
    std::uint32_t index = 0;
};

/// Built-in variables and unused inputs are left out.
struct ShaderInterface {
    std::vector<StageVariable> inputs;
    std::vector<StageVariable> outputs;
    std::vector<StageResource> resources;
    /// The members of uniform blocks that the code reads.
    std::vector<std::string> used_members;
    std::array<std::uint32_t, 3> group_size{};
};

}  // namespace galley::pipeline
