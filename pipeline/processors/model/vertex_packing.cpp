#include "processors/model/vertex_packing.hpp"

#include <galley/pipeline/parallel.hpp>

#include "dom/directions.hpp"

#include <glm/gtc/packing.hpp>

#include <algorithm>
#include <bit>
#include <cstring>

namespace galley::pipeline {

namespace {

static_assert(std::endian::native == std::endian::little, "vertices are packed in host order");

using format::ComponentType;

/// A normalised integer type.
template <class Integer>
struct Normalised {
    using Stored = Integer;
    static constexpr float one = std::numeric_limits<Integer>::max();
    static constexpr float least = std::is_signed_v<Integer> ? -1 : 0;

    static Stored store(float value) {
        const float scaled = std::min(std::max(least, value), 1.0F) * one;
        return static_cast<Stored>(static_cast<int>(scaled + std::copysign(0.5F, scaled)));
    }
    static float fetch(Stored value) { return value / one; }
};

struct Half {
    using Stored = std::uint16_t;
    static Stored store(float value) {
        return glm::packHalf1x16(std::clamp(value, -65504.0F, 65504.0F));
    }
    static float fetch(Stored value) { return glm::unpackHalf1x16(value); }
};

template <class Number>
struct Plain {
    using Stored = Number;
    static Stored store(auto value) { return static_cast<Stored>(value); }
    static float fetch(Stored value) { return value; }
};

template <class Visit>
auto with_float_codec(ComponentType type, const Visit& visit) {
    switch (type) {
        case ComponentType::float16: return visit(Half{});
        case ComponentType::unorm8: return visit(Normalised<std::uint8_t>{});
        case ComponentType::snorm8: return visit(Normalised<std::int8_t>{});
        case ComponentType::unorm16: return visit(Normalised<std::uint16_t>{});
        case ComponentType::snorm16: return visit(Normalised<std::int16_t>{});
        default: return visit(Plain<float>{});
    }
}

template <class Visit>
void with_integer_codec(ComponentType type, const Visit& visit) {
    switch (type) {
        case ComponentType::uint8: return visit(Plain<std::uint8_t>{});
        case ComponentType::uint16: return visit(Plain<std::uint16_t>{});
        default: return visit(Plain<std::uint32_t>{});
    }
}

glm::vec4 origin_of(const format::Grid& grid) { return {std::bit_cast<glm::vec3>(grid.origin), 0}; }

/// As the fraction that `unorm16` stores.
glm::vec4 onto_grid(const glm::vec4& value, const format::Grid& grid) {
    return (value - origin_of(grid)) * (1 / grid.step / 65535);
}

/// Vertices go through in batches, one element at a time, so that each loop is simple.
constexpr std::size_t batch_size = 256;

template <class Vector>
void load_channel(const VertexChannel& values, std::size_t first, std::span<Vector> batch) {
    const auto load = [&]<class T>(std::span<const T> all) {
        for (std::size_t i = 0; i < batch.size(); ++i) {
            const T& value = all[first + i];
            if constexpr (sizeof(T) == 4) batch[i] = Vector(value, 0, 0, 0);
            if constexpr (sizeof(T) == 8) batch[i] = Vector(value, 0, 0);
            if constexpr (sizeof(T) == 12) batch[i] = Vector(value, 0);
            if constexpr (sizeof(T) == 16) batch[i] = Vector(value);
        }
    };
    switch (values.type) {
        case ChannelType::float1: return load(values.values<float>());
        case ChannelType::float2: return load(values.values<glm::vec2>());
        case ChannelType::float3: return load(values.values<glm::vec3>());
        case ChannelType::float4: return load(values.values<glm::vec4>());
        case ChannelType::uint1: return load(values.values<std::uint32_t>());
        case ChannelType::uint4: return load(values.values<glm::uvec4>());
    }
}

class ElementPacker {
public:
    ElementPacker(const MeshContent& mesh, const VertexContent& vertices, const VertexPlan& plan,
                  const VertexElement& element, VertexBufferContent& buffer, std::size_t base)
        : mesh_(mesh),
          vertices_(vertices),
          name_(element.name),
          channel_(vertices.find(name_)),
          info_(format::info(element.format)),
          destination_(&buffer.data[base * buffer.stride + element.offset]),
          stride_(buffer.stride) {
        if (name_ == position_element) grid_ = plan.position_grid;
        if (channel::is_set_of(name_, "uv")) grid_ = plan.uv_grid;
    }

