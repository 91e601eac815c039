#pragma once

#include "importers/gltf/gltf_importer.hpp"
#include "pipeline/importers/source_text.hpp"

namespace galley::test {

/// A GLB under construction. Views and accessors count from 0, in the order that they are added.
class GltfFile {
public:
    MemoryContext context;

    /// `fields` are more members of the view, each after a comma.
    std::string view(std::string_view bytes, const std::string& fields = "") {
        views_ += std::string(views_.empty() ? "" : ",") + R"({"buffer":0,"byteOffset":)" +
                  std::to_string(data_.size()) + R"(,"byteLength":)" +
                  std::to_string(bytes.size()) + fields + "}";
        data_ += bytes;
        data_.resize((data_.size() + 3) / 4 * 4);
        return std::to_string(view_count_++);
    }

    void accessor(const std::string& members) {
        accessors_ += std::string(accessors_.empty() ? "{" : ",{") + members + "}";
    }

    /// An accessor with a view of its own.
    template <class T>
    void values(const std::string& type, std::initializer_list<T> items,
                const std::string& fields = "") {
        const std::size_t width = type == "SCALAR" ? 1 : type == "MAT4" ? 16 : type[3] - '0';
        const int code =
            std::is_same_v<T, float> ? 5126 : 5118 + 2 * sizeof(T) + std::is_unsigned_v<T>;
        accessor(R"("bufferView":)" + view(bytes_of(items)) + R"(,"type":")" + type +
                 R"(","componentType":)" + std::to_string(code) + R"(,"count":)" +
                 std::to_string(items.size() / width) + fields);
    }

    /// `members` are the rest of the document.
    [[nodiscard]] std::string glb(const std::string& members) const {
        std::string json = R"({"asset":{"version":"2.0"},"buffers":[{"byteLength":)" +
                           std::to_string(data_.size()) + R"(}],"bufferViews":[)" + views_ +
                           R"(],"accessors":[)" + accessors_ + "]," + members + "}";
        json.resize((json.size() + 3) / 4 * 4, ' ');
        const auto word = [](std::size_t value) { return bytes_of({std::uint32_t(value)}); };
        return "glTF" + word(2) + word(28 + json.size() + data_.size()) + word(json.size()) +
               "JSON" + json + word(data_.size()) + std::string("BIN\0", 4) + data_;
    }

    pipeline::SceneContent import(const std::string& members) {
        return import_valid<pipeline::GltfImporter>(context, "a.glb", glb(members));
    }

    /// A scene of one primitive, which has `members`.
    pipeline::SceneContent import_primitive(const std::string& members) {
        return import(R"("nodes":[{"mesh":0}],"meshes":[{"primitives":[{)" + members + "}]}]");
    }

private:
    std::string data_;
    std::string views_;
    std::string accessors_;
    int view_count_ = 0;
};

}  // namespace galley::test
