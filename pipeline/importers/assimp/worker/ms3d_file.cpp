#include "importers/assimp/worker/ms3d_file.hpp"

#include <galley/pipeline/content_error.hpp>

#include "importers/assimp/worker/words.hpp"

namespace galley::pipeline::assimp {

namespace {

class Fields {
public:
    explicit Fields(std::string_view bytes) : rest_(bytes) {}

    [[nodiscard]] bool at_end() const { return rest_.empty(); }

    std::string_view take(std::uint64_t size) {
        if (size > rest_.size()) throw ContentError("the file is cut short: it ends inside a list");
        const std::string_view taken = rest_.substr(0, size);
        rest_.remove_prefix(size);
        return taken;
    }

    std::uint64_t number(std::size_t size) {
        std::string_view field = take(size);
        return take_binary(field, size).value_or(0);
    }

private:
    std::string_view rest_;
};

/// Of groups, materials and joints, each with an index, and then of the model.
void take_comments(Fields& fields) {
    for (const std::size_t index_size : {4, 4, 4, 0}) {
        for (std::uint64_t left = fields.number(4); left > 0; --left) {
            fields.take(index_size);
            fields.take(fields.number(4));
        }
    }
}

}  // namespace

void check_ms3d(std::string_view bytes) {
    constexpr std::string_view magic = "MS3D000000";
    constexpr std::uint64_t vertex = 15, triangle = 70, material = 361, key = 16;
    constexpr std::uint64_t group_head = 33, joint_head = 89, timing = 12;
    if (!bytes.starts_with(magic)) return;
    Fields fields(bytes);
    fields.take(magic.size() + 4);
    const std::uint64_t vertices = fields.number(2);
    fields.take(vertices * vertex);
    fields.take(fields.number(2) * triangle);
    for (std::uint64_t left = fields.number(2); left > 0; --left) {
        fields.take(group_head);
        fields.take(2 * fields.number(2) + 1);
    }
    fields.take(fields.number(2) * material + timing);
    for (std::uint64_t left = fields.number(2); left > 0; --left) {
        fields.take(joint_head);
        const std::uint64_t rotations = fields.number(2);
        fields.take((rotations + fields.number(2)) * key);
    }

    // What follows may be left out. Each part begins with its version.
    if (fields.at_end() || fields.number(4) != 1) return;
    take_comments(fields);
    const std::uint64_t version = fields.at_end() ? 0 : fields.number(4);
    if (version >= 1 && version <= 3) fields.take(vertices * (2 + 4 * version));
}

}  // namespace galley::pipeline::assimp
