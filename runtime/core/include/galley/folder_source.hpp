#pragma once

#include <galley/detail/file.hpp>
#include <galley/owned.hpp>
#include <galley/source.hpp>

namespace galley {

namespace detail {
class FolderListings;
}

/// The .gly files under a folder, found whatever their case. It follows no symbolic link inside the
/// folder, and so never leaves it.
class FolderSource final : public Source {
public:
    /// `path` is UTF-8. It is opened now, so a later change of working folder does no harm.
    /// `allocator` must outlive the source.
    static Result<FolderSource> open(std::string_view path,
                                     Allocator& allocator = default_allocator()) noexcept;

    FolderSource(FolderSource&& other) noexcept;
    FolderSource& operator=(FolderSource&& other) noexcept;
    ~FolderSource();

    Result<FileData> read(std::string_view name, Allocator& allocator) noexcept override;
    Result<std::uint64_t> stamp(std::string_view name) noexcept override;

private:
    FolderSource(detail::File folder, Owned<detail::FolderListings> listings) noexcept;

    [[nodiscard]] Result<detail::File> find(std::string_view name) const noexcept;

    detail::File folder_;
    Owned<detail::FolderListings> listings_;
};

}  // namespace galley
