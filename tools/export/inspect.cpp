#include "export/commands.hpp"
#include "export/json.hpp"
#include "export/lone_asset.hpp"
#include "export/model_facts.hpp"

#include <galley/blob.hpp>
#include <galley/effect.hpp>
#include <galley/model.hpp>
#include <galley/texture.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace galley::exporting {
namespace {

template <class Items, class Describe>
Json list_of(const Items& items, const Describe& describe) {
    Json list = Json::array();
    for (const auto& item : items) list.push_back(describe(item));
    return list;
}

template <class Items>
Json names_of(const Items& items) {
    return list_of(items, [](const auto& item) { return Json(item.name); });
}

Json describe_buffer(const VertexBuffer& buffer) {
    const auto describe = [](const VertexElement& element) {
        return fmt::format("{} {}", element.name, info(element.format).name);
    };
    return {{"count", buffer.count()},
            {"stride", buffer.stride()},
            {"elements", list_of(buffer.declaration().elements, describe)}};
}

void describe(const Model& model, Json& about) {
    std::uint64_t vertices = 0;
    std::uint64_t meshlets = 0;
    std::vector<std::uint64_t> triangles(lod_count(model) + 1);
    for (const ModelMesh& mesh : model.meshes()) {
        for (const ModelMeshPart& part : mesh.parts) {
            vertices += part.vertex_count;
            meshlets += part.meshlets.meshlets.size();
            for (std::size_t lod = 0; lod < triangles.size(); ++lod) {
                triangles[lod] +=
                    part.levels[std::min(lod, part.levels.size() - 1)].index_count / 3;
            }
        }
    }
    about["vertices"] = vertices;
    about["triangles"] = triangles.front();
    about["lods"] = triangles.size() - 1;
    about["lod_triangles"] = std::span(triangles).subspan(1);
    about["meshlets"] = meshlets;
    about["bounds"] = {{"min", numbers(model.bounds().box.min)},
                       {"max", numbers(model.bounds().box.max)}};
    about["vertex_buffers"] = list_of(model.vertex_buffers(), describe_buffer);
    about["bones"] = names_of(model.bones());
    about["meshes"] = names_of(model.meshes());
    about["materials"] =
        list_of(model.materials(), [](const Material& material) { return material.values->name; });
    about["clips"] = list_of(model.animation().clips(), [](const AnimationClip& clip) {
        return Json{{"name", clip.name}, {"duration", number(clip.duration)}};
    });
}

void describe(const Texture& texture, Json& about) {
    const TextureDescription& shape = texture.description();
    about["width"] = shape.width;
    about["height"] = shape.height;
    about["mips"] = shape.mips;
    about["faces"] = shape.faces;
    about["layers"] = shape.layers;
    about["format"] = info(shape.format).name;
    about["srgb"] = shape.srgb;
    about["premultiplied"] = shape.premultiplied;
    about["normal_map"] = shape.normal_map;
}

void describe(const Effect& effect, Json& about) {
    about["techniques"] =
        list_of(effect.section().techniques, [](const format::Technique& technique) {
            return Json{{"name", technique.name}, {"passes", names_of(technique.passes)}};
        });
    about["resources"] =
        list_of(effect.section().resources, [](const format::EffectResource& resource) {
            return Json{{"name", resource.name}, {"parameters", names_of(resource.parameters)}};
        });
}

/// A value on one line. Text is bare, unless a terminal could take it for something else.
std::string one_line(const Json& value) {
    if (value.is_structured()) {
        std::string line;
        for (const auto& item : value.items()) {
            if (!line.empty()) line += value.is_array() ? ", " : "; ";
            if (value.is_object()) line += item.key() + ": ";
            line += one_line(item.value());
        }
        return line.empty() ? "none" : line;
    }
    std::string text = to_text(value);
    const bool is_plain = value.is_string() && text.size() > 2 && !text.contains('\\');
    return is_plain ? text.substr(1, text.size() - 2) : text;
}

std::string as_table(const Json& about) {
    std::string table;
    for (const auto& entry : about.items()) {
        const Json& value = entry.value();
        std::string_view key = entry.key();
        const bool is_list = value.is_array() && !value.empty() && !value.front().is_number();
        for (const Json& row : is_list ? value : Json::array({value})) {
            table += fmt::format("{:<16}{}\n", std::exchange(key, ""), one_line(row));
        }
    }
    return table;
}

}  // namespace

std::string inspect(const std::filesystem::path& cooked, InspectAs style) {
    LoneAsset asset(cooked);
    Json about{{"kind", kind_name(asset.kind())},
               {"bytes", asset.file_size()},
               {"references", names_of(asset.references())}};
    if (asset.kind() == Model::kind) describe(*asset.load<Model>(), about);
    if (asset.kind() == Texture::kind) describe(*asset.load<Texture>(), about);
    if (asset.kind() == Effect::kind) describe(*asset.load<Effect>(), about);
    if (asset.kind() == Blob::kind) about["size"] = asset.load<Blob>()->bytes().size();
    return style == InspectAs::json ? to_text(about, 2) + '\n' : as_table(about);
}

}  // namespace galley::exporting
