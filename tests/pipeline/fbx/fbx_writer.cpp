#include "pipeline/fbx/fbx_writer.hpp"

#include "importers/base64.hpp"
#include "importers/fbx/record.hpp"

#include <fmt/core.h>
#include <libdeflate.h>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <cmath>
#include <memory>

namespace galley::test {

using namespace pipeline::fbx;

namespace {

std::string deflate(std::string_view plain) {
    const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
        libdeflate_alloc_compressor(1), &libdeflate_free_compressor);
    std::string packed(libdeflate_zlib_compress_bound(compressor.get(), plain.size()), 0);
    packed.resize(libdeflate_zlib_compress(compressor.get(), plain.data(), plain.size(),
                                           packed.data(), packed.size()));
    return packed;
}

class BinaryWriter {
public:
    BinaryWriter(std::uint32_t version, bool big_endian)
        : version_(version), big_endian_(big_endian) {}

    std::string write(const Record& root) && {
        file_ = std::string("Kaydara FBX Binary  \0\x1a", 22) + (big_endian_ ? '\1' : '\0');
        file_ += bytes_of(version_);
        add_children(root);
        return std::move(file_);
    }

private:
    template <class Number>
    [[nodiscard]] std::string bytes_of(Number number) const {
        auto raw = std::bit_cast<std::array<char, sizeof(Number)>>(number);
        if (big_endian_ != (std::endian::native == std::endian::big)) std::ranges::reverse(raw);
        return {raw.data(), raw.size()};
    }
    [[nodiscard]] std::string word(std::uint64_t number) const {
        return version_ >= 7500 ? bytes_of(number) : bytes_of(static_cast<std::uint32_t>(number));
    }
    [[nodiscard]] std::string counted(std::string_view bytes) const {
        return bytes_of(static_cast<std::uint32_t>(bytes.size())).append(bytes);
    }

    template <class Stored>
    [[nodiscard]] std::string array(char type, const pipeline::Array<double>& numbers) const {
        std::string data;
        for (const double number : numbers) data += bytes_of(static_cast<Stored>(number));
        const bool is_long = numbers.size() > 8;
        return type + bytes_of(static_cast<std::uint32_t>(numbers.size())) +
               bytes_of(std::uint32_t{is_long}) + counted(is_long ? deflate(data) : data);
    }

    [[nodiscard]] std::string array(const Record& record) const {
        const std::string_view name = record.name;
        const auto numbers = record.array_of<double>("a");
        if (name == "KeyTime") return array<std::int64_t>('l', numbers);
        if (name == "KeyValueFloat") return array<float>('f', numbers);
        // The text has the bits of these floats.
        if (name == "KeyAttrDataFloat") return array<std::int32_t>('f', numbers);
        const bool is_whole =
            name.contains("Index") || name.starts_with("KeyAttr") || name == "Materials";
        return is_whole ? array<std::int32_t>('i', numbers) : array<double>('d', numbers);
    }

    [[nodiscard]] std::string scalar(const Value& value, bool is_id) const {
        if (value.kind == Value::Kind::real) return 'D' + bytes_of(value.real);
        if (value.kind == Value::Kind::integer) {
            const auto narrow = static_cast<std::int32_t>(value.integer);
            return is_id || narrow != value.integer ? 'L' + bytes_of(value.integer)
                                                    : 'I' + bytes_of(narrow);
        }
        const std::size_t colons = value.bytes.find("::");
        if (colons == std::string_view::npos) return 'S' + counted(value.bytes);
        return 'S' + counted(fmt::format("{}{}\1{}", value.bytes.substr(colons + 2), '\0',
                                         value.bytes.substr(0, colons)));
    }

    void add_children(const Record& parent) {
        for (const Record* record : parent.children()) {
            add(*record, parent.name == "Objects" || parent.name == "Connections");
        }
        file_ += word(0) + word(0) + word(0) + '\0';
    }

    void add(const Record& record, bool has_ids) {
        std::string values;
        std::size_t count = 0;
        if (record.stated_length()) {
            values = array(record);
            count = 1;
        } else if (record.name == "Content") {
            const pipeline::Bytes image = *pipeline::decode_base64(record.values().text());
            values = 'R' + counted({reinterpret_cast<const char*>(image.data()), image.size()});
            count = 1;
        } else {
            for (ValueReader reader = record.values(); const auto value = reader.next(); ++count) {
                values += scalar(*value, has_ids);
            }
        }
        const std::size_t start = file_.size();
        file_ +=
            word(0) + word(count) + word(values.size()) + static_cast<char>(record.name.size());
        file_.append(record.name).append(values);
        if (count == 0 || (record.first_child != nullptr && !record.stated_length()))
            add_children(record);
        file_.replace(start, word(0).size(), word(file_.size()));
    }

