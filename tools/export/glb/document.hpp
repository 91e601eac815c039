#pragma once

#include "export/json.hpp"
#include "export/output_file.hpp"

#include <cstddef>
#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <string_view>

namespace galley::exporting::glb {

enum class ComponentType : std::uint16_t { uint16 = 5123, uint32 = 5125, float32 = 5126 };

/// What a buffer view is bound as.
enum class Target : std::uint16_t { none = 0, vertices = 34962, indices = 34963 };

/// A glTF asset in the making, with its one buffer. Failures throw std::runtime_error.
class Document {
public:
    /// Appends to one of the top-level arrays, such as `nodes`, and returns the index.
    std::size_t add(const char* array, Json item);
    /// Valid until the next `add`.
    Json& at(const char* array, std::size_t index) { return root_[array][index]; }
    Json& root() { return root_; }

    /// Lists the extension as used, and returns its object in `owner`.
    Json& extension(Json& owner, const std::string& name);

    std::size_t add_view(std::span<const std::byte> bytes, Target target = Target::none);
    /// An accessor of items of `width` components: 1 to 4, or 16 for a matrix.
    std::size_t add_floats(std::span<const float> values, std::size_t width,
                           Target target = Target::none);
    std::size_t add_integers(std::span<const std::uint32_t> values, std::size_t width,
                             ComponentType type, Target target);
    /// An accessor of `count` vectors of three, which are zero except for `values` at `indices`.
    std::size_t add_sparse(std::size_t count, std::span<const std::uint32_t> indices,
                           std::span<const float> values);
    /// Gives an accessor of those values its `min` and `max`.
    void set_range(std::size_t accessor, std::span<const float> values, std::size_t width);

    void write(const WriteBytes& write);

private:
    std::size_t add_accessor(ComponentType type, std::size_t count, std::size_t width);

    Json root_{{"asset", {{"version", "2.0"}, {"generator", "galley"}}}};
    std::set<std::string> extensions_;
    std::string buffer_;
};

}  // namespace galley::exporting::glb
