#include "end_to_end/game_project.hpp"
#include "importers/assimp/assimp_importer.hpp"
#include "pipeline/importers/collada_arm.hpp"
#include "pipeline/importers/gltf_file.hpp"
#include "pipeline/importers/imported_scene.hpp"
#include "support/paths.hpp"
#include "support/scratch_folder.hpp"

#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>

using namespace galley::pipeline;
using namespace galley::test;

namespace {

std::string ply(const std::string& format, const std::string& body) {
    return "ply\nformat " + format +
           " 1.0\nelement vertex 3\nproperty float x\nproperty float y\n"
           "property float z\nelement face 1\nproperty list uchar int "
           "vertex_indices\nend_header\n" +
           body;
}

const std::string text_ply = ply("ascii", "0 0 0\n1 0 0\n0 1 0\n3 0 1 2");
const std::string binary_face = "\3" + bytes_of({0, 1, 2});

SceneContent import_file(const std::string& name, std::string_view bytes) {
    MemoryContext context;
    return import_valid<AssimpImporter>(context, name, bytes);
}

/// The children of this process, which are all workers.
std::vector<pid_t> workers() {
    std::vector<pid_t> children;
    for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task")) {
        std::ifstream list(thread.path() / "children");
        for (pid_t child = 0; list >> child;) children.push_back(child);
    }
    return children;
}

/// Crashes the worker whenever it asks for a file.
struct CrashingContext : MemoryContext {
    std::optional<std::string> locate(const FileReference& /*reference*/,
                                      Search /*search*/) override {
        for (const pid_t worker : workers()) kill(worker, SIGABRT);
        return std::nullopt;
    }
};

}  // namespace

TEST_CASE("Assimp's formats are read whole, or refused if cut short", "[assimp]") {
    using File = std::pair<std::string, std::string>;
    const auto chunk = [](std::uint16_t id, const std::string& body) {
        return bytes_of({id}) + bytes_of({static_cast<std::uint32_t>(body.size() + 6)}) + body;
    };
    const std::string mesh_3ds =
        chunk(0x4110, bytes_of<std::uint16_t>({3}) + bytes_of<float>({0, 0, 0, 1, 0, 0, 0, 0, 1})) +
        chunk(0x4120, bytes_of<std::uint16_t>({1, 0, 1, 2, 0}));
    std::string ms3d = "MS3D000000" + bytes_of({4}) + bytes_of<std::uint16_t>({3});
    for (const glm::vec3& corner : unit_triangle) ms3d += '\0' + bytes_of({corner}) + "\xff\1";
    // One triangle in one group, no materials or joints, no comments, and each vertex's weights.
    ms3d += bytes_of<std::uint16_t>({1, 0, 0, 1, 2}).append(62, '\0') +
            bytes_of<std::uint16_t>({1}).append(33, '\0') + bytes_of<std::uint16_t>({1, 0}) +
            '\xff' + std::string(16, '\0') + bytes_of({1, 0, 0, 0, 0, 1}) + std::string(18, '\xff');
    const File file = GENERATE_COPY(
        File{"a.ms3d", ms3d}, File{"a.ply", text_ply},
        File{"b.ply", ply("binary_little_endian", bytes_of({unit_triangle}) + binary_face)},
        File{"a.stl", std::string("solid but binary").append(64, ' ') + bytes_of({1}) +
                          bytes_of<float>({0, 0, 1}) + bytes_of({unit_triangle}) +
                          std::string(2, '\0')},
        File{"B.STL",
             "\xef\xbb\xbfsolid a\r\nfacet normal 0 0 1\r\nouter loop\r\nvertex 0 0 0\r\n"
             "vertex 1 0 0\r\nvertex 0 1 0\r\nendloop\r\nendfacet\r\nendsolid"},
        File{"a.off", "OFF\n# a triangle\n3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2"},
        File{"a.3ds", chunk(0x4d4d, chunk(0x3d3d, chunk(0x4000, std::string("a\0", 2) +
                                                                    chunk(0x4100, mesh_3ds))))},
        File{"a.x", "xof 0303txt 0032\nMesh {\n3;\n0;0;0;,\n0;1;0;,\n1;0;0;;\n1;\n3;2,0,1;;\n}"});
    const auto& [name, bytes] = file;
    CAPTURE(name);

    const auto triangles = triangles_of(import_file(name, bytes));
    REQUIRE(triangles.size() == 1);
    CHECK(is_near(area_vector(triangles[0]), {0, 0, 0.5}));
    for (const std::size_t size :
         {std::size_t{0}, bytes.size() / 2, bytes.size() - 10, bytes.size() - 1}) {
        CAPTURE(size);
        CHECK_THROWS_AS(import_file(name, bytes.substr(0, size)), ContentError);
    }
}

