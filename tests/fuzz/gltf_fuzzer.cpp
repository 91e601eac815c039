// A GLB, or a glTF and its buffer.
#include "fuzz/cook_source.hpp"
#include "fuzz/fuzz_target.hpp"
#include "importers/gltf/gltf_importer.hpp"

void galley::fuzz::run_input(std::string_view input) {
    const TwoFiles files(input);
    fuzz_model<pipeline::GltfImporter>(files.first, files.second, variant_of(input));
}
