// Sharing, freeing, background loads, hot reload, and all of them at once.
#include "runtime/test_game.hpp"

#include <galley/blob.hpp>
#include <galley/effect.hpp>

#include <latch>
#include <random>

namespace galley::test {
namespace {

constexpr int thread_count = 8;

const Ref<Texture>& texture_of(const Ref<Model>& model) {
    return model->materials()[0].textures[0].texture;
}

template <class Work>
std::vector<std::jthread> start_threads(int count, const Work& work) {
    std::vector<std::jthread> threads;
    threads.reserve(static_cast<std::size_t>(count));
    for (int index = 0; index < count; ++index) threads.emplace_back(work, index);
    return threads;
}

/// Six models over three textures and one effect, each model in two versions.
struct Fleet {
    static constexpr unsigned size = 6;
    static std::string name(unsigned index) { return "ship" + std::to_string(index % size); }

    explicit Fleet(TestFiles& files) {
        for (unsigned index = 0; index < size; ++index) {
            for (unsigned version = 0; version < 2; ++version) {
                ModelDraft draft(2 + index, static_cast<float>(version));
                const std::string texture = "paint" + std::to_string((index + version) % 3);
                cooked[index][version] = draft.with_texture(texture).with_effect("lit").cook();
                vertices[index][version] = bytes_of(draft.vertices);
                files.put(texture, cook_texture());
            }
            files.put(name(index), cooked[index][0]);
        }
    }