TEST_CASE("binary PLY data may begin with a byte that ends a line", "[assimp]") {
    const char first = GENERATE('\n', '\r', ' ', '\0');
    std::string data = bytes_of<float>({2, 0, 0, 3, 0, 0, 2, 1, 0}) + binary_face;
    data[0] = first;
    const std::string line_end = GENERATE("\n", "\r\n");
    const std::string header = replaced(ply("binary_little_endian", ""), "\n", line_end);
    CHECK(is_near(triangles_of(import_file("a.ply", header + data)).at(0)[1], {3, 0, 0}));
}

TEST_CASE("a PLY may have elements of its own before the vertices", "[assimp]") {
    const std::string text =
        replaced(replaced(text_ply, "end_header\n", "end_header\n7 8\n"), "element vertex",
                 "element camera 1\nproperty float near\nproperty float far\nelement vertex");
    CHECK(triangles_of(import_file("a.ply", text)) == std::vector{unit_triangle});
}

TEST_CASE("blanks after a PLY's texture are no part of its name", "[assimp]") {
    const SceneContent scene =
        import_file("a.ply", replaced(text_ply, "element vertex",
                                      "comment TextureFile   old skin.jpg \nelement vertex"));
    CHECK(scene.materials.at(0).textures.at("base_color").file.written == "old skin.jpg");
}

TEST_CASE("weights for a bone that the file lacks are skipped with a warning", "[assimp]") {
    MemoryContext context;
    const SceneContent scene = import_valid<AssimpImporter>(
        context, "a.x",
        "xof 0303txt 0032\nMesh {\n3;\n0;0;0;,\n0;1;0;,\n1;0;0;;\n1;\n3;2,0,1;;\n"
        "SkinWeights {\n\"gone\";\n1;\n0;\n1.0;\n1;0;0;0;0;1;0;0;0;0;1;0;0;0;0;1;;\n}\n}");
    CHECK(triangles_of(scene).size() == 1);
    CHECK_THAT(context.warnings.at(0), mentions("`gone` has no node"));
}

TEST_CASE("a binary DXF is named as such", "[assimp]") {
    CHECK_THROWS_WITH(import_file("a.dxf", "AutoCAD Binary DXF\r\n\x1a"), mentions("is binary"));
}

TEST_CASE("a count far past the data is refused before Assimp allocates for it", "[assimp]") {
    CHECK_THROWS_WITH(import_file("a.ply", replaced(text_ply, "vertex 3", "vertex 2000000000")),
                      mentions("of 2000000000 `vertex`"));
    CHECK_THROWS_WITH(import_file("a.off", "OFF 2000000000 1 0\n0 0 0\n"),
                      mentions("of 2000000000"));
}

TEST_CASE("Assimp's polygons are filled by galley, and its lines skipped", "[assimp][I6]") {
    MemoryContext context;
    const auto triangles = triangles_of(import_valid<AssimpImporter>(
        context, "a.off", "OFF\n4 2 0\n4 0 0\n1 1 0\n0 4 0\n0 0 0\n4 0 1 2 3\n2 0 2\n"));
    REQUIRE(triangles.size() == 2);
    for (const Triangle& triangle : triangles) CHECK(area_vector(triangle).z == 2);
    CHECK(context.warnings == std::vector<std::string>{"points and lines are skipped"});
}

