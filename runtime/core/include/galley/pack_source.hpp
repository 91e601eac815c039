#pragma once

#include <galley/detail/file.hpp>
#include <galley/detail/spare_unzipper.hpp>
#include <galley/format/pack.hpp>
#include <galley/source.hpp>

#include <optional>

namespace galley {

/// A .glypak. Its index is read and checked when it opens, and each asset when it is loaded.
class PackSource final : public Source {
public:
    /// `path` is UTF-8. `allocator` must outlive the source.
    static Result<PackSource> open(std::string_view path,
                                   Allocator& allocator = default_allocator()) noexcept;
    /// A pack that is `size` bytes of an open file, as Android gives an asset in an APK. The
    /// descriptor stays the caller's, to close when it likes.
    static Result<PackSource> open(int descriptor, std::uint64_t offset, std::uint64_t size,
                                   Allocator& allocator = default_allocator()) noexcept;

    /// In the order of their names. Those of a patch include its deletions.
    [[nodiscard]] std::span<const format::PackEntry> entries() const noexcept {
        return entries_.as<const format::PackEntry>();
    }
    [[nodiscard]] std::string_view name_of(const format::PackEntry& entry) const noexcept {
        return {names_.data() + entry.name_offset, entry.name_size};
    }

    Result<FileData> read(std::string_view name, Allocator& allocator) noexcept override;
    Result<std::uint64_t> stamp(std::string_view name) noexcept override;
    [[nodiscard]] bool deletes(std::string_view name) noexcept override;

private:
    PackSource(detail::File file, std::uint64_t offset, Allocator& allocator) noexcept
        : file_(std::move(file)), offset_(offset), allocator_(&allocator) {}

    /// With no `size`, the pack is the whole file.
    static Result<PackSource> open(Result<detail::File> file, std::uint64_t offset,
                                   std::optional<std::uint64_t> size,
                                   Allocator& allocator) noexcept;
    Result<> read_index(std::uint64_t size) noexcept;
    Result<> check_entries(std::uint64_t size) const noexcept;
    [[nodiscard]] const format::PackEntry* find(std::string_view name) const noexcept;

    detail::File file_;
    std::uint64_t offset_;
    Allocator* allocator_;
    detail::SpareUnzipper spare_unzipper_;
    Memory index_;
    Memory entries_;
    std::string_view names_;
};

}  // namespace galley
