#pragma once

#include <galley/pipeline/material_processor.hpp>

#include <functional>
#include <set>
#include <string>

namespace galley::pipeline {

/// The slots that rules filled.
struct RuledSlots {
    /// Those that are not stock slots, and so must be the effect's.
    std::set<std::string, std::less<>> custom;
    /// Those of `custom` whose image is cooked with its own settings.
    std::set<std::string, std::less<>> without_usage;
};

/// Applies the `effect` setting, then each rule that names the material.
RuledSlots apply_rules(MaterialContent& material, const MaterialSettings& settings);

}  // namespace galley::pipeline
