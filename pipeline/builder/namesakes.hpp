#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace galley::pipeline::builder {

class SourceNode;

/// How many folders lie between two, up and then down.
std::size_t folder_steps(std::string_view from, std::string_view to);

/// The files that share one name, arranged so that finding the nearest takes no longer when each of
/// ten thousand kits has a `diffuse.png`.
class Namesakes {
public:
    explicit Namesakes(std::span<SourceNode* const> files);

    /// Those the fewest steps from `folder`, and of them, those whose folders end most like the
    /// folders of `written`.
    [[nodiscard]] std::vector<SourceNode*> nearest(std::string_view folder,
                                                   std::string_view written) const;

private:
    /// The files that lie least deep under one folder.
    struct Shallowest {
        std::size_t depth = 0;
        /// By their folders in lower case, innermost first, each followed by a slash.
        std::multimap<std::string, SourceNode*> files;
    };

    std::map<std::string_view, Shallowest> by_folder_;
};

}  // namespace galley::pipeline::builder
