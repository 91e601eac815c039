#pragma once

#include <span>
#include <string>

namespace galley::exporting {

template <class Item>
void append_all(std::string& file, std::span<Item> items) {
    file.append(reinterpret_cast<const char*>(items.data()), items.size_bytes());
}

template <class Struct>
void append_struct(std::string& file, const Struct& value) {
    append_all(file, std::span(&value, 1));
}

}  // namespace galley::exporting
