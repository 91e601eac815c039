// An FBX file, text or binary.
#include "fuzz/cook_source.hpp"
#include "fuzz/fuzz_target.hpp"
#include "importers/fbx/fbx_importer.hpp"

void galley::fuzz::run_input(std::string_view input) {
    fuzz_model<pipeline::FbxImporter>(input, {}, variant_of(input));
}
