#include "export/obj_export.hpp"

#include <galley/pipeline/parallel.hpp>

#include <algorithm>
#include <charconv>
#include <deque>
#include <string>

namespace galley::exporting {
namespace {

/// Vertices or triangles in one task, and in the tasks whose text is held at once.
constexpr std::uint32_t piece_size = 8192;
constexpr std::size_t wave_size = 32 * std::size_t{piece_size};

bool mirrors(const Matrix& m) {
    const auto cofactor = [&m](int a, int b) {
        return double{m[4 + a]} * m[8 + b] - double{m[4 + b]} * m[8 + a];
    };
    return m[0] * cofactor(1, 2) + m[1] * cofactor(2, 0) + m[2] * cofactor(0, 1) < 0;
}

/// How many of each kind of line have been written.
struct Counts {
    std::uint64_t positions = 0;
    std::uint64_t uvs = 0;
    std::uint64_t normals = 0;
};

/// One part at one bone.
struct Instance {
    /// Its `o` line, for the first part of a bone.
    std::string heading;
    ChannelView positions;
    ChannelView normals;
    ChannelView uvs;
    ChannelView morph_rows;
    InfluenceView influences;
    IndexView indices;
    const format::Deformer* morph = nullptr;
    /// Its skin's matrices, or else its bone's one.
    std::span<const Matrix> matrices;
    bool is_skinned = false;
    /// Whether any of `matrices` does.
    bool may_mirror = false;
    Counts before;

    [[nodiscard]] Influences influences_of(std::uint32_t vertex) const {
        return is_skinned ? influences[vertex] : Influences{.weights{1}};
    }

    [[nodiscard]] bool is_mirrored_at(std::uint32_t vertex) const {
        if (!may_mirror || !is_skinned) return may_mirror;
        const Influences all = influences[vertex];
        const std::uint32_t joint =
            all.joints[std::ranges::max_element(all.weights) - all.weights.begin()];
        return joint < matrices.size() && mirrors(matrices[joint]);
    }
};

struct Piece {
    const Instance* instance;
    bool is_triangles;
    std::uint32_t begin;
    std::uint32_t end;
    std::string text;
};

/// Builds the lines of one vertex or triangle.
class Lines {
public:
    void word(std::string_view text) { end_ = std::ranges::copy(text, end_).out; }
    void number(auto value) { end_ = std::to_chars(end_, end_ + 24, value).ptr; }

    void floats(std::string_view keyword, std::span<const float> values) {
        word(keyword);
        for (const float value : values) {
            word(" ");
            // Adding zero drops the sign of a negative zero.
            number(value + 0.0F);
        }
        word("\n");
    }

    void move_to(std::string& text) {
        text.append(buffer_.data(), std::exchange(end_, buffer_.data()));
    }

private:
    std::array<char, 256> buffer_{};
    char* end_ = buffer_.data();
};

class ObjWriter {
public:
    ObjWriter(const Model& model, const ModelGeometry& geometry, const OwnedPose& pose,
              std::size_t lod, const WriteBytes& write)
        : model_(model),
          geometry_(geometry),
          pose_(pose),
          lod_(lod),
          write_(write),
          absolute_(model.bones().size()) {
        model.animation().absolute_transforms(pose.bones, absolute_);
        skins_.reserve(model.animation().skins().size());
        for (const format::Skin& skin : model.animation().skins()) {
            skinning_matrices(skin, absolute_, skins_.emplace_back(skin.joints.size()));
        }
    }

    void write() {
        for (std::uint32_t bone = 0; bone < model_.bones().size(); ++bone) {
            const std::uint32_t mesh = model_.bones()[bone].mesh;
            if (mesh == format::no_index) continue;
            std::string heading = heading_of(bone);
            for (const ModelMeshPart& part : model_.meshes()[mesh].parts) {
                const Instance& instance = add_instance(bone, part, std::exchange(heading, {}));
                add_pieces(instance, false, part.vertex_count);
                add_pieces(instance, true, instance.indices.size() / 3);
            }
        }
        flush();
    }

private:
    [[nodiscard]] std::string heading_of(std::uint32_t bone) const {
        std::string name(model_.bones()[bone].name);
        if (name.empty()) name = "bone" + std::to_string(bone);
        // These would end the line, continue it or start a comment.
        const auto is_syntax = [](unsigned char c) { return c < ' ' || c == '\\' || c == '#'; };
        std::ranges::replace_if(name, is_syntax, '_');
        return "o " + name + '\n';
    }

