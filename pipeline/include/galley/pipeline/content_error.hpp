#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <utility>

namespace galley::pipeline {

/// Where a piece of content came from.
struct ContentIdentity {
    /// As the build context names it. Empty stands for the source of the asset being cooked.
    std::string file;
    /// From 1; 0 if unknown.
    std::uint32_t line = 0;
    /// A mesh, node or material, say.
    std::string object;

    void serialize(auto& archive) { archive(file, line, object); }
};

/// A fault in content, which fails one asset. `what()` is the cause, with the remedy if one is
/// known; the build adds the location.
class ContentError : public std::runtime_error {
public:
    explicit ContentError(const std::string& cause) : std::runtime_error(cause) {}
    ContentError(ContentIdentity identity, const std::string& cause)
        : std::runtime_error(cause), identity_(std::move(identity)) {}

    [[nodiscard]] const ContentIdentity& identity() const noexcept { return identity_; }

private:
    ContentIdentity identity_;
};

}  // namespace galley::pipeline
