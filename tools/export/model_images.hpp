#pragma once

#include <galley/model.hpp>

#include <filesystem>
#include <string>
#include <vector>

namespace galley::exporting {

/// For each reference of the model in `cooked`, a PNG file if it is a texture. They are looked for
/// in the output folder that holds `cooked`. Throws CommandError or std::runtime_error.
std::vector<std::string> images_of(const Model& model, const std::filesystem::path& cooked);

}  // namespace galley::exporting
