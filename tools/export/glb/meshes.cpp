#include "export/glb/meshes.hpp"

#include "export/posing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

namespace galley::exporting::glb {
namespace {

using Vector4 = std::array<float, 4>;

constexpr std::size_t max_sets = 256;

Vector4 as_it_is(Vector4 value) { return value; }

Vector4 as_color(Vector4 value) {
    for (float& component : value) component = std::clamp(component, 0.0F, 1.0F);
    return value;
}

/// A unit vector, and a sign for a tangent.
Vector4 as_direction(Vector4 value) {
    const float length = std::hypot(value[0], value[1], value[2]);
    const float sign = value[3] < 0 ? -1 : 1;
    if (!std::isnormal(length)) return {0, 1, 0, sign};
    return {value[0] / length, value[1] / length, value[2] / length, sign};
}

/// glTF wants each joint once, weights that sum to 1, and joint 0 where there is no weight.
Influences as_gltf_wants(const Influences& stored, std::size_t joint_count) {
    Influences clean;
    std::size_t count = 0;
    for (std::size_t i = 0; i < stored.joints.size(); ++i) {
        if (!(stored.weights[i] > 0) || stored.joints[i] >= joint_count) continue;
        const auto used = std::span(clean.joints).first(count);
        const auto at =
            static_cast<std::size_t>(std::ranges::find(used, stored.joints[i]) - used.begin());
        if (at == count) clean.joints[count++] = stored.joints[i];
        clean.weights[at] += stored.weights[i];
    }
    const double sum = std::accumulate(clean.weights.begin(), clean.weights.end(), 0.0);
    if (count == 0) return {.weights{1}};
    for (float& weight : clean.weights) weight = static_cast<float>(weight / sum);
    return clean;
}

class PrimitiveWriter {
public:
    PrimitiveWriter(Document& document, const ModelGeometry& geometry, const ModelMeshPart& part)
        : document_(document), geometry_(geometry), part_(part) {}

    Json attributes(std::size_t joint_count) {
        const std::vector<float> positions = gather("position", 3, as_it_is);
        const std::size_t accessor = document_.add_floats(positions, 3, Target::vertices);
        document_.set_range(accessor, positions, 3);
        attributes_["POSITION"] = accessor;

        if (has("normal")) add("NORMAL", "normal", 3, as_direction);
        if (has("normal") && has("tangent")) add("TANGENT", "tangent", 4, as_direction);
        add_uvs();
        // A renderer would multiply by any COLOR_0, and glTF numbers its sets without gaps.
        for (std::size_t set = 0; part_.material->values->vertex_color; ++set) {
            const std::string name = fmt::format("color{}", set);
            if (!has(name)) break;
            add(fmt::format("COLOR_{}", set), name, std::max<std::size_t>(width_of(name), 3),
                as_color);
        }
        if (joint_count > 0) add_influences(joint_count);
        add_others();
        return std::move(attributes_);
    }

    std::size_t indices(const IndexView& view) {
        std::vector<std::uint32_t> values(view.size());
        for (std::size_t i = 0; i < values.size(); ++i) values[i] = view[i];
        const bool is_narrow = part_.vertex_count <= UINT16_MAX;
        return document_.add_integers(
            values, 1, is_narrow ? ComponentType::uint16 : ComponentType::uint32, Target::indices);
    }

    Json targets(const format::Morph& morph, std::span<const MorphDelta> all_deltas) {
        struct Moved {
            std::vector<std::uint32_t> vertices;
            std::vector<float> positions;
            std::vector<float> normals;
        };
        std::vector<Moved> targets(morph.targets.size());
        const auto deltas = all_deltas.subspan(morph.first_delta, morph.delta_count);
        const ChannelView rows = geometry_.channel(part_, "morph_row");
        for (std::uint32_t vertex = 0; vertex < rows.size(); ++vertex) {
            for (std::size_t row = rows.integers(vertex)[0]; row > 0 && row < deltas.size();
                 ++row) {
                const MorphDelta& delta = deltas[row];
                Moved& moved = targets[static_cast<std::size_t>(delta.target)];
                moved.vertices.push_back(vertex);
                moved.positions.insert(moved.positions.end(), delta.position.begin(),
                                       delta.position.end());
                moved.normals.insert(moved.normals.end(), delta.normal.begin(), delta.normal.end());
                if (delta.last != 0) break;
            }
        }

        Json list = Json::array();
        const std::size_t count = part_.vertex_count;
        for (Moved& moved : targets) {
            const std::size_t accessor =
                document_.add_sparse(count, moved.vertices, moved.positions);
            if (moved.vertices.size() < count) moved.positions.resize(moved.positions.size() + 3);
            document_.set_range(accessor, moved.positions, 3);
            Json& target = list.emplace_back(Json{{"POSITION", accessor}});
            if (has("normal") &&
                std::ranges::any_of(moved.normals, [](float v) { return v != 0; })) {
                target["NORMAL"] = document_.add_sparse(count, moved.vertices, moved.normals);
            }
        }
        return list;
    }

private:
    using Adjust = Vector4 (*)(Vector4);

