#include <galley/vulkan_device.hpp>

#include "block_allocator.hpp"
#include "transfer_queue.hpp"

namespace galley {
namespace {

using vulkan::Buffer;
using vulkan::Program;
using vulkan::Texture;

/// A handle is the address of its record.
template <class Record>
Record* record(auto handle) noexcept {
    return reinterpret_cast<Record*>(static_cast<std::uintptr_t>(handle));
}

template <class Handle, class Record>
Result<Handle> handle(const Result<Record*>& made) noexcept {
    if (!made) return made.error();
    return Handle{reinterpret_cast<std::uintptr_t>(*made)};
}

/// Every value that a vertex input can fall back to.
constexpr std::array<std::array<float, 4>, 2> fallbacks{{{0, 0, 0, 0}, {1, 1, 1, 1}}};

class QueueDevice final : public VulkanDevice {
public:
    explicit QueueDevice(const vulkan::Context& vk) noexcept
        : vk_(vk), blocks_(vk_), transfers_(vk_) {
        if (!vk_.memory) vk_.memory = &blocks_;
    }
    ~QueueDevice() override {
        if (fallback_buffer_ != BufferHandle{}) destroy(fallback_buffer_);
    }

    Result<> start() noexcept {
        if (auto started = transfers_.start(); !started) return started;
        const auto buffer = create_buffer({.size = sizeof(fallbacks)});
        if (!buffer) return buffer.error();
        fallback_buffer_ = *buffer;
        return write(fallback_buffer_, 0, std::as_bytes(std::span(fallbacks)));
    }

    void* query(format::Tag wanted) noexcept override {
        return wanted == tag ? static_cast<VulkanDevice*>(this) : nullptr;
    }

    bool is_lost() noexcept override { return !transfers_.poll() && vk_.lost; }

    Result<> check_support(const format::TextureDescription& texture) noexcept override {
        return vulkan::check_support(vk_, texture);
    }

    Result<BufferHandle> create_buffer(const BufferDescription& buffer) noexcept override {
        const VkBufferUsageFlags usage = buffer.kind == BufferKind::vertex
                                             ? VK_BUFFER_USAGE_VERTEX_BUFFER_BIT
                                             : VK_BUFFER_USAGE_INDEX_BUFFER_BIT;
        // Storage use lets compute and mesh shaders read geometry.
        return handle<BufferHandle>(vulkan::make_buffer(
            vk_, buffer.size, usage | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, VulkanMemoryUse::buffer));
    }

    Result<TextureHandle> create_texture(
        const format::TextureDescription& description) noexcept override {
        const auto texture = vulkan::make_texture(vk_, description);
        if (!texture) return texture.error();
        if (auto adopted = transfers_.adopt(**texture); !adopted) {
            vulkan::free_object(vk_, *texture);
            return adopted.error();
        }
        return handle<TextureHandle>(texture);
    }

    Result<ProgramHandle> create_program(const format::EffectSection& effect,
                                         std::uint32_t program) noexcept override {
        return handle<ProgramHandle>(vulkan::make_program(vk_, effect, effect.programs[program]));
    }

    void destroy(BufferHandle buffer) noexcept override {
        transfers_.retire(record<Buffer>(buffer));
    }
    void destroy(TextureHandle texture) noexcept override {
        transfers_.retire(record<Texture>(texture));
    }
    void destroy(ProgramHandle program) noexcept override {
        transfers_.retire(record<Program>(program));
    }

    Result<std::span<std::byte>> lend(std::size_t size) noexcept override {
        return transfers_.lend(size);
    }
    void end_loan() noexcept override { transfers_.end_loan(); }

    Result<> write(BufferHandle buffer, std::uint64_t offset,
                   std::span<const std::byte> bytes) noexcept override {
        return transfers_.write(*record<Buffer>(buffer), offset, bytes);
    }
    Result<> write(TextureHandle texture, const TextureRegion& region,
                   std::span<const std::byte> bytes) noexcept override {
        return transfers_.write(*record<Texture>(texture), region, bytes);
    }
    Result<> read(BufferHandle buffer, std::uint64_t offset,
                  std::span<std::byte> bytes) noexcept override {
        return transfers_.read(*record<Buffer>(buffer), offset, bytes);
    }
    Result<> read(TextureHandle texture, const TextureRegion& region,
                  std::span<std::byte> bytes) noexcept override {
        return transfers_.read(*record<Texture>(texture), region, bytes);
    }

    Result<VulkanVertexInput> vertex_input(
        std::span<const format::VertexInput> inputs,
        std::span<const VertexStream> streams) noexcept override {
        const auto attributes = match_vertex_inputs(inputs, streams);
        if (!attributes) return attributes.error();

        VulkanVertexInput input;
        std::array<std::uint32_t, max_vertex_attributes> stream_at_binding{};
        const VertexStream constants{.buffer = fallback_buffer_};
        for (const VertexAttribute& attribute : *attributes) {
            const bool fed = attribute.stream != format::no_index;
            std::uint32_t binding = 0;
            while (binding < input.binding_count &&
                   stream_at_binding[binding] != attribute.stream) {
                ++binding;
            }
            if (binding == input.binding_count) {
                const VertexStream& stream = fed ? streams[attribute.stream] : constants;
                stream_at_binding[input.binding_count++] = attribute.stream;
                input.bindings[binding] = {binding, stream.stride,
                                           stream.per_instance ? VK_VERTEX_INPUT_RATE_INSTANCE
                                                               : VK_VERTEX_INPUT_RATE_VERTEX};
                input.buffers[binding] = native(stream.buffer);
                input.offsets[binding] = stream.offset;
            }
            const std::uint32_t fallback_offset =
                attribute.fallback == fallbacks[1] ? sizeof(fallbacks[0]) : 0;
            input.attributes[input.attribute_count++] = {attribute.location, binding,
                                                         vulkan_format(attribute.format),
                                                         fed ? attribute.offset : fallback_offset};
        }
        return input;
    }

    Result<> submit() noexcept override { return transfers_.end_frame(); }
    Result<> finish() noexcept override { return transfers_.finish(); }

private:
    vulkan::Context vk_;
    vulkan::BlockAllocator blocks_;
    vulkan::TransferQueue transfers_;
    BufferHandle fallback_buffer_{};
};

}  // namespace

Result<Owned<VulkanDevice>> VulkanDevice::create(const VulkanSetup& setup,
                                                 Allocator& allocator) noexcept {
    const auto vk = vulkan::Context::adopt(setup, allocator);
    if (!vk) return vk.error();
    auto device = make_owned<QueueDevice>(allocator, *vk);
    if (!device) return out_of_memory;
    if (auto started = device->start(); !started) return started.error();
    return Owned<VulkanDevice>(std::move(device));
}

VkBuffer VulkanDevice::native(BufferHandle buffer) noexcept {
    return buffer == BufferHandle{} ? VK_NULL_HANDLE : record<Buffer>(buffer)->buffer;
}

const VulkanTexture& VulkanDevice::native(TextureHandle texture) noexcept {
    return record<Texture>(texture)->native;
}

const VulkanProgram& VulkanDevice::native(ProgramHandle program) noexcept {
    return record<Program>(program)->native;
}

VkPipelineVertexInputStateCreateInfo VulkanVertexInput::state() const noexcept {
    return {.sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
            .vertexBindingDescriptionCount = binding_count,
            .pVertexBindingDescriptions = bindings.data(),
            .vertexAttributeDescriptionCount = attribute_count,
            .pVertexAttributeDescriptions = attributes.data()};
}

}  // namespace galley