TEST_CASE("a COLLADA file comes in Y-up metres, with its skin, clip and material", "[assimp]") {
    const SceneContent scene = import_file("arm.dae", collada_arm);
    const Triangle triangle = triangles_of(scene).at(0);
    CHECK(is_near(triangle[1], {1, 0, 0}));
    CHECK(is_near(triangle[2], {0, 2, 0}));
    CHECK(is_near(scene.nodes[0].transform.scale, glm::vec3(1)));
    CHECK(scene.materials.at(0).textures.at("base_color").file.written == "old skin.png");

    const SkinContent& skin = scene.skins.at(0);
    const auto joints = at_corners<glm::uvec4>(scene.meshes[0].geometries[0], "joints0");
    CHECK(scene[skin.joints.at(joints[0].x).node].name == "Arm");
    const BoneContent& elbow = skin.joints.at(joints[1].x);
    CHECK(scene[elbow.node].name == "Elbow");
    CHECK_THAT(elbow.inverse_bind[3].x, WithinAbs(-1, 1e-5));

    const AnimationContent& clip = scene.animations.at(0);
    CHECK(clip.duration == 2);
    const AnimationChannel& keys = clip.channels.at(0);
    CHECK(keys.node == elbow.node);
    CHECK(keys.times.back() == 2);
    CHECK_THAT(keys.values.back(), WithinAbs(0.5, 1e-5));
}

