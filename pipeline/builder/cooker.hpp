#pragma once

#include "builder/project.hpp"
#include "builder/recipe.hpp"
#include "builder/record.hpp"

#include <any>
#include <chrono>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace galley::pipeline::builder {

using EmbeddedFiles = std::map<Digest, std::shared_ptr<const Bytes>>;

class Stopwatch {
public:
    [[nodiscard]] double seconds() const {
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
    }

private:
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

struct Cooked {
    /// After a failure it has its warnings and nothing else.
    Record record;
    std::optional<Diagnostic> error;
    Bytes file;
    /// The bytes that its requests name.
    EmbeddedFiles embedded;
    std::vector<TimedStep> steps;
};

/// Runs importers, processors and writers, with a BuildContext that records what they ask. Safe to
/// call from any thread.
class Cooker {
public:
    Cooker(Project& project, const Stopwatch& clock) : project_(project), clock_(clock) {}

    /// `embedded` is the source, for a recipe that has no file.
    Cooked cook(const Recipe& recipe, std::shared_ptr<const Bytes> embedded);

private:
    class Context;

    /// What a context has recorded.
    struct Notes {
        std::set<Observation> observations;
        std::map<std::string, std::uint64_t> file_sizes;
        /// By their encoding.
        std::map<std::string, Request> requests;
        EmbeddedFiles embedded;
        /// By the name of the loaded asset that gave them, or by "".
        std::map<std::string, std::set<Diagnostic>> warnings;

        void add(const Notes& other);
        [[nodiscard]] std::uint64_t source_bytes() const;
    };

    /// The result of `build_and_load`.
    struct Loaded {
        std::any content;
        Notes notes;
    };

    std::shared_ptr<const Loaded> recall(const std::string& key);
    void remember(const std::string& key, const std::any& content, const Notes& notes);

    Project& project_;
    const Stopwatch& clock_;
    std::mutex mutex_;
    /// A thousand models may each load the same effect. Null for what has been loaded only once.
    std::map<std::string, std::shared_ptr<const Loaded>> loaded_;
    std::deque<std::string> kept_;
};

}  // namespace galley::pipeline::builder
