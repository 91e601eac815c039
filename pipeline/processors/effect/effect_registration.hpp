#pragma once

namespace galley::pipeline {

class Registry;

/// The effect importer, processor and writer, and the versions that their output depends on.
void add_effects(Registry& registry);

}  // namespace galley::pipeline
