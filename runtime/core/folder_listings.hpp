#pragma once

#include <galley/allocator.hpp>
#include <galley/detail/file.hpp>

#include <cstddef>
#include <mutex>
#include <span>
#include <string_view>

namespace galley::detail {

/// Finds how a folder spells a name. It keeps an index of each large folder until that changes, so
/// that loading many names that are missing, or in another case, lists the folder only a few times.
/// For any thread.
class FolderListings {
public:
    explicit FolderListings(Allocator& allocator) noexcept : allocator_(allocator) {}
    FolderListings(const FolderListings&) = delete;
    FolderListings& operator=(const FolderListings&) = delete;
    ~FolderListings();

    /// Rewrites `name` as an entry of `folder` that has it in some case: the first in byte order,
    /// or the next after `name`. False if there is none. `path` is the folder's, within its mount.
    [[nodiscard]] bool respell(const File& folder, std::string_view path, std::span<char> name,
                               bool first) noexcept;

private:
    struct Index;

    Allocator& allocator_;
    std::mutex mutex_;
    Index* indices_ = nullptr;
};

}  // namespace galley::detail
