#include <galley/opengl_device.hpp>

#include "context.hpp"
#include "programs.hpp"
#include "textures.hpp"

#include <array>
#include <cstring>
#include <limits>

namespace galley {
namespace {

/// Staging memory up to this size is kept for the next loan.
constexpr std::size_t kept_staging_size = 4U << 20U;

class ContextDevice final : public OpenGlDevice {
public:
    ContextDevice(const opengl::Context& gl, Allocator& allocator) noexcept
        : gl_(gl), allocator_(allocator) {}

    void* query(format::Tag wanted) noexcept override {
        return wanted == tag ? static_cast<OpenGlDevice*>(this) : nullptr;
    }

    bool is_lost() noexcept override { return gl_.is_lost(); }

    Result<> check_support(const format::TextureDescription& texture) noexcept override {
        return opengl::check_support(gl_, texture);
    }

    Result<BufferHandle> create_buffer(const BufferDescription& buffer) noexcept override {
        if (auto ready = gl_.begin_call(); !ready) return ready.error();
        if (buffer.size > std::uint64_t{std::numeric_limits<GLsizeiptr>::max()}) {
            return out_of_device_memory;
        }
        GLuint name = 0;
        gl_.GenBuffers(1, &name);
        const auto binding = bind(BufferHandle{name});
        gl_.BufferData(buffer_target, static_cast<GLsizeiptr>(buffer.size), nullptr,
                       buffer.dynamic ? GL_DYNAMIC_DRAW : GL_STATIC_DRAW);
        if (auto made = gl_.take_errors(); !made) {
            gl_.DeleteBuffers(1, &name);
            return made.error();
        }
        return BufferHandle{name};
    }

    Result<TextureHandle> create_texture(
        const format::TextureDescription& texture) noexcept override {
        return opengl::create_texture(gl_, texture);
    }

    Result<ProgramHandle> create_program(const format::EffectSection& effect,
                                         std::uint32_t program) noexcept override {
        return opengl::create_program(gl_, effect, effect.programs[program], log_);
    }

    // The driver itself keeps an object until the GPU is done with it. The objects of a lost
    // context are gone, and their names may mean others in the context that is current now.
    void destroy(BufferHandle buffer) noexcept override {
        const GLuint name = native(buffer);
        if (!gl_.lost) gl_.DeleteBuffers(1, &name);
    }
    void destroy(TextureHandle texture) noexcept override {
        const GLuint name = native(texture).name;
        if (!gl_.lost) gl_.DeleteTextures(1, &name);
    }
    void destroy(ProgramHandle program) noexcept override {
        if (!gl_.lost) gl_.DeleteProgram(native(program));
    }

    // A mapped buffer would not do: until OpenGL 4.4, nothing may be copied from one.
    Result<std::span<std::byte>> lend(std::size_t size) noexcept override {
        if (size > staging_.size()) {
            staging_ = {};
            auto memory = Memory::allocate(allocator_, size);
            if (!memory) return memory.error();
            staging_ = std::move(*memory);
        }
        return staging_.bytes().first(size);
    }

    void end_loan() noexcept override {
        if (staging_.size() > kept_staging_size) staging_ = {};
    }

    Result<> write(BufferHandle buffer, std::uint64_t offset,
                   std::span<const std::byte> bytes) noexcept override {
        if (auto ready = gl_.begin_call(); !ready) return ready;
        const auto binding = bind(buffer);
        gl_.BufferSubData(buffer_target, static_cast<GLintptr>(offset), std::ssize(bytes),
                          bytes.data());
        return gl_.take_errors();
    }

    Result<> write(TextureHandle texture, const TextureRegion& region,
                   std::span<const std::byte> bytes) noexcept override {
        return opengl::write_texture(gl_, texture, region, bytes);
    }

    Result<> read(BufferHandle buffer, std::uint64_t offset,
                  std::span<std::byte> bytes) noexcept override {
        if (auto ready = gl_.begin_call(); !ready || bytes.empty()) return ready;
        const auto binding = bind(buffer);
        if (const void* mapped = gl_.MapBufferRange(buffer_target, static_cast<GLintptr>(offset),
                                                    std::ssize(bytes), GL_MAP_READ_BIT)) {
            std::memcpy(bytes.data(), mapped, bytes.size());
            gl_.UnmapBuffer(buffer_target);
        }
        return gl_.take_errors();
    }

    Result<> read(TextureHandle texture, const TextureRegion& region,
                  std::span<std::byte> bytes) noexcept override {
        if (bytes.empty()) return {};
        return opengl::read_texture(gl_, allocator_, texture, region, bytes);
    }

    Result<> set_vertex_input(std::span<const format::VertexInput> inputs,
                              std::span<const VertexStream> streams) noexcept override {
        const auto attributes = match_vertex_inputs(inputs, streams);
        if (!attributes) return attributes.error();
        opengl::set_vertex_input(gl_, *attributes, streams);
        return {};
    }

    [[nodiscard]] std::string_view program_log() const noexcept override { return log_.data(); }

private:
    /// Unlike that of indices, this binding is no part of the game's vertex array.
    static constexpr GLenum buffer_target = GL_COPY_WRITE_BUFFER;

    [[nodiscard]] opengl::ScopedBinding bind(BufferHandle buffer) const noexcept {
        return {gl_, gl_.BindBuffer, buffer_target, GL_COPY_WRITE_BUFFER_BINDING, native(buffer)};
    }

    opengl::Context gl_;
    Allocator& allocator_;
    Memory staging_;
    std::array<char, 1024> log_{};
};

}  // namespace

Result<Owned<OpenGlDevice>> OpenGlDevice::create(GetProcAddress get_proc_address,
                                                 Allocator& allocator) noexcept {
    const auto gl = opengl::Context::adopt(get_proc_address);
    if (!gl) return gl.error();
    Owned<OpenGlDevice> device = make_owned<ContextDevice>(allocator, *gl, allocator);
    if (!device) return out_of_memory;
    return device;
}

std::uint32_t OpenGlDevice::native(BufferHandle buffer) noexcept {
    return static_cast<std::uint32_t>(buffer);
}

std::uint32_t OpenGlDevice::native(ProgramHandle program) noexcept {
    return static_cast<std::uint32_t>(program);
}

}  // namespace galley
