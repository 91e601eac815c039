// The writing half of the `serialize` field lists. Apart from cooked_writer.hpp because cereal is
// slow to compile.
#pragma once

#include <galley/pipeline/cooked_writer.hpp>

#include <cereal/archives/portable_binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/common.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>

#include <span>
#include <sstream>
#include <string_view>

namespace cereal {

inline void save(PortableBinaryOutputArchive& archive, const std::string_view& text) {
    archive(make_size_tag(static_cast<size_type>(text.size())));
    archive(binary_data(text.data(), text.size()));
}

template <class T>
void save(PortableBinaryOutputArchive& archive, const std::span<const T>& items) {
    archive(make_size_tag(static_cast<size_type>(items.size())));
    for (const T& item : items) archive(item);
}

}  // namespace cereal

namespace galley::pipeline {

/// `value` as a little-endian portable archive.
template <class Value>
std::string to_archive(const Value& value) {
    using Archive = cereal::PortableBinaryOutputArchive;
    std::ostringstream stream;
    Archive archive(stream, Archive::Options::LittleEndian());
    archive(value);
    return std::move(stream).str();
}

/// `Section` has a constant `tag` and a `serialize` over numbers, enums, `std::array`s,
/// `std::string_view`s, `std::span`s of const items, and structs of the same.
template <class Section>
void write_section(CookedWriter& file, const Section& section) {
    file.add_section(Section::tag, to_archive(section));
}

}  // namespace galley::pipeline
