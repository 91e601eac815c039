// An image of any kind: PNG, JPEG, TGA, BMP, WebP, PSD or Radiance.
#include "fuzz/cook_source.hpp"
#include "fuzz/fuzz_target.hpp"

void galley::fuzz::run_input(std::string_view input) { fuzz_image(input); }
