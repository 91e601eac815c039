// The reading half of the `serialize` field lists in galley/format.
#pragma once

#include <galley/arena.hpp>
#include <galley/format/block.hpp>
#include <galley/format/property.hpp>
#include <galley/result.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <type_traits>

namespace galley {

/// Reads little-endian fields from untrusted bytes. Every count is held against the bytes that
/// remain before anything is allocated, every enum is known, and every `format::Block` lies inside
/// the file's data. After a failure it reads nothing more.
class ArchiveReader {
public:
    /// Strings will point into `bytes`, and spans into `arena`. Fixed-size fields need no arena.
    explicit ArchiveReader(std::span<const std::byte> bytes, Arena* arena = nullptr,
                           std::uint64_t data_size = 0) noexcept
        : rest_(bytes), arena_(arena), data_size_(data_size) {}

    template <class... Fields>
    void operator()(Fields&... fields) noexcept {
        (read(fields), ...);
    }

    /// The first failure, if there was one.
    Result<> status() const noexcept;

private:
    /// Adds up the fewest bytes that a type's fields can take.
    struct LeastSize {
        std::size_t total = 0;

        template <class... Fields>
        void operator()(Fields&... fields) noexcept {
            (add(fields), ...);
        }
        template <class T>
        void add(T& field) noexcept {
            if constexpr (std::is_scalar_v<T>) {
                total += sizeof(T);
            } else if constexpr (requires { field.serialize(*this); }) {
                field.serialize(*this);
            } else if constexpr (requires { std::tuple_size<T>::value; }) {
                for (auto& item : field) add(item);
            } else {
                total += sizeof(std::uint64_t);
            }
        }
    };

    template <class T>
        requires std::is_arithmetic_v<T>
    void read(T& number) noexcept {
        if (rest_.size() < sizeof(T)) return fail_short();
        std::array<std::byte, sizeof(T)> bytes;
        std::memcpy(bytes.data(), rest_.data(), sizeof(T));
        if constexpr (std::endian::native == std::endian::big) std::ranges::reverse(bytes);
        number = std::bit_cast<T>(bytes);
        rest_ = rest_.subspan(sizeof(T));
    }

    template <class T>
        requires std::is_enum_v<T>
    void read(T& value) noexcept {
        std::underlying_type_t<T> stored{};
        read(stored);
        if (!is_known(T{stored})) return fail_unknown();
        value = T{stored};
    }

    template <class T, std::size_t count>
    void read(std::array<T, count>& items) noexcept {
        for (T& item : items) read(item);
    }

    template <class T>
    void read(std::span<const T>& items) noexcept {
        LeastSize least;
        T sample{};
        least.add(sample);
        std::span<T> filled;
        if (!arena_->make_array(filled, read_count(least.total))) return fail(out_of_memory);
        for (T& item : filled) read(item);
        items = filled;
    }

    template <class T>
        requires requires(T value, ArchiveReader archive) { value.serialize(archive); }
    void read(T& value) noexcept {
        value.serialize(*this);
    }

    void read(bool& value) noexcept;
    void read(std::string_view& text) noexcept;
    void read(format::Block& block) noexcept;
    void read(format::Property& property) noexcept;
    std::size_t read_count(std::size_t least_item_size) noexcept;
    void fail(const Error& error) noexcept;
    void fail_short() noexcept;
    void fail_unknown() noexcept;

    std::span<const std::byte> rest_;
    Arena* arena_;
    std::uint64_t data_size_;
    const char* failure_ = nullptr;
    ErrorCode failure_code_ = ErrorCode::corrupt;
};

}  // namespace galley
