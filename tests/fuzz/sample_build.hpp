#pragma once

#include "pipeline/builder/toy_project.hpp"

#include <filesystem>
#include <string>

namespace galley::fuzz {

/// A small project whose records hold every kind of observation and request. It has been built
/// once, into a cache too.
class SampleBuild {
public:
    SampleBuild();

    /// Of the cache's entry for the records of `main.toy`.
    [[nodiscard]] const std::filesystem::path& cache_entry() const { return cache_entry_; }
    [[nodiscard]] std::filesystem::path records_folder() const;

    /// Forecasts and builds over whatever the records and the cache now hold, and requires that
    /// nothing beside the output folder is touched.
    void build_again(bool with_cache);

private:
    test::ToyProject project_;
    pipeline::CacheOptions cache_;
    std::filesystem::path cache_entry_;
};

void write_file(const std::filesystem::path& file, std::string_view bytes);

}  // namespace galley::fuzz
