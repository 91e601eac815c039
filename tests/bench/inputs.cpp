#include "inputs.hpp"

#include "pipeline/importers/gltf_file.hpp"
#include "pipeline/textures/sample_images.hpp"

#include <fmt/format.h>
#include <glm/geometric.hpp>
#include <nlohmann/json.hpp>

#include <cmath>
#include <cstring>
#include <numbers>
#include <random>

namespace galley::bench {

namespace {

using nlohmann::json;

struct Terrain {
    std::vector<glm::vec3> positions, normals;
    std::vector<glm::vec2> uvs;
    std::vector<std::uint32_t> indices;

    explicit Terrain(std::uint32_t side) {
        std::mt19937 random(side);
        std::uniform_real_distribution<float> jitter(0.1F, 0.5F);
        for (std::uint32_t i = 0; i < side * side; ++i) {
            const glm::vec2 uv =
                (glm::vec2(i / side, i % side) + glm::vec2{jitter(random), jitter(random)}) /
                float(side);
            const float across = 23 * uv.x + 11 * uv.y;
            const float along = 4 * uv.x - 7 * uv.y;
            positions.emplace_back(10 * uv.x, std::sin(across) / 5 + std::sin(along) / 2,
                                   10 * uv.y);
            normals.push_back(
                glm::normalize(glm::vec3(-0.46F * std::cos(across) - 0.2F * std::cos(along), 1,
                                         -0.22F * std::cos(across) + 0.35F * std::cos(along))));
            uvs.push_back(uv);
            if (i / side == side - 1 || i % side == side - 1) continue;
            indices.insert(indices.end(), {i, i + 1, i + side + 1, i, i + side + 1, i + side});
        }
    }
};

/// A GLB whose accessors 0 to 3 and whose `primitive` are a terrain's.
class Document {
public:
    json root = {{"scene", 0}, {"scenes", json::array({{{"nodes", {0}}}})}};
    json primitive = {{"attributes", {{"POSITION", 0}, {"NORMAL", 1}, {"TEXCOORD_0", 2}}},
                      {"indices", 3}};

    explicit Document(std::uint32_t side) {
        const Terrain terrain(side);
        add(terrain.positions, "VEC3");
        add(terrain.normals, "VEC3");
        add(terrain.uvs, "VEC2");
        add(terrain.indices, "SCALAR");
    }

    template <class T>
    int add(const std::vector<T>& items, const char* type) {
        file_.accessor(fmt::format(
            R"("bufferView":{},"type":"{}","componentType":{},"count":{})",
            file_.view({reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T)}),
            type, std::is_integral_v<T> ? 5125 : 5126, items.size()));
        return accessors_++;
    }

    void add_primitive() { root["meshes"][0]["primitives"].push_back(primitive); }

    [[nodiscard]] std::string glb() const {
        const std::string text = root.dump();
        return file_.glb(text.substr(1, text.size() - 2));
    }

private:
    test::GltfFile file_;
    int accessors_ = 0;
};

std::string with_tiny_images(std::string glb) {
    constexpr std::size_t json_start = 20;
    std::uint32_t length = 0;
    std::memcpy(&length, &glb.at(12), 4);
    json root = json::parse(glb.substr(json_start, length));
    if (root.contains("images")) std::ranges::fill(root["images"], json{{"uri", "tiny.png"}});
    std::string text = root.dump();
    text.resize((text.size() + 3) / 4 * 4, ' ');
    glb.replace(json_start, length, text);
    const std::array sizes{static_cast<std::uint32_t>(glb.size()),
                           static_cast<std::uint32_t>(text.size())};
    std::memcpy(&glb[8], sizes.data(), sizeof sizes);
    return glb;
}

}  // namespace