TEST_CASE("Assimp's morph targets and embedded images reach the DOM", "[assimp]") {
    GltfFile file;
    file.values<float>("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0});
    file.values<float>("SCALAR", {0, 1});
    file.view("\x89PNG and so on");
    const SceneContent scene = import_file("a.glb", file.glb(R"("scene":0,"scenes":[{"nodes":[0]}],
        "nodes":[{"name":"face","mesh":0}],"images":[{"bufferView":2,"mimeType":"image/png"}],
        "textures":[{"source":0}],"materials":[{"emissiveTexture":{"index":0}}],
        "meshes":[{"primitives":[{"attributes":{"POSITION":0},"material":0,"targets":[{"POSITION":0}]}]}],
        "animations":[{"samplers":[{"input":1,"output":1}],
                       "channels":[{"sampler":0,"target":{"node":0,"path":"weights"}}]}])"));
    CHECK(scene.materials.at(0).textures.at("emissive").embedded->size() == 14);
    CHECK(scene.meshes[0].morph_targets.at(0).position_deltas ==
          Array<glm::vec3>{{1, 0, 0}, {0, 1, 0}});
    const AnimationChannel& keys = scene.animations.at(0).channels.at(0);
    CHECK(keys.property == AnimatedProperty::morph_weight);
    CHECK(keys.values == std::vector<float>{0, 1});
}

TEST_CASE("Assimp reads only the files that the build gives it", "[assimp]") {
    const ScratchFolder folder;
    const std::string on_disk = folder.write("a.mtl", "newmtl paint\nmap_Kd a.png\n");
    const std::string text = "mtllib " + on_disk + "\nusemtl paint\n" + grid_obj(1);
    MemoryContext context;
    for (const auto& material : context.import<AssimpImporter>("a.obj", text).materials) {
        CHECK(material.textures.empty());
    }
    context.add_file(on_disk, read_file(on_disk));
    CHECK(context.import<AssimpImporter>("a.obj", text).materials.at(0).textures.size() == 1);
}

TEST_CASE("a worker is reused, and its crash fails one asset", "[assimp][B8]") {
    import_file("a.ply", text_ply);
    const std::vector<pid_t> first = workers();
    REQUIRE(first.size() == 1);
    import_file("b.ply", text_ply);
    CHECK(workers() == first);

    CHECK_THROWS_WITH(
        CrashingContext().import<AssimpImporter>("a.obj", "mtllib a.mtl\n" + grid_obj(1)),
        mentions("crashed"));
    CHECK(triangles_of(import_file("c.ply", text_ply)) == std::vector{unit_triangle});

    kill(workers().at(0), SIGKILL);
    CHECK(triangles_of(import_file("d.ply", text_ply)) == std::vector{unit_triangle});
}

TEST_CASE("a worker past its time or memory fails one asset", "[assimp][B8]") {
    const auto [key, limit] =
        GENERATE(std::pair{"assimp_seconds", 0.001}, std::pair{"assimp_memory", 16.0});
    // A worker cannot limit its memory beside a sanitizer's.
    if (__has_feature(address_sanitizer) && key == std::string_view("assimp_memory")) return;
    MemoryContext context;
    context.setting_values.emplace(key, limit);
    CHECK_THROWS_WITH(context.import<AssimpImporter>("a.obj", grid_obj(300)), mentions(key));
    CHECK(triangles_of(import_file("a.ply", text_ply)) == std::vector{unit_triangle});
}

TEST_CASE("a worker ends in the middle of a job when its parent goes", "[assimp]") {
    std::array<int, 2> sockets{};
    REQUIRE(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()) == 0);
    const std::string path = program("galley-assimp");
    const pid_t worker = fork();
    if (worker == 0) {
        dup2(dup(sockets[1]), assimp::worker_socket);
        execl(path.c_str(), path.c_str(), nullptr);
        _exit(127);
    }
    close(sockets[1]);
    {
        MemoryContext files;
        assimp::Connection connection(sockets[0]);
        connection.send(assimp::Job{.file_name = "a.obj"});
        connection.send_file(&files.add_file("a.obj", grid_obj(400)));
    }
    int status = -1;
    waitpid(worker, &status, 0);
    // Had it finished the job, it would have failed to answer, with status 2.
    CHECK(status == 0);
}

TEST_CASE("a build goes on past a worker's death, and skips files that are no models",
          "[assimp][B8]") {
    const GameProject project;
    Names good;
    for (int i = 0; i < 10; ++i)
        project.write(*good.insert(std::to_string(i) + ".ply").first, text_ply);
    for (const char* other : {"level.xml", "notes.txt", "heights.raw", "hero.ase"})
        project.write(other, "x");
    project.write("slow.obj", grid_obj(300));
    project.write("galley.toml",
                  "[[rule]]\nmatch = 'slow.obj'\nimporter = 'assimp'\nassimp_seconds = 0.001\n");

    const BuildRun build = project.build();
    CHECK(build.status == 1);
    CHECK(build.having("cooked") == good);
    CHECK(build.having("failed") == Names{"slow.obj"});
    CHECK_THAT(build.err, mentions("slow.obj: error: Assimp did not finish"));
}

TEST_CASE("percent-escapes in a glTF's URIs are decoded, by either importer",
          "[assimp][gltf][P5]") {
    const GameProject project;
    project.write("kit/a b.bin", bytes_of({unit_triangle}));
    project.write("kit/a b.png", flat_image(1, 2, 3));
    project.write("kit/a.gltf", R"({"asset":{"version":"2.0"},"scene":0,"scenes":[{"nodes":[0]}],
        "nodes":[{"mesh":0}],"buffers":[{"uri":"a%20b.bin","byteLength":36}],
        "bufferViews":[{"buffer":0,"byteLength":36}],"images":[{"uri":"a%20b.png"}],
        "accessors":[{"bufferView":0,"type":"VEC3","componentType":5126,"count":3}],
        "textures":[{"source":0}],
        "materials":[{"alphaMode":"BLEND","pbrMetallicRoughness":{"baseColorTexture":{"index":0}}}],
        "meshes":[{"primitives":[{"attributes":{"POSITION":0},"material":0}]}]})");
    const std::string importer = GENERATE("gltf", "assimp");
    project.write("galley.toml", "[[rule]]\nmatch = '**.gltf'\nimporter = '" + importer + "'\n");

    const BuildRun build = project.build();
    CHECK(build.having("cooked") == Names{"kit/a.gltf", "kit/a b.png"});
    CHECK_THAT(build.err, !mentions("warning"));
}