    const Instance& add_instance(std::uint32_t bone, const ModelMeshPart& part,
                                 std::string heading) {
        Instance& added = instances_.emplace_back(Instance{
            .heading = std::move(heading),
            .positions = geometry_.channel(part, "position"),
            .normals = geometry_.channel(part, "normal"),
            .uvs = geometry_.channel(part, "uv0"),
            .morph_rows = geometry_.channel(part, "morph_row"),
            .influences = {geometry_, part},
            .indices = geometry_.indices(part, lod_),
            .matrices = {&absolute_[bone], 1},
            .before = counts_,
        });
        if (const format::Deformer* deformer = model_.animation().find_deformer(bone)) {
            if (deformer->morph != format::no_index && !added.morph_rows.empty()) {
                added.morph = deformer;
            }
            added.is_skinned = deformer->skin != format::no_index && added.influences.count() > 0;
            if (added.is_skinned) added.matrices = skins_[deformer->skin];
        }
        added.may_mirror = std::ranges::any_of(added.matrices, mirrors);
        counts_.positions += added.positions.size();
        counts_.uvs += added.uvs.size();
        counts_.normals += added.normals.size();
        return added;
    }

    void add_pieces(const Instance& instance, bool is_triangles, std::uint32_t count) {
        for (std::uint32_t begin = 0; begin < count;) {
            const std::uint32_t end = begin + std::min(piece_size, count - begin);
            pieces_.push_back({&instance, is_triangles, begin, end});
            waiting_ += end - std::exchange(begin, end);
            if (waiting_ >= wave_size) flush();
        }
    }

    void flush() {
        pipeline::parallel_for(pieces_.size(), [this](std::size_t index) {
            Piece& piece = pieces_[index];
            piece.text.reserve(std::size_t{piece.end - piece.begin} * 100);
            piece.is_triangles ? print_triangles(piece) : print_vertices(piece);
        });
        for (const Piece& piece : pieces_) write_(piece.text);
        pieces_.clear();
        waiting_ = 0;
        // The last may have more pieces to come.
        while (instances_.size() > 1) instances_.pop_front();
    }

    void print_vertices(Piece& piece) const {
        const Instance& instance = *piece.instance;
        const auto xyz = [](const std::array<float, 4>& v) {
            return format::Vector3{v[0], v[1], v[2]};
        };
        const std::size_t count = instance.is_skinned ? instance.influences.count() : 4;
        if (piece.begin == 0) piece.text += instance.heading;

        Lines lines;
        for (std::uint32_t index = piece.begin; index < piece.end; ++index) {
            DeformedVertex vertex{.position = xyz(instance.positions[index])};
            if (!instance.normals.empty()) vertex.normal = xyz(instance.normals[index]);
            if (instance.morph) {
                vertex =
                    model_.animation().morph_vertex(*instance.morph, pose_.morph_weights,
                                                    instance.morph_rows.integers(index)[0], vertex);
            }
            const Influences all = instance.influences_of(index);
            vertex = skin_vertex(instance.matrices, std::span(all.joints).first(count),
                                 std::span(all.weights).first(count), vertex);

            lines.floats("v", vertex.position);
            if (!instance.uvs.empty()) {
                const auto uv = instance.uvs[index];
                lines.floats("vt", std::array{uv[0], 1 - uv[1]});
            }
            if (!instance.normals.empty()) lines.floats("vn", vertex.normal);
            lines.move_to(piece.text);
        }
    }

    static void print_triangles(Piece& piece) {
        const Instance& instance = *piece.instance;
        const bool has_uvs = !instance.uvs.empty();
        const bool has_normals = !instance.normals.empty();
        Lines lines;
        for (std::size_t triangle = piece.begin; triangle < piece.end; ++triangle) {
            std::array corners{instance.indices[3 * triangle], instance.indices[3 * triangle + 1],
                               instance.indices[3 * triangle + 2]};
            if (instance.is_mirrored_at(corners[0])) std::swap(corners[1], corners[2]);

            lines.word("f");
            for (const std::uint32_t corner : corners) {
                lines.word(" ");
                lines.number(instance.before.positions + corner + 1);
                if (has_uvs || has_normals) lines.word("/");
                if (has_uvs) lines.number(instance.before.uvs + corner + 1);
                if (!has_normals) continue;
                lines.word("/");
                lines.number(instance.before.normals + corner + 1);
            }
            lines.word("\n");
            lines.move_to(piece.text);
        }
    }

    const Model& model_;
    const ModelGeometry& geometry_;
    const OwnedPose& pose_;
    std::size_t lod_;
    const WriteBytes& write_;
    std::vector<Matrix> absolute_;
    std::vector<std::vector<Matrix>> skins_;
    std::deque<Instance> instances_;
    std::vector<Piece> pieces_;
    std::size_t waiting_ = 0;
    Counts counts_;
};

}  // namespace

void write_obj(const Model& model, const ModelGeometry& geometry, const OwnedPose& pose,
               std::size_t lod, const WriteBytes& write) {
    ObjWriter(model, geometry, pose, lod, write).write();
}

}  // namespace galley::exporting
