// All that went into one cooked asset. It holds no path of the machine and no time, so the same
// record serves the next build here and, through the cache, a build anywhere.
#pragma once

#include "builder/digest.hpp"
#include "builder/recipe.hpp"

#include <galley/pipeline/build.hpp>

#include <compare>
#include <cstdint>
#include <string>
#include <vector>

namespace galley::pipeline::builder {

/// Something that cooking asked of the world, cheapest first. The comments give its subject and its
/// detail. A scope is an encoded Request, or empty for the asset's own settings.
enum class Probe : std::uint8_t {
    target,
    libraries,
    /// Which importer and processor a source gets: nothing, and a scope.
    route,
    /// A version, and the values of the settings that it declares: its name, and a scope.
    importer,
    processor,
    /// A key that none of those declares, and a scope.
    setting,
    /// The kind of file.
    writer,
    /// The path as written, and an encoded LookupDetail.
    lookup,
    /// Its name.
    file,
    /// The file, and the question.
    question,
};

struct Observation {
    Probe probe{};
    std::string subject;
    std::string detail;
    std::string answer;
    /// For a question: the versions of it and of the file that gave the answer.
    std::string basis;

    auto operator<=>(const Observation&) const = default;
    void serialize(auto& archive) { archive(probe, subject, detail, answer, basis); }
};

/// An asset is up to date while each observation and each request would get the same answer.
struct Record {
    std::string name;
    Digest output;
    std::uint64_t cooked_bytes = 0;
    std::uint64_t source_bytes = 0;
    std::vector<Observation> observations;
    std::vector<Request> requests;
    /// Here a diagnostic's file is a name in the build, or empty for the asset's own source.
    std::vector<Diagnostic> warnings;

    void serialize(auto& archive) {
        // RecordStore reads the first two without the rest.
        archive(name, source_bytes, cooked_bytes, output, observations, requests, warnings);
    }
};

}  // namespace galley::pipeline::builder
