#include "export/commands.hpp"
#include "export/find_clip.hpp"
#include "export/glb/glb_export.hpp"
#include "export/lone_asset.hpp"
#include "export/model_facts.hpp"
#include "export/model_images.hpp"
#include "export/obj_export.hpp"
#include "export/output_file.hpp"
#include "export/texture_bytes.hpp"

#include <galley/blob.hpp>
#include <galley/pipeline/text.hpp>

#include <fmt/core.h>

#include <cmath>

namespace galley::exporting {
namespace {

namespace fs = std::filesystem;
using Fault = CommandError::Fault;

class Export {
public:
    Export(const fs::path& cooked, const fs::path& output, const ExportOptions& options)
        : asset_(cooked),
          output_(output),
          extension_(pipeline::ascii_lower(output.extension().string())),
          options_(options) {}

    void run() {
        const bool is_model = asset_.kind() == Model::kind;
        const bool is_texture = asset_.kind() == Texture::kind;
        require(!is_model || extension_ == ".obj" || extension_ == ".glb",
                "a model is exported as .obj or .glb");
        require(
            !is_texture || extension_ == ".png" || extension_ == ".dds" || extension_ == ".ktx2",
            "a texture is exported as .png, .dds or .ktx2");
        require(!options_.time || options_.clip, "--time needs --clip");
        require(!options_.clip || (is_model && extension_ == ".obj"),
                "--clip is for a model as .obj");
        require(!options_.lod || is_model, "--lod is for a model");
        require(!options_.mip || (is_texture && extension_ == ".png"),
                "--mip is for a texture as .png");
        std::error_code ignored;
        require(!fs::equivalent(asset_.file(), output_, ignored), "the output is the file itself");

        if (is_model) return export_model(*asset_.load<Model>());
        if (is_texture) return export_texture(*asset_.load<Texture>());
        require(asset_.kind() == Blob::kind,
                fmt::format("the kind {} cannot be exported", kind_name(asset_.kind())));
        const Ref<Blob> blob = asset_.load<Blob>();
        save({reinterpret_cast<const char*>(blob->bytes().data()), blob->bytes().size()});
    }

private:
    void require(bool condition, const std::string& cause) const {
        if (!condition) throw CommandError(Fault::command, asset_.file(), cause);
    }

    void save(std::string_view bytes) const {
        write_file(output_, [bytes](const WriteBytes& write) { write(bytes); });
    }

    void export_model(const Model& model) const {
        const std::size_t lod = options_.lod.value_or(0);
        require(
            lod <= lod_count(model),
            fmt::format("there is no level of detail {}; the last is {}", lod, lod_count(model)));
        const auto geometry = value_or_throw(ModelGeometry::decode(model), asset_.file());
        if (extension_ == ".glb") {
            const auto images = images_of(model, asset_.file());
            return write_file(output_, [&](const WriteBytes& write) {
                write_glb(model, geometry, images, lod, write);
            });
        }

        OwnedPose pose(model.animation());
        if (options_.clip) {
            const AnimationClip& clip =
                model.animation().clips()[find_clip(model.animation(), *options_.clip)];
            const double time = options_.time.value_or(0);
            require(!std::isnan(time), "--time is not a number");
            const double clamped = std::clamp<double>(time, 0, clip.duration);
            model.animation().sample(clip, static_cast<float>(clamped), pose.view());
        }
        write_file(output_,
                   [&](const WriteBytes& write) { write_obj(model, geometry, pose, lod, write); });
    }

    void export_texture(Texture& texture) const {
        const std::uint32_t mip = options_.mip.value_or(0);
        const std::uint32_t last = texture.description().mips - 1;
        require(mip <= last, fmt::format("there is no mip {}; the last is {}", mip, last));
        const TextureBytes bytes(texture);
        if (extension_ == ".png") return save(texture_to_png(bytes.data(), mip));
        save(extension_ == ".dds" ? texture_to_dds(bytes.data()) : texture_to_ktx2(bytes.data()));
    }

    LoneAsset asset_;
    const fs::path& output_;
    std::string extension_;
    const ExportOptions& options_;
};

}  // namespace

void export_asset(const fs::path& cooked, const fs::path& output, const ExportOptions& options) {
    try {
        Export(cooked, output, options).run();
    } catch (const CommandError&) {
        throw;
    } catch (const std::invalid_argument& error) {
        throw CommandError(Fault::command, cooked, error.what());
    } catch (const std::runtime_error& error) {
        throw CommandError(Fault::file, cooked, error.what());
    }
}

}  // namespace galley::exporting
