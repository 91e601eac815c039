#include "importers/fbx/mesh_source.hpp"

#include "importers/fbx/tasks.hpp"

#include <fmt/core.h>

namespace galley::pipeline::fbx {

namespace {

constexpr std::size_t most_sets = 64;

/// The elements of one kind that hold data, in the order of their layers.
std::vector<const Record*> elements_of(const Record& mesh, std::string_view kind,
                                       std::string_view values) {
    std::vector<const Record*> elements = mesh.children(kind);
    std::erase_if(elements, [&](const Record* element) {
        return read_mapping(*element) == Mapping::nothing || element->find(values) == nullptr;
    });
    if (elements.size() > most_sets) {
        mesh.fail(fmt::format("has more than {} of `{}`", most_sets, kind));
    }
    std::ranges::sort(elements, {}, [](const Record* element) {
        return std::pair(element->values().next().value_or(Value{}).integer, element->name.data());
    });
    return elements;
}

/// `LayerElementTexture` is for the diffuse colour, and `LayerElementBumpTextures` for `Bump`.
std::string_view textured_property(std::string_view element) {
    constexpr std::string_view lead = "LayerElement";
    constexpr std::string_view tail = "Textures";
    if (element == "LayerElementTexture") return "Diffuse";
    if (!element.starts_with(lead) || !element.ends_with(tail)) return {};
    element = element.substr(lead.size(), element.size() - lead.size() - tail.size());
    if (element.ends_with('_')) element.remove_suffix(1);
    return element;
}

std::vector<TextureLayer> read_texture_layers(const Record& mesh) {
    std::vector<TextureLayer> layers;
    for (const Record* element : mesh.children()) {
        const std::string_view property = textured_property(element->name);
        if (property.empty() || layers.size() == most_sets) continue;
        TextureLayer layer{property, {*element, "TextureId"}};
        if (!layer.textures.empty()) layers.push_back(std::move(layer));
    }
    return layers;
}

void check_positions(const Object& geometry, const MeshSource& mesh) {
    const Record* list = geometry.record->find("Vertices");
    const std::size_t count = 3 * mesh.positions.size();
    if (list != nullptr && count > list->stated_length().value_or(count)) {
        list->fail("has more numbers than it says; was it written with decimal commas?");
    }
    const Array<std::uint32_t>& used = mesh.polygons.positions;
    std::uint32_t highest = 0;
    for (const std::uint32_t position : used) highest = std::max(highest, position);
    if (!used.empty() && highest >= mesh.positions.size()) {
        throw ContentError(geometry.identity(),
                           fmt::format("a polygon uses vertex {}, but the mesh has only {}",
                                       highest, mesh.positions.size()));
    }
}

}  // namespace

std::size_t stored_size(const Object& geometry) {
    const Record* last = geometry.record;
    while (last->first_child != nullptr) {
        last = last->first_child;
        while (last->next_sibling != nullptr) last = last->next_sibling;
    }
    return last->name.data() + last->raw_values.size() - geometry.record->name.data();
}

MeshSource read_mesh_source(const Object& geometry) {
    const Record& record = *geometry.record;
    MeshSource mesh;
    std::vector<std::function<void()>> tasks;
    const auto read_first = [&]<class Item>(Layer<Item>& layer, std::string_view kind,
                                            std::string_view values, std::string_view indices) {
        const std::vector<const Record*> elements = elements_of(record, kind, values);
        if (elements.empty()) return;
        tasks.emplace_back([&layer, element = elements[0], values, indices] {
            layer = {*element, values, indices};
        });
    };
    const auto read_sets = [&]<class Item>(std::vector<Layer<Item>>& sets, std::string_view kind,
                                           std::string_view values, std::string_view indices) {
        std::vector<const Record*> elements = elements_of(record, kind, values);
        sets.resize(elements.size());
        for (std::size_t set = 0; set < sets.size(); ++set) {
            tasks.emplace_back([&layer = sets[set], element = elements[set], values, indices] {
                layer = {*element, values, indices};
            });
        }
        return elements;
    };

    read_first(mesh.normals, "LayerElementNormal", "Normals", "NormalsIndex");
    tasks.emplace_back([&] { mesh.polygons = read_polygons(geometry); });
    read_first(mesh.tangents, "LayerElementTangent", "Tangents", "TangentsIndex");
    read_first(mesh.binormals, "LayerElementBinormal", "Binormals", "BinormalsIndex");
    tasks.emplace_back([&] { mesh.positions = record.array_of<glm::vec3>("Vertices"); });
    for (const Record* element : read_sets(mesh.uv_sets, "LayerElementUV", "UV", "UVIndex")) {
        mesh.uv_set_names.push_back(record.decode(element->text_of("Name")));
    }
    read_sets(mesh.color_sets, "LayerElementColor", "Colors", "ColorIndex");
    read_first(mesh.materials, "LayerElementMaterial", "Materials", {});
    run_tasks(tasks.size(), stored_size(geometry) >= bytes_worth_threads,
              [&](std::size_t task) { tasks[task](); });

    check_positions(geometry, mesh);
    for (auto* layer : {&mesh.normals, &mesh.tangents, &mesh.binormals}) {
        layer->correct_mapping(mesh.polygons);
    }
    for (auto& layer : mesh.uv_sets) layer.correct_mapping(mesh.polygons);
    for (auto& layer : mesh.color_sets) layer.correct_mapping(mesh.polygons);
    mesh.texture_layers = read_texture_layers(record);
    if (mesh.normals.empty())
        mesh.smoothing_groups = read_smoothing_groups(geometry, mesh.polygons);
    return mesh;
}

}  // namespace galley::pipeline::fbx
