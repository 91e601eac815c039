#include "export/glb/document.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <stdexcept>
#include <vector>

namespace galley::exporting::glb {
namespace {

static_assert(std::endian::native == std::endian::little, "glTF is little-endian");

constexpr std::uint32_t glb_magic = 0x46546c67;
constexpr std::uint32_t json_chunk = 0x4e4f534a;
constexpr std::uint32_t binary_chunk = 0x004e4942;

void pad(std::string& bytes, char filler) { bytes.resize((bytes.size() + 3) / 4 * 4, filler); }

void write_words(const WriteBytes& write, std::initializer_list<std::size_t> words) {
    for (const std::size_t word : words) {
        const auto bytes = std::bit_cast<std::array<char, 4>>(static_cast<std::uint32_t>(word));
        write({bytes.data(), bytes.size()});
    }
}

void check_finite(std::span<const float> values) {
    if (!std::ranges::all_of(values, [](float value) { return std::isfinite(value); })) {
        throw std::runtime_error("the model has a number that is not finite, which glTF forbids");
    }
}

}  // namespace

std::size_t Document::add(const char* array, Json item) {
    Json& items = root_[array];
    items.push_back(std::move(item));
    return items.size() - 1;
}

Json& Document::extension(Json& owner, const std::string& name) {
    extensions_.insert(name);
    Json& object = owner["extensions"][name];
    if (object.is_null()) object = Json::object();
    return object;
}

std::size_t Document::add_view(std::span<const std::byte> bytes, Target target) {
    Json view{{"buffer", 0}, {"byteOffset", buffer_.size()}, {"byteLength", bytes.size()}};
    if (target != Target::none) view["target"] = target;
    buffer_.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    pad(buffer_, '\0');
    return add("bufferViews", std::move(view));
}

std::size_t Document::add_accessor(ComponentType type, std::size_t count, std::size_t width) {
    constexpr std::array names{"SCALAR", "VEC2", "VEC3", "VEC4"};
    return add("accessors", {{"componentType", type},
                             {"count", count},
                             {"type", width == 16 ? "MAT4" : names.at(width - 1)}});
}

std::size_t Document::add_floats(std::span<const float> values, std::size_t width, Target target) {
    check_finite(values);
    const std::size_t view = add_view(std::as_bytes(values), target);
    const std::size_t accessor = add_accessor(ComponentType::float32, values.size() / width, width);
    at("accessors", accessor)["bufferView"] = view;
    return accessor;
}

std::size_t Document::add_integers(std::span<const std::uint32_t> values, std::size_t width,
                                   ComponentType type, Target target) {
    std::size_t view = 0;
    if (type == ComponentType::uint16) {
        const std::vector<std::uint16_t> narrow(values.begin(), values.end());
        view = add_view(std::as_bytes(std::span(narrow)), target);
    } else {
        view = add_view(std::as_bytes(values), target);
    }
    const std::size_t accessor = add_accessor(type, values.size() / width, width);
    at("accessors", accessor)["bufferView"] = view;
    return accessor;
}

std::size_t Document::add_sparse(std::size_t count, std::span<const std::uint32_t> indices,
                                 std::span<const float> values) {
    check_finite(values);
    const std::size_t accessor = add_accessor(ComponentType::float32, count, 3);
    if (indices.empty()) return accessor;
    const std::size_t index_view = add_view(std::as_bytes(indices));
    const std::size_t value_view = add_view(std::as_bytes(values));
    at("accessors", accessor)["sparse"] = {
        {"count", indices.size()},
        {"indices", {{"bufferView", index_view}, {"componentType", ComponentType::uint32}}},
        {"values", {{"bufferView", value_view}}}};
    return accessor;
}

void Document::set_range(std::size_t accessor, std::span<const float> values, std::size_t width) {
    std::vector<float> least(values.begin(), values.begin() + width);
    std::vector<float> most = least;
    for (std::size_t first = 0; first < values.size(); first += width) {
        for (std::size_t i = 0; i < width; ++i) {
            least[i] = std::min(least[i], values[first + i]);
            most[i] = std::max(most[i], values[first + i]);
        }
    }
    at("accessors", accessor)["min"] = numbers(least);
    at("accessors", accessor)["max"] = numbers(most);
}

void Document::write(const WriteBytes& write) {
    if (!extensions_.empty()) root_["extensionsUsed"] = extensions_;
    if (!buffer_.empty()) add("buffers", {{"byteLength", buffer_.size()}});
    std::string text = to_text(root_);
    pad(text, ' ');

    const std::size_t size = 12 + 8 + text.size() + (buffer_.empty() ? 0 : 8 + buffer_.size());
    if (size > UINT32_MAX) throw std::runtime_error("the model is past the 4 GB that a .glb holds");
    write_words(write, {glb_magic, 2, size, text.size(), json_chunk});
    write(text);
    if (buffer_.empty()) return;
    write_words(write, {buffer_.size(), binary_chunk});
    write(buffer_);
}

}  // namespace galley::exporting::glb
