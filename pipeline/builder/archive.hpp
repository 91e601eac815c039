// The encoding of build records and cache entries: the fields of each `serialize` list, bare and
// little-endian, with a 32-bit count before a string or a vector. Unlike cereal's, this reader
// trusts no count.
#pragma once

#include <galley/pipeline/setting_value.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace galley::pipeline::builder {

class DamagedData : public std::runtime_error {
public:
    DamagedData() : std::runtime_error("the file is damaged") {}
};

template <class T>
concept Scalar = std::is_arithmetic_v<T> || std::is_enum_v<T>;

class Encoder {
public:
    std::string bytes;

    template <class... Fields>
    void operator()(const Fields&... fields) {
        (put(fields), ...);
    }

private:
    template <Scalar T>
    void put(const T& value) {
        auto stored = std::bit_cast<std::array<char, sizeof(T)>>(value);
        if constexpr (std::endian::native == std::endian::big) std::ranges::reverse(stored);
        bytes.append(stored.data(), stored.size());
    }
    template <class T>
    void put(const T& value) {
        const_cast<T&>(value).serialize(*this);
    }
    template <class T>
    void put(const std::vector<T>& items) {
        put(static_cast<std::uint32_t>(items.size()));
        for (const T& item : items) put(item);
    }
    template <class T>
    void put(const std::optional<T>& item) {
        put(item.has_value());
        if (item) put(*item);
    }
    template <class First, class Second>
    void put(const std::pair<First, Second>& pair) {
        (*this)(pair.first, pair.second);
    }
    void put(const std::string_view& text);
    void put(const std::string& text) { put(std::string_view(text)); }
    void put(const SettingValue& value);
};

/// Throws DamagedData. A `string_view` that it reads points into its input. It does not check an
/// enum's value.
class Decoder {
public:
    explicit Decoder(std::string_view bytes) : rest_(bytes) {}

    template <class... Fields>
    void operator()(Fields&... fields) {
        (get(fields), ...);
    }

    template <class T>
    T next() {
        T value{};
        get(value);
        return value;
    }

    std::string_view take(std::uint64_t size) {
        if (size > rest_.size()) throw DamagedData();
        return std::exchange(rest_, rest_.substr(size)).substr(0, size);
    }

    [[nodiscard]] bool at_end() const { return rest_.empty(); }

private:
    template <Scalar T>
    void get(T& value) {
        std::array<char, sizeof(T)> stored{};
        std::copy_n(take(sizeof(T)).begin(), sizeof(T), stored.begin());
        if constexpr (std::endian::native == std::endian::big) std::ranges::reverse(stored);
        value = std::bit_cast<T>(stored);
    }
    template <class T>
    void get(T& value) {
        value.serialize(*this);
    }
    template <class T>
    void get(std::vector<T>& items) {
        for (auto count = next<std::uint32_t>(); count > 0; --count) get(items.emplace_back());
    }
    template <class T>
    void get(std::optional<T>& item) {
        if (next<bool>()) item = next<T>();
    }
    template <class First, class Second>
    void get(std::pair<First, Second>& pair) {
        (*this)(pair.first, pair.second);
    }
    void get(bool& flag) { flag = next<std::uint8_t>() != 0; }
    void get(std::string_view& text) { text = take(next<std::uint32_t>()); }
    void get(std::string& text) { text = next<std::string_view>(); }
    void get(SettingValue& value);

    std::string_view rest_;
    int depth_ = 0;
};

template <class... Fields>
std::string encode(const Fields&... fields) {
    Encoder encoder;
    encoder(fields...);
    return std::move(encoder.bytes);
}

template <class T>
std::optional<T> try_decode(std::string_view bytes) {
    try {
        return Decoder(bytes).next<T>();
    } catch (const DamagedData&) {
        return std::nullopt;
    }
}

/// `payload` behind its length and a checksum that also covers the version of this encoding.
std::string make_frame(std::string_view payload);

/// The payload of the frame that `bytes` starts with, which is taken off. None, and nothing taken,
/// if that frame is cut short or damaged.
std::optional<std::string_view> take_frame(std::string_view& bytes);

}  // namespace galley::pipeline::builder
