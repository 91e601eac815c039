#include <galley/model_geometry.hpp>

#include <galley/device_context.hpp>

#include "vertex_values.hpp"

#include <algorithm>

namespace galley {
namespace {

/// What a stored number is divided by.
double range_of(format::ComponentType type) noexcept {
    using enum format::ComponentType;
    switch (type) {
        case unorm8: return UINT8_MAX;
        case snorm8: return INT8_MAX;
        case unorm16: return UINT16_MAX;
        case snorm16: return INT16_MAX;
        default: return 1;
    }
}

template <class AnyBuffer>
Result<> decode_all(std::span<AnyBuffer> buffers, Arena& arena,
                    std::span<const std::byte*>& decoded) noexcept {
    if (!arena.make_array(decoded, buffers.size())) return out_of_memory;
    for (std::size_t index = 0; index < buffers.size(); ++index) {
        std::byte* first = arena.allocate(buffers[index].size(), Memory::alignment);
        if (!first) return out_of_memory;
        const std::span bytes(first, static_cast<std::size_t>(buffers[index].size()));
        if (auto done = buffers[index].get_data(bytes); !done) return done;
        decoded[index] = first;
    }
    return {};
}

}  // namespace

std::array<float, 4> ChannelView::operator[](std::uint32_t vertex) const noexcept {
    const format::VertexFormatInfo& layout = info(format_);
    const std::byte* bytes = first_ + vertex * stride_;
    const double range = range_of(layout.type);
    const std::size_t count = std::min<std::size_t>(layout.components, grid_.step != 0 ? 3 : 4);

    std::array<float, 4> values{};
    for (std::size_t i = 0; i < count; ++i) {
        const double stored = detail::stored_value(layout.type, bytes + i * size_of(layout.type));
        if (grid_.step != 0) {
            values[i] = static_cast<float>(grid_.origin[i] + stored * grid_.step);
        } else {
            values[i] = static_cast<float>(range == 1 ? stored : std::max(stored / range, -1.0));
        }
    }
    return values;
}

std::array<std::uint32_t, 4> ChannelView::integers(std::uint32_t vertex) const noexcept {
    const format::VertexFormatInfo& layout = info(format_);
    const std::byte* bytes = first_ + vertex * stride_;
    std::array<std::uint32_t, 4> values{};
    for (std::size_t i = 0; i < layout.components; ++i) {
        const double stored = detail::stored_value(layout.type, bytes + i * size_of(layout.type));
        if (stored >= 0 && stored <= UINT32_MAX) values[i] = static_cast<std::uint32_t>(stored);
    }
    return values;
}

ModelGeometry::ModelGeometry(const Model& model) noexcept
    : model_(&model), arena_(model.context().allocator()) {}

Result<ModelGeometry> ModelGeometry::decode(const Model& model) noexcept {
    ModelGeometry geometry(model);
    Result<> done = decode_all(model.vertex_buffers(), geometry.arena_, geometry.vertices_);
    if (done) done = decode_all(model.index_buffers(), geometry.arena_, geometry.indices_);
    if (!done) return done.error().in(model.name());
    return geometry;
}

ChannelView ModelGeometry::channel(const ModelMeshPart& part,
                                   std::string_view name) const noexcept {
    ChannelView view;
    for (const VertexBuffer& stream : part.vertex_buffers) {
        const VertexElement* element = stream.declaration().find(name);
        if (!element) continue;
        view.stride_ = stream.stride();
        view.first_ =
            vertices_[static_cast<std::size_t>(&stream - model_->vertex_buffers().data())] +
            part.base_vertex * view.stride_ + element->offset;
        view.size_ = part.vertex_count;
        view.format_ = element->format;
        if (name == "position") view.grid_ = part.position_grid;
        if (detail::is_numbered(name, "uv")) view.grid_ = part.uv_grid;
        break;
    }
    return view;
}

IndexView ModelGeometry::indices(const ModelMeshPart& part, std::size_t level) const noexcept {
    const ModelLevel& run = part.levels[std::min(level, part.levels.size() - 1)];
    const auto buffer =
        static_cast<std::size_t>(part.index_buffer - model_->index_buffers().data());
    IndexView view;
    view.first_ = indices_[buffer] + std::size_t{run.first_index} * part.index_buffer->stride();
    view.size_ = run.index_count;
    view.wide_ = part.index_buffer->format() == IndexFormat::uint32;
    return view;
}

}  // namespace galley
