#include <galley/buffer.hpp>

#include "context_state.hpp"
#include "errors.hpp"
#include "hand_made.hpp"

#include <algorithm>

namespace galley {

using detail::corrupt;
using detail::invalid_argument;
using detail::invalid_call;

namespace {

/// Staging memory that is used again and again stays in the CPU's cache.
constexpr std::uint64_t loan_size = 4 << 20;

}  // namespace

Result<BufferHandle> Buffer::handle() noexcept {
    if (auto used = use(); !used) return used.error();
    return handle_;
}

Result<> Buffer::copy_from(Buffer& source) noexcept {
    if (source.pool() != ResourcePool::system_memory) return detail::not_system_memory;
    if (source.kind_ != kind_ || source.stride_ != stride_ || source.count_ != count_) {
        return invalid_argument("the buffers differ in kind, stride or count");
    }
    if (&source == this) return {};
    if (auto kept = source.keep_copy(); !kept) return kept;
    return set_bytes(source.copy_.bytes(), 1, 0);
}

Result<> Buffer::set_blocks(std::span<const CheckedBlock> blocks, std::uint32_t stride) noexcept {
    std::uint64_t count = 0;
    for (const CheckedBlock& block : blocks) {
        if (block.block.element_size != stride) return corrupt("a buffer's strides do not agree");
        count += block.block.element_count();
    }
    if (count == 0 || count > UINT32_MAX) return corrupt("a buffer is empty or too long");
    stored_ = blocks;
    stride_ = stride;
    count_ = static_cast<std::uint32_t>(count);
    return {};
}

Result<> Buffer::start(std::uint32_t stride, std::uint32_t count, ResourceUsage usage,
                       std::span<const std::byte> contents) noexcept {
    stride_ = stride;
    count_ = count;
    usage_ = usage;
    if (count == 0) return invalid_argument("a buffer cannot be empty");
    if (!contents.empty() && contents.size() != size()) {
        return invalid_argument("the contents are not the buffer's size");
    }
    if (pool() == ResourcePool::device) return contents.empty() ? use() : set_bytes(contents, 1, 0);

    if (auto kept = keep_copy(); !kept) return kept;
    std::copy(contents.begin(), contents.end(), copy_.bytes().begin());
    return {};
}

Result<> Buffer::create_objects(Device& device) noexcept {
    const auto made = device.create_buffer({kind_, size(), usage_.dynamic});
    if (!made) return made.error();
    handle_ = *made;
    uploaded_ = {};
    return {};
}

Result<bool> Buffer::fill_objects(Device& device, std::uint64_t& allowance) noexcept {
    if (copy_.size() > 0) {
        allowance -= std::min(allowance, size());
        if (auto done = device.write(handle_, 0, copy_.bytes()); !done) return done.error();
        return true;
    }
    if (stored_.empty()) return true;

    const auto data = storage().open_data();
    if (!data) return data.error();
    BlockDecoder decoder(storage().slot.context.owner, data->bytes, stored_, uploaded_);
    while (allowance > 0 && uploaded_.offset < size()) {
        const std::uint64_t step = decoder.whole_chunks(std::min(allowance, loan_size));
        const auto write = [&](std::span<const std::byte> bytes) {
            return device.write(handle_, uploaded_.offset, bytes);
        };
        if (auto done = decode_on_loan(device, decoder, step, write); !done) return done.error();
        uploaded_ = decoder.position();
        allowance -= std::min(allowance, step);
    }
    return uploaded_.offset == size();
}

void Buffer::destroy_objects(Device& device) noexcept {
    device.destroy(std::exchange(handle_, {}));
}

Result<> Buffer::verify_contents() const noexcept { return storage().check(stored_); }

Result<> Buffer::keep_copy() noexcept { return storage().keep_copy(copy_, size(), stored_); }

Result<> Buffer::check_range(std::size_t bytes, std::size_t item_size,
                             std::uint32_t first) const noexcept {
    if ((item_size != stride_ && item_size != 1) || bytes % stride_ != 0) {
        return invalid_argument("the data's items are not the size of the buffer's");
    }
    if (first > count_ || bytes / stride_ > count_ - first) {
        return invalid_argument("the range lies outside the buffer");
    }
    return {};
}

Result<> Buffer::set_bytes(std::span<const std::byte> bytes, std::size_t item_size,
                           std::uint32_t first) noexcept {
    if (auto fits = check_range(bytes.size(), item_size, first); !fits || bytes.empty())
        return fits;
    if (auto allowed = check_thread(); !allowed) return allowed;

    const std::uint64_t offset = std::uint64_t{first} * stride_;
    if (pool() != ResourcePool::device) {
        if (auto kept = keep_copy(); !kept) return kept;
        std::copy_n(bytes.data(), bytes.size(), copy_.bytes().data() + offset);
    }
    return write_through([&](Device& device) { return device.write(handle_, offset, bytes); });
}

Result<> Buffer::get_bytes(std::span<std::byte> bytes, std::size_t item_size,
                           std::uint32_t first) noexcept {
    if (usage_.write_only) return invalid_call("the buffer is write-only");
    if (auto fits = check_range(bytes.size(), item_size, first); !fits || bytes.empty())
        return fits;

    const std::uint64_t offset = std::uint64_t{first} * stride_;
    if (is_only_on_device()) {
        return with_device([&](Device& device) { return device.read(handle_, offset, bytes); });
    }
    if (copy_.size() == 0) return storage().decode(stored_, bytes, offset);
    std::copy_n(copy_.bytes().data() + offset, bytes.size(), bytes.data());
    return {};
}

VertexBuffer::VertexBuffer() noexcept : Buffer(BufferKind::vertex) {}

Result<Ref<VertexBuffer>> VertexBuffer::create(DeviceContext& context,
                                               const VertexDeclaration& declaration,
                                               std::uint32_t count, ResourcePool pool,
                                               ResourceUsage usage,
                                               std::span<const std::byte> contents) noexcept {
    if (!declaration.is_valid()) return invalid_argument("the vertex declaration is not valid");
    return detail::make_by_hand<VertexBuffer>(context, pool, [&](VertexBuffer& made) -> Result<> {
        Arena& arena = made.storage().arena;
        std::span<VertexElement> elements;
        if (!arena.make_array(elements, declaration.elements.size())) return out_of_memory;
        std::ranges::copy(declaration.elements, elements.begin());
        for (VertexElement& element : elements) {
            std::span<char> name;
            if (!arena.make_array(name, element.name.size())) return out_of_memory;
            std::ranges::copy(element.name, name.begin());
            element.name = {name.data(), name.size()};
        }
        made.elements_ = elements;
        return made.start(declaration.stride, count, usage, contents);
    });
}

Result<> VertexBuffer::set_stored(const CheckedBlock& vertices) noexcept {
    elements_ = vertices.elements;
    if (auto done = set_blocks({&vertices, 1}, vertices.block.element_size); !done) {
        return done;
    }
    if (!declaration().is_valid()) return corrupt("a vertex element lies outside its vertex");
    return {};
}

IndexBuffer::IndexBuffer() noexcept : Buffer(BufferKind::index) {}

Result<Ref<IndexBuffer>> IndexBuffer::create(DeviceContext& context, IndexFormat format,
                                             std::uint32_t count, ResourcePool pool,
                                             ResourceUsage usage,
                                             std::span<const std::byte> contents) noexcept {
    if (format != IndexFormat::uint16 && format != IndexFormat::uint32) {
        return invalid_argument("an index has 2 or 4 bytes");
    }
    return detail::make_by_hand<IndexBuffer>(context, pool, [&](IndexBuffer& made) {
        return made.start(static_cast<std::uint32_t>(format), count, usage, contents);
    });
}

Result<> IndexBuffer::set_stored(std::span<const CheckedBlock> runs,
                                 std::uint32_t index_size) noexcept {
    if (index_size != 2 && index_size != 4) return corrupt("an index has 2 or 4 bytes");
    return set_blocks(runs, index_size);
}

}  // namespace galley
