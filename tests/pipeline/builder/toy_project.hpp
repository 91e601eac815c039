// The build engine with no stock component: a `.toy` file is a script of calls to the build
// context, and what they answer is its cooked content.
//
//     read PATH       locates a file and adds its text
//     ask PATH        adds the first letter of a file, by way of a question
//     use PATH [U]    requests an asset, with the `usage` U
//     embed TEXT      requests TEXT as an embedded `.pic`
//     load PATH       builds another toy and adds its content
//     warn TEXT, fail TEXT, throw TEXT
//     meet            waits until two toys are being cooked at once
//
// A `.pic` is its own text. Toys take the setting `size`, and pics `usage` and `quality`.
#pragma once

#include "support/scratch_folder.hpp"

#include <galley/pipeline/build.hpp>

#include <cstdint>
#include <set>
#include <string>
#include <string_view>

namespace galley::test {

using Names = std::set<std::string>;

struct ToyVersions {
    std::uint32_t importer = 1;
    std::uint32_t processor = 1;
    std::uint32_t question = 1;
    std::string library = "1";
};

class ToyProject {
public:
    ToyProject();

    ScratchFolder home;
    pipeline::BuildOptions options;
    ToyVersions versions;
    /// Of the last build.
    pipeline::BuildResult result;
    std::string diagnostics;

    [[nodiscard]] pipeline::Registry registry() const;
    void write(std::string_view name, std::string_view text) const;
    /// Returns the names of the assets that were cooked.
    Names build();
    [[nodiscard]] Names having(pipeline::AssetStatus status) const;
    [[nodiscard]] std::filesystem::path output(std::string_view name) const;
    /// The content in an asset's cooked file.
    [[nodiscard]] std::string content(std::string_view name) const;
    /// The assets that have a cooked file.
    [[nodiscard]] Names outputs() const;
};

}  // namespace galley::test
