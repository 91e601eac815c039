#include "importers/fbx/textures.hpp"

#include "importers/base64.hpp"

#include <glm/ext/vector_double2.hpp>
#include <glm/ext/vector_float2.hpp>
#include <glm/trigonometric.hpp>

#include <cmath>

namespace galley::pipeline::fbx {

namespace {

constexpr std::array<std::string_view, 2> relative_fields{"RelativeFilename", "RelativeFileName"};
constexpr std::array<std::string_view, 2> absolute_fields{"FileName", "Filename"};

std::string path_in(const Object& object, std::span<const std::string_view> fields) {
    for (const std::string_view field : fields) {
        const std::string_view path = object.record->text_of(field);
        // An empty slot may still name a folder.
        const bool is_file =
            !path.empty() && !path.ends_with('/') && !path.ends_with('\\') && !path.ends_with('.');
        if (is_file) return object.record->decode(path);
    }
    return {};
}

std::string absolute_path_of(const Object& object) {
    const std::string path = path_in(object, absolute_fields);
    return path.empty() ? path_in(object, relative_fields) : path;
}

/// A relative path survives the move to another machine, so it is preferred.
std::string best_path_of(const Object& texture) {
    for (const auto& fields : {relative_fields, absolute_fields}) {
        for (const Object* holder : {&texture, texture.source_of("Video")}) {
            std::string path = holder != nullptr ? path_in(*holder, fields) : std::string{};
            if (!path.empty()) return path;
        }
    }
    return {};
}

const Record* content_of(const Object* video) {
    const Record* content = video != nullptr ? video->record->find("Content") : nullptr;
    return content != nullptr && !content->values().text().empty() ? content : nullptr;
}

/// The bytes may come in several strings, which a text file has in base 64.
Bytes decode_content(const Record& content) {
    Bytes image;
    for (ValueReader parts = content.values(); const std::optional<Value> part = parts.next();) {
        std::optional<Bytes> decoded;
        if (content.source->encoding == Encoding::text) {
            decoded = decode_base64(part->bytes);
            if (!decoded) content.fail("is not base 64");
        }
        const auto bytes =
            decoded ? std::span<const std::byte>(*decoded) : std::as_bytes(std::span(part->bytes));
        image.resize(image.size() + bytes.size());
        std::copy_backward(bytes.begin(), bytes.end(), image.end());
    }
    return image;
}

/// FBX scales, turns and moves UVs whose origin is at the bottom left.
TextureTransform read_transform(const Properties& texture) {
    const glm::dvec2 scale(texture.vector("Scaling", 1));
    const glm::dvec2 scaling_pivot(texture.vector("TextureScalingPivot"));
    const glm::dvec2 rotation_pivot(texture.vector("TextureRotationPivot"));
    const double angle = glm::radians(texture.vector("Rotation").z);
    const bool swapped = texture.flag("UVSwap");

    const glm::dvec2 top_left = swapped ? glm::dvec2(1, 0) : glm::dvec2(0, 1);
    const glm::dvec2 arm = scaling_pivot + scale * (top_left - scaling_pivot) - rotation_pivot;
    const glm::dvec2 moved = glm::dvec2(texture.vector("Translation")) + rotation_pivot +
                             std::cos(angle) * arm + std::sin(angle) * glm::dvec2(-arm.y, arm.x);
    // Swapping u and v is a mirror and a quarter turn.
    const glm::vec2 stretch = swapped ? glm::dvec2(scale.y, -scale.x) : scale;
    return {.offset = {static_cast<float>(moved.x), static_cast<float>(1 - moved.y)},
            .rotation = static_cast<float>(angle + (swapped ? glm::radians(90.0) : 0)),
            .scale = {stretch.x, stretch.y}};
}

format::Wrap read_wrap(const Properties& texture, std::string_view name) {
    return texture.choice(name) == 1 ? format::Wrap::clamp : format::Wrap::repeat;
}

}  // namespace

const Object* image_texture_behind(const Object& texture) {
    constexpr int longest_chain = 16;
    const Object* current = &texture;
    for (int step = 0; step < longest_chain; ++step) {
        if (!best_path_of(*current).empty() || content_of(current->source_of("Video")) != nullptr) {
            return current;
        }
        const auto input = std::ranges::find_if(current->sources, [](const Connection& source) {
            return source.object->is("Texture") || source.object->is("LayeredTexture");
        });
        if (input == current->sources.end()) break;
        current = input->object;
    }
    return nullptr;
}

TextureReader::TextureReader(const ObjectGraph& graph) {
    for (const Object& object : graph.objects()) {
        const Record* content = object.is("Video") ? content_of(&object) : nullptr;
        if (content != nullptr) contents_by_path_.emplace(absolute_path_of(object), content);
    }
}

TextureReference TextureReader::read(const Object& texture) {
    const std::string path = best_path_of(texture);
    return {.file = FileReference{.written = path.empty() ? texture.name : path},
            .embedded = embedded_image(texture),
            .sampler = {.wrap_u = read_wrap(texture.properties, "WrapModeU"),
                        .wrap_v = read_wrap(texture.properties, "WrapModeV")},
            .transform = read_transform(texture.properties)};
}

std::shared_ptr<const Bytes> TextureReader::embedded_image(const Object& texture) {
    const Object* video = texture.source_of("Video");
    const Record* content = content_of(video);
    if (content == nullptr) {
        const auto twin =
            contents_by_path_.find(absolute_path_of(video != nullptr ? *video : texture));
        if (twin == contents_by_path_.end() || twin->first.empty()) return nullptr;
        content = twin->second;
    }
    std::shared_ptr<const Bytes>& image = decoded_[content];
    if (!image) image = std::make_shared<const Bytes>(decode_content(*content));
    return image;
}

}  // namespace galley::pipeline::fbx
