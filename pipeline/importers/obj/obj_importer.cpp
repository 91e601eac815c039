#include "importers/obj/obj_importer.hpp"

#include <galley/pipeline/parallel.hpp>
#include <galley/pipeline/text.hpp>

#include "importers/obj/mtl_reader.hpp"
#include "importers/obj/obj_mesh.hpp"

#include <map>
#include <set>

namespace galley::pipeline {

namespace obj {
namespace {

/// The materials of a file's libraries. Only those that faces use reach the scene.
class MaterialLibrary {
public:
    MaterialLibrary(SceneContent& scene, BuildContext& context)
        : scene_(scene), context_(context) {}

    /// The statement holds one name with spaces in it, or several names.
    void load(const Statement& statement) {
        const std::string& text = statement.text;
        if (text.empty() || !tried_.insert(text).second || load_file(text)) return;
        const std::string lower = ascii_lower(text);
        for (std::size_t begin = 0; begin != std::string::npos;) {
            const std::size_t extension =
                std::min({lower.find(".mtl ", begin), lower.find(".mtl\t", begin),
                          lower.find(".mtl\"", begin)});
            const std::size_t end = extension == std::string::npos ? text.size() : extension + 4;
            begin = text.find_first_not_of('"', begin);
            const std::string name = text.substr(std::min(begin, end), end - begin);
            if (name == text || !load_file(name)) {
                is_complete_ = false;
                context_.warn({.line = statement.line}, "cannot find the material file `" + name +
                                                            "`, so its materials are plain white");
            }
            begin = text.find_first_not_of(" \t\"", end);
        }
    }

    MaterialId use(const Statement& statement) {
        const auto [entry, is_new] = used_.try_emplace(statement.text);
        if (!is_new) return entry->second;
        const MaterialContent* defined = find(statement.text);
        if (defined == nullptr && is_complete_ && !tried_.empty()) {
            context_.warn({.line = statement.line}, "no material file defines `" + statement.text +
                                                        "`, so it is plain white");
        }
        return entry->second = scene_.add(
                   defined != nullptr ? *defined : MaterialContent{.name = statement.text});
    }

private:
    bool load_file(const std::string& written) {
        // A bare name means the file beside the model, not another model's `material.mtl`.
        const bool has_folder = written.find_first_of("/\\") != std::string::npos;
        const auto name = context_.locate({.written = written},
                                          has_folder ? Search::namesakes : Search::nowhere_else);
        if (!name) return false;
        const SourceFile& file = context_.open(*name);
        if (file.size() == 0) {
            is_complete_ = false;
            context_.warn({.file = *name}, "the file is empty, so its materials are plain white");
        }
        for (MaterialContent& material : read_mtl(file)) {
            spellings_.try_emplace(ascii_lower(material.name), material.name);
            defined_.try_emplace(std::string(material.name), std::move(material));
        }
        return true;
    }

    [[nodiscard]] const MaterialContent* find(const std::string& name) const {
        if (const auto exact = defined_.find(name); exact != defined_.end()) return &exact->second;
        const auto spelling = spellings_.find(ascii_lower(name));
        return spelling != spellings_.end() ? &defined_.at(spelling->second) : nullptr;
    }

    SceneContent& scene_;
    BuildContext& context_;
    std::set<std::string> tried_;
    bool is_complete_ = true;
    std::map<std::string, MaterialContent> defined_;
    std::map<std::string, std::string> spellings_;
    std::map<std::string, MaterialId> used_;
};

/// Follows the statements, and gives each object and group that has faces a node and a mesh.
class FaceSorter {
public:
    FaceSorter(SceneContent& scene, MaterialLibrary& materials, std::string default_name)
        : scene_(scene), materials_(materials), default_name_(std::move(default_name)) {}

