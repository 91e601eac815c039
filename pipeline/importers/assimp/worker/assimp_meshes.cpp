#include "importers/assimp/worker/conversion.hpp"
#include "importers/common/polygon_list.hpp"
#include "importers/common/vertex_color.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace galley::pipeline::assimp {

namespace {

/// The DOM's mesh for a list of Assimp's, which are its geometries.
struct ConvertedMesh {
    std::optional<MeshId> id;
    std::vector<BoneContent> joints;
    /// Whether some vertices have no weight. Their joint, after these, is the node that shows them.
    bool has_rigid_vertices = false;
};

void convert_channels(const aiMesh& mesh, bool has_srgb_colors, VertexContent& vertices) {
    const auto fill = [&](auto values, const auto* from, const auto& convert) {
        std::transform(from, from + mesh.mNumVertices, values.begin(), convert);
    };
    if (mesh.HasNormals()) fill(vertices.add<glm::vec3>(channel::normal), mesh.mNormals, vector_of);
    for (unsigned set = 0; set < AI_MAX_NUMBER_OF_TEXTURECOORDS; ++set) {
        if (!mesh.HasTextureCoords(set)) continue;
        fill(vertices.add<glm::vec2>(channel::uv(set)), mesh.mTextureCoords[set],
             [](const aiVector3D& uv) { return glm::vec2(uv.x, 1 - uv.y); });
    }
    for (unsigned set = 0; set < AI_MAX_NUMBER_OF_COLOR_SETS; ++set) {
        if (!mesh.HasVertexColors(set)) continue;
        fill(vertices.add<glm::vec4>(channel::color(set)), mesh.mColors[set],
             [&](const aiColor4D& c) {
                 const glm::vec4 color(c.r, c.g, c.b, c.a);
                 return has_srgb_colors ? linear_vertex_color(color) : color;
             });
    }
}

void convert_morph_targets(const aiMesh& mesh, bool trusts_weights, std::uint32_t first_row,
                           std::vector<MorphTargetContent>& targets) {
    const bool holds_offsets = mesh.mMethod == aiMorphingMethod_MORPH_RELATIVE;
    const auto delta = [&](const aiVector3D* shape, const aiVector3D* base, unsigned vertex) {
        if (shape == nullptr || base == nullptr) return glm::vec3(0);
        return vector_of(holds_offsets ? shape[vertex] : shape[vertex] - base[vertex]);
    };
    targets.resize(std::max<std::size_t>(targets.size(), mesh.mNumAnimMeshes));
    for (unsigned i = 0; i < mesh.mNumAnimMeshes; ++i) {
        const aiAnimMesh& shape = *mesh.mAnimMeshes[i];
        if (shape.mNumVertices != mesh.mNumVertices) {
            throw ContentError("a morph target has other vertices than its mesh");
        }
        MorphTargetContent& target = targets[i];
        target.name = text_of(shape.mName);
        if (trusts_weights) target.default_weight = shape.mWeight;
        for (unsigned vertex = 0; vertex < mesh.mNumVertices; ++vertex) {
            const glm::vec3 position = delta(shape.mVertices, mesh.mVertices, vertex);
            const glm::vec3 normal = delta(shape.mNormals, mesh.mNormals, vertex);
            if (position == glm::vec3(0) && normal == glm::vec3(0)) continue;
            target.rows.push_back(first_row + vertex);
            target.position_deltas.push_back(position);
            target.normal_deltas.push_back(normal);
        }
    }
}

/// Fills the joint and weight channels, with as many sets as the vertices need.
class Influences {
public:
    explicit Influences(VertexContent& vertices) : vertices_(vertices), counts_(vertices.size()) {}

