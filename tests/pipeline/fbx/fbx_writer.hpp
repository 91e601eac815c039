#pragma once

#include <cstdint>
#include <string>

namespace galley::test {

enum class FbxEncoding : std::uint8_t { text, little_endian, big_endian };

/// The same records as the FBX file `text`, in `encoding`. Long arrays are compressed.
std::string encode_fbx(const std::string& text, FbxEncoding encoding);

/// A rolling field of `side` by `side` quads, with a normal for each corner and indexed UVs.
std::string grid_fbx(int side, FbxEncoding encoding);

}  // namespace galley::test
