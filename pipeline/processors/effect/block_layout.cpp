#include "processors/effect/block_layout.hpp"

#include <fmt/core.h>

namespace galley::pipeline {

namespace {

using spirv_cross::Compiler;
using spirv_cross::SPIRType;
using spirv_cross::TypeID;

constexpr int max_type_depth = 16;

struct Extent {
    std::uint32_t size = 0;
    std::uint32_t alignment = 16;
};

std::uint32_t round_up(std::uint32_t value, std::uint32_t multiple) {
    return (value + multiple - 1) / multiple * multiple;
}

std::uint32_t checked_size(std::uint64_t size) {
    if (size > format::max_uniform_block_size) {
        throw std::runtime_error(
            fmt::format("a uniform block may have up to {} bytes", format::max_uniform_block_size));
    }
    return static_cast<std::uint32_t>(size);
}

bool is_row_major(const Compiler& module, const SPIRType& parent, std::uint32_t member) {
    return module.has_member_decoration(parent.self, member, spv::DecorationRowMajor);
}

Extent lay_out(Compiler& module, TypeID id, bool row_major, int depth) {
    check_type_depth(depth);
    const SPIRType& type = module.get_type(id);
    if (!type.array.empty()) {
        const std::uint32_t stride =
            round_up(lay_out(module, type.parent_type, row_major, depth + 1).size, 16);
        module.set_decoration(id, spv::DecorationArrayStride, stride);
        return {checked_size(std::uint64_t{stride} * array_length(type))};
    }
    if (type.basetype != SPIRType::Struct) {
        if (type.columns > 1) return {16 * (row_major ? type.vecsize : type.columns)};
        return {4 * type.vecsize, type.vecsize == 3 ? 16 : 4 * type.vecsize};
    }
    std::uint32_t end = 0;
    for (std::uint32_t i = 0; i < type.member_types.size(); ++i) {
        const Extent member =
            lay_out(module, type.member_types[i], is_row_major(module, type, i), depth + 1);
        const std::uint32_t offset = round_up(end, member.alignment);
        module.set_member_decoration(type.self, i, spv::DecorationOffset, offset);
        end = checked_size(offset + member.size);
    }
    return {round_up(end, 16)};
}

class ParameterCollector {
public:
    ParameterCollector(const Compiler& module, ShaderLanguage language)
        : module_(module), language_(language) {}

    void add_members(const SPIRType& parent, const std::string& prefix, std::uint32_t offset,
                     int depth) {
        check_type_depth(depth);
        for (std::uint32_t i = 0; i < parent.member_types.size(); ++i) {
            const SPIRType& type = module_.get_type(parent.member_types[i]);
            const std::string name = prefix + module_.get_member_name(parent.self, i);
            const std::uint32_t start = offset + module_.type_struct_member_offset(parent, i);
            if (type.array.size() > 1) {
                throw std::runtime_error(
                    fmt::format("the parameter `{}` is an array of arrays", name));
            }
            if (type.basetype != SPIRType::Struct) {
                parameters.push_back({name, layout_of(parent, i, start)});
            } else if (type.array.empty()) {
                add_members(type, name + ".", start, depth + 1);
            } else if (!type.member_types.empty()) {
                const std::uint32_t stride = module_.type_struct_member_array_stride(parent, i);
                for (std::uint32_t element = 0; element < array_length(type); ++element) {
                    add_members(type, fmt::format("{}[{}].", name, element),
                                start + element * stride, depth + 1);
                }
            }
        }
    }

    std::vector<NamedParameter> parameters;

private:
    [[nodiscard]] format::EffectParameter layout_of(const SPIRType& parent, std::uint32_t member,
                                                    std::uint32_t offset) const {
        const SPIRType& type = module_.get_type(parent.member_types[member]);
        format::EffectParameter layout{.type = scalar_type_of(type),
                                       .rows = type.vecsize,
                                       .columns = type.columns,
                                       .offset = offset};
        if (!type.array.empty()) {
            layout.elements = array_length(type);
            layout.element_stride = module_.type_struct_member_array_stride(parent, member);
        }
        if (type.columns == 1) return layout;
        layout.column_stride = module_.type_struct_member_matrix_stride(parent, member);
        if (is_row_major(module_, parent, member))
            std::swap(layout.row_stride, layout.column_stride);
        // An HLSL matrix's rows are the columns of its SPIR-V type.
        if (language_ == ShaderLanguage::hlsl) {
            std::swap(layout.rows, layout.columns);
            std::swap(layout.row_stride, layout.column_stride);
        }
        return layout;
    }

    const Compiler& module_;
    ShaderLanguage language_;
};

}  // namespace

format::ScalarType scalar_type_of(const SPIRType& type) {
    switch (type.basetype) {
        case SPIRType::Float: return format::ScalarType::float32;
        case SPIRType::Int: return format::ScalarType::int32;
        case SPIRType::UInt: return format::ScalarType::uint32;
        default:
            throw std::runtime_error(
                "parameters, inputs and outputs must be made of 32-bit numbers");
    }
}

std::uint32_t array_length(const SPIRType& type) {
    if (!type.array_size_literal.back() || type.array.back() == 0) {
        throw std::runtime_error("an array in a shader's interface needs a fixed length");
    }
    return type.array.back();
}

void check_type_depth(int depth) {
    if (depth > max_type_depth) {
        throw std::runtime_error(fmt::format("types nest more than {} deep", max_type_depth));
    }
}

void impose_std140(Compiler& module, TypeID block) { lay_out(module, block, false, 0); }

std::vector<NamedParameter> parameters_of(const Compiler& module, TypeID block,
                                          ShaderLanguage language) {
    const SPIRType& type = module.get_type(block);
    checked_size(module.get_declared_struct_size(type));
    ParameterCollector collector(module, language);
    collector.add_members(type, "", 0, 0);
    return std::move(collector.parameters);
}

}  // namespace galley::pipeline
