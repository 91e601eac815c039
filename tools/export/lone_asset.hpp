#pragma once

#include "export/commands.hpp"

#include <galley/content_manager.hpp>
#include <galley/memory_source.hpp>

#include <filesystem>
#include <span>
#include <string>
#include <utility>

namespace galley::exporting {

/// Throws the runtime's error as a fault of `file`.
[[noreturn]] void fail(const std::filesystem::path& file, const Error& error);

template <class T>
T value_or_throw(Result<T> result, const std::filesystem::path& file) {
    if (!result) fail(file, result.error());
    if constexpr (!std::is_void_v<T>) return std::move(*result);
}

/// `model`, `texture`, `effect`, `raw`, or a studio's own four characters.
std::string kind_name(format::Kind kind);

/// One cooked file, loaded with no device and without what it refers to. Throws CommandError.
class LoneAsset {
public:
    explicit LoneAsset(const std::filesystem::path& file);
    /// `bytes` are those of `file`, and must outlive this.
    LoneAsset(std::filesystem::path file, std::span<const std::byte> bytes);

    [[nodiscard]] const std::filesystem::path& file() const { return file_; }
    [[nodiscard]] std::size_t file_size() const { return in_memory_.bytes.size(); }
    [[nodiscard]] format::Kind kind() const { return kind_; }
    [[nodiscard]] std::span<const format::Reference> references() const { return references_; }

    /// The `Ref` must not outlive this.
    template <class T>
    Ref<T> load() {
        return value_or_throw(content_.load<T>(in_memory_.name, {.load_references = false}), file_);
    }

private:
    void open(std::span<const std::byte> bytes);

    std::filesystem::path file_;
    Memory own_bytes_;
    MemoryFile in_memory_;
    MemorySource source_{{&in_memory_, 1}};
    Arena arena_{default_allocator()};
    format::Kind kind_{};
    std::span<const format::Reference> references_;
    DeviceContext context_;
    ContentManager content_{context_};
};

}  // namespace galley::exporting
