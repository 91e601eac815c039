// A KTX2 texture.
#include "fuzz/cook_source.hpp"
#include "fuzz/fuzz_target.hpp"

void galley::fuzz::run_input(std::string_view input) { fuzz_image(input, "\xabKTX 20"); }
