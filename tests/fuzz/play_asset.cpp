#include "fuzz/play_asset.hpp"

#include "fuzz/fuzz_target.hpp"
#include "fuzz/play_model.hpp"
#include "runtime/cooked_files.hpp"
#include "runtime/fake_device.hpp"

#include <galley/blob.hpp>
#include <galley/content_manager.hpp>
#include <galley/effect.hpp>
#include <galley/effect_parameters.hpp>
#include <galley/memory_source.hpp>
#include <galley/texture.hpp>

#include <algorithm>
#include <vector>

namespace galley::fuzz {
namespace {

/// Larger assets are read, but not decoded.
constexpr std::uint64_t most_decoded_bytes = 1U << 20U;

/// A small file may rightly unpack to a large one, so a game caps its allocator.
class CappedAllocator final : public Allocator {
public:
    ~CappedAllocator() { require(used_ == 0, "the runtime frees all that it allocates"); }

    void* allocate(std::size_t size, std::size_t alignment) noexcept override {
        if (size > cap - used_) return nullptr;
        used_ += size;
        return default_allocator().allocate(size, alignment);
    }
    void deallocate(void* memory, std::size_t size, std::size_t alignment) noexcept override {
        used_ -= size;
        default_allocator().deallocate(memory, size, alignment);
    }

private:
    static constexpr std::size_t cap = 32U << 20U;
    std::size_t used_ = 0;
};

/// Has an effect for each name that ends in `effect`, and a texture for every other.
class StandIns final : public Source {
public:
    Result<FileData> read(std::string_view name, Allocator& /*allocator*/) noexcept override {
        static const std::string effect = test::cook_effect();
        static const std::string texture = test::cook_texture({.width = 1, .height = 1});
        return FileData{bytes_of(name.ends_with("effect") ? effect : texture)};
    }
};

Result<> play(Blob& blob) {
    const auto bytes = blob.bytes();
    require(std::ranges::equal(bytes, std::vector(bytes.begin(), bytes.end())),
            "a blob is readable");
    return {};
}

Result<> play(Texture& texture) {
    const TextureDescription& shape = texture.description();
    require(shape.width > 0 && shape.height > 0 && shape.images() > 0 && shape.mips > 0 &&
                std::max(shape.width, shape.height) >> (shape.mips - 1) > 0,
            "a texture has texels, and no more mips than its size allows");
    if (shape.mip_size(0) > most_decoded_bytes) return out_of_memory;
    for (std::uint32_t mip = 0; mip < shape.mips; ++mip) {
        std::vector<std::byte> texels(shape.image_size(mip));
        const auto last = TextureRegion::whole(shape, mip, shape.images() - 1);
        if (auto done = texture.get_data(last, std::span(texels)); !done) return done;
    }
    return texture.verify();
}

Result<> play(Effect& effect) {
    const format::EffectSection& section = effect.section();
    for (const format::Technique& technique : section.techniques) {
        for (const format::Pass& pass : technique.passes) {
            require(
                pass.program_count > 0 && std::uint64_t{pass.first_program} + pass.program_count <=
                                              section.programs.size(),
                "a pass has its programs");
        }
        require(bool(effect.find_technique(technique.name)), "a technique is found by its name");
    }
    for (const format::Program& program : section.programs) {
        for (const std::uint32_t shader : program.shaders) {
            require(shader < section.shaders.size(), "a program has its shaders");
        }
        for (const std::uint32_t resource : program.resources) {
            require(resource < section.resources.size(), "a program has its resources");
        }
        for (const format::VertexInput& input : program.inputs) {
            require(std::uint64_t{input.location} + input.columns <= format::max_input_locations,
                    "every device has an input's locations");
        }
    }

    auto parameters = EffectParameters::create(section, effect.context().allocator());
    if (!parameters) return parameters.error();
    parameters->set_material({});
    parameters->set_grids({}, {});
    for (std::uint32_t index = 0; index < section.resources.size(); ++index) {
        const format::EffectResource& resource = section.resources[index];
        require(parameters->block(index).size() == resource.size, "a block has its stated size");
        for (const format::EffectParameter& parameter : resource.parameters) {
            const std::vector<float> ones(parameter.rows * parameter.columns * parameter.elements,
                                          1);
            (void)parameters->set(parameter.name, ones);
        }
    }
    return {};
}

Result<> play(Model& model) {
    std::uint64_t size = 0;
    for (const VertexBuffer& buffer : model.vertex_buffers()) size += buffer.size();
    for (const IndexBuffer& buffer : model.index_buffers()) size += buffer.size();
    return size > most_decoded_bytes ? Result<>(out_of_memory) : play_model(model);
}

template <class T>
Result<> load_and_play(ContentManager& content, std::string_view name) {
    const auto asset = content.load<T>(name);
    if (!asset) return asset.error();
    if (auto played = play(**asset); !played) return played;

    test::FakeDevice device;
    device.max_texture_side = format::max_texture_side;
    const Result<> uploaded = content.context().set_device(device);
    content.context().remove_device();
    return uploaded;
}

}  // namespace

Result<> play_asset(Source& source, std::string_view name) {
    CappedAllocator allocator;
    StandIns stand_ins;
    DeviceContext context(nullptr, allocator);
    ContentManager content(context);
    require(content.mount(stand_ins) && content.mount(source), "a source mounts");

    Result<> outcome;
    for (const auto attempt : {load_and_play<Model>, load_and_play<Texture>, load_and_play<Effect>,
                               load_and_play<Blob>}) {
        outcome = attempt(content, name);
        require(context.live_count() == 0, "no asset keeps itself alive");
        if (outcome || outcome.error().code() != ErrorCode::wrong_type) break;
    }
    return outcome;
}

Result<> play_file(std::span<const std::byte> file) {
    const MemoryFile only{"self", file};
    MemorySource source({&only, 1});
    return play_asset(source, only.name);
}

void play_fresh_file(std::span<const std::byte> file) {
    const Result<> outcome = play_file(file);
    if (!outcome)
        require(outcome.error().code() == ErrorCode::out_of_memory, outcome.error().cause());
}

}  // namespace galley::fuzz
