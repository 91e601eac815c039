#pragma once

#include "builder/files.hpp"

#include <galley/pipeline/build.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

namespace galley::pipeline::builder {

/// The store will not take this entry, though it may take others.
class EntryRefused : public FileError {
public:
    using FileError::FileError;
};

/// Where a cache's entries lie. A key is a relative path of safe characters. Safe to call from any
/// thread. A failure to reach the store throws FileError.
class CacheStore {
public:
    CacheStore() = default;
    CacheStore(const CacheStore&) = delete;
    CacheStore& operator=(const CacheStore&) = delete;
    virtual ~CacheStore() = default;

    /// None if there is no such entry, or it is larger than `largest`.
    virtual std::optional<Bytes> get(const std::string& key, std::uint64_t largest) = 0;
    virtual void put(const std::string& key, ByteSpan bytes) = 0;
    /// Called once, after the last `put` of a build.
    virtual void finish() {}
};

std::unique_ptr<CacheStore> make_folder_store(const CacheOptions& options);
std::unique_ptr<CacheStore> make_http_store(const CacheOptions& options);

}  // namespace galley::pipeline::builder
