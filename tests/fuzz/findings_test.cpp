// Inputs of the kinds with which a fuzzer has found a fault.
#include "fuzz/cook_source.hpp"
#include "fuzz/play_asset.hpp"
#include "importers/obj/obj_importer.hpp"
#include "support/catch.hpp"

#include <fmt/core.h>

namespace galley::fuzz {

namespace {

constexpr std::size_t with_meshlets = 3;

pipeline::Bytes cook_obj(std::string_view text, std::size_t variant) {
    return cook_model(CompanionContext().import<pipeline::ObjImporter>("a.obj", text), variant);
}

}  // namespace

TEST_CASE("a mesh of any size gets meshlets that the runtime takes") {
    const float size = GENERATE(1e-30F, 1e-11F, 1e10F, 1e19F, 3e38F);
    CAPTURE(size);
    const std::string obj =
        fmt::format("v 0 0 0\nv {0} 0 0\nv {0} {0} 0\nv 0 {0} {1}\nf 1 2 3 4\n", size, size / 4);
    CHECK(play_file(cook_obj(obj, with_meshlets)));
}

}  // namespace galley::fuzz
