// A binary file is a 27-byte header, records, an empty record and a footer that holds no data.
// A record is the offset of its end, the count and the size of its values, its name, the values,
// and then its children, which an empty record may close.
#include "importers/fbx/record.hpp"

#include <limits>
#include <type_traits>

namespace galley::pipeline::fbx {

namespace {

constexpr std::size_t header_size = 27;
constexpr std::size_t version_offset = 23;
constexpr std::uint32_t first_version_with_64_bit_offsets = 7500;

[[noreturn]] void fail_short(const Source& source) {
    source.fail(source.bytes.data() + source.bytes.size(), "the file is truncated");
}

/// Takes `count` bytes off the front of a list of values.
std::string_view take(const Source& source, std::string_view& rest, std::size_t count) {
    if (count > rest.size()) source.fail(rest, "a value runs past the end of its record");
    const std::string_view taken = rest.substr(0, count);
    rest.remove_prefix(count);
    return taken;
}

template <class Number>
Value take_number(const Source& source, std::string_view& rest) {
    const char* start = rest.data();
    take(source, rest, sizeof(Number));
    const auto number = source.load<Number>(start);
    if constexpr (std::is_integral_v<Number>) {
        return {.integer = number, .real = static_cast<double>(number)};
    } else {
        return {.kind = Value::Kind::real, .real = number};
    }
}

std::string_view take_counted_bytes(const Source& source, std::string_view& rest) {
    return take(source, rest, take_number<std::uint32_t>(source, rest).integer);
}

}  // namespace

std::optional<Value> ValueReader::next_in_binary() {
    if (rest_.empty()) return std::nullopt;
    const std::string_view whole = rest_;
    const char* start = rest_.data();
    rest_.remove_prefix(1);
    switch (*start) {
        case 'B':
        case 'C':
        case 'Z': return take_number<std::uint8_t>(*source_, rest_);
        case 'Y': return take_number<std::int16_t>(*source_, rest_);
        case 'I': return take_number<std::int32_t>(*source_, rest_);
        case 'L': return take_number<std::int64_t>(*source_, rest_);
        case 'F': return take_number<float>(*source_, rest_);
        case 'D': return take_number<double>(*source_, rest_);
        case 'R':
        case 'S':
            return Value{.kind = Value::Kind::text, .bytes = take_counted_bytes(*source_, rest_)};
        case 'b':
        case 'c':
        case 'd':
        case 'f':
        case 'i':
        case 'l':
            take(*source_, rest_, 8);
            take_counted_bytes(*source_, rest_);
            return Value{.kind = Value::Kind::array,
                         .bytes = whole.substr(0, whole.size() - rest_.size())};
        default: source_->fail(start, "a value is of no known type; the file is damaged");
    }
}

std::uint32_t read_binary_records(const Source& source, RecordTree& tree) {
    const std::string_view bytes = source.bytes;
    if (bytes.size() < header_size) fail_short(source);
    const auto version = source.load<std::uint32_t>(bytes.data() + version_offset);
    const std::size_t word_size = version >= first_version_with_64_bit_offsets ? 8 : 4;
    const std::size_t record_header_size = 3 * word_size + 1;
    const auto word_at = [&](const char* where) -> std::uint64_t {
        return word_size == 8 ? source.load<std::uint64_t>(where)
                              : source.load<std::uint32_t>(where);
    };

    std::vector<std::uint64_t> open_ends{std::numeric_limits<std::uint64_t>::max()};
    std::size_t offset = header_size;
    while (true) {
        if (offset == open_ends.back()) {
            open_ends.pop_back();
            tree.close();
            continue;
        }
        if (bytes.size() - offset < record_header_size) fail_short(source);
        const char* header = bytes.data() + offset;
        const std::uint64_t stated_end = word_at(header);
        const std::uint64_t values_size = word_at(header + 2 * word_size);
        const std::size_t name_size = static_cast<unsigned char>(header[3 * word_size]);
        offset += record_header_size;
        if (stated_end == 0 && name_size == 0) {
            if (tree.depth() == 0) return version;
            offset = open_ends.back();
            continue;
        }

        if (stated_end > bytes.size() || values_size > bytes.size()) fail_short(source);
        const std::uint64_t values_end = offset + name_size + values_size;
        // Some exporters leave the end of a record without children at 0.
        const std::uint64_t end = stated_end == 0 ? values_end : stated_end;
        if (values_end > bytes.size()) fail_short(source);
        if (values_end > end || end > open_ends.back()) {
            source.fail(header, "a record's sizes contradict each other; the file is damaged");
        }
        tree.add(bytes.substr(offset, name_size)).raw_values =
            bytes.substr(offset + name_size, values_size);
        offset = values_end;
        if (end > values_end) {
            tree.open();
            open_ends.push_back(end);
        }
    }
}

}  // namespace galley::pipeline::fbx
