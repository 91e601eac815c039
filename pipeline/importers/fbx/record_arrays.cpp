// A binary array is a type code, a count, a flag for zlib compression, a size and the data. Text
// has `*count { a: numbers }`. Before version 7 either kind of file lists the numbers one by one.
#include "importers/fbx/record.hpp"

#include <galley/pipeline/parallel.hpp>

#include <fast_float/fast_float.h>
#include <fmt/core.h>
#include <libdeflate.h>
#include <glm/ext/vector_float2.hpp>
#include <glm/ext/vector_float3.hpp>
#include <glm/ext/vector_float4.hpp>

#include <charconv>
#include <memory>
#include <span>
#include <type_traits>

namespace galley::pipeline::fbx {

namespace {

constexpr std::size_t array_header_size = 13;
/// Deflate cannot shrink anything more than this.
constexpr std::uint64_t greatest_deflate_ratio = 1032;
constexpr std::uint64_t largest_array_bytes = std::uint64_t{1} << 32U;
constexpr std::size_t numbers_per_task = std::size_t{1} << 19U;
constexpr std::size_t text_piece_size = std::size_t{1} << 19U;

template <class Scalar, class Stored>
Scalar convert(Stored number) noexcept {
    if constexpr (std::is_integral_v<Scalar> && std::is_floating_point_v<Stored>) {
        // -1 is no valid index anywhere.
        return number > -2147483648.0 && number < 2147483647.0 ? static_cast<Scalar>(number) : -1;
    } else {
        return static_cast<Scalar>(number);
    }
}

template <class Stored, class Scalar>
void convert_all(const Source& source, const char* stored, std::span<Scalar> numbers) {
    const bool is_foreign = source.is_foreign();
    for (Scalar& number : numbers) {
        Stored value{};
        std::memcpy(&value, stored, sizeof value);
        number = convert<Scalar>(is_foreign ? source.load<Stored>(stored) : value);
        stored += sizeof value;
    }
}

/// Makes room for a count of numbers once it is known.
template <class Item, class Scalar>
std::span<Scalar> allocate(const Record& record, Array<Item>& items, std::size_t count) {
    constexpr std::size_t width = sizeof(Item) / sizeof(std::array<Scalar, 1>);
    if (count % width != 0) {
        record.fail(fmt::format("has {} numbers, which is no multiple of {}", count, width));
    }
    items.resize(count / width);
    return {reinterpret_cast<Scalar*>(items.data()), count};
}

void inflate(const Record& record, std::string_view packed, std::span<std::byte> plain) {
    const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)>
        inflater(libdeflate_alloc_decompressor(), &libdeflate_free_decompressor);
    if (!inflater) throw std::bad_alloc();
    if (libdeflate_zlib_decompress(inflater.get(), packed.data(), packed.size(), plain.data(),
                                   plain.size(), nullptr) != LIBDEFLATE_SUCCESS) {
        record.fail("has compressed data that is damaged");
    }
}

template <class Item, class Scalar, class Stored>
Array<Item> read_stored(const Record& record, std::string_view array) {
    const Source source = *record.source;
    const auto count = source.load<std::uint32_t>(array.data() + 1);
    const auto compression = source.load<std::uint32_t>(array.data() + 5);
    const std::string_view data = array.substr(array_header_size);
    const std::uint64_t size = std::uint64_t{count} * sizeof(Stored);
    if (compression > 1) record.fail("is compressed in an unknown way");
    if (size > data.size() * (compression == 1 ? greatest_deflate_ratio : 1)) {
        record.fail(fmt::format("claims {} numbers, more than its data can hold", count));
    }
    if (size > largest_array_bytes) record.fail("is larger than the limit of 4 GiB for an array");

    Array<Item> items;
    if (count == 0) return items;
    const std::span<Scalar> numbers = allocate<Item, Scalar>(record, items, count);
    if (compression == 1 && std::is_same_v<Scalar, Stored> && !source.is_foreign()) {
        inflate(record, data, std::as_writable_bytes(numbers));
        return items;
    }
    Bytes inflated(compression == 1 ? size : 0);
    if (compression == 1) inflate(record, data, inflated);
    const char* stored =
        compression == 1 ? reinterpret_cast<const char*>(inflated.data()) : data.data();
    parallel_ranges(count, numbers_per_task, [&](std::size_t begin, std::size_t end) {
        convert_all<Stored>(source, stored + begin * sizeof(Stored),
                            numbers.subspan(begin, end - begin));
    });
    return items;
}

template <class Item, class Scalar>
Array<Item> read_binary_array(const Record& record, std::string_view array) {
    switch (array.front()) {
        case 'd': return read_stored<Item, Scalar, double>(record, array);
        case 'f': return read_stored<Item, Scalar, float>(record, array);
        case 'i': return read_stored<Item, Scalar, std::int32_t>(record, array);
        case 'l': return read_stored<Item, Scalar, std::int64_t>(record, array);
        default: return read_stored<Item, Scalar, std::uint8_t>(record, array);
    }
}

/// Appends the plain numbers, each followed by a comma, that `text` starts with, and drops them
/// from it. Nearly all of a large text file goes through here.
template <class Scalar>
void take_plain_numbers(std::string_view& text, Array<Scalar>& numbers) {
    const char* at = text.data();
    const char* end = at + text.size();
    while (true) {
        while (at != end && (*at == ',' || static_cast<unsigned char>(*at) <= ' ')) ++at;
        std::conditional_t<std::is_integral_v<Scalar>, Scalar, double> number{};
        const auto parsed = [&] {
            if constexpr (std::is_integral_v<Scalar>) {
                return std::from_chars(at, end, number);
            } else {
                return fast_float::from_chars(at, end, number);
            }
        }();
        if (parsed.ec != std::errc{} || parsed.ptr == end || *parsed.ptr != ',') break;
        numbers.push_back(static_cast<Scalar>(number));
        at = parsed.ptr;
    }
    text = {at, end};
}

template <class Scalar>
Array<Scalar> read_piece(const Record& record, std::string_view piece) {
    const bool is_text = record.source->encoding == Encoding::text;
    Array<Scalar> numbers;
    numbers.reserve(is_text ? std::ranges::count(piece, ',') + 1 : piece.size() / 5);
    while (true) {
        if (is_text) take_plain_numbers(piece, numbers);
        ValueReader reader(*record.source, piece);
        const std::optional<Value> value = reader.next();
        if (!value) return numbers;
        if (!value->is_number()) record.fail("holds something other than numbers");
        numbers.push_back(value->kind == Value::Kind::integer ? convert<Scalar>(value->integer)
                                                              : convert<Scalar>(value->real));
        piece = reader.rest();
    }
}

/// Cuts a list of values where it can be read in parallel.
std::vector<std::string_view> cut_into_pieces(const Record& record) {
    std::string_view list = record.raw_values;
    std::vector<std::string_view> pieces;
    // A comment, which may hold commas too, usually comes only after the last number.
    std::size_t safe_size = std::min(list.find(';'), list.size());
    while (record.source->encoding == Encoding::text) {
        const std::size_t comma = list.find(',', text_piece_size);
        if (comma >= safe_size) break;
        pieces.push_back(list.substr(0, comma + 1));
        list.remove_prefix(comma + 1);
        safe_size -= comma + 1;
    }
    pieces.push_back(list);
    return pieces;
}

template <class Item, class Scalar>
Array<Item> read_list(const Record& record, const Record& list) {
    const std::vector<std::string_view> texts = cut_into_pieces(list);
    std::vector<Array<Scalar>> pieces(texts.size());
    parallel_for(texts.size(),
                 [&](std::size_t i) { pieces[i] = read_piece<Scalar>(record, texts[i]); });

    std::size_t count = 0;
    for (const Array<Scalar>& piece : pieces) count += piece.size();
    Array<Item> items;
    auto out = allocate<Item, Scalar>(record, items, count).begin();
    for (const Array<Scalar>& piece : pieces) out = std::copy(piece.begin(), piece.end(), out);
    return items;
}

}  // namespace

