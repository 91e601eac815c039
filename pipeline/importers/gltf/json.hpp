// Checked access to a glTF's JSON. An error names the object and the member at fault.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace galley::pipeline::gltf {

/// A value of a `JsonDocument`, or a missing one. A member that is null counts as missing.
/// Reading a value as another type throws ContentError, as does a missing one with no fallback.
class Json {
public:
    enum class Type : std::uint8_t { missing, flag, number, text, array, object };

    [[nodiscard]] Type type() const noexcept;
    explicit operator bool() const noexcept { return type() != Type::missing; }

    /// Every member of a missing value is missing. `key` must outlive the result.
    Json operator[](std::string_view key) const;
    [[nodiscard]] Json extension(std::string_view name) const {
        return (*this)["extensions"][name];
    }
    /// Of a member.
    [[nodiscard]] std::string_view key() const noexcept { return key_; }

    /// Both are empty for a missing value.
    [[nodiscard]] std::vector<Json> items() const;
    [[nodiscard]] std::vector<Json> members() const;

    [[nodiscard]] bool flag(bool fallback) const;
    [[nodiscard]] double number() const;
    [[nodiscard]] float number(float fallback) const;
    /// From 0 to 2^53.
    [[nodiscard]] std::uint64_t whole() const;
    [[nodiscard]] std::uint64_t whole(std::uint64_t fallback) const {
        return *this ? whole() : fallback;
    }
    /// Into a list of `size` items.
    [[nodiscard]] std::size_t index(std::size_t size) const;
    [[nodiscard]] std::string_view text() const;
    [[nodiscard]] std::string_view text(std::string_view fallback) const {
        return *this ? text() : fallback;
    }
    /// An array of exactly `values.size()` numbers. A missing one leaves `values` as they are.
    void read_numbers(std::span<float> values) const;

    /// The item of `list` that this index names.
    template <class Item>
    [[nodiscard]] const Item& in(const std::vector<Item>& list) const {
        return list[index(list.size())];
    }

    /// The value as compact JSON text.
    [[nodiscard]] std::string minified() const;

    /// Throws ContentError. `fault` follows the value's path, as in "must be a number".
    [[noreturn]] void fail(std::string_view fault) const;

private:
    friend class JsonDocument;
    friend struct JsonAccess;

    /// The parser's handle, kept opaque because its header is slow to compile.
    std::array<std::uintptr_t, 2> element_{};
    /// The top-level list and the item of it that hold the value.
    std::string_view list_;
    std::size_t item_ = 0;
    std::string_view key_;
};

class JsonDocument {
public:
    /// Throws ContentError unless `text` is a JSON object.
    explicit JsonDocument(std::string_view text);
    JsonDocument(const JsonDocument&) = delete;
    JsonDocument& operator=(const JsonDocument&) = delete;
    ~JsonDocument();

    [[nodiscard]] const Json& root() const noexcept { return root_; }

private:
    struct Parsed;
    std::unique_ptr<Parsed> parsed_;
    Json root_;
};

}  // namespace galley::pipeline::gltf
