// An effect's compiled programs, and what they read.
//
// `gl_Position` reaches every API untouched, so the game's projection matrix must suit the API's
// clip space. Every entry point is `main`, and every descriptor is in set 0.
#pragma once

#include <galley/format/container.hpp>
#include <galley/format/property.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace galley::format {

enum class ShaderStage : std::uint8_t { vertex, fragment, compute };
constexpr bool is_known(ShaderStage value) noexcept { return value <= ShaderStage::compute; }

/// One stage. The code is empty in a language that the effect was not cooked for.
struct Shader {
    ShaderStage stage = ShaderStage::vertex;
    /// SPIR-V 1.0, for Vulkan.
    std::span<const std::uint32_t> spirv;
    /// GLSL 330; 430 for compute. Not null-terminated.
    std::string_view glsl;
    /// GLSL ES 300; 310 for compute. Not null-terminated.
    std::string_view glsl_es;

    void serialize(auto& archive) { archive(stage, spirv, glsl, glsl_es); }
};

/// Each is four bytes. A shader's `bool` is a `uint32`.
enum class ScalarType : std::uint8_t { float32, int32, uint32 };
constexpr bool is_known(ScalarType value) noexcept { return value <= ScalarType::uint32; }

/// A scalar, vector or matrix in a uniform block, or an array of them.
struct EffectParameter {
    /// As a shader reaches it, less the block: `tint`, `lights[2].color`.
    std::string_view name;
    ScalarType type = ScalarType::float32;
    std::uint32_t rows = 1;
    std::uint32_t columns = 1;
    /// 1 if it is no array.
    std::uint32_t elements = 1;
    /// Bytes from the start of the block to the first scalar, and from there to the next row,
    /// column and element.
    std::uint32_t offset = 0;
    std::uint32_t row_stride = 4;
    std::uint32_t column_stride = 0;
    std::uint32_t element_stride = 0;

    /// Whether `count` scalars make up one or more of its elements, whole.
    [[nodiscard]] constexpr bool takes(std::size_t count) const noexcept {
        const std::size_t each = std::size_t{rows} * columns;
        return count != 0 && count % each == 0 && count / each <= elements;
    }

    bool operator==(const EffectParameter&) const = default;
    void serialize(auto& archive) {
        archive(name, type, rows, columns, elements, offset, row_stride, column_stride,
                element_stride);
    }
};

enum class ResourceKind : std::uint8_t {
    uniform_block,
    /// Vulkan's push constants, from offset 0 and for all stages. A uniform block on OpenGL.
    push_constants,
    /// An image with its sampler.
    texture,
    storage_buffer,
    storage_image,
};
constexpr bool is_known(ResourceKind value) noexcept {
    return value <= ResourceKind::storage_image;
}

enum class ImageShape : std::uint8_t { none, plane, plane_array, cube, volume };
constexpr bool is_known(ImageShape value) noexcept { return value <= ImageShape::volume; }

inline constexpr std::uint32_t max_uniform_block_size = 65536;
/// Of each kind, in one effect.
inline constexpr std::uint32_t max_resource_units = 32;

/// The parameters through which `galley/vertex` gets a mesh part's grids: the origin, then the
/// step.
inline constexpr std::string_view position_grid_parameter = "galley_position_grid";
inline constexpr std::string_view uv_grid_parameter = "galley_uv_grid";

/// What a game binds. It has the same place in every program of its effect.
struct EffectResource {
    /// As the source has it. A material's texture slots match textures by this name.
    std::string_view name;
    /// For `glGetUniformBlockIndex`, or a texture's `glGetUniformLocation`: GLSL 330 and ES 300
    /// cannot state a binding. A driver may have dropped it as unused.
    std::string_view glsl_name;
    ResourceKind kind = ResourceKind::uniform_block;
    ImageShape shape = ImageShape::none;
    /// The Vulkan binding in set 0, which is its index in the effect. Push constants leave theirs
    /// unused.
    std::uint32_t binding = 0;
    /// The OpenGL binding point or unit, counted for each kind. An array takes `count` from here
    /// on. The code itself states those of storage buffers and images.
    std::uint32_t unit = 0;
    /// The length of an array of textures or images; else 1.
    std::uint32_t count = 1;
    /// Bytes in a uniform block or the push constants; a multiple of 16.
    std::uint32_t size = 0;
    std::span<const EffectParameter> parameters;

