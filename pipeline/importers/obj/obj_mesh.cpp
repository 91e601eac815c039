#include "importers/obj/obj_mesh.hpp"

#include <galley/pipeline/parallel.hpp>

#include "importers/common/polygon_list.hpp"
#include "importers/common/used_indices.hpp"

#include <algorithm>
#include <numeric>

namespace galley::pipeline::obj {

namespace {

/// Sets each of `values` to `list[index(i)]`, or to zero for `no_element`.
template <class T>
void gather(std::span<T> values, const Array<T>& list, const auto& index) {
    parallel_ranges(values.size(), 65536, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            const std::uint32_t source = index(i);
            values[i] = source == no_element ? T(0) : list[source];
        }
    });
}

/// What makes corners one vertex. The position is the mesh's; the other indices are the file's.
struct Vertex {
    std::uint32_t position = 0;
    std::uint32_t uv = 0;
    std::uint32_t normal = 0;
    std::uint32_t smoothing_group = 0;

    bool operator==(const Vertex&) const = default;
};

/// Finds equal vertices through the position that they share.
class VertexTable {
public:
    explicit VertexTable(std::size_t positions) : latest_(positions, no_element) {}

    /// The search is short, so that a fan's hub costs no more than any other position. Welding
    /// merges what it misses.
    std::uint32_t add(const Vertex& vertex) {
        std::uint32_t& latest = latest_[vertex.position];
        std::uint32_t candidate = latest;
        for (int tries = 0; candidate != no_element && tries < 12; ++tries) {
            if (vertices_[candidate] == vertex) return candidate;
            candidate = earlier_[candidate];
        }
        earlier_.push_back(latest);
        latest = static_cast<std::uint32_t>(vertices_.size());
        vertices_.push_back(vertex);
        return latest;
    }

    [[nodiscard]] std::span<const Vertex> vertices() const { return vertices_; }

    void restart(std::size_t corners) {
        for (const Vertex& vertex : vertices_) latest_[vertex.position] = no_element;
        vertices_.clear();
        earlier_.clear();
        vertices_.reserve(corners);
        earlier_.reserve(corners);
    }

private:
    Array<std::uint32_t> latest_;
    Array<std::uint32_t> earlier_;
    Array<Vertex> vertices_;
};

class MeshMaker {
public:
    explicit MeshMaker(ObjFile& file) : file_(file) {}

    MeshContent make(std::span<const FaceSet> sets) {
        Array<std::uint32_t> corners = take_corners(sets);
        used_ = renumber_used(corners);
        mesh_.positions.resize(used_.size());
        gather(std::span(mesh_.positions), file_.positions,
               [&](std::size_t i) { return used_[i]; });

        if (sets.size() == 1 && file_.indexing[uv_list] != Indexing::listed &&
            file_.indexing[normal_list] != Indexing::listed && !needs_groups(sets[0])) {
            add_geometry(sets[0], vertex_per_position(), std::move(corners));
            return std::move(mesh_);
        }
        VertexTable table(used_.size());
        std::span<const std::uint32_t> remaining = corners;
        for (const FaceSet& set : sets) {
            IndexCollection indices = share_vertices(set, remaining, table);
            remaining = remaining.subspan(indices.size());
            add_geometry(set, vertex_content(table.vertices(), needs_groups(set)),
                         std::move(indices));
        }
        return std::move(mesh_);
    }

private:
    [[nodiscard]] bool has_every_face(const FaceSet& set) const {
        return total(set, &FaceRun::faces) == file_.face_sizes.size();
    }

    static std::size_t total(const FaceSet& set, std::size_t FaceRun::* count) {
        std::size_t sum = 0;
        for (const FaceRun& run : set.runs) sum += run.*count;
        return sum;
    }

    Array<std::uint32_t> take_corners(std::span<const FaceSet> sets) {
        Array<std::uint32_t>& all = file_.corners[position_list];
        if (has_every_face(sets[0])) return std::move(all);
        std::size_t count = 0;
        for (const FaceSet& set : sets) count += total(set, &FaceRun::corners);
        Array<std::uint32_t> corners(count);
        std::uint32_t* next = corners.data();
        for (const FaceSet& set : sets) {
            for (const FaceRun& run : set.runs) {
                next = std::copy_n(all.data() + run.first_corner, run.corners, next);
            }
        }
        return corners;
    }

    /// Smoothing groups matter only to corners that have no normal.
    [[nodiscard]] bool needs_groups(const FaceSet& set) const {
        if (!set.runs.back().smoothing_group) return false;
        if (file_.indexing[normal_list] != Indexing::listed) {
            return file_.indexing[normal_list] == Indexing::absent;
        }
        return std::ranges::any_of(set.runs, [&](const FaceRun& run) {
            const auto normals =
                std::span(file_.corners[normal_list]).subspan(run.first_corner, run.corners);
            return std::ranges::contains(normals, no_element);
        });
    }

