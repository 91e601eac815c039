#pragma once

#include <galley/allocator.hpp>
#include <galley/block_decoder.hpp>
#include <galley/graphics_resource.hpp>
#include <galley/ref.hpp>
#include <galley/vertex_declaration.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

namespace galley {

/// What vertex and index buffers share. Making and changing one that goes to the device is for the
/// device's thread. Ranges are counted in vertices or indices.
class Buffer : public GraphicsResource {
public:
    /// Valid until the context's next `update`, and from then on while the owner's
    /// `Ref::generation` is the same. Uploads first if need be. Fails with `device_lost` when there
    /// is no device, and with `invalid_call` in a pool that stays in system memory.
    Result<BufferHandle> handle() noexcept;

    /// Vertices or indices.
    [[nodiscard]] std::uint32_t count() const noexcept { return count_; }
    /// Bytes in each.
    [[nodiscard]] std::uint32_t stride() const noexcept { return stride_; }
    [[nodiscard]] std::uint64_t size() const noexcept { return std::uint64_t{count_} * stride_; }
    [[nodiscard]] ResourceUsage usage() const noexcept { return usage_; }

    /// Replaces elements from `first` on. `T` has the size of one, or is a byte.
    template <class T, std::size_t extent>
    Result<> set_data(std::span<T, extent> data, std::uint32_t first = 0) noexcept {
        static_assert(std::is_trivially_copyable_v<T>);
        return set_bytes(std::as_bytes(data), sizeof(T), first);
    }

    /// Fills `data` with elements from `first` on. Needs a device only in the `device` pool.
    /// A write-only buffer refuses with `invalid_call`.
    template <class T, std::size_t extent>
    Result<> get_data(std::span<T, extent> data, std::uint32_t first = 0) noexcept {
        static_assert(std::is_trivially_copyable_v<T>);
        return get_bytes(std::as_writable_bytes(data), sizeof(T), first);
    }

    /// Takes all the contents of a `system_memory` buffer of the same kind, stride and count.
    Result<> copy_from(Buffer& source) noexcept;

protected:
    explicit Buffer(BufferKind kind) noexcept : kind_(kind) {}
    ~Buffer() = default;

    /// Gives the buffer the contents of `blocks`, which stay compact until they are wanted.
    Result<> set_blocks(std::span<const CheckedBlock> blocks, std::uint32_t stride) noexcept;
    /// The rest of making one by hand.
    Result<> start(std::uint32_t stride, std::uint32_t count, ResourceUsage usage,
                   std::span<const std::byte> contents) noexcept;

private:
    Result<> create_objects(Device& device) noexcept override;
    Result<bool> fill_objects(Device& device, std::uint64_t& allowance) noexcept override;
    void destroy_objects(Device& device) noexcept override;
    [[nodiscard]] std::uint64_t device_size() const noexcept override { return size(); }
    Result<> verify_contents() const noexcept override;

    Result<> keep_copy() noexcept;
    Result<> check_range(std::size_t bytes, std::size_t item_size,
                         std::uint32_t first) const noexcept;
    Result<> set_bytes(std::span<const std::byte> bytes, std::size_t item_size,
                       std::uint32_t first) noexcept;
    Result<> get_bytes(std::span<std::byte> bytes, std::size_t item_size,
                       std::uint32_t first) noexcept;

    BufferKind kind_;
    ResourceUsage usage_;
    std::uint32_t stride_ = 0;
    std::uint32_t count_ = 0;
    BufferHandle handle_{};
    /// The contents are in `copy_` if there is one, else in `stored_`, else on the device alone.
    Memory copy_;
    std::span<const CheckedBlock> stored_;
    BlockDecoder::Position uploaded_;
};

class VertexBuffer final : public Buffer {
public:
    /// `contents` is all of its bytes, or empty: then they are zeros, or undefined in the `device`
    /// pool. That pool alone needs a device now.
    static Result<Ref<VertexBuffer>> create(DeviceContext& context,
                                            const VertexDeclaration& declaration,
                                            std::uint32_t count,
                                            ResourcePool pool = ResourcePool::managed,
                                            ResourceUsage usage = {},
                                            std::span<const std::byte> contents = {}) noexcept;

    /// A buffer of `vertices`, whose type has a static `elements`.
    template <class Vertex, std::size_t extent>
    static Result<Ref<VertexBuffer>> create(DeviceContext& context,
                                            std::span<Vertex, extent> vertices,
                                            ResourcePool pool = ResourcePool::managed,
                                            ResourceUsage usage = {}) noexcept {
        return create(context, VertexDeclaration::of<Vertex>(),
                      static_cast<std::uint32_t>(vertices.size()), pool, usage,
                      std::as_bytes(vertices));
    }

    /// For a content type's reader, which then calls `set_stored` and `AssetReader::add_resource`.
    VertexBuffer() noexcept;
    /// `vertices` must live as long as the buffer.
    Result<> set_stored(const CheckedBlock& vertices) noexcept;

    [[nodiscard]] VertexDeclaration declaration() const noexcept { return {elements_, stride()}; }

private:
    std::span<const VertexElement> elements_;
};

enum class IndexFormat : std::uint8_t { uint16 = 2, uint32 = 4 };

class IndexBuffer final : public Buffer {
public:
    /// As `VertexBuffer::create`.
    static Result<Ref<IndexBuffer>> create(DeviceContext& context, IndexFormat format,
                                           std::uint32_t count,
                                           ResourcePool pool = ResourcePool::managed,
                                           ResourceUsage usage = {},
                                           std::span<const std::byte> contents = {}) noexcept;

    /// A buffer of 16-bit or 32-bit `indices`.
    template <class Index, std::size_t extent>
        requires std::is_unsigned_v<Index>
    static Result<Ref<IndexBuffer>> create(DeviceContext& context, std::span<Index, extent> indices,
                                           ResourcePool pool = ResourcePool::managed,
                                           ResourceUsage usage = {}) noexcept {
        static_assert(sizeof(Index) == 2 || sizeof(Index) == 4);
        return create(context, IndexFormat{sizeof(Index)},
                      static_cast<std::uint32_t>(indices.size()), pool, usage,
                      std::as_bytes(indices));
    }

    /// For a content type's reader, which then calls `set_stored` and `AssetReader::add_resource`.
    IndexBuffer() noexcept;
    /// `runs` must live as long as the buffer.
    Result<> set_stored(std::span<const CheckedBlock> runs, std::uint32_t index_size) noexcept;

    [[nodiscard]] IndexFormat format() const noexcept { return static_cast<IndexFormat>(stride()); }
};

}  // namespace galley
