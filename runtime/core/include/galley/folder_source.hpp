#pragma once

#include <galley/detail/file.hpp>
#include <galley/source.hpp>

namespace galley {

/// The .gly files under a folder, found whatever their case. It follows no symbolic link inside the
/// folder, and so never leaves it.
class FolderSource final : public Source {
public:
    /// `path` is UTF-8. It is opened now, so a later change of working folder does no harm.
    static Result<FolderSource> open(std::string_view path) noexcept;

    Result<FileData> read(std::string_view name, Allocator& allocator) noexcept override;
    Result<std::uint64_t> stamp(std::string_view name) noexcept override;

private:
    explicit FolderSource(detail::File folder) noexcept : folder_(std::move(folder)) {}

    [[nodiscard]] Result<detail::File> find(std::string_view name) const noexcept;

    detail::File folder_;
};

}  // namespace galley
