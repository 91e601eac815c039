// The objects of an FBX file and the connections between them, the same for versions 6 and 7.
#pragma once

#include "importers/fbx/document.hpp"
#include "importers/fbx/properties.hpp"

#include <galley/pipeline/content_error.hpp>

#include <map>
#include <unordered_map>

namespace galley::pipeline::fbx {

struct Object;

struct Connection {
    const Object* object = nullptr;
    /// The property of the destination that the source drives; empty for the object as a whole.
    std::string_view property;
};

struct Object {
    const Record* record = nullptr;
    /// Such as `Mesh` or `Cluster`.
    std::string_view subtype;
    std::string name;
    Properties properties;
    /// What feeds this object, in file order: a model's children and materials, a skin's clusters.
    std::vector<Connection> sources;
    std::vector<Connection> destinations;

    /// Whether it is of the class `kind`, such as `Model`, and of `wanted_subtype` unless that is
    /// empty.
    [[nodiscard]] bool is(std::string_view kind,
                          std::string_view wanted_subtype = {}) const noexcept;
    /// The objects that are `kind` and `wanted_subtype` and connected to this one as a whole.
    [[nodiscard]] std::vector<const Object*> sources_of(std::string_view kind,
                                                        std::string_view wanted_subtype = {}) const;
    /// The first of those, or null.
    [[nodiscard]] const Object* source_of(std::string_view kind,
                                          std::string_view wanted_subtype = {}) const;

    [[nodiscard]] ContentIdentity identity() const { return {.object = name}; }
};

class ObjectGraph {
public:
    /// `document` outlives the graph.
    explicit ObjectGraph(const Document& document);
    ObjectGraph(const ObjectGraph&) = delete;
    ObjectGraph& operator=(const ObjectGraph&) = delete;

    [[nodiscard]] const Document& document() const noexcept { return document_; }
    /// In file order.
    [[nodiscard]] const std::deque<Object>& objects() const noexcept { return objects_; }
    /// The object that the file means by a number or, in version 6, by a name; or null.
    [[nodiscard]] const Object* find(const std::optional<Value>& id) const;

private:
    void read_templates();
    void add_object(const Record& record);
    void connect(const Record& record);
    [[nodiscard]] Object* object_for(const std::optional<Value>& id) const;

    const Document& document_;
    std::map<std::string_view, std::pair<std::string_view, Properties>> templates_;
    std::deque<Object> objects_;
    std::unordered_map<std::int64_t, Object*> by_number_;
    std::unordered_map<std::string_view, Object*> by_name_;
};

}  // namespace galley::pipeline::fbx
