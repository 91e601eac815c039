#include "route_format.hpp"

#include <galley/blob.hpp>
#include <galley/content_manager.hpp>
#include <galley/model.hpp>
#include <galley/texture.hpp>

#include <iostream>

namespace {

class Route : public galley::Asset {
public:
    static constexpr galley::format::Kind kind = studio::route_kind;

    galley::Ref<galley::Model> terrain;
    std::span<const studio::Waypoint> waypoints;

    galley::Result<> read(galley::AssetReader& reader) noexcept {
        studio::RouteSection section;
        if (auto done = reader.read_section(section); !done) return done;
        auto model = reader.load_reference<galley::Model>(section.terrain);
        if (!model) return model.error();
        terrain = std::move(*model);
        waypoints = section.waypoints;
        return {};
    }
};

int fail(const galley::Error& error) {
    std::cerr << error.asset() << ": " << error.cause() << '\n';
    return 1;
}

}  // namespace

int main(int argc, char** argv) {
    galley::DeviceContext context;
    galley::ContentManager content(context);
    if (auto mounted = content.mount(argc > 1 ? argv[1] : "cooked"); !mounted)
        return fail(mounted.error());

    const auto briefing = content.load<galley::Blob>("briefing.txt");
    if (!briefing) return fail(briefing.error());
    const std::span<const std::byte> text = (*briefing)->bytes();
    std::cout << std::string_view(reinterpret_cast<const char*>(text.data()), text.size());

    const auto route = content.load<Route>("patrol.route");
    if (!route) return fail(route.error());
    for (const auto& [x, z] : (*route)->waypoints) std::cout << "go to " << x << ' ' << z << '\n';

    const galley::Model& terrain = *(*route)->terrain;
    const galley::ModelMeshPart& part = terrain.meshes()[0].parts[0];
    std::cout << part.levels[0].index_count / 3 << " triangles, " << terrain.bounds().box.max[1]
              << " m high\n";
    for (const galley::MaterialTexture& texture : part.material->textures) {
        std::cout << "covered in " << texture.texture->name() << '\n';
    }
}