    void serialize(auto& archive) {
        archive(name, glsl_name, kind, shape, binding, unit, count, size, parameters);
    }
};

enum class InputSource : std::uint8_t {
    /// The vertex element of the same name.
    vertex,
    /// The same if the mesh has it; else the constant `fallback`.
    vertex_or_fallback,
    /// The game's data for each instance. Its name begins with `instance_`.
    instance,
};
constexpr bool is_known(InputSource value) noexcept { return value <= InputSource::instance; }

/// What OpenGL ES 3.0 and Vulkan promise.
inline constexpr std::uint32_t max_input_locations = 16;

struct VertexInput {
    std::string_view name;
    /// A matrix takes `columns` locations from this one on. The code states it in every language.
    std::uint32_t location = 0;
    /// OpenGL feeds an integer input through `glVertexAttribIPointer`.
    ScalarType type = ScalarType::float32;
    std::uint32_t components = 4;
    std::uint32_t columns = 1;
    InputSource source = InputSource::vertex;
    /// White for a colour; otherwise zeros, whose bits also serve an integer input.
    std::array<float, 4> fallback{};

    void serialize(auto& archive) {
        archive(name, location, type, components, columns, source, fallback);
    }
};

/// A vertex and a fragment shader, or one compute shader.
struct Program {
    /// Empty for the pass as it stands.
    std::string_view permutation;
    /// Into the effect's shaders.
    std::span<const std::uint32_t> shaders;
    /// Into the effect's resources: those that the program uses, in order.
    std::span<const std::uint32_t> resources;
    /// By location.
    std::span<const VertexInput> inputs;
    /// Of a compute shader.
    std::array<std::uint32_t, 3> group_size{};

    void serialize(auto& archive) { archive(permutation, shaders, resources, inputs, group_size); }
};

enum class Blend : std::uint8_t {
    opaque,
    /// source * alpha + target * (1 - alpha)
    alpha,
    /// source + target * (1 - alpha)
    premultiplied,
    /// source + target
    additive,
    /// source * target
    multiply,
};
constexpr bool is_known(Blend value) noexcept { return value <= Blend::multiply; }

/// In the order of OpenGL's and Vulkan's comparisons.
enum class DepthTest : std::uint8_t {
    never,
    less,
    equal,
    less_equal,
    greater,
    not_equal,
    greater_equal,
    always,
};
constexpr bool is_known(DepthTest value) noexcept { return value <= DepthTest::always; }

enum class Cull : std::uint8_t { none, back, front };
constexpr bool is_known(Cull value) noexcept { return value <= Cull::front; }

struct RenderState {
    Blend blend = Blend::opaque;
    DepthTest depth_test = DepthTest::less_equal;
    bool depth_write = true;
    Cull cull = Cull::back;

    bool operator==(const RenderState&) const = default;
    void serialize(auto& archive) { archive(blend, depth_test, depth_write, cull); }
};

struct Pass {
    std::string_view name;
    RenderState state;
    /// Into the effect's programs: the pass as it stands, then each permutation.
    std::uint32_t first_program = 0;
    std::uint32_t program_count = 1;

    void serialize(auto& archive) { archive(name, state, first_program, program_count); }
};

struct Technique {
    std::string_view name;
    std::span<const Pass> passes;

    void serialize(auto& archive) { archive(name, passes); }
};

/// The whole of an `effect_kind` asset.
struct EffectSection {
    static constexpr Tag tag = make_tag("EFCT");
    std::span<const Technique> techniques;
    std::span<const Program> programs;
    std::span<const Shader> shaders;
    std::span<const EffectResource> resources;
    /// The values that parameters start with, where not zero.
    std::span<const Property> defaults;

    void serialize(auto& archive) { archive(techniques, programs, shaders, resources, defaults); }
};

}  // namespace galley::format
