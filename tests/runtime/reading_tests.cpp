// What is read from cooked files, what is refused, and where files come from.
#include "runtime/test_game.hpp"
#include "support/scratch_folder.hpp"

#include <galley/blob.hpp>
#include <galley/effect.hpp>
#include <galley/folder_source.hpp>
#include <galley/memory_source.hpp>
#include <galley/model_geometry.hpp>
#include <galley/pack_source.hpp>
#include <galley/pipeline/pack.hpp>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <numbers>
#include <set>

namespace galley::test {
namespace {

using pipeline::Compression;

std::string text_of(const Ref<Blob>& blob) {
    return {reinterpret_cast<const char*>(blob->bytes().data()), blob->bytes().size()};
}

void add_meshlet(ModelDraft& draft, std::vector<std::uint32_t> vertices,
                 std::vector<std::uint8_t> corners) {
    auto& writer = draft.writer;
    draft.meshlets = {
        writer.keep(std::vector{format::Meshlet{.vertex_count = 3, .triangle_count = 1}}),
        writer.add_bytes(std::as_bytes(std::span(vertices)), Compression::none, 4),
        writer.add_bytes(std::as_bytes(std::span(corners)), Compression::none)};
}

/// Walks a model as a renderer would, and returns whether every index was in range.
bool is_safe_to_draw(const Model& model) {
    const auto geometry = ModelGeometry::decode(model);
    if (!geometry) return true;
    for (const ModelBone& bone : model.bones()) {
        if (bone.mesh == format::no_index) continue;
        if (bone.mesh >= model.meshes().size()) return false;
        for (const ModelMeshPart& part : model.meshes()[bone.mesh].parts) {
            const IndexView indices = geometry->indices(part);
            const ChannelView positions = geometry->channel(part, "position");
            for (std::size_t corner = 0; corner < indices.size(); ++corner) {
                if (indices[corner] >= positions.size()) return false;
                (void)positions[indices[corner]];
            }
        }
    }
    return true;
}

}  // namespace

TEST_CASE("a model gives its bones, materials and triangles with no device") {
    TestGame game;
    const auto ship = game.load<Model>("ship");

    REQUIRE(ship->find_bone("tip") == 1U);
    CHECK_FALSE(ship->find_bone("Tip"));
    std::array<Matrix, 2> absolute{};
    ship->copy_absolute_bone_transforms(absolute);
    CHECK(absolute[1] == Matrix{2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 1, 6, 0, 1});

    const ModelMeshPart& part = ship->meshes()[0].parts[0];
    CHECK(part.material->find_texture(format::slot::base_color)->texture->description().width == 8);
    CHECK(part.material->find_texture(format::slot::normal) == nullptr);
    CHECK(part.material->effect->name() == "lit");

    const ModelGeometry geometry = must(ModelGeometry::decode(*ship));
    CHECK(geometry.channel(part, "position")[3] == std::array<float, 4>{1, 1, 0, 0});
    CHECK(geometry.channel(part, "color0")[0][3] == 1);
    CHECK(geometry.channel(part, "normal").empty());
    const IndexView indices = geometry.indices(part);
    REQUIRE(indices.size() == 6);
    CHECK(std::set{indices[3], indices[4], indices[5]} == std::set{1U, 2U, 3U});
}

TEST_CASE("channels come back through their grid, sign and half floats") {
    TestGame game;
    ModelDraft draft(1);
    const std::array<std::uint16_t, 8> vertex{2, 4, 65535, 9, 0xc100, 0x0001, 0x7f80, 0};
    const std::array vertices{vertex, vertex, vertex};
    draft.vertex_buffer.vertices =
        draft.writer.add_vertices(std::as_bytes(std::span(vertices)), 16);
    draft.elements = {{"position", VertexFormat::unorm16x4, 0},
                      {"uv0", VertexFormat::float16x2, 8},
                      {"normal", VertexFormat::snorm8x4, 12}};
    draft.part.position_grid = {{10, 20, 30}, 0.25F};
    game.files.put("packed", draft.cook());

    const auto model = game.load<Model>("packed");
    const ModelGeometry geometry = must(ModelGeometry::decode(*model));
    const ModelMeshPart& part = model->meshes()[0].parts[0];
    CHECK(geometry.channel(part, "position")[2] == std::array<float, 4>{10.5F, 21, 16413.75F, 0});
    CHECK(geometry.channel(part, "uv0")[2] == std::array<float, 4>{-2.5F, 0x1p-24F, 0, 0});
    CHECK(geometry.channel(part, "normal")[2] == std::array<float, 4>{-1, 1, 0, 0});
}

TEST_CASE("the coarsest level that is off by under a pixel is picked") {
    TestGame game;
    ModelDraft draft(4);
    draft.runs.push_back({6, draft.writer.add_triangles(std::array{0U, 1U, 5U}, 2)});
    draft.levels.push_back({1, 0.01F});
    add_meshlet(draft, {3, 4, 5}, {0, 1, 2, 0});
    game.files.put("rock", draft.cook());

    const auto rock = game.load<Model>("rock");
    const ModelMeshPart& part = rock->meshes()[0].parts[0];
    const auto at = [&](float distance) {
        return part.pick_level(pixels_per_unit(distance, std::numbers::pi_v<float> / 2, 1000));
    };
    CHECK(at(0).index_count == 12);
    CHECK(at(4.9F).index_count == 12);
    CHECK(at(5.1F).index_count == 3);
    CHECK(at(5.1F).first_index == 12);
    CHECK(part.meshlets.vertices[part.meshlets.corners[2]] == 5);
}

TEST_CASE("a small model takes a handful of allocations, all from the game's allocator") {
    TestGame game;
    game.files.put("plain", ModelDraft(50).cook());
    game.start_device();
    game.load<Model>("plain");
    const std::int64_t calls = game.allocator.calls;
    const std::int64_t bytes = game.allocator.live_bytes;

    game.load<Model>("plain");
    CHECK(game.allocator.calls - calls == 3);
    CHECK(game.allocator.live_bytes == bytes);
}

TEST_CASE("large buffers are decoded by the game's threads into lent memory") {
    ThreadJobs threads;
    QueuedJobs never_in_time;
    Jobs* jobs = GENERATE(true, false) ? static_cast<Jobs*>(&threads) : &never_in_time;
    TestGame game(jobs);
    ModelDraft draft(150'000);
    game.files.put("land", draft.cook());
    FakeDevice& device = game.start_device();

    const auto land = game.load<Model>("land");
    CHECK((game.drawn_vertices(land) == bytes_of(draft.vertices)));
    CHECK(device.bytes_written_from_loans == device.bytes_written);
    CHECK((threads.submitted > 0) == (jobs == &threads));

    std::array<std::uint32_t, 3> last{};
    must(land->index_buffers()[0].get_data(std::span(last), 3 * 149'999));
    CHECK(std::set(last.begin(), last.end()) == std::set{149'999U, 150'000U, 150'001U});
    std::array<VertexPositionColor, 2> across_chunks{};
    must(land->vertex_buffers()[0].get_data(std::span(across_chunks), 32'767));
    CHECK(bytes_of(across_chunks) == bytes_of(std::span(draft.vertices).subspan(32'767, 2)));
    never_in_time.run_all();
}

TEST_CASE("a model with anything out of range is refused, with a right checksum too") {
    using Spoil = void (*)(ModelDraft&);
    const auto [cause, spoil] = GENERATE(table<std::string, Spoil>({
        {"parent", [](ModelDraft& d) { d.bones[1].parent = 1; }},
        {"a mesh", [](ModelDraft& d) { d.bones[0].mesh = 1; }},
        {"a material", [](ModelDraft& d) { d.part.material = 1; }},
        {"a buffer", [](ModelDraft& d) { d.part.index_buffer = 1; }},
        {"a buffer", [](ModelDraft& d) { d.part.vertex_buffer = UINT32_MAX; }},
        {"outside their buffer", [](ModelDraft& d) { d.part.base_vertex = UINT32_MAX; }},
        {"past its vertices", [](ModelDraft& d) { d.part.vertex_count = 3; }},
        {"past its vertices", [](ModelDraft& d) { d.levels[0].run = 1; }},
        {"no level", [](ModelDraft& d) { d.levels.clear(); }},
        {"no positions", [](ModelDraft& d) { d.elements[0].name = "place"; }},
        {"outside its vertex", [](ModelDraft& d) { d.elements[0].offset = 8; }},
        {"unknown value", [](ModelDraft& d) { d.elements[1].format = VertexFormat{99}; }},
        {"strides", [](ModelDraft& d) { d.index_buffer.index_size = 4; }},
        {"an index names", [](ModelDraft& d) { d.runs[0].vertex_count = 3; }},
        {"a joint", [](ModelDraft& d) { d.elements[1] = {"joints0", VertexFormat::uint8x4, 12}; }},
        {"no skin", [](ModelDraft& d) { d.vertex_buffer.joint_count = 4; }},
        {"reference", [](ModelDraft& d) { d.material.effect = 0; }},
        {"reference", [](ModelDraft& d) { d.with_texture("lit").material.effect = 0; d.textures.clear(); }},
        {"one number", [](ModelDraft& d) { d.bones[0].opaque_data = d.writer.keep(std::vector<format::Property>(1)); }},
        {"outside the file", [](ModelDraft& d) { d.runs[0].indices.chunks = d.writer.keep(std::vector{format::Chunk{UINT64_MAX, 8, 0, 3}}); }},
        {"sizes do not agree", [](ModelDraft& d) { d.runs[0].indices.chunks = d.writer.keep(std::vector{format::Chunk{0, 8, 0, 300'000}}); }},
        {"an index names", [](ModelDraft& d) { add_meshlet(d, {0, 1, 4}, {0, 1, 2}); }},
        {"a meshlet", [](ModelDraft& d) { add_meshlet(d, {0, 1, 2}, {0, 1, 3}); }},
        {"a meshlet", [](ModelDraft& d) { add_meshlet(d, {0, 1}, {0, 1, 2}); }},
    }));
    TestGame game;
    ModelDraft draft;
    spoil(draft);
    game.files.put("bad", draft.cook());
    game.start_device();

    const auto model = game.content.load<Model>("bad");
    INFO(cause);
    REQUIRE(fails_with(model, ErrorCode::corrupt));
    CHECK_THAT(model.error().cause(), mentions(cause));
    CHECK(model.error().asset() == "bad");
    CHECK(game.is_empty());
}

TEST_CASE("every cut and every changed byte of a file is noticed") {
    TestGame game;
    const std::string whole = ModelDraft().cook();
    int accepted = 0;
    for (std::size_t at = 0; at < whole.size(); ++at) {
        std::string changed = whole;
        changed[at] ^= 4;
        for (const std::string& damaged : {changed, whole.substr(0, at)}) {
            game.files.put("bad", damaged);
            accepted += game.content.load<Model>("bad") ? 1 : 0;
        }
    }
    CHECK(accepted == 0);
}

TEST_CASE("whatever passes with a forged checksum is safe to draw, in little memory") {
    TestGame game;
    ModelDraft draft(20);
    add_meshlet(draft, {0, 1, 2}, {0, 1, 2});
    const std::string model = draft.with_texture("tex/a.png").with_effect("lit").cook();
    game.start_device();
    game.allocator.largest_allowed = 1 << 20;

    int refused = 0;
    const auto mutate = [&]<class T>(const std::string& whole, bool (*is_safe)(const T&)) {
        for (std::size_t at = format::checksum_start; at < whole.size(); ++at) {
            for (const int change : {1, 0x10, 0xff}) {
                std::string changed = whole;
                changed[at] = static_cast<char>(changed[at] + change);
                reseal(changed);
                game.files.put("bad", changed);
                const auto loaded = game.content.load<T>("bad");
                refused += loaded ? 0 : 1;
                if (loaded ? !is_safe(**loaded) : fails_with(loaded, ErrorCode::out_of_memory)) {
                    FAIL("byte " << at << " + " << change);
                }
            }
        }
    };
    mutate(model, is_safe_to_draw);
    mutate(
        cook_texture({.width = 32, .height = 32, .mips = 2}),
        +[](const Texture& texture) { return bool(texture.verify()); });
    CHECK(refused > 500);
    CHECK(game.is_empty());
}

TEST_CASE("a load says why it failed and which asset is at fault") {
    TestGame game;
    game.files.put("boat", ModelDraft().with_texture("gone.png").cook());
    std::string newer = cook_blob("x");
    ++newer[4];
    game.files.put("newer", newer);

    const auto boat = game.content.load<Model>("boat");
    REQUIRE(fails_with(boat, ErrorCode::not_found));
    CHECK(boat.error().asset() == "gone.png");
    CHECK(fails_with(game.content.load<Blob>("newer"), ErrorCode::unsupported));
    CHECK(fails_with(game.content.load<Texture>("ship"), ErrorCode::wrong_type));
    const auto ship = game.load<Model>("ship");
    CHECK(fails_with(game.content.load<Texture>("ship"), ErrorCode::wrong_type));

    auto hull = game.load<Model>("boat", {.load_references = false});
    CHECK_FALSE(hull->materials()[0].textures[0].texture);
    CHECK(fails_with(game.content.load<Model>("boat"), ErrorCode::invalid_call));
    hull.reset();
    game.files.put("gone.png", cook_texture());
    CHECK(game.load<Model>("boat")->materials()[0].textures[0].texture);
}

TEST_CASE("a folder finds a name in any case and with either slash", "[R5]") {
    const ScratchFolder folder;
    folder.write("Tex/A.png.gly", cook_blob("a"));
    folder.write("tex/b.png.gly", cook_blob("b"));
    folder.write("größe/木.gly", cook_blob("c"));
    TestGame game;
    must(game.content.mount(folder.path().string()));

    for (const char* name : {"Tex/A.png", "tex/a.png", "TEX\\a.PNG", "./tex//a.png"}) {
        CHECK(text_of(game.load<Blob>(name)) == "a");
    }
    CHECK(text_of(game.load<Blob>("Tex/B.png")) == "b");
    CHECK(text_of(game.load<Blob>("GRößE\\木")) == "c");
}

TEST_CASE("the index of a large folder finds any case, follows changes, and may lack memory") {
    const ScratchFolder folder;
    for (int i = 0; i < 150; ++i) folder.write("Kit/File" + std::to_string(i) + ".gly", "bytes");
    folder.write("Kit/Sub/a.gly", "bytes");
    folder.write("Kit/sub/b.gly", "bytes");
    CountingAllocator allocator;
    allocator.largest_allowed = GENERATE(SIZE_MAX, 3000U);
    std::optional source = must(FolderSource::open(folder.path().string(), allocator));
    const std::int64_t bytes_with_no_index = allocator.live_bytes;
    const auto has = [&](const char* name) { return static_cast<bool>(source->stamp(name)); };

    for (int round = 0; round < 3; ++round) {
        CHECK((has("kit/file7") && has("KIT/SUB/A") && has("kit/sub/a") && has("kit/Sub/b")));
        CHECK_FALSE(has("kit/new"));
        // Long enough for the folder's stamp to be trusted.
        std::this_thread::sleep_for(std::chrono::milliseconds(25));
    }
    CHECK(allocator.live_bytes > bytes_with_no_index + 2000);

    folder.write("Kit/NEW.gly", "bytes");
    std::filesystem::remove(folder / "Kit/File7.gly");
    CHECK(has("kit/new"));
    CHECK_FALSE(has("kit/file7"));
    source.reset();
    CHECK(allocator.live_bytes == 0);
}

TEST_CASE("nothing outside a mounted folder is read") {
    const ScratchFolder folder;
    folder.write("secret.gly", cook_blob("secret"));
    folder.write("out/a.gly", cook_blob("a"));
    std::filesystem::create_symlink("../secret.gly", folder / "out/link.gly");
    std::filesystem::create_directory_symlink("..", folder / "out/up");
    REQUIRE(mkfifo((folder / "out/pipe.gly").c_str(), 0600) == 0);
    FolderSource source = must(FolderSource::open((folder / "out").string()));

    CHECK(source.read("a", default_allocator()));
    for (const std::string& name :
         {std::string("../secret"), std::string("x\\..\\..\\secret"), (folder / "secret").string(),
          std::string("link"), std::string("up/secret"), std::string("UP/secret"),
          std::string("pipe"), std::string("a.gly\0", 6), std::string(5000, 'a'), std::string()}) {
        INFO(name);
        CHECK_FALSE(source.read(name, default_allocator()));
    }
}

TEST_CASE("later mounts win, and a patch can delete") {
    const ScratchFolder folder;
    const std::string long_text(20'000, 'k');
    const auto path = [&](const char* name) { return (folder / name).string(); };
    folder.write("out/Kept.gly", cook_level(long_text));
    folder.write("out/changed.gly", cook_blob("old"));
    folder.write("out/gone.gly", cook_blob("gone"));
    pipeline::write_pack({.cooked = path("out"), .pack = path("base.glypak")});
    folder.write("out/changed.gly", cook_blob("new"));
    std::filesystem::remove(folder / "out/gone.gly");
    pipeline::write_pack(
        {.cooked = path("out"), .pack = path("patch.glypak"), .bases = {path("base.glypak")}});

    const std::string mod = cook_blob("mod");
    const MemoryFile in_memory{"Changed", std::as_bytes(std::span(mod))};
    MemorySource mods({&in_memory, 1});
    TestGame game;
    must(game.content.mount(path("base.glypak")));
    CHECK(text_of(game.load<Blob>("gone")) == "gone");
    const auto changed = game.load<Blob>("changed");
    CHECK(text_of(changed) == "old");

    must(game.content.mount(path("patch.glypak")));
    CHECK(game.content.reload_changes() == 1);
    CHECK(text_of(changed) == "new");
    CHECK(game.load<Level>("kept")->section.title == long_text);
    CHECK(fails_with(game.content.load<Blob>("gone"), ErrorCode::not_found));

    must(game.content.mount(mods));
    CHECK(game.content.reload_changes() == 1);
    CHECK(text_of(changed) == "mod");
    CHECK(fails_with(game.content.mount(path("nothing")), ErrorCode::not_found));
}

TEST_CASE("a pack opens from a range of a file, and not if its index is damaged") {
    const ScratchFolder folder;
    const std::string blob = cook_blob("a");
    folder.write("out/a.gly", blob);
    folder.write("out/b.gly", cook_level(std::string(20'000, 'b')));
    pipeline::write_pack(
        {.cooked = (folder / "out").string(), .pack = (folder / "p.glypak").string()});
    const std::string whole = read_file(folder / "p.glypak");
    const auto archive = folder.write("game.apk", "lead" + whole + "tail");
    const auto open = [&](const std::string& pack) {
        const int descriptor = ::open(archive.c_str(), O_RDWR);
        REQUIRE(::pwrite(descriptor, pack.data(), pack.size(), 4) > 0);
        auto source = PackSource::open(descriptor, 4, pack.size());
        ::close(descriptor);
        return source;
    };

    const FileData file = must(must(open(whole)).read("A", default_allocator()));
    CHECK(bytes_of(file.bytes) == bytes_of(blob));
    CHECK_FALSE(open(whole.substr(0, whole.size() - 1)));

    CountingAllocator allocator;
    allocator.largest_allowed = 1 << 20;
    const std::size_t index_end = format::pack_index_end({.entry_count = 2, .names_size = 2});
    for (std::size_t at = 0; at < index_end; ++at) {
        std::string changed = whole;
        changed[at] ^= 0x40;
        CHECK_FALSE(open(changed));
        reseal(changed, index_end);
        if (auto forged = open(changed)) {
            CHECK_FALSE(fails_with(forged->read("b", allocator), ErrorCode::out_of_memory));
        }
    }
}

}  // namespace galley::test
