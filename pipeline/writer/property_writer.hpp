#pragma once

#include <galley/format/property.hpp>
#include <galley/pipeline/cooked_writer.hpp>
#include <galley/pipeline/opaque_data.hpp>

#include <span>

namespace galley::pipeline {

/// Sorted by name. The result points into `data` and `file`.
std::span<const format::Property> to_properties(const OpaqueData& data, CookedWriter& file);

}  // namespace galley::pipeline