    void pack(std::size_t first, std::size_t count) const {
        if (format::is_integer(info_.type)) {
            std::array<glm::uvec4, batch_size> room;
            const std::span batch(room.data(), count);
            load(first, batch);
            with_integer_codec(info_.type, [&](auto codec) { store(codec, batch, first); });
        } else {
            std::array<glm::vec4, batch_size> room;
            const std::span batch(room.data(), count);
            load(first, batch);
            adjust(batch);
            with_float_codec(info_.type, [&](auto codec) { store(codec, batch, first); });
        }
    }

private:
    template <class Vector>
    void load(std::size_t first, std::span<Vector> batch) const {
        if (channel_ != nullptr) {
            load_channel(*channel_, first, batch);
        } else if (name_ == position_element) {
            for (std::size_t i = 0; i < batch.size(); ++i) {
                batch[i] = Vector(mesh_.positions[vertices_.position_indices[first + i]], 1);
            }
        } else {
            std::ranges::fill(batch, Vector(default_value(name_)));
        }
    }

    void adjust(std::span<glm::vec4> batch) const {
        if (grid_.step > 0) {
            for (glm::vec4& value : batch) value = onto_grid(glm::vec4(glm::vec3(value), 0), grid_);
        } else if (name_ == channel::normal || name_ == channel::tangent) {
            const bool has_sign = name_ == channel::tangent;
            for (glm::vec4& value : batch) {
                const glm::vec3 direction(value);
                const float squared = glm::dot(direction, direction);
                // A unit vector keeps its bits, for `quantize = false`.
                value =
                    glm::vec4(std::abs(squared - 1) < 1e-4F ? direction : unit_or_zero(direction),
                              !has_sign     ? 0
                              : value.w < 0 ? -1
                                            : 1);
            }
        }
    }

    template <class Codec, class Vector>
    void store(Codec /*codec*/, std::span<Vector> batch, std::size_t first) const {
        std::byte* to = destination_ + first * stride_;
        const std::size_t size = info_.size();
        for (const Vector& value : batch) {
            const std::array stored{Codec::store(value.x), Codec::store(value.y),
                                    Codec::store(value.z), Codec::store(value.w)};
            for (std::size_t at = 0; at < sizeof stored && at < size; at += 4) {
                std::memcpy(to + at, reinterpret_cast<const std::byte*>(stored.data()) + at, 4);
            }
            to += stride_;
        }
    }

    const MeshContent& mesh_;
    const VertexContent& vertices_;
    std::string_view name_;
    const VertexChannel* channel_;
    format::VertexFormatInfo info_;
    format::Grid grid_;
    std::byte* destination_;
    std::size_t stride_;
};

}  // namespace

std::vector<VertexBufferContent> buffers_for(const VertexPlan& plan) {
    constexpr std::uint32_t max_stride = 256;
    std::vector<VertexBufferContent> streams;
    for (const VertexAttribute& attribute : plan.attributes) {
        if (attribute.stream >= streams.size()) streams.resize(attribute.stream + 1);
        VertexBufferContent& stream = streams[attribute.stream];
        stream.elements.push_back({attribute.name, attribute.format, stream.stride});
        stream.stride += format::info(attribute.format).size();
        if (stream.stride > max_stride) {
            throw ContentError(
                "a vertex has over 256 bytes of channels; pick some with `vertex_layout`");
        }
    }
    return streams;
}

void pack_vertices(const MeshContent& mesh, const GeometryContent& geometry, const VertexPlan& plan,
                   std::span<VertexBufferContent> streams, std::size_t base) {
    std::vector<ElementPacker> packers;
    packers.reserve(plan.attributes.size());
    for (VertexBufferContent& stream : streams) {
        for (const VertexElement& element : stream.elements) {
            packers.emplace_back(mesh, geometry.vertices, plan, element, stream, base);
        }
    }
    parallel_ranges(geometry.vertices.size(), 128 * batch_size,
                    [&](std::size_t begin, std::size_t end) {
                        for (; begin < end; begin += batch_size) {
                            for (const ElementPacker& packer : packers)
                                packer.pack(begin, std::min(batch_size, end - begin));
                        }
                    });
}

glm::vec4 as_stored(const glm::vec4& value, format::VertexFormat format, const format::Grid& grid) {
    const format::VertexFormatInfo& info = format::info(format);
    glm::vec4 result = grid.step > 0 ? onto_grid(value, grid) : value;
    for (int i = 0; i < 4; ++i) {
        result[i] = with_float_codec(info.type, [&]<class Codec>(Codec /*codec*/) {
            if (i >= static_cast<int>(info.components)) return 0.0F;
            const auto stored = Codec::store(result[i]);
            return grid.step > 0 ? origin_of(grid)[i] + stored * grid.step : Codec::fetch(stored);
        });
    }
    return result;
}

}  // namespace galley::pipeline
