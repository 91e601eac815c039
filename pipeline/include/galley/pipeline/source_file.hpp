#pragma once

#include <galley/pipeline/array.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

namespace galley::pipeline {

/// An open file that the asset depends on. Safe to read from several threads at once.
class SourceFile {
public:
    SourceFile() = default;
    SourceFile(const SourceFile&) = delete;
    SourceFile& operator=(const SourceFile&) = delete;
    virtual ~SourceFile() = default;

    /// As the build context names it: for a file under the root, its path from there.
    [[nodiscard]] virtual const std::string& name() const noexcept = 0;
    [[nodiscard]] virtual std::uint64_t size() const noexcept = 0;

    /// Fills `window` from `offset`. Throws ContentError if the file ends first.
    virtual void read(std::uint64_t offset, std::span<std::byte> window) const = 0;

    [[nodiscard]] Bytes read_all() const {
        Bytes bytes(size());
        read(0, bytes);
        return bytes;
    }
};

}  // namespace galley::pipeline
