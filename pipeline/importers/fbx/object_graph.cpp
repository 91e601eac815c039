#include "importers/fbx/object_graph.hpp"

namespace galley::pipeline::fbx {

namespace {

/// Text has `Class::name`; binary has the name, the bytes 0 and 1, and the class.
std::string_view without_class(std::string_view full_name, Encoding encoding) {
    if (encoding != Encoding::text) {
        return full_name.substr(0, full_name.find(std::string_view("\0\1", 2)));
    }
    const std::size_t colons = full_name.find("::");
    return colons == std::string_view::npos ? full_name : full_name.substr(colons + 2);
}

}  // namespace

bool Object::is(std::string_view kind, std::string_view wanted_subtype) const noexcept {
    return record->name == kind && (wanted_subtype.empty() || subtype == wanted_subtype);
}

std::vector<const Object*> Object::sources_of(std::string_view kind,
                                              std::string_view wanted_subtype) const {
    std::vector<const Object*> found;
    for (const auto& [object, property] : sources) {
        if (property.empty() && object->is(kind, wanted_subtype)) found.push_back(object);
    }
    return found;
}

const Object* Object::source_of(std::string_view kind, std::string_view wanted_subtype) const {
    const std::vector<const Object*> found = sources_of(kind, wanted_subtype);
    return found.empty() ? nullptr : found.front();
}

ObjectGraph::ObjectGraph(const Document& document) : document_(document) {
    read_templates();
    for (const Record* record : document.root().find("Objects")->children()) add_object(*record);
    for (const Record* record : document.root().find("Connections")->children()) connect(*record);
}

const Object* ObjectGraph::find(const std::optional<Value>& id) const { return object_for(id); }

Object* ObjectGraph::object_for(const std::optional<Value>& id) const {
    const auto look_up = [](const auto& objects, auto key) -> Object* {
        const auto found = objects.find(key);
        return found != objects.end() ? found->second : nullptr;
    };
    if (!id) return nullptr;
    return id->is_number() ? look_up(by_number_, id->integer) : look_up(by_name_, id->bytes);
}

void ObjectGraph::read_templates() {
    const Record* definitions = document_.root().find("Definitions");
    if (definitions == nullptr) return;
    for (const Record* type : definitions->children("ObjectType")) {
        if (const Record* values = type->find("PropertyTemplate")) {
            templates_.try_emplace(type->values().text(), values->values().text(),
                                   Properties(*values, nullptr));
        }
    }
}

void ObjectGraph::add_object(const Record& record) {
    Object& object = objects_.emplace_back(Object{.record = &record});
    ValueReader values = record.values();
    std::optional<Value> value = values.next();
    if (value && value->is_number()) {
        // 0 is the scene's root.
        if (value->integer != 0) by_number_.emplace(value->integer, &object);
        value = values.next();
    } else if (value) {
        by_name_.emplace(value->bytes, &object);
    }
    if (value) object.name = record.decode(without_class(value->bytes, record.source->encoding));
    object.subtype = values.text();
    if (object.subtype.starts_with("Fbx")) object.subtype.remove_prefix(3);

    const Properties* defaults = nullptr;
    if (const auto found = templates_.find(record.name); found != templates_.end()) {
        // Cameras, lights and bones share one template, which suits only one of them.
        const auto& [template_class, properties] = found->second;
        if (!object.is("NodeAttribute") || template_class.ends_with(object.subtype)) {
            defaults = &properties;
        }
    }
    object.properties = Properties(record, defaults);
}

void ObjectGraph::connect(const Record& record) {
    ValueReader values = record.values();
    const std::string_view ends = values.text();
    if (ends != "OO" && ends != "OP") return;
    Object* source = object_for(values.next());
    Object* destination = object_for(values.next());
    if (source == nullptr || destination == nullptr || source == destination) return;
    const std::string_view property = ends == "OP" ? values.text() : std::string_view{};
    destination->sources.push_back({source, property});
    source->destinations.push_back({destination, property});
}

}  // namespace galley::pipeline::fbx
