// A model's vertices and triangles on the CPU, for physics, picking and tools. Needs no device.
#pragma once

#include <galley/arena.hpp>
#include <galley/model.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace galley {

/// One channel of a part's vertices. Empty if the part lacks it.
class ChannelView {
public:
    [[nodiscard]] bool empty() const noexcept { return size_ == 0; }
    [[nodiscard]] std::uint32_t size() const noexcept { return size_; }
    [[nodiscard]] VertexFormat format() const noexcept { return format_; }

    /// As a shader sees it, with the part's grid applied. Missing components are 0.
    [[nodiscard]] std::array<float, 4> operator[](std::uint32_t vertex) const noexcept;
    /// The stored numbers of an integer channel, such as `joints0`.
    [[nodiscard]] std::array<std::uint32_t, 4> integers(std::uint32_t vertex) const noexcept;

private:
    friend class ModelGeometry;

    const std::byte* first_ = nullptr;
    std::size_t stride_ = 0;
    std::uint32_t size_ = 0;
    VertexFormat format_ = VertexFormat::float32;
    format::Grid grid_;
};

/// A triangle list, whose indices are those of a `ChannelView` of the same part.
class IndexView {
public:
    [[nodiscard]] std::uint32_t size() const noexcept { return size_; }
    [[nodiscard]] std::uint32_t operator[](std::size_t corner) const noexcept {
        return wide_ ? static_cast<const std::uint32_t*>(first_)[corner]
                     : static_cast<const std::uint16_t*>(first_)[corner];
    }

private:
    friend class ModelGeometry;

    const void* first_ = nullptr;
    std::uint32_t size_ = 0;
    bool wide_ = false;
};

/// All the buffers of a model, decoded. The model must outlive it, and it its views.
class ModelGeometry {
public:
    static Result<ModelGeometry> decode(const Model& model) noexcept;

    /// `name` is `position`, `normal`, `uv0` and so on. Values are in the mesh's own space.
    [[nodiscard]] ChannelView channel(const ModelMeshPart& part,
                                      std::string_view name) const noexcept;
    /// A `level` past the part's last gives the last.
    [[nodiscard]] IndexView indices(const ModelMeshPart& part,
                                    std::size_t level = 0) const noexcept;

private:
    explicit ModelGeometry(const Model& model) noexcept;

    const Model* model_;
    Arena arena_;
    std::span<const std::byte*> vertices_;
    std::span<const std::byte*> indices_;
};

}  // namespace galley