template <class Item>
Array<Item> Record::array_of(std::string_view child) const {
    using Scalar = std::conditional_t<std::is_arithmetic_v<Item>, Item, float>;
    const Record* record = find(child);
    if (record == nullptr) return {};
    if (source->encoding == Encoding::text) {
        const Record* list = record->value_list();
        return list != nullptr ? read_list<Item, Scalar>(*record, *list) : Array<Item>{};
    }
    const std::optional<Value> first = record->values().next();
    if (first && first->kind == Value::Kind::array) {
        return read_binary_array<Item, Scalar>(*record, first->bytes);
    }
    return read_list<Item, Scalar>(*record, *record);
}

std::optional<std::size_t> Record::stated_length() const noexcept {
    const std::size_t star = raw_values.find_first_not_of(" \t\r\n");
    if (star == std::string_view::npos || raw_values[star] != '*') return std::nullopt;
    std::size_t length = 0;
    std::from_chars(raw_values.data() + star + 1, raw_values.data() + raw_values.size(), length);
    return length;
}

const Record* Record::value_list() const noexcept { return stated_length() ? find("a") : this; }

template Array<std::int32_t> Record::array_of(std::string_view) const;
template Array<float> Record::array_of(std::string_view) const;
template Array<double> Record::array_of(std::string_view) const;
template Array<glm::vec2> Record::array_of(std::string_view) const;
template Array<glm::vec3> Record::array_of(std::string_view) const;
template Array<glm::vec4> Record::array_of(std::string_view) const;

}  // namespace galley::pipeline::fbx
