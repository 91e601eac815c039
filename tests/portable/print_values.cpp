// Prints what the runtime reads from each asset of a folder or a pack: a few values as they are,
// and all of them in digests. Every platform and every release must print the same.
#include "digest.hpp"

#include <galley/blob.hpp>
#include <galley/content_manager.hpp>
#include <galley/cooked_file.hpp>
#include <galley/effect.hpp>
#include <galley/model_geometry.hpp>
#include <galley/pack_source.hpp>
#include <galley/texture.hpp>

#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <set>
#include <string>
#include <vector>

namespace {

using namespace galley;
using std::cout;
using test::Digest;

template <class T>
T must(Result<T> result) {
    if (!result) {
        std::cerr << result.error().asset() << ": error: " << result.error().cause() << '\n';
        std::exit(1);
    }
    if constexpr (!std::is_void_v<T>) return *std::move(result);
}

void print_point(const auto& point) {
    cout << '(' << point[0] << ' ' << point[1] << ' ' << point[2] << ')';
}

void print_part(const ModelGeometry& geometry, const ModelMeshPart& part) {
    cout << "    " << part.vertex_count << " vertices from ";
    print_point(geometry.channel(part, "position")[0]);
    for (const VertexBuffer& stream : part.vertex_buffers) {
        for (const VertexElement& element : stream.declaration().elements) {
            const ChannelView channel = geometry.channel(part, element.name);
            Digest values;
            for (std::uint32_t vertex = 0; vertex < channel.size(); ++vertex)
                values(channel[vertex]);
            cout << ", " << element.name << ' ' << values;
        }
    }
    cout << "\n    material " << part.material->values->name << ", triangles";
    for (std::size_t level = 0; level < part.levels.size(); ++level) {
        const IndexView indices = geometry.indices(part, level);
        Digest values;
        for (std::uint32_t corner = 0; corner < indices.size(); ++corner) values(indices[corner]);
        cout << ' ' << indices.size() / 3 << ' ' << values(part.levels[level].error);
    }
    const auto& [meshlets, vertices, corners] = part.meshlets;
    if (!meshlets.empty()) {
        cout << ", meshlets " << meshlets.size() << ' ' << Digest()(meshlets, vertices, corners);
    }
    cout << '\n';
}

/// A later sampler may round differently, so a pose is printed to a few digits.
void print_clip(const ModelAnimation& animation, const AnimationClip& clip) {
    Digest keys;
    for (const Track& track : clip.tracks) {
        keys(track.target, track.property, track.interpolation, track.times, track.values());
    }
    std::vector<format::Transform> bones(animation.bones().size());
    std::vector<float> weights(animation.rest_weights().size());
    std::vector<Matrix> absolute(bones.size());
    animation.sample(clip, clip.duration * 0.3F, {bones, weights});
    animation.absolute_transforms(bones, absolute);
    double sum = 0;
    for (const float weight : weights) sum += weight;
    for (const Matrix& matrix : absolute) {
        for (const float value : matrix) sum += value;
    }
    cout << "  clip " << clip.name << ", " << clip.duration << " s, " << clip.tracks.size()
         << " tracks " << keys(clip.held) << ", a pose sums to " << sum << '\n';
}

void print(const Model& model) {
    cout << "model from ";
    print_point(model.bounds().box.min);
    cout << " to ";
    print_point(model.bounds().box.max);
    cout << ", " << model.bones().size() << " bones " << Digest()(model.bones(), model.bounds())
         << '\n';
    for (const Material& material : model.materials()) {
        cout << "  material " << material.values->name << ' ' << Digest()(*material.values);
        for (const MaterialTexture& slot : material.textures) cout << ", " << slot.texture->name();
        cout << '\n';
    }
    const ModelGeometry geometry = must(ModelGeometry::decode(model));
    for (const ModelMesh& mesh : model.meshes()) {
        cout << "  mesh " << mesh.name << ' ' << Digest()(mesh.bounds) << '\n';
        for (const ModelMeshPart& part : mesh.parts) print_part(geometry, part);
    }

    const ModelAnimation& animation = model.animation();
    if (!animation.deformers().empty()) {
        Digest shapes;
        for (const MorphDelta& delta : animation.deltas()) {
            shapes(delta.position, delta.target, delta.normal, delta.last);
        }
        shapes(animation.skins(), animation.morphs(), animation.deformers(),
               animation.rest_weights());
        cout << "  " << animation.joint_count() << " joints, " << animation.rest_weights().size()
             << " morph weights " << shapes << '\n';
    }
    for (const AnimationClip& clip : animation.clips()) print_clip(animation, clip);
}

void print(Texture& texture) {
    const TextureDescription& description = texture.description();
    Digest texels;
    for (std::uint32_t mip = 0; mip < description.mips; ++mip) {
        std::vector<std::byte> bytes(description.image_size(mip));
        must(texture.get_data(std::span(bytes), mip));
        texels(bytes);
    }
    cout << "texture, " << description.width << 'x' << description.height << ' '
         << info(description.format).name << ", " << description.mips << " mips "
         << texels(description) << '\n';
}

void print(const Effect& effect) {
    cout << "effect, " << effect.section().programs.size() << " programs";
    for (const auto& resource : effect.section().resources) cout << ", " << resource.name;
    cout << ' ' << Digest()(effect.section()) << '\n';
}

void print(const Blob& blob) {
    cout << "raw, " << blob.bytes().size() << " bytes " << Digest()(blob.bytes()) << '\n';
}

void print_assets(ContentManager& content, const std::set<std::string>& names) {
    for (const std::string& name : names) {
        cout << name << ": ";
        const FileData file = must(content.read_file(name));
        const format::Kind kind = must(CookedFile::open(file.bytes)).header.kind;
        if (kind == Model::kind) print(*must(content.load<Model>(name)));
        if (kind == Texture::kind) print(*must(content.load<Texture>(name)));
        if (kind == Effect::kind) print(*must(content.load<Effect>(name)));
        if (kind == Blob::kind) print(*must(content.load<Blob>(name)));
    }
    for (const char* name : {"absent", "absent/too", "NUL", "a:b"}) {
        const auto absent = content.load<Blob>(name);
        if (absent || absent.error().code() != ErrorCode::not_found) std::exit(1);
    }
}

/// Through the runtime's own calls, so that each platform's are tried.
void list_folder(const detail::File& folder, const std::string& prefix,
                 std::set<std::string>& names) {
    folder.for_each_entry([&](std::string_view name) {
        if (name.starts_with('.')) return;
        const detail::File entry = must(folder.open_entry(name));
        const std::string path = prefix + std::string(name);
        if (must(entry.status()).type == detail::FileStatus::Type::folder) {
            list_folder(entry, path + '/', names);
        } else if (path.ends_with(format::cooked_extension)) {
            names.insert(path.substr(0, path.size() - format::cooked_extension.size()));
        }
    });
}

PackSource open_by_descriptor(const char* path) {
    const std::uint64_t size = must(must(detail::File::open(path)).status()).size;
    std::FILE* file = std::fopen(path, "rb");
    PackSource pack = must(PackSource::open(fileno(file), 0, size));
    std::fclose(file);
    return pack;
}

}  // namespace

int main(int argc, char** argv) {
    if (argc != 2) {
        std::cerr << "usage: print-values FOLDER|PACK\n";
        return 2;
    }
    cout.precision(5);
    std::optional<PackSource> pack;
    DeviceContext context;
    ContentManager content(context);
    std::set<std::string> names;
    if (std::string_view(argv[1]).ends_with(format::pack_extension)) {
        must(content.mount(pack.emplace(open_by_descriptor(argv[1]))));
        for (const format::PackEntry& entry : pack->entries()) names.emplace(pack->name_of(entry));
    } else {
        must(content.mount(argv[1]));
        list_folder(must(detail::File::open(argv[1])), "", names);
    }
    print_assets(content, names);
}