    [[nodiscard]] std::uint32_t element(List list, std::size_t corner,
                                        std::uint32_t position) const {
        if (file_.indexing[list] == Indexing::listed) return file_.corners[list][corner];
        return file_.indexing[list] == Indexing::absent ? no_element : used_[position];
    }

    IndexCollection share_vertices(const FaceSet& set, std::span<const std::uint32_t> positions,
                                   VertexTable& table) const {
        constexpr std::uint32_t first_flat_group = 0x80000000;
        const bool grouped = needs_groups(set);
        IndexCollection indices(total(set, &FaceRun::corners));
        table.restart(indices.size());
        std::size_t next = 0;
        for (const FaceRun& run : set.runs) {
            std::size_t corner = run.first_corner;
            for (std::size_t face = run.first_face; face < run.first_face + run.faces; ++face) {
                std::uint32_t group = grouped ? run.smoothing_group.value_or(0) : 1;
                if (group == 0) group = first_flat_group + static_cast<std::uint32_t>(face);
                for (std::uint32_t i = 0; i < file_.face_sizes[face]; ++i, ++corner, ++next) {
                    const std::uint32_t position = positions[next];
                    indices[next] = table.add({position, element(uv_list, corner, position),
                                               element(normal_list, corner, position), group});
                }
            }
        }
        return indices;
    }

    [[nodiscard]] VertexContent vertex_per_position() const {
        VertexContent content;
        content.position_indices.resize(used_.size());
        std::iota(content.position_indices.begin(), content.position_indices.end(), 0U);
        const auto same = [&](std::size_t i) { return used_[i]; };
        if (file_.indexing[normal_list] == Indexing::as_positions) {
            gather(content.add<glm::vec3>(channel::normal), file_.normals, same);
        }
        if (file_.indexing[uv_list] == Indexing::as_positions) {
            gather(content.add<glm::vec2>(channel::uv(0)), file_.uvs, same);
        }
        return content;
    }

    [[nodiscard]] VertexContent vertex_content(std::span<const Vertex> vertices,
                                               bool grouped) const {
        VertexContent content;
        content.position_indices.resize(vertices.size());
        std::ranges::transform(vertices, content.position_indices.begin(), &Vertex::position);
        const auto is_given = [](std::uint32_t index) { return index != no_element; };
        if (std::ranges::any_of(vertices, is_given, &Vertex::normal)) {
            gather(content.add<glm::vec3>(channel::normal), file_.normals,
                   [&](std::size_t i) { return vertices[i].normal; });
        }
        if (std::ranges::any_of(vertices, is_given, &Vertex::uv)) {
            gather(content.add<glm::vec2>(channel::uv(0)), file_.uvs,
                   [&](std::size_t i) { return vertices[i].uv; });
        }
        if (grouped) {
            std::ranges::transform(vertices,
                                   content.add<std::uint32_t>(channel::smoothing_group).begin(),
                                   &Vertex::smoothing_group);
        }
        return content;
    }

    void add_geometry(const FaceSet& set, VertexContent vertices, IndexCollection corners) {
        if (!file_.colors.empty()) {
            gather(vertices.add<glm::vec4>(channel::color(0)), file_.colors,
                   [&](std::size_t i) { return used_[vertices.position_indices[i]]; });
        }
        Array<std::uint32_t> own_sizes;
        if (!has_every_face(set)) {
            for (const FaceRun& run : set.runs) {
                const std::uint32_t* first = file_.face_sizes.data() + run.first_face;
                own_sizes.insert(own_sizes.end(), first, first + run.faces);
            }
        }
        GeometryContent& geometry = mesh_.geometries.emplace_back();
        geometry.indices = triangulate_polygons(mesh_.positions, vertices,
                                                own_sizes.empty() ? file_.face_sizes : own_sizes,
                                                std::move(corners));
        if (vertices.find(channel::smoothing_group) != nullptr) {
            geometry.smoothing = Smoothing::by_group;
        }
        geometry.vertices = std::move(vertices);
        geometry.material = set.material;
    }

    ObjFile& file_;
    MeshContent mesh_;
    /// The file's index of each of the mesh's positions.
    Array<std::uint32_t> used_;
};

}  // namespace

MeshContent build_mesh(ObjFile& file, std::span<const FaceSet> sets) {
    return MeshMaker(file).make(sets);
}

}  // namespace galley::pipeline::obj
