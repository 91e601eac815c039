#pragma once

#include "importers/fbx/curve.hpp"
#include "importers/fbx/document.hpp"

namespace galley::pipeline::fbx {

/// Most curves of a baked take never change. Merging may leave such a curve one key, at any time.
enum class LevelKeys : bool { keep, merge };

/// Reads an `AnimationCurve` of version 7, or a `Channel` of a version 6 take, and works out the
/// tangents that the file leaves to the reader. The result may have no keys.
Curve read_curve(const Record& record, const Document& document, LevelKeys level_keys);

}  // namespace galley::pipeline::fbx
