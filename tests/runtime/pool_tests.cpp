// The pools, hand-made resources, the budget, and the life of the device.
#include "runtime/test_game.hpp"

#include <galley/effect.hpp>

namespace galley::test {
namespace {

using Words = std::vector<std::string>;
using enum ResourcePool;

constexpr std::array<VertexPositionColor, 3> triangle{{
    {{0, 0, 0}, {255, 0, 0, 255}},
    {{1, 0, 0}, {0, 255, 0, 255}},
    {{0, 1, 0}, {0, 0, 255, 255}},
}};

class Diary final : public DeviceListener {
public:
    /// Runs after each entry.
    std::function<void(const std::string&)> on_entry = [](const std::string&) {};

    Words take() { return std::exchange(entries_, {}); }

    void initialize(InitializeReason reason, DeviceContext& context) noexcept override {
        constexpr std::array reasons{"initial_update", "invalidate", "validate", "changed"};
        constexpr std::array states{" ok", " lost", " shutting_down"};
        note(std::string(reasons.at(static_cast<std::size_t>(reason))) +
             states.at(static_cast<std::size_t>(context.state())));
    }
    void device_created(DeviceContext& /*context*/) noexcept override { note("created"); }
    void device_reset(DeviceContext& /*context*/) noexcept override { note("reset"); }

private:
    void note(const std::string& entry) { on_entry(entries_.emplace_back(entry)); }