std::string terrain_glb(std::uint32_t side) {
    Document file(side);
    file.root["images"][0]["uri"] = "tiny.png";
    file.root["textures"][0]["source"] = 0;
    file.root["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["index"] = 0;
    file.primitive["material"] = 0;
    file.add_primitive();
    file.root["nodes"][0]["mesh"] = 0;
    return file.glb();
}

std::string terrain_obj(std::uint32_t side) {
    const Terrain terrain(side);
    std::string text = "mtllib terrain.mtl\nusemtl grass\n";
    const auto out = std::back_inserter(text);
    for (const auto& p : terrain.positions)
        fmt::format_to(out, "v {:.6f} {:.6f} {:.6f}\n", p.x, p.y, p.z);
    for (const auto& uv : terrain.uvs) fmt::format_to(out, "vt {:.6f} {:.6f}\n", uv.x, uv.y);
    for (const auto& n : terrain.normals)
        fmt::format_to(out, "vn {:.5f} {:.5f} {:.5f}\n", n.x, n.y, n.z);
    const std::vector<std::uint32_t>& indices = terrain.indices;
    for (std::size_t i = 0; i < indices.size(); i += 3) {
        fmt::format_to(out, "f {0}/{0}/{0} {1}/{1}/{1} {2}/{2}/{2}\n", indices[i] + 1,
                       indices[i + 1] + 1, indices[i + 2] + 1);
    }
    return text;
}

void write_terrain_material(const test::ScratchFolder& folder, const std::string& under) {
    folder.write(under + "/terrain.mtl", "newmtl grass\nmap_Kd tiny.png\n");
    folder.write(under + "/tiny.png", photo_png(8));
}

std::string many_nodes_glb(std::size_t nodes) {
    Document file(3);
    file.add_primitive();
    for (std::size_t i = 0; i < nodes; ++i) {
        file.root["nodes"].push_back({{"name", fmt::format("node {}", i)},
                                      {"mesh", 0},
                                      {"translation", {i % 97 * 1.1, i % 7 * 0.3, i % 89 * 1.3}}});
        if (i > 0) file.root["nodes"][(i - 1) / 8]["children"].push_back(i);
    }
    return file.glb();
}

std::string many_materials_glb(std::size_t materials) {
    Document file(10);
    for (std::size_t i = 0; i < materials; ++i) {
        file.root["materials"][i]["pbrMetallicRoughness"]["roughnessFactor"] =
            double(i) / materials;
        file.primitive["material"] = i;
        file.add_primitive();
    }
    file.root["nodes"][0]["mesh"] = 0;
    return file.glb();
}

std::string long_clip_glb(std::size_t bones, std::size_t seconds) {
    Document file(10);
    file.add_primitive();
    std::vector<float> times(30 * seconds + 1);
    for (std::size_t key = 0; key < times.size(); ++key) times[key] = key / 30.0F;
    const int input = file.add(times, "SCALAR");
    json& clip = file.root["animations"][0];
    for (std::size_t bone = 0; bone < bones; ++bone) {
        std::vector<glm::vec4> turns(times.size());
        std::ranges::transform(times, turns.begin(), [&](float time) {
            return glm::normalize(glm::vec4(std::sin(2 * time + bone) / 9,
                                            std::sin(0.7F * time * (1 + bone % 5)) / 9, 0, 1));
        });
        clip["samplers"].push_back({{"input", input}, {"output", file.add(turns, "VEC4")}});
        clip["channels"].push_back(
            {{"sampler", bone}, {"target", {{"node", bone}, {"path", "rotation"}}}});
        file.root["nodes"].push_back({{"translation", {0, 1, 0}}, {"children", {bone + 1}}});
    }
    file.root["nodes"].push_back({{"mesh", 0}});
    return file.glb();
}

std::string polygon_obj(std::size_t corners) {
    std::string points;
    std::string face = "f";
    for (std::size_t i = 0; i < corners; ++i) {
        const double angle = 2 * std::numbers::pi * i / corners;
        const double radius = 10 + std::sin(40 * angle) + 0.01 * (i % 3);
        points +=
            fmt::format("v {:.6f} {:.6f} 0\n", radius * std::cos(angle), radius * std::sin(angle));
        face += fmt::format(" {}", i + 1);
    }
    return points + face + "\n";
}

std::string photo_png(std::uint32_t side) {
    const test::TextureContent image = test::photo_like(side);
    return test::png_file(
        {side, side}, {reinterpret_cast<const char*>(image.mips[0].data()), image.mips[0].size()});
}

std::vector<std::string> write_small_models(const test::ScratchFolder& folder, const Path& real,
                                            std::size_t count) {
    std::vector<Path> models = files_under(real, ".glb");
    // The peers refuse some extensions.
    std::erase_if(models, [](const Path& model) {
        return file_size(model) > 1'000'000 ||
               test::read_file(model).contains("extensionsRequired");
    });
    std::vector<std::string> names(count);
    for (std::size_t i = 0; i < count; ++i) {
        names[i] = fmt::format("{}.glb", i);
        folder.write("src/" + names[i],
                     models.empty() ? terrain_glb(10 + i % 30)
                                    : with_tiny_images(test::read_file(models[i % models.size()])));
    }
    folder.write("src/tiny.png", photo_png(8));
    return names;
}

}  // namespace galley::bench
