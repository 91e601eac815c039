#pragma once

#include <galley/model.hpp>

namespace galley::fuzz {

/// Decodes the model, then draws it at rest and in each clip with every index checked. Returns the
/// runtime's refusal, if it makes one.
Result<> play_model(const Model& model);

}  // namespace galley::fuzz
