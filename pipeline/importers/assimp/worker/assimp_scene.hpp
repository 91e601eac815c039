#pragma once

#include "importers/assimp/worker/assimp_files.hpp"

namespace galley::pipeline::assimp {

/// Reads the job's source with Assimp, and converts it to galley's conventions.
SceneContent import_scene(JobFiles& files, std::vector<std::string>& warnings);

}  // namespace galley::pipeline::assimp
