#pragma once

#include <galley/pipeline/build_context.hpp>
#include <galley/pipeline/scene_content.hpp>

#include "importers/assimp/connection.hpp"

#include <array>

namespace galley::pipeline {

/// Imports in a worker process, so that a crash or a hang in Assimp fails one asset.
struct AssimpImporter {
    static constexpr std::string_view name = "assimp";
    static constexpr std::string_view help = "COLLADA, X, 3DS, PLY, STL and other models";
    static constexpr std::uint32_t version = assimp::worker_version;
    /// Not those that other kinds of file have too, such as .ase, .mdl, .raw and .xml.
    static constexpr auto extensions = std::to_array<std::string_view>(
        {".3ds", ".3mf", ".ac3d", ".amf", ".b3d",     ".bvh",     ".dae", ".dxf",  ".ifc", ".iqm",
         ".lwo", ".lxo", ".md2",  ".md3", ".md5anim", ".md5mesh", ".mdc", ".ms3d", ".off", ".ogex",
         ".ply", ".pmx", ".smd",  ".stl", ".x",       ".x3d",     ".xgl", ".zae",  ".zgl"});
    static constexpr std::string_view default_processor = "model";

    struct Settings : assimp::Allowance {
        void declare(SettingList& list);
    };

    static SceneContent import(const SourceFile& source, const Settings& settings,
                               BuildContext& context);

    /// Of the Assimp that the worker loads.
    static std::string_view library_version() noexcept;
};

}  // namespace galley::pipeline
