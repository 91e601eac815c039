#include "importers/fbx/properties.hpp"

#include <cmath>

namespace galley::pipeline::fbx {

namespace {

Property read_property(const Record& record, bool has_subtype) {
    ValueReader values = record.values();
    Property property{.name = values.text(), .type = values.text()};
    if (has_subtype) values.next();
    property.is_user = values.text().contains('U');
    while (const std::optional<Value> value = values.next()) {
        if (!value->is_number()) {
            property.text = value->bytes;
            break;
        }
        if (property.number_count == property.numbers.size()) break;
        property.numbers[property.number_count++] = value->real;
    }
    return property;
}

}  // namespace

Properties::Properties(const Record& owner, const Properties* defaults)
    : owner_(&owner), defaults_(defaults) {
    const Record* modern = owner.find("Properties70");
    const Record* list = modern != nullptr ? modern : owner.find("Properties60");
    if (list == nullptr) return;
    const std::vector<const Record*> records = list->children();
    own_.reserve(records.size());
    for (const Record* record : records) own_.push_back(read_property(*record, modern != nullptr));
}

const Property* Properties::find_own(std::string_view name) const noexcept {
    // Of two with one name, the later counts.
    const auto found = std::ranges::find(own_.rbegin(), own_.rend(), name, &Property::name);
    return found != own_.rend() ? &*found : nullptr;
}

const Property* Properties::find(std::string_view name) const noexcept {
    const Property* found = find_own(name);
    return found == nullptr && defaults_ != nullptr ? defaults_->find_own(name) : found;
}

double Properties::number(std::string_view name, double fallback) const noexcept {
    return vector(name, fallback).x;
}

bool Properties::flag(std::string_view name, bool fallback) const noexcept {
    return number(name, fallback ? 1 : 0) != 0;
}

int Properties::choice(std::string_view name, int fallback) const noexcept {
    const double value = number(name, fallback);
    return std::abs(value) < 1000 ? static_cast<int>(value) : -1;
}

glm::dvec3 Properties::vector(std::string_view name, double fallback) const noexcept {
    const Property* found = find(name);
    if (found == nullptr || found->number_count == 0) return glm::dvec3(fallback);
    const std::array<double, 4>& numbers = found->numbers;
    return found->number_count < 3 ? glm::dvec3(numbers[0])
                                   : glm::dvec3(numbers[0], numbers[1], numbers[2]);
}

std::string Properties::text(std::string_view name) const {
    const Property* found = find(name);
    return found != nullptr && found->text ? owner_->decode(*found->text) : std::string{};
}

void Properties::pass_on(const Property& property, OpaqueData& data) const {
    const std::span<const double> numbers(property.numbers.data(), property.number_count);
    if ((numbers.empty() && !property.text) || property.type == "Blob") return;
    OpaqueValue& value = data[owner_->decode(property.name)];
    if (numbers.empty()) {
        value = owner_->decode(*property.text);
    } else if (numbers.size() > 1) {
        value = std::vector<double>(numbers.begin(), numbers.end());
    } else if (property.type == "bool" || property.type == "Bool") {
        value = numbers[0] != 0;
    } else {
        value = numbers[0];
    }
}

}  // namespace galley::pipeline::fbx