    std::uint32_t version_;
    bool big_endian_;
    std::string file_;
};

/// The arrays of a grid, as text.
struct GridArrays {
    std::string positions;
    std::string uvs;
    std::string polygons;
    std::string uv_indices;
    std::string normals;
};

GridArrays grid_arrays(int side) {
    GridArrays arrays;
    const int row = side + 1;
    std::vector<std::string> normals(static_cast<std::size_t>(row) * row);
    for (int point = 0; point < row * row; ++point) {
        const glm::vec2 place = glm::ivec2(point % row, point / row);
        const glm::vec2 phase = place * glm::vec2(0.11F, 0.07F);
        const glm::dvec3 normal =
            glm::normalize(glm::vec3(-0.33F * std::cos(phase.x), 1, 0.21F * std::sin(phase.y)));
        const double height = 3 * (std::sin(phase.x) + std::cos(phase.y));
        const char* comma = point == 0 ? "" : point % 8 == 0 ? ",\n" : ",";
        arrays.positions += fmt::format("{}{},{:.15g},{}", comma, place.x, height, place.y);
        arrays.uvs += fmt::format("{}{:.15g},{:.15g}", comma, place.x / side, place.y / side);
        normals[point] = fmt::format("{:.15g},{:.15g},{:.15g}", normal.x, normal.y, normal.z);
    }
    for (int quad = 0; quad < side * side; ++quad) {
        const int a = quad / side * row + quad % side;
        const int b = a + row;
        const char* comma = quad == 0 ? "" : ",\n";
        arrays.polygons += fmt::format("{}{},{},{},{}", comma, a, b, b + 1, ~(a + 1));
        arrays.uv_indices += fmt::format("{}{},{},{},{}", comma, a, b, b + 1, a + 1);
        arrays.normals += fmt::format("{}{},{},{},{}", comma, normals[a], normals[b],
                                      normals[b + 1], normals[a + 1]);
    }
    return arrays;
}

}  // namespace

std::string encode_fbx(const std::string& text, FbxEncoding encoding) {
    if (encoding == FbxEncoding::text) return text;
    const Source source{text};
    RecordTree tree(source);
    const std::uint32_t version = read_text_records(source, tree);
    return BinaryWriter(version, encoding == FbxEncoding::big_endian).write(tree.root());
}

std::string grid_fbx(int side, FbxEncoding encoding) {
    const GridArrays arrays = grid_arrays(side);
    const std::int64_t points = std::int64_t{side + 1} * (side + 1);
    const std::int64_t corners = std::int64_t{4} * side * side;
    const std::string text =
        fmt::format(R"(; FBX 7.4.0 project file
FBXHeaderExtension: {{
  FBXVersion: 7400
}}
Objects: {{
  Geometry: 1, "Geometry::grid", "Mesh" {{
    Vertices: *{} {{
      a: {}
    }}
    PolygonVertexIndex: *{} {{
      a: {}
    }}
    LayerElementNormal: 0 {{
      MappingInformationType: "ByPolygonVertex"
      ReferenceInformationType: "Direct"
      Normals: *{} {{
        a: {}
      }}
    }}
    LayerElementUV: 0 {{
      MappingInformationType: "ByPolygonVertex"
      ReferenceInformationType: "IndexToDirect"
      UV: *{} {{
        a: {}
      }}
      UVIndex: *{} {{
        a: {}
      }}
    }}
    Layer: 0 {{
      LayerElement: {{
        Type: "LayerElementNormal"
        TypedIndex: 0
      }}
      LayerElement: {{
        Type: "LayerElementUV"
        TypedIndex: 0
      }}
    }}
  }}
  Model: 2, "Model::grid", "Mesh" {{
    Version: 232
  }}
}}
Connections: {{
  C: "OO",1,2
  C: "OO",2,0
}}
)",
                    3 * points, arrays.positions, corners, arrays.polygons, 3 * corners,
                    arrays.normals, 2 * points, arrays.uvs, corners, arrays.uv_indices);
    return encode_fbx(text, encoding);
}

}  // namespace galley::test
