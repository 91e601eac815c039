#pragma once

#include <galley/asset.hpp>
#include <galley/format/effect.hpp>
#include <galley/graphics_resource.hpp>

#include <cstdint>
#include <span>
#include <string_view>

namespace galley {

class AssetReader;

/// Compiled shaders, shared by all that use them. It never changes: the values to draw with are in
/// an `EffectParameters` of the game's.
class Effect final : public Asset, public GraphicsResource {
public:
    static constexpr format::Kind kind = format::effect_kind;

    /// Its techniques, passes, programs and resources. Every index and offset is in range.
    [[nodiscard]] const format::EffectSection& section() const noexcept { return section_; }

    /// Null if there is none. An empty name stands for the first technique.
    [[nodiscard]] const format::Technique* find_technique(std::string_view name) const noexcept;

    /// The index among the section's programs, or `not_found`.
    Result<std::uint32_t> find_program(std::string_view technique = {}, std::uint32_t pass = 0,
                                       std::string_view permutation = {}) const noexcept;

    /// As `Buffer::handle`. A program that the device cannot run, such as a compute shader on
    /// OpenGL 3.3, fails here with `unsupported` and leaves the others usable.
    Result<ProgramHandle> handle(std::uint32_t program = 0) noexcept;

    Result<> read(AssetReader& reader) noexcept;

private:
    struct DeviceProgram {
        ProgramHandle handle{};
        /// Why there is no handle.
        const char* refusal = nullptr;
    };

    Result<> create_objects(Device& device) noexcept override;
    Result<bool> fill_objects(Device& device, std::uint64_t& allowance) noexcept override;
    void destroy_objects(Device& device) noexcept override;

    format::EffectSection section_;
    std::span<DeviceProgram> programs_;
    std::uint32_t made_count_ = 0;
};

}  // namespace galley
