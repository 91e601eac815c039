#pragma once

#include <galley/lifecycle.hpp>

#include <cstdint>

namespace galley {

/// What a managed asset is restored from.
enum class Backing : std::uint8_t {
    /// Its compact bytes, kept in system memory.
    memory,
    /// Its file, read again. The restore fails if the file has changed and was not reloaded.
    file,
};

/// They also apply to what the asset refers to. An asset that is already loaded keeps its own.
struct LoadOptions {
    ResourcePool pool = ResourcePool::managed;
    Backing backing = Backing::memory;
    /// How many of a texture's largest mips to leave out. The smallest always stays.
    std::uint32_t skip_mips = 0;
    /// False leaves a model's textures and effects unloaded and their `Ref`s empty, for a server
    /// or a tool that wants only the shape. While such a model lives, a full load of it fails.
    bool load_references = true;
};

}  // namespace galley