    std::array<std::array<std::string, 2>, size> cooked;
    std::array<std::array<Bytes, 2>, size> vertices;
};

}  // namespace

TEST_CASE("ten thousand loads of one name read one file and make one set of buffers", "[R5]") {
    TestGame game;
    game.files.put("Ships/Scout.fbx", ModelDraft().cook());
    const FakeDevice& device = game.start_device();

    const std::array spellings{"Ships/Scout.fbx", "ships/scout.fbx", "SHIPS\\Scout.fbx"};
    std::vector<Ref<Model>> copies(10'000);
    for (std::size_t i = 0; i < copies.size(); ++i) copies[i] = game.load<Model>(spellings[i % 3]);

    CHECK(std::ranges::count(copies, copies.front()) == 10'000);
    CHECK(game.files.reads == 1);
    CHECK(device.objects_made == 2);
}

TEST_CASE("a shared texture lives until its last model goes", "[R3]") {
    TestGame game;
    game.files.put("boat", ModelDraft().with_texture("TEX\\A.png").cook());
    FakeDevice& device = game.start_device();
    auto ship = game.load<Model>("ship");
    auto boat = game.load<Model>("boat");
    CHECK(texture_of(ship) == texture_of(boat));

    ship.reset();
    CHECK(device.contents(must(texture_of(boat)->handle())) ==
          texels(texture_of(boat)->description(), 0));
    std::vector<std::string> alive;
    game.context.for_each_live([&](const LiveObject& object) {
        alive.push_back(std::string(object.name) + " " + std::to_string(object.uses) + " " +
                        std::to_string(object.device_bytes));
    });
    CHECK(alive == std::vector<std::string>{"tex/a.png 1 340", "boat 1 76"});
    CHECK(game.context.bytes_in(ResourcePool::managed).device == 416);

    boat.reset();
    CHECK(game.is_empty());
}

TEST_CASE("a thousand loads and releases leave nothing", "[R4]") {
    TestGame game;
    const FakeDevice& device = game.start_device();
    game.load<Model>("ship");
    const std::int64_t bytes = game.allocator.live_bytes;

    for (int i = 1; i < 1000; ++i) game.load<Model>("ship");
    CHECK(device.objects_made == 4000);
    CHECK(game.is_empty());
    CHECK(game.allocator.live_bytes == bytes);
}

TEST_CASE("many names stay apart") {
    TestGame game;
    std::vector<Ref<Level>> levels;
    for (int i = 0; i < 300; ++i) {
        game.files.put(std::to_string(i), cook_level(std::to_string(i)));
        levels.push_back(game.load<Level>(std::to_string(i)));
    }
    for (const Ref<Level>& level : levels) REQUIRE(game.load<Level>(level->section.title) == level);
    CHECK(game.files.reads == 300);
}

TEST_CASE("eight threads that load one effect at once get one object", "[R6][threads]") {
    TestGame game;
    const FakeDevice& device = game.start_device();
    game.files.on_read = [](std::string_view) {
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
    };
    std::array<Ref<Effect>, thread_count> effects;
    start_threads(thread_count, [&](int index) {
        if (auto effect = game.content.load<Effect>("lit")) effects.at(index) = *effect;
    }).clear();

    REQUIRE(effects[0]);
    CHECK(std::ranges::count(effects, effects[0]) == thread_count);
    CHECK(game.files.reads == 1);
    CHECK(device.live_objects() == 0);
    must(game.context.update());
    CHECK(device.live_objects() == 1);

    start_threads(thread_count, [&](int index) { effects.at(index).reset(); }).clear();
    CHECK(device.live_objects() == 1);
    must(game.context.update());
    CHECK(game.is_empty());
}

TEST_CASE("assets that refer to each other are refused, from two threads too", "[threads]") {
    TestGame game;
    game.files.put("0", cook_level("east", {"1"}));
    game.files.put("1", cook_level("west", {"0"}));
    CHECK(fails_with(game.content.load<Level>("0"), ErrorCode::corrupt));

    std::latch both_reading(2);
    std::atomic<int> arrivals = 0;
    game.files.on_read = [&](std::string_view) {
        if (++arrivals <= 2) both_reading.arrive_and_wait();
    };
    std::atomic<int> refusals = 0;
    start_threads(2, [&](int index) {
        refusals += fails_with(game.content.load<Level>(std::to_string(index)), ErrorCode::corrupt);
    }).clear();
    CHECK(refusals == 2);

    for (int i = 0; i < 40; ++i)
        game.files.put(std::to_string(i), cook_level("", {std::to_string(i + 1)}));
    CHECK(fails_with(game.content.load<Level>("0"), ErrorCode::corrupt));
    CHECK(game.is_empty());
}

TEST_CASE("a reload cannot make assets hold each other") {
    TestGame game;
    game.files.put("town", cook_level("town", {"road"}));
    game.files.put("road", cook_level("road", {"cave"}));
    game.files.put("cave", cook_level("cave"));
    auto town = game.load<Level>("town");

    game.files.put("cave", cook_level("loop", {"town"}));
    CHECK(game.content.reload_changes() == 0);
    town.reset();
    CHECK(game.is_empty());
}

TEST_CASE("running out of memory anywhere in a load is an error that leaks nothing") {
    TestGame game;
    game.files.put("Tex/A.png", cook_texture({.width = 64, .height = 64}));
    game.start_device();
    game.load<Model>("ship");
    const std::int64_t bytes = game.allocator.live_bytes;

    for (int call = 0;; ++call) {
        game.allocator.failing_call = game.allocator.calls + call;
        const auto ship = game.content.load<Model>("ship");
        if (ship) {
            CHECK(call >= 9);
            break;
        }
        REQUIRE(fails_with(ship, ErrorCode::out_of_memory));
        REQUIRE(game.is_empty());
        REQUIRE(game.allocator.live_bytes == bytes);
    }
}

TEST_CASE("a background load is read in a job and uploaded within each frame's allowance") {
    QueuedJobs jobs;
    TestGame game(&jobs);
    ModelDraft draft(150'000);
    game.files.put("land", draft.with_texture("tex/a.png").cook());
    FakeDevice& device = game.start_device();

    const Loading<Model> loading = game.content.load_in_background<Model>("land");
    const Loading<Model> missing = game.content.load_in_background<Model>("sea");
    CHECK(fails_with(loading.get(), ErrorCode::invalid_call));
    CHECK(game.files.reads == 0);
    jobs.run_all();
    CHECK(fails_with(missing.get(), ErrorCode::not_found));
    CHECK(device.objects_made == 0);

    constexpr std::uint64_t allowance = 400'000;
    constexpr std::uint64_t chunk = 512 << 10;
    int frames = 0;
    for (; !loading.is_ready() && frames < 100; ++frames) {
        device.bytes_written = 0;
        must(game.context.update(allowance));
        CHECK(device.bytes_written < allowance + chunk);
    }
    CHECK(frames >= 7);
    const Ref<Model> land = must(loading.get());
    CHECK(texture_of(land)->is_resident());
    CHECK(land->index_buffers()[0].is_resident());
    CHECK((game.drawn_vertices(land) == bytes_of(draft.vertices)));
    jobs.run_all();
}

TEST_CASE("a background load reports a failed upload") {
    TestGame game;
    game.files.put("huge", cook_texture({.width = 2048, .height = 1}));
    game.start_device();
    const auto loading = game.content.load_in_background<Texture>("huge");
    CHECK(fails_with(game.context.update(), ErrorCode::unsupported));
    CHECK(fails_with(loading.get(), ErrorCode::unsupported));
    CHECK(game.context.update());
}

TEST_CASE("a load fails with the upload of what it refers to, and the next tries again") {
    TestGame game;
    game.files.put("huge", cook_texture({.width = 2048, .height = 1}));
    game.files.put("poster", ModelDraft().with_texture("huge").cook());
    FakeDevice& device = game.start_device();

    const auto first = game.content.load_in_background<Model>("poster");
    CHECK(fails_with(game.context.update(), ErrorCode::unsupported));
    REQUIRE(fails_with(first.get(), ErrorCode::unsupported));
    CHECK(first.get().error().asset() == "huge");
    CHECK(fails_with(game.content.load<Model>("poster"), ErrorCode::unsupported));
    CHECK(game.context.update());

    device.max_texture_side = 2048;
    const auto second = game.content.load_in_background<Model>("poster");
    CHECK_FALSE(second.is_ready());
    must(game.context.update());
    CHECK(texture_of(must(second.get()))->is_resident());
    CHECK(fails_with(first.get(), ErrorCode::unsupported));
}

TEST_CASE("a load on the device's thread uploads all that a background load has read") {
    TestGame game;
    game.start_device();
    const auto loading = game.content.load_in_background<Model>("ship");
    CHECK(texture_of(game.load<Model>("ship"))->is_resident());
    CHECK(loading.is_ready());
}

TEST_CASE("a cancelled load stops, and leaves nothing") {
    QueuedJobs jobs;
    TestGame game(&jobs);
    game.start_device();
    Loading<Model> loading = game.content.load_in_background<Model>("ship");

    SECTION("before it begins") {
        loading.cancel();
        jobs.run_all();
        CHECK(game.files.reads == 0);
    }
    SECTION("between its files") {
        game.files.on_read = [&](std::string_view) { loading.cancel(); };
        jobs.run_all();
        CHECK(game.files.reads == 1);
    }
    SECTION("half uploaded") {
        jobs.run_all();
        must(game.context.update(300));
        CHECK(game.device().live_objects() == 1);
        loading.cancel();
    }
    CHECK(fails_with(loading.get(), ErrorCode::cancelled));
    CHECK(game.is_empty());
}

TEST_CASE("a changed file shows through existing Refs when the game says") {
    TestGame game;
    FakeDevice& device = game.start_device();
    const auto ship = game.load<Model>("ship");
    const Ref<Texture> texture = texture_of(ship);
    const std::uint32_t generation = ship.generation();

    ModelDraft longer(5);
    game.files.put("ship", longer.with_texture("tex/a.png").cook());
    game.files.put("tex/a.png", cook_texture(texture->description(), 7));
    std::jthread([&] { game.content.reload_changes(); }).join();
    CHECK(ship->meshes()[0].parts[0].vertex_count == 4);

    CHECK(game.content.apply_changes() == 2);
    CHECK(game.drawn_vertices(ship) == bytes_of(longer.vertices));
    CHECK(ship.generation() != generation);
    CHECK(texture_of(ship) == texture);
    CHECK(device.contents(must(texture->handle())) == texels(texture->description(), 7));
    CHECK(device.live_objects() == 3);

    game.files.put("tex/a.png", cook_texture(texture->description(), 7));
    CHECK(game.content.reload_changes() == 0);
}

TEST_CASE("a bad new file is reported once, and leaves the old content") {
    TestGame game;
    if (GENERATE(true, false)) game.start_device();
    const auto ship = game.load<Model>("ship");
    std::vector<std::string> reports;
    const auto reload = [&] {
        return game.content.reload_changes([&](std::string_view name, const Result<>& outcome) {
            reports.emplace_back(outcome ? name : outcome.error().cause());
        });
    };

    ModelDraft stray_index(5);
    stray_index.runs[0].vertex_count = 3;
    for (const std::string& bad : {std::string("half writ"), stray_index.cook(), cook_texture(),
                                   ModelDraft(5).with_texture("late.png").cook()}) {
        reports.clear();
        game.files.put("ship", bad);
        CHECK(reload() + reload() == 0);
        CHECK(reports.size() == 1);
        CHECK(ship->meshes()[0].parts[0].vertex_count == 4);
    }

    game.files.put("late.png", cook_texture());
    CHECK(reload() == 1);
    CHECK(reports.back() == "ship");
    CHECK(ship->meshes()[0].parts[0].vertex_count == 7);
}

TEST_CASE("an asset may outlive its content manager") {
    TestGame game;
    Ref<Model> ship;
    {
        ContentManager level(game.context);
        must(level.mount(game.files));
        ship = must(level.load<Model>("ship"));
    }
    game.start_device();
    CHECK(game.drawn_vertices(ship) == bytes_of(ModelDraft().vertices));
    ship.reset();
    CHECK(game.is_empty());
}

TEST_CASE("a random walk of loads, releases, reloads, losses and swaps ends with nothing alive") {
    std::mt19937 random(GENERATE(1U, 2U));
    QueuedJobs jobs;
    TestGame game(&jobs);
    const Fleet fleet(game.files);
    std::array<unsigned, Fleet::size> versions{};
    std::vector<Ref<Model>> held(10);
    std::vector<Loading<Model>> loading(3);
    const auto pick = [&](auto& items) -> auto& { return items[random() % items.size()]; };
    const auto next_device = [&]() -> FakeDevice& {
        FakeDevice& device = game.new_device();
        if (random() % 3 == 0) device.calls_until_loss = random() % 40;
        return device;
    };
    game.start_device();

    int drawn = 0;
    for (int step = 0; step < 10'000; ++step) {
        const unsigned index = random() % Fleet::size;
        switch (random() % 16) {
            case 0:
            case 1:
            case 2: pick(held) = game.load<Model>(Fleet::name(index)); break;
            case 3:
            case 4: pick(held).reset(); break;
            case 5:
                pick(loading) = game.content.load_in_background<Model>(Fleet::name(index));
                break;
            case 6: jobs.run_all(); break;
            case 7:
                game.files.put(Fleet::name(index), fleet.cooked[index][versions[index] ^= 1U]);
                game.content.reload_changes();
                break;
            case 8: game.context.lose_device(); break;
            case 9:
            case 10: (void)game.context.reset_device(next_device()); break;
            case 11: (void)game.context.set_device(next_device()); break;
            case 12: game.context.set_budget(random() % 2000); break;
            case 13: (void)game.context.update(random() % 500); break;
            default:
                for (const Ref<Model>& model : held) {
                    const auto handle = model ? model->vertex_buffers()[0].handle() : device_lost;
                    if (!handle) continue;
                    const auto which = static_cast<std::size_t>(model->name().back() - '0');
                    if (game.device().contents(*handle) != fleet.vertices[which][versions[which]]) {
                        FAIL("wrong vertices at step " << step);
                    }
                    ++drawn;
                }
        }
        if (game.devices.size() > 1) game.devices.pop_front();
    }
    CHECK(drawn > 2000);
    held.clear();
    loading.clear();
    jobs.run_all();
    CHECK(game.is_empty());
}

TEST_CASE("eight threads load and release while the device comes and goes", "[threads]") {
    ThreadJobs jobs;
    TestGame game(&jobs);
    const Fleet fleet(game.files);
    game.start_device();
    game.context.set_budget(1000);
    std::atomic<int> running = thread_count;
    std::atomic<int> failures = 0;

    auto threads = start_threads(thread_count, [&](int seed) {
        std::mt19937 random(seed);
        std::array<Ref<Model>, 2> held;
        Loading<Model> loading;
        for (int step = 0; step < 600; ++step) {
            auto model = game.content.load<Model>(Fleet::name(random()));
            failures += model ? 0 : 1;
            held.at(random() % 2) = model && random() % 2 ? *model : Ref<Model>();
            if (step % 32 == 0)
                loading = game.content.load_in_background<Model>(Fleet::name(random()));
            if (step % 64 == 0) game.content.find_changes();
            (void)loading.is_ready();
            std::this_thread::yield();
        }
        --running;
    });
    for (unsigned frame = 0; running > 0; ++frame) {
        (void)game.context.update(200);
        CHECK(game.drawn_vertices(game.load<Model>("ship")).size() == 64);
        game.files.put(Fleet::name(frame), fleet.cooked[frame % Fleet::size][frame / 7 % 2]);
        game.content.apply_changes();
        FakeDevice& next = game.new_device();
        if (frame % 3 == 0) game.context.remove_device();
        must(frame % 2 ? game.context.reset_device(next) : game.context.set_device(next));
        game.devices.pop_front();
    }
    threads.clear();
    jobs.join();
    must(game.context.update());
    CHECK(failures == 0);
    CHECK(game.is_empty());
}

}  // namespace galley::test