    void add(std::size_t vertex, std::uint32_t joint, float weight) {
        if (vertex >= counts_.size()) throw ContentError("a bone moves a vertex that is missing");
        const std::uint32_t place = counts_[vertex]++;
        if (place / 4 == joints_.size()) {
            joints_.push_back(vertices_.add<glm::uvec4>(channel::joints(place / 4)));
            weights_.push_back(vertices_.add<glm::vec4>(channel::weights(place / 4)));
            std::ranges::fill(joints_.back(), glm::uvec4(0));
            std::ranges::fill(weights_.back(), glm::vec4(0));
        }
        joints_[place / 4][vertex][static_cast<int>(place % 4)] = joint;
        weights_[place / 4][vertex][static_cast<int>(place % 4)] = weight;
    }

    /// Gives `joint` the vertices that have no weight. Returns false if there are none.
    bool bind_rest_to(std::uint32_t joint) {
        bool any = false;
        for (std::size_t vertex = 0; vertex < counts_.size(); ++vertex) {
            if (counts_[vertex] > 0) continue;
            add(vertex, joint, 1);
            any = true;
        }
        return any;
    }

private:
    VertexContent& vertices_;
    std::vector<std::uint32_t> counts_;
    std::vector<std::span<glm::uvec4>> joints_;
    std::vector<std::span<glm::vec4>> weights_;
};

class MeshConverter {
public:
    explicit MeshConverter(Conversion& conversion) : conversion_(conversion) {}

    void convert_all() {
        SceneContent& scene = conversion_.scene;
        std::map<std::vector<unsigned>, ConvertedMesh> converted;
        for (std::size_t i = 0; i < scene.nodes.size(); ++i) {
            const aiNode& node = *conversion_.nodes[i];
            const auto [entry, is_new] =
                converted.try_emplace({node.mMeshes, node.mMeshes + node.mNumMeshes});
            ConvertedMesh& mesh = entry->second;
            if (is_new) mesh = convert(entry->first);
            scene.nodes[i].mesh = mesh.id;
            if (!mesh.id || (mesh.joints.empty() && !mesh.has_rigid_vertices)) continue;
            SkinContent skin{mesh.joints};
            if (mesh.has_rigid_vertices) skin.joints.push_back({.node = id_at<NodeId>(i)});
            scene.nodes[i].skin = scene.add(std::move(skin));
        }
        if (has_skipped_faces_) conversion_.warnings.emplace_back("points and lines are skipped");
    }

private:
    ConvertedMesh convert(std::span<const unsigned> indices) {
        MeshContent mesh;
        std::vector<const aiMesh*> parts;
        for (const unsigned index : indices) {
            if (index >= conversion_.from.mNumMeshes)
                throw ContentError("a node's mesh is missing");
            const aiMesh* part = conversion_.from.mMeshes[index];
            if (add_geometry(*part, mesh)) parts.push_back(part);
        }
        ConvertedMesh result;
        if (parts.empty()) return result;
        mesh.identity.object = mesh.name = text_of(parts[0]->mName);
        if (std::ranges::any_of(parts, &aiMesh::HasBones)) add_weights(parts, mesh, result);
        for (GeometryContent& geometry : mesh.geometries) {
            if (mesh.morph_targets.empty()) break;
            std::ranges::copy(geometry.vertices.position_indices,
                              geometry.vertices.add<std::uint32_t>(channel::morph_row).begin());
        }
        result.id = conversion_.scene.add(std::move(mesh));
        return result;
    }

