#pragma once

#include "builder/digest.hpp"
#include "builder/files.hpp"
#include "builder/snapshot.hpp"

#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <string_view>

namespace galley::pipeline::builder {

/// The cooked files of a build. Nothing is read, written or removed through a link. Safe to call
/// from any thread; failures throw FileError.
class OutputFolder {
public:
    /// Files are written in `staging` and then renamed; if it is empty, beside their own place.
    OutputFolder(std::string path, std::string staging, KnownDigests known = {})
        : path_(std::move(path)), staging_(std::move(staging)), known_(std::move(known)) {}

    [[nodiscard]] std::string path_of(std::string_view asset) const;
    [[nodiscard]] const KnownDigests& known() const { return known_; }

    /// The stamp of the asset's file, if its content has this digest.
    [[nodiscard]] std::optional<Stamp> check(const std::string& asset, const Digest& digest) const;

    Stamp write(const std::string& asset, ByteSpan bytes);

    /// Removes the asset's file, if it is there. Returns whether it was.
    bool remove(std::string_view asset) const;
    /// Removes the asset's folders, as far as they are empty. No `write` may be running.
    void prune(std::string_view asset) const;

private:
    [[nodiscard]] bool is_reached_directly(std::string_view asset) const;

    std::string path_;
    std::string staging_;
    /// By asset name and extension.
    KnownDigests known_;
    std::mutex mutex_;
    std::set<std::string, std::less<>> made_folders_;
};

}  // namespace galley::pipeline::builder