    Words entries_;
};

bool is_all_resident(const Model& ship) {
    const Material& material = ship.materials()[0];
    return ship.vertex_buffers()[0].is_resident() && ship.index_buffers()[0].is_resident() &&
           material.textures[0].texture->is_resident() && material.effect->is_resident();
}

}  // namespace

TEST_CASE("listeners and assets hear the reasons, states and events in order") {
    TestGame game;
    game.files.put("town", cook_level("town"));
    const auto ship = game.load<Model>("ship");
    const auto town = game.load<Level>("town");
    Diary diary;
    std::vector<bool> resident;
    diary.on_entry = [&](const std::string&) { resident.push_back(is_all_resident(*ship)); };
    game.context.add_listener(diary);
    CHECK(fails_with(ship->vertex_buffers()[0].handle(), ErrorCode::device_lost));

    FakeDevice& first = game.start_device();
    CHECK(diary.take() == Words{"initial_update ok", "created"});
    CHECK(game.context.query<FakeDevice>() == &first);
    const std::uint32_t generation = ship.generation();

    first.lost = true;
    CHECK(fails_with(game.context.update(), ErrorCode::device_lost));
    game.context.lose_device();
    CHECK(diary.take() == Words{"invalidate lost"});
    CHECK(first.live_objects() == 0);
    CHECK(game.context.query<FakeDevice>() == nullptr);

    FakeDevice& second = game.new_device();
    must(game.context.reset_device(second));
    CHECK(diary.take() == Words{"validate ok", "reset"});
    CHECK(ship.generation() != generation);

    game.start_device();
    CHECK(diary.take() == Words{"changed shutting_down", "validate ok", "created"});
    CHECK(second.live_objects() == 0);
    CHECK(game.drawn_vertices(ship) == bytes_of(ModelDraft().vertices));

    CHECK(resident == std::vector<bool>(8, true));
    using enum InitializeReason;
    CHECK(town->heard == std::vector{initial_update, device_invalidate, device_validate,
                                     device_changed, device_validate});
    CHECK(game.files.reads == 4);

    Diary late;
    game.context.add_listener(late);
    CHECK(late.take() == Words{"initial_update ok", "created"});
}

TEST_CASE("a loss at any point of a load or a restore ends with everything back") {
    const bool during_load = GENERATE(true, false);
    const Backing backing = GENERATE(Backing::memory, Backing::file);
    for (int calls = 0;; ++calls) {
        INFO(calls);
        TestGame game;
        Diary diary;
        game.context.add_listener(diary);
        FakeDevice* doomed = &game.start_device();
        diary.take();

        if (during_load) doomed->calls_until_loss = calls;
        const auto ship = game.load<Model>("ship", {.backing = backing});
        if (!during_load) {
            doomed = &game.new_device();
            doomed->calls_until_loss = calls;
            const bool restored = bool(game.context.reset_device(*doomed));
            CHECK(restored == !doomed->lost);
        }
        if (!doomed->lost) {
            CHECK(calls == 16);
            break;
        }

        must(game.context.reset_device(game.new_device()));
        CHECK(doomed->live_objects() == 0);
        CHECK(is_all_resident(*ship));
        CHECK(game.drawn_vertices(ship) == bytes_of(ModelDraft().vertices));
        CHECK(diary.take() == Words{"invalidate lost", "validate ok", "reset"});
    }
}

TEST_CASE("a listener may lose the device, load and leave from inside a call") {
    TestGame game;
    Diary diary;
    Diary other;
    game.context.add_listener(diary);
    game.context.add_listener(other);
    Ref<Model> ship;
    diary.on_entry = [&](const std::string& entry) {
        if (entry == "initial_update ok") game.context.lose_device();
        if (entry == "invalidate lost") ship = *game.content.load<Model>("ship");
        if (entry == "validate ok") game.context.remove_listener(other);
    };

    CHECK(fails_with(game.context.set_device(game.new_device()), ErrorCode::device_lost));
    must(game.context.reset_device(game.new_device()));
    CHECK(diary.take() == Words{"initial_update ok", "invalidate lost", "validate ok", "created"});
    CHECK(other.take().empty());
    CHECK(is_all_resident(*ship));
}

TEST_CASE("running out of device memory anywhere in a load is an error that leaks nothing") {
    TestGame game;
    for (int calls = 0; calls < 16; ++calls) {
        game.start_device().calls_until_full = calls;
        CHECK(fails_with(game.content.load<Model>("ship"), ErrorCode::out_of_device_memory));
        CHECK(game.is_empty());
    }
    const auto ship = game.load<Model>("ship");
    game.new_device().calls_until_full = 12;
    CHECK(fails_with(game.context.reset_device(game.device()), ErrorCode::out_of_device_memory));
    CHECK(game.drawn_vertices(ship) == bytes_of(ModelDraft().vertices));
}

TEST_CASE("each pool's buffer takes data whole or by range, and meets a reset in its own way") {
    const ResourcePool pool = GENERATE(managed, device, system_memory, scratch);
    TestGame game;
    game.start_device();
    const auto buffer = must(VertexBuffer::create(game.context, std::span(triangle), pool));
    CHECK(buffer->declaration().find("color0")->offset == 12);
    must(buffer->set_data(std::span(triangle).first(1), 2));
    const std::array expected{triangle[0], triangle[1], triangle[0]};

    std::array<VertexPositionColor, 2> tail{};
    must(buffer->get_data(std::span(tail), 1));
    CHECK(bytes_of(tail) == bytes_of(std::span(expected).last(2)));
    CHECK(game.context.bytes_in(pool).device == (goes_to_device(pool) ? 48 : 0));
    if (goes_to_device(pool)) {
        CHECK(game.device().contents(must(buffer->handle())) == bytes_of(expected));
    } else {
        CHECK(fails_with(buffer->handle(), ErrorCode::invalid_call));
    }

    must(game.context.reset_device(game.new_device()));
    CHECK(buffer->is_lost() == (pool == device));
    CHECK(bool(buffer->get_data(std::span(tail))) == (pool != device));
    if (pool == managed)
        CHECK(game.device().contents(must(buffer->handle())) == bytes_of(expected));
    if (pool == device) CHECK(fails_with(buffer->handle(), ErrorCode::device_lost));
}

TEST_CASE("each pool's texture takes data whole or by region") {
    const ResourcePool pool = GENERATE(managed, device, system_memory, scratch);
    TestGame game;
    game.start_device();
    const TextureDescription shape{.format = PixelFormat::bc1, .width = 10, .height = 6, .mips = 2};
    const auto texture = must(Texture::create(game.context, shape, pool));
    const std::array<std::uint64_t, 6> blocks{1, 2, 3, 4, 5, 6};
    must(texture->set_data(std::span(blocks)));
    const TextureRegion right_edge{.x = 8, .width = 2, .height = 6};
    must(texture->set_data(right_edge, std::span(blocks).first(2)));
    if (pool == managed) must(game.context.reset_device(game.new_device()));

    std::array<std::uint64_t, 6> all{};
    must(texture->get_data(std::span(all)));
    CHECK(all == std::array<std::uint64_t, 6>{1, 2, 1, 4, 5, 2});
    if (goes_to_device(pool)) {
        CHECK(bytes_of(std::span(game.device().contents(must(texture->handle()))).first(48)) ==
              bytes_of(all));
    }
    for (const TextureRegion& bad :
         {TextureRegion{.x = 2, .width = 4, .height = 4}, TextureRegion{.width = 3, .height = 4},
          TextureRegion{.x = 8, .width = 4, .height = 4},
          TextureRegion{.mip = 99, .width = 1, .height = 1},
          TextureRegion{.image = 1, .width = 4, .height = 4}, right_edge}) {
        CHECK(fails_with(texture->set_data(bad, std::span(blocks).first(1)),
                         ErrorCode::invalid_argument));
    }
}

TEST_CASE("wrong uses of a buffer are refused") {
    TestGame game;
    std::array<std::uint16_t, 3> indices{0, 1, 2};
    CHECK(fails_with(IndexBuffer::create(game.context, std::span(indices), device),
                     ErrorCode::device_lost));
    game.start_device();
    const auto buffer =
        must(IndexBuffer::create(game.context, std::span(indices), managed, {.write_only = true}));

    CHECK(fails_with(buffer->get_data(std::span(indices)), ErrorCode::invalid_call));
    CHECK(fails_with(buffer->set_data(std::span(indices), 1), ErrorCode::invalid_argument));
    CHECK(
        fails_with(buffer->set_data(std::span(indices), UINT32_MAX), ErrorCode::invalid_argument));
    const std::array<std::uint32_t, 1> wide{};
    CHECK(fails_with(buffer->set_data(std::span(wide)), ErrorCode::invalid_argument));
    CHECK(fails_with(IndexBuffer::create(game.context, IndexFormat::uint16, 0),
                     ErrorCode::invalid_argument));
    CHECK(fails_with(VertexBuffer::create(game.context, {VertexPositionColor::elements, 12}, 3),
                     ErrorCode::invalid_argument));

    bool refused = false;
    std::jthread([&] {
        refused = !buffer->handle() && !buffer->set_data(std::span(indices));
    }).join();
    CHECK(refused);
}

TEST_CASE("system memory keeps to the device's limits and copies to it; scratch does neither") {
    TestGame game;
    FakeDevice& gpu = game.start_device();
    const TextureDescription too_wide{.width = 2048, .height = 1};
    CHECK(
        fails_with(Texture::create(game.context, too_wide, system_memory), ErrorCode::unsupported));
    CHECK(Texture::create(game.context, too_wide, scratch));

    const auto source = game.load<Texture>("tex/a.png", {.pool = system_memory});
    CHECK(gpu.live_objects() == 0);
    const auto target = must(Texture::create(game.context, source->description(), device));
    must(target->copy_from(*source));
    CHECK(gpu.contents(must(target->handle())) == texels(source->description(), 0));
    const auto sketch = must(Texture::create(game.context, source->description(), scratch));
    CHECK(fails_with(target->copy_from(*sketch), ErrorCode::invalid_call));

    const auto staged =
        must(VertexBuffer::create(game.context, std::span(triangle), system_memory));
    const auto drawn = must(VertexBuffer::create(game.context, staged->declaration(), 3, device));
    must(drawn->copy_from(*staged));
    CHECK(gpu.contents(must(drawn->handle())) == bytes_of(triangle));
}

TEST_CASE("a change to loaded content survives a reset") {
    TestGame game;
    game.start_device();
    const auto ship = game.load<Model>("ship");
    game.device().calls_until_loss = 0;
    must(ship->vertex_buffers()[0].set_data(std::span(triangle), 1));
    must(game.context.reset_device(game.new_device()));
    CHECK(game.drawn_vertices(ship) ==
          bytes_of(std::array{ModelDraft().vertices[0], triangle[0], triangle[1], triangle[2]}));
}

TEST_CASE("content in the device pool is lost, and comes back when it is loaded again") {
    TestGame game;
    game.start_device();
    const auto ship = game.load<Model>("ship", {.pool = device});
    must(game.context.reset_device(game.new_device()));
    CHECK(ship->vertex_buffers()[0].is_lost());
    CHECK(game.device().live_objects() == 0);

    CHECK(game.load<Model>("ship") == ship);
    CHECK(is_all_resident(*ship));
}

TEST_CASE("content backed by its file keeps none of it, and is restored from it") {
    TestGame game;
    ModelDraft draft(1);
    std::string noise(100'000, '\0');
    draft.writer.add_bytes(std::as_bytes(std::span(noise)), pipeline::Compression::none);
    game.files.put("heavy", draft.cook());
    const auto heavy = game.load<Model>("heavy", {.backing = Backing::file});
    CHECK(game.context.bytes_in(managed).system > 100'000);
    game.start_device();
    CHECK(game.context.bytes_in(managed).system < 10'000);

    game.files.reads = 0;
    game.start_device();
    CHECK(game.drawn_vertices(heavy) == bytes_of(draft.vertices));
    CHECK(game.files.reads == 1);
    CHECK(game.context.bytes_in(managed).system < 10'000);

    game.files.put("heavy", ModelDraft(9).cook());
    CHECK(fails_with(game.context.reset_device(game.new_device()), ErrorCode::read_failed));
    game.content.reload_changes();
    CHECK(game.drawn_vertices(heavy) == bytes_of(ModelDraft(9).vertices));
}

TEST_CASE("past the budget the least recently used go, and come back when used") {
    TestGame game;
    FakeDevice& gpu = game.start_device();
    const TextureDescription shape{.width = 5, .height = 5};
    game.context.set_budget(300);
    std::vector<Ref<Texture>> textures;
    const auto load = [&](unsigned seed) {
        game.files.put(std::to_string(seed), cook_texture(shape, seed));
        textures.push_back(game.load<Texture>(std::to_string(seed)));
    };
    const auto residents = [&] {
        std::string marks;
        for (const auto& texture : textures) marks += texture->is_resident() ? '#' : '.';
        return marks;
    };
    for (unsigned seed = 0; seed < 3; ++seed) load(seed);
    must(textures[0]->handle());
    must(game.context.update());
    const std::uint32_t generation = textures[1].generation();

    load(3);
    CHECK(residents() == "#.##");
    CHECK(textures[1].generation() != generation);
    CHECK(gpu.contents(must(textures[1]->handle())) == texels(shape, 1));
    CHECK(residents() == "##.#");

    for (const auto& texture : textures) must(texture->handle());
    must(game.context.update());
    CHECK(residents() == "####");
    must(game.context.update());
    CHECK(residents() == ".###");
    CHECK(game.context.bytes_in(managed).device == 300);

    game.start_device();
    CHECK(residents() == ".###");
}

TEST_CASE("a load can skip a texture's top mips") {
    TestGame game;
    const TextureDescription cube{.width = 8, .height = 8, .mips = 4, .faces = 6};
    game.files.put("sky", cook_texture(cube));
    FakeDevice& gpu = game.start_device();
    const Bytes all = texels(cube, 0);

    auto sky = game.load<Texture>("sky", {.skip_mips = 2});
    CHECK(sky->description().width == 2);
    CHECK(gpu.contents(must(sky->handle())) == bytes_of(std::span(all).last(6 * (16 + 4))));
    Bytes column(8);
    must(sky->get_data({.image = 5, .x = 1, .width = 1, .height = 2}, std::span(column)));
    CHECK(column[0] == all[all.size() - 24 - 12]);
    CHECK(column[4] == all[all.size() - 24 - 4]);

    sky.reset();
    CHECK(game.load<Texture>("sky", {.skip_mips = 99})->description().width == 1);
}

}  // namespace galley::test