    /// Returns false if `part` has no polygons.
    bool add_geometry(const aiMesh& part, MeshContent& mesh) {
        Array<std::uint32_t> sizes;
        IndexCollection corners;
        sizes.reserve(part.mNumFaces);
        corners.reserve(std::size_t{3} * part.mNumFaces);
        for (const aiFace& face : std::span(part.mFaces, part.HasFaces() ? part.mNumFaces : 0)) {
            if (face.mNumIndices < 3) continue;
            sizes.push_back(face.mNumIndices);
            for (const unsigned index : std::span(face.mIndices, face.mNumIndices)) {
                if (index >= part.mNumVertices) {
                    throw ContentError(
                        fmt::format("a face has the index {}, but there are {} vertices", index,
                                    part.mNumVertices));
                }
                corners.push_back(index);
            }
        }
        const bool has_only_points = sizes.empty() && part.mNumVertices > 0;
        if (has_only_points || sizes.size() < part.mNumFaces) has_skipped_faces_ = true;
        if (sizes.empty()) return false;

        const auto first = static_cast<std::uint32_t>(mesh.positions.size());
        mesh.positions.resize(std::size_t{first} + part.mNumVertices);
        std::transform(part.mVertices, part.mVertices + part.mNumVertices, &mesh.positions[first],
                       vector_of);
        GeometryContent& geometry = mesh.geometries.emplace_back();
        VertexContent& vertices = geometry.vertices;
        vertices.position_indices.resize(part.mNumVertices);
        std::iota(vertices.position_indices.begin(), vertices.position_indices.end(), first);
        convert_channels(part, conversion_.extension == ".ply" || conversion_.extension == ".obj",
                         vertices);
        geometry.indices =
            triangulate_polygons(mesh.positions, vertices, sizes, std::move(corners));
        geometry.material = use_material(part.mMaterialIndex);
        if (conversion_.is_gltf()) geometry.smoothing = Smoothing::flat;
        // For other formats, Assimp reports a weight of 1 for a target that has none.
        convert_morph_targets(part, conversion_.is_gltf(), first, mesh.morph_targets);
        return true;
    }

    std::optional<MaterialId> use_material(unsigned index) {
        const auto [entry, is_new] = materials_.try_emplace(index);
        if (is_new && index < conversion_.from.mNumMaterials) {
            auto material =
                convert_material(conversion_, *conversion_.from.mMaterials[index], images_);
            if (material) entry->second = conversion_.scene.add(std::move(*material));
        }
        return entry->second;
    }

    using JointsByNode = std::multimap<NodeId, std::uint32_t>;

    /// None for a bone that the file names and does not have.
    std::optional<std::uint32_t> joint_of(const aiBone& bone, std::vector<BoneContent>& joints,
                                          JointsByNode& known) const {
        const auto node = conversion_.find_node(text_of(bone.mName));
        if (!node) {
            conversion_.warnings.push_back("the bone `" + text_of(bone.mName) +
                                           "` has no node, so its weights are skipped");
            return std::nullopt;
        }
        const glm::mat4 inverse_bind = matrix_of(bone.mOffsetMatrix);
        for (auto [entry, end] = known.equal_range(*node); entry != end; ++entry) {
            if (joints[entry->second].inverse_bind == inverse_bind) return entry->second;
        }
        joints.push_back({*node, inverse_bind});
        return known.emplace(*node, joints.size() - 1)->second;
    }

    void add_weights(std::span<const aiMesh* const> parts, MeshContent& mesh,
                     ConvertedMesh& result) const {
        JointsByNode known;
        std::vector<Influences> influences;
        influences.reserve(parts.size());
        for (std::size_t i = 0; i < parts.size(); ++i) {
            Influences& added = influences.emplace_back(mesh.geometries[i].vertices);
            for (const aiBone* bone : std::span(parts[i]->mBones, parts[i]->mNumBones)) {
                const auto joint = joint_of(*bone, result.joints, known);
                if (!joint) continue;
                for (const aiVertexWeight& weight : std::span(bone->mWeights, bone->mNumWeights)) {
                    if (weight.mWeight > 0) added.add(weight.mVertexId, *joint, weight.mWeight);
                }
            }
        }
        for (Influences& part : influences) {
            if (part.bind_rest_to(result.joints.size())) result.has_rigid_vertices = true;
        }
    }

    Conversion& conversion_;
    std::map<unsigned, std::optional<MaterialId>> materials_;
    EmbeddedImages images_;
    bool has_skipped_faces_ = false;
};

}  // namespace

void convert_meshes(Conversion& conversion) { MeshConverter(conversion).convert_all(); }

}  // namespace galley::pipeline::assimp