    [[nodiscard]] bool has(std::string_view name) const {
        return !geometry_.channel(part_, name).empty();
    }

    [[nodiscard]] std::size_t width_of(std::string_view name) const {
        return info(geometry_.channel(part_, name).format()).components;
    }

    /// Zeros, if the part lacks the channel.
    std::vector<float> gather(std::string_view name, std::size_t width, Adjust adjust) {
        written_.emplace(name);
        const ChannelView channel = geometry_.channel(part_, name);
        std::vector<float> values(part_.vertex_count * width);
        for (std::uint32_t vertex = 0; vertex < channel.size(); ++vertex) {
            std::copy_n(adjust(channel[vertex]).begin(), width, &values[vertex * width]);
        }
        return values;
    }

    void add(const std::string& attribute, std::string_view name, std::size_t width,
             Adjust adjust) {
        attributes_[attribute] =
            document_.add_floats(gather(name, width, adjust), width, Target::vertices);
    }

    /// Every set that the part has or that its material reads, and those before them.
    void add_uvs() {
        std::size_t count = 0;
        while (has(fmt::format("uv{}", count))) ++count;
        for (const format::MaterialTexture& texture : part_.material->values->textures) {
            count = std::max(count, std::min(std::size_t{texture.uv_set} + 1, max_sets));
        }
        for (std::size_t set = 0; set < count; ++set) {
            add(fmt::format("TEXCOORD_{}", set), fmt::format("uv{}", set), 2, as_it_is);
        }
    }

    void add_influences(std::size_t joint_count) {
        if (joint_count > 65536) throw std::runtime_error("a skin is past glTF's 65536 joints");
        const InfluenceView view(geometry_, part_);
        const std::size_t sets = std::max<std::size_t>(view.count() / 4, 1);
        std::array<std::vector<std::uint32_t>, 2> joints;
        std::array<std::vector<float>, 2> weights;
        for (std::uint32_t vertex = 0; vertex < part_.vertex_count; ++vertex) {
            const Influences all = as_gltf_wants(view[vertex], joint_count);
            for (std::size_t i = 0; i < 4 * sets; ++i) {
                joints[i / 4].push_back(all.joints[i]);
                weights[i / 4].push_back(all.weights[i]);
            }
        }
        for (std::size_t set = 0; set < sets; ++set) {
            attributes_[fmt::format("JOINTS_{}", set)] =
                document_.add_integers(joints[set], 4, ComponentType::uint16, Target::vertices);
            attributes_[fmt::format("WEIGHTS_{}", set)] =
                document_.add_floats(weights[set], 4, Target::vertices);
        }
    }

    /// What glTF has no name for goes under one that begins with an underscore.
    void add_others() {
        written_.insert({"morph_row", "joints0", "joints1", "weights0", "weights1"});
        for (const VertexBuffer& stream : part_.vertex_buffers) {
            for (const VertexElement& element : stream.declaration().elements) {
                const std::string name(element.name);
                if (written_.contains(name)) continue;
                add(name.starts_with('_') ? name : '_' + name, name, width_of(name), as_it_is);
            }
        }
    }

    Document& document_;
    const ModelGeometry& geometry_;
    const ModelMeshPart& part_;
    Json attributes_;
    std::set<std::string> written_;
};

}  // namespace

std::optional<std::size_t> add_mesh(Document& document, const Model& model,
                                    const ModelGeometry& geometry, const MeshUse& use,
                                    std::size_t lod) {
    const ModelMesh& mesh = model.meshes()[use.mesh];
    const ModelAnimation& animation = model.animation();
    const format::Morph* morph =
        use.morph == format::no_index ? nullptr : &animation.morphs()[use.morph];

    Json json{{"name", mesh.name}};
    for (const ModelMeshPart& part : mesh.parts) {
        const IndexView indices = geometry.indices(part, lod);
        if (indices.size() == 0) continue;
        PrimitiveWriter writer(document, geometry, part);
        Json primitive{{"attributes", writer.attributes(use.joint_count)},
                       {"indices", writer.indices(indices)},
                       {"material", part.material - model.materials().data()}};
        if (morph) primitive["targets"] = writer.targets(*morph, animation.deltas());
        json["primitives"].push_back(std::move(primitive));
    }
    if (!json.contains("primitives")) return std::nullopt;

    if (morph) {
        for (const format::MorphTarget& target : morph->targets) {
            json["extras"]["targetNames"].push_back(target.name);
        }
    }
    return document.add("meshes", std::move(json));
}

}  // namespace galley::exporting::glb
