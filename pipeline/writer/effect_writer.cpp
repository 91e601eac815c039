#include "writer/effect_writer.hpp"

#include "writer/property_writer.hpp"

#include <galley/pipeline/write_section.hpp>

namespace galley::pipeline {

void EffectWriter::write(const Content& effect, CookedWriter& file) {
    format::EffectSection section = effect.section;
    section.defaults = to_properties(effect.defaults, file);
    write_section(file, section);
}

}  // namespace galley::pipeline
