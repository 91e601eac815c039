// An OBJ and its MTL.
#include "fuzz/cook_source.hpp"
#include "fuzz/fuzz_target.hpp"
#include "importers/obj/obj_importer.hpp"

void galley::fuzz::run_input(std::string_view input) {
    const TwoFiles files(input);
    fuzz_model<pipeline::ObjImporter>(files.first, files.second, variant_of(input));
}
