// The container of an FBX file: a tree of named records with lists of values, the same for text
// and for binary. Values stay undecoded until they are asked for.
#pragma once

#include <galley/pipeline/array.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace galley::pipeline::fbx {

enum class Encoding : std::uint8_t { text, little_endian, big_endian };

/// A whole file, which outlives its records. A zero byte follows `bytes`.
struct Source {
    std::string_view bytes;
    Encoding encoding = Encoding::text;

    /// Throws ContentError, with the line of `where` if the file is text.
    [[noreturn]] void fail(const char* where, const std::string& cause) const;
    [[noreturn]] void fail(std::string_view where, const std::string& cause) const {
        const char* start = where.data();
        fail(start, cause);
    }

    /// The number at `where` in a binary file.
    template <class Number>
    [[nodiscard]] Number load(const char* where) const noexcept {
        std::array<char, sizeof(Number)> raw{};
        std::memcpy(raw.data(), where, raw.size());
        if (is_foreign()) std::ranges::reverse(raw);
        return std::bit_cast<Number>(raw);
    }
    /// Whether a binary file's byte order differs from this machine's.
    [[nodiscard]] bool is_foreign() const noexcept {
        return (encoding == Encoding::big_endian) != (std::endian::native == std::endian::big);
    }
};

struct Value {
    enum class Kind : std::uint8_t { integer, real, text, array };
    Kind kind = Kind::integer;
    /// A bare letter counts as its character code.
    std::int64_t integer = 0;
    /// Set for integers too.
    double real = 0;
    /// A string's or blob's bytes; for a binary array, all of it from its type code on.
    std::string_view bytes;

    [[nodiscard]] bool is_number() const noexcept { return kind <= Kind::real; }
};

/// Steps through a list of values. Throws ContentError at one that is malformed.
class ValueReader {
public:
    ValueReader(const Source& source, std::string_view values) : source_(&source), rest_(values) {}

    std::optional<Value> next() {
        return source_->encoding == Encoding::text ? next_in_text() : next_in_binary();
    }
    /// The next value's string; empty if it is none.
    std::string_view text() { return next().value_or(Value{}).bytes; }
    /// The next value's number; 0 if it is none.
    double number() { return next().value_or(Value{}).real; }
    [[nodiscard]] std::string_view rest() const noexcept { return rest_; }

private:
    std::optional<Value> next_in_text();
    std::optional<Value> next_in_binary();

    const Source* source_;
    std::string_view rest_;
};

struct Record {
    std::string_view name;
    /// As the file has them.
    std::string_view raw_values;
    const Source* source = nullptr;
    const Record* first_child = nullptr;
    const Record* next_sibling = nullptr;

    [[nodiscard]] ValueReader values() const { return {*source, raw_values}; }

    /// The first child called `wanted`, or null.
    [[nodiscard]] const Record* find(std::string_view wanted) const noexcept;
    /// The children called `wanted`; all of them if it is empty.
    [[nodiscard]] std::vector<const Record*> children(std::string_view wanted = {}) const;

    /// The first value of the child `child`.
    [[nodiscard]] std::string_view text_of(std::string_view child) const;
    [[nodiscard]] double number_of(std::string_view child, double fallback) const;

    /// The numbers of the child `child`, however the file stores them; empty if there is no such
    /// child. `Item` is std::int32_t, float, double, or a glm vector of floats.
    template <class Item>
    [[nodiscard]] Array<Item> array_of(std::string_view child) const;

    /// How many numbers an array in a text file says that it has.
    [[nodiscard]] std::optional<std::size_t> stated_length() const noexcept;
    /// The record that lists the numbers of an array in a text file; null if nothing does.
    [[nodiscard]] const Record* value_list() const noexcept;

    /// One of this record's strings as UTF-8, with the escapes of a text file resolved.
    [[nodiscard]] std::string decode(std::string_view text) const;

    [[noreturn]] void fail(const std::string& cause) const;
};

/// Grows the tree in file order, without recursion.
class RecordTree {
public:
    explicit RecordTree(const Source& source);

    /// Appends a child to the innermost open record.
    Record& add(std::string_view name);
    /// Opens the record that was added last, for children.
    void open();
    void close() noexcept { open_.pop_back(); }
    /// 0 when only the root is open.
    [[nodiscard]] std::size_t depth() const noexcept { return open_.size() - 1; }

    [[nodiscard]] const Record& root() const noexcept { return records_.front(); }

private:
    struct Level {
        Record* parent = nullptr;
        Record* last_child = nullptr;
    };
    std::deque<Record> records_;
    std::vector<Level> open_;
};

/// Each of these returns the file's version, such as 7400.
std::uint32_t read_binary_records(const Source& source, RecordTree& tree);
std::uint32_t read_text_records(const Source& source, RecordTree& tree);

}  // namespace galley::pipeline::fbx
