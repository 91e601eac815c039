#include <galley/pipeline/vertex_content.hpp>

#include <galley/pipeline/content_error.hpp>
#include <galley/pipeline/parallel.hpp>

#include <algorithm>
#include <array>

namespace galley::pipeline {

namespace channel {

std::string uv(std::size_t set) { return "uv" + std::to_string(set); }
std::string color(std::size_t set) { return "color" + std::to_string(set); }
std::string joints(std::size_t set) { return "joints" + std::to_string(set); }
std::string weights(std::size_t set) { return "weights" + std::to_string(set); }

bool is_set_of(std::string_view name, std::string_view stem) noexcept {
    return name.size() > stem.size() && name.starts_with(stem) &&
           name.find_first_not_of("0123456789", stem.size()) == std::string_view::npos;
}

}  // namespace channel

namespace {

struct ChannelTypeInfo {
    std::string_view name;
    std::size_t components;
};

/// In the order of `ChannelType`.
constexpr std::array<ChannelTypeInfo, 6> channel_types{
    {{"float", 1}, {"vec2", 2}, {"vec3", 3}, {"vec4", 4}, {"uint32", 1}, {"uvec4", 4}}};

const ChannelTypeInfo& info(ChannelType type) { return channel_types[static_cast<int>(type)]; }

template <std::size_t Stride, class Items>
void gather_items(Items& items, std::span<const std::uint32_t> sources) {
    using Record = std::array<std::byte, Stride>;
    Items gathered(sources.size() * Stride / sizeof(typename Items::value_type));
    const auto* from = reinterpret_cast<const Record*>(items.data());
    auto* to = reinterpret_cast<Record*>(gathered.data());
    parallel_ranges(sources.size(), 1U << 16U, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) to[i] = from[sources[i]];
    });
    items = std::move(gathered);
}

}  // namespace

std::size_t VertexChannel::components() const noexcept { return info(type).components; }

void VertexChannel::expect_type(ChannelType wanted) const {
    if (type == wanted) return;
    throw ContentError("the vertex channel `" + name + "` holds " + std::string(info(type).name) +
                       ", not " + std::string(info(wanted).name));
}

VertexChannel* VertexContent::find(std::string_view name) noexcept {
    return const_cast<VertexChannel*>(std::as_const(*this).find(name));
}

const VertexChannel* VertexContent::find(std::string_view name) const noexcept {
    const auto found = std::ranges::find(channels, name, &VertexChannel::name);
    return found != channels.end() ? &*found : nullptr;
}

VertexChannel& VertexContent::add(std::string_view name, ChannelType type) {
    VertexChannel fresh{.name = std::string(name), .type = type};
    fresh.data.resize(size() * fresh.stride());
    VertexChannel* existing = find(name);
    return existing != nullptr ? *existing = std::move(fresh)
                               : channels.emplace_back(std::move(fresh));
}

void VertexContent::remove(std::string_view name) {
    std::erase_if(channels, [&](const VertexChannel& values) { return values.name == name; });
}

void VertexContent::gather(std::span<const std::uint32_t> sources) {
    gather_items<4>(position_indices, sources);
    for (VertexChannel& values : channels) {
        switch (values.components()) {
            case 1: gather_items<4>(values.data, sources); break;
            case 2: gather_items<8>(values.data, sources); break;
            case 3: gather_items<12>(values.data, sources); break;
            default: gather_items<16>(values.data, sources); break;
        }
    }
}

}  // namespace galley::pipeline
