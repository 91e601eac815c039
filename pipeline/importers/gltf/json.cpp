#include "importers/gltf/json.hpp"

#include <galley/pipeline/content_error.hpp>

#include <fmt/core.h>
#include <simdjson.h>

#include <bit>
#include <cmath>
#include <limits>

namespace galley::pipeline::gltf {

using simdjson::dom::element;

struct JsonAccess {
    static element of(const Json& json) { return std::bit_cast<element>(json.element_); }

    static void set(Json& json, element value) {
        json.element_ = {};
        if (!value.is_null()) json.element_ = std::bit_cast<decltype(json.element_)>(value);
    }

    template <class Value>
    static Value as(const Json& json, std::string_view fault) {
        if (json.element_[0] == 0) json.fail("is missing");
        Value value{};
        if (of(json).get(value) != simdjson::SUCCESS) json.fail(fault);
        return value;
    }
};

Json::Type Json::type() const noexcept {
    if (element_[0] == 0) return Type::missing;
    switch (JsonAccess::of(*this).type()) {
        case simdjson::dom::element_type::ARRAY: return Type::array;
        case simdjson::dom::element_type::OBJECT: return Type::object;
        case simdjson::dom::element_type::STRING: return Type::text;
        case simdjson::dom::element_type::BOOL: return Type::flag;
        default: return Type::number;
    }
}

Json Json::operator[](std::string_view key) const {
    Json member = *this;
    member.key_ = key;
    member.element_ = {};
    if (!*this) return member;
    element value;
    const auto object = JsonAccess::as<simdjson::dom::object>(*this, "must be an object");
    if (object.at_key(key).get(value) == simdjson::SUCCESS) JsonAccess::set(member, value);
    return member;
}

std::vector<Json> Json::items() const {
    std::vector<Json> items;
    if (!*this) return items;
    const auto array = JsonAccess::as<simdjson::dom::array>(*this, "must be an array");
    items.reserve(array.size());
    for (const element value : array) {
        Json& item = items.emplace_back(*this);
        JsonAccess::set(item, value);
        if (!list_.empty()) continue;
        item.list_ = key_;
        item.item_ = items.size() - 1;
        item.key_ = {};
    }
    return items;
}

std::vector<Json> Json::members() const {
    std::vector<Json> members;
    if (!*this) return members;
    const auto object = JsonAccess::as<simdjson::dom::object>(*this, "must be an object");
    members.reserve(object.size());
    for (const auto [key, value] : object) {
        if (value.is_null()) continue;
        JsonAccess::set(members.emplace_back(*this), value);
        members.back().key_ = key;
    }
    return members;
}

bool Json::flag(bool fallback) const {
    return *this ? JsonAccess::as<bool>(*this, "must be true or false") : fallback;
}

double Json::number() const { return JsonAccess::as<double>(*this, "must be a number"); }

float Json::number(float fallback) const {
    if (!*this) return fallback;
    const double value = number();
    if (std::abs(value) > std::numeric_limits<float>::max()) fail("is too large");
    return static_cast<float>(value);
}

std::uint64_t Json::whole() const {
    const double value = number();
    if (value < 0 || value > 0x1p53 ||
        static_cast<double>(static_cast<std::int64_t>(value)) != value) {
        fail(fmt::format("must be a whole number from 0, not {}", value));
    }
    return static_cast<std::uint64_t>(value);
}

std::size_t Json::index(std::size_t size) const {
    const std::uint64_t value = whole();
    if (value >= size) fail(fmt::format("has the index {}, into a list of {}", value, size));
    return value;
}

std::string_view Json::text() const {
    return JsonAccess::as<std::string_view>(*this, "must be a string");
}

void Json::read_numbers(std::span<float> values) const {
    if (!*this) return;
    const std::vector<Json> numbers = items();
    if (numbers.size() != values.size()) fail(fmt::format("must have {} numbers", values.size()));
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (!numbers[i]) fail("holds a value that is not a number");
        values[i] = numbers[i].number(0);
    }
}

std::string Json::minified() const { return *this ? simdjson::minify(JsonAccess::of(*this)) : ""; }

void Json::fail(std::string_view fault) const {
    std::string path = list_.empty() ? "" : fmt::format("{}[{}]", list_, item_);
    if (!key_.empty()) path += fmt::format("{}`{}`", path.empty() ? "" : ": ", key_);
    throw ContentError(fmt::format("{} {}", path, fault));
}

struct JsonDocument::Parsed {
    simdjson::dom::document document;
};

JsonDocument::JsonDocument(std::string_view text) : parsed_(std::make_unique<Parsed>()) {
    if (text.empty()) throw ContentError("the glTF has no JSON");
    simdjson::dom::parser parser;
    element root;
    const auto error =
        parser.parse_into_document(parsed_->document, text.data(), text.size()).get(root);
    if (error == simdjson::DEPTH_ERROR) {
        throw ContentError(fmt::format("the glTF's JSON is nested past the limit of {} levels",
                                       parser.max_depth()));
    }
    if (error != simdjson::SUCCESS) {
        throw ContentError(fmt::format("the glTF's JSON is damaged or cut short: {}",
                                       simdjson::error_message(error)));
    }
    if (!root.is_object()) throw ContentError("the JSON is not a glTF document");
    JsonAccess::set(root_, root);
}

JsonDocument::~JsonDocument() = default;

}  // namespace galley::pipeline::gltf