    /// The sets of each mesh.
    std::vector<std::vector<FaceSet>> sort(const ObjFile& file) {
        for (const Statement& statement : file.statements) {
            end_run(statement.faces, statement.corners);
            apply(statement);
        }
        end_run(file.face_sizes.size(), file.corners[position_list].size());
        if (scene_.nodes.empty()) node(std::nullopt, default_name_);
        return std::move(meshes_);
    }

private:
    void apply(const Statement& statement) {
        switch (statement.kind) {
            case Statement::Kind::object:
                object_ = statement.text;
                group_.clear();
                break;
            case Statement::Kind::group: group_ = statement.text; break;
            case Statement::Kind::material:
                material_ = statement.text.empty() ? nullptr : &statement;
                break;
            case Statement::Kind::smoothing:
                run_.smoothing_group = smoothing_group(ascii_lower(statement.text));
                break;
            case Statement::Kind::library: break;
        }
    }

    std::uint32_t smoothing_group(const std::string& name) {
        if (name.empty() || name == "off" || name == "0" || name == "null") return 0;
        return smoothing_groups_.try_emplace(name, smoothing_groups_.size() + 1).first->second;
    }

    NodeId node(std::optional<NodeId> parent, const std::string& name) {
        const auto [entry, is_new] = nodes_.try_emplace({parent, name});
        if (is_new) entry->second = scene_.add_node(name, parent);
        return entry->second;
    }

    NodeId current_node() {
        if (object_.empty()) return node(std::nullopt, group_.empty() ? default_name_ : group_);
        const NodeId object = node(std::nullopt, object_);
        return group_.empty() || group_ == object_ ? object : node(object, group_);
    }

    void end_run(std::size_t faces, std::size_t corners) {
        if (faces == run_.first_face) return;
        run_.faces = faces - run_.first_face;
        run_.corners = corners - run_.first_corner;

        NodeContent& owner = scene_[current_node()];
        if (!owner.mesh) {
            owner.mesh = scene_.add(MeshContent{.name = owner.name});
            meshes_.emplace_back();
        }
        std::optional<MaterialId> material;
        if (material_ != nullptr) material = materials_.use(*material_);
        std::vector<FaceSet>& sets = meshes_[index_of(*owner.mesh)];
        const auto [set, is_new] = sets_.try_emplace({*owner.mesh, material}, sets.size());
        if (is_new) sets.push_back({.material = material});
        sets[set->second].runs.push_back(run_);

        run_.first_face = faces;
        run_.first_corner = corners;
    }

    SceneContent& scene_;
    MaterialLibrary& materials_;
    std::string default_name_;
    std::string object_;
    std::string group_;
    const Statement* material_ = nullptr;
    FaceRun run_;
    std::map<std::string, std::uint32_t> smoothing_groups_;
    std::map<std::pair<std::optional<NodeId>, std::string>, NodeId> nodes_;
    std::map<std::pair<MeshId, std::optional<MaterialId>>, std::size_t> sets_;
    std::vector<std::vector<FaceSet>> meshes_;
};

std::string stem_of(std::string_view path) {
    const std::string_view name = path.substr(path.rfind('/') + 1);
    return to_utf8(name.substr(0, name.rfind('.')));
}

}  // namespace
}  // namespace obj

SceneContent ObjImporter::import(const SourceFile& source, const Settings& /*settings*/,
                                 BuildContext& context) {
    obj::ObjFile file = obj::read_obj_file(source, context);
    SceneContent scene;
    obj::MaterialLibrary materials(scene, context);
    for (const obj::Statement& statement : file.statements) {
        if (statement.kind == obj::Statement::Kind::library) materials.load(statement);
    }
    const auto meshes = obj::FaceSorter(scene, materials, obj::stem_of(source.name())).sort(file);

    const std::size_t grain = file.face_sizes.size() > 20'000 ? 1 : meshes.size() + 1;
    parallel_ranges(meshes.size(), grain, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            MeshContent mesh = obj::build_mesh(file, meshes[i]);
            mesh.identity.object = mesh.name = std::move(scene.meshes[i].name);
            scene.meshes[i] = std::move(mesh);
        }
    });
    return scene;
}

}  // namespace galley::pipeline
