// Times loading models to upload-ready bytes, beside tinygltf on their source GLBs: 500 small ones,
// which are generated or are the GLB files of a folder, and one of two million triangles. Neither
// side decodes images, and every file is in the system's cache.
#include "support/paths.hpp"
#include "support/run_program.hpp"
#include "support/scratch_folder.hpp"

#include <galley/content_manager.hpp>
#include <galley/model.hpp>

#include <fmt/core.h>
#include <tbb/task_arena.h>
#include <tiny_gltf.h>

#include <chrono>
#include <cmath>

namespace {

using namespace galley;
namespace fs = std::filesystem;

/// Lends memory, and takes what is written no further.
class StagingDevice final : public Device {
public:
    void* query(format::Tag) noexcept override { return nullptr; }
    bool is_lost() noexcept override { return false; }
    Result<> check_support(const format::TextureDescription&) noexcept override { return {}; }
    Result<BufferHandle> create_buffer(const BufferDescription&) noexcept override {
        return BufferHandle{1};
    }
    Result<TextureHandle> create_texture(const format::TextureDescription&) noexcept override {
        return TextureHandle{1};
    }
    Result<ProgramHandle> create_program(const format::EffectSection&,
                                         std::uint32_t) noexcept override {
        return ProgramHandle{1};
    }
    void destroy(BufferHandle) noexcept override {}
    void destroy(TextureHandle) noexcept override {}
    void destroy(ProgramHandle) noexcept override {}
    Result<std::span<std::byte>> lend(std::size_t size) noexcept override {
        if (staging_.size() < size) staging_.resize(size);
        return std::span(staging_).first(size);
    }
    void end_loan() noexcept override {}
    Result<> write(BufferHandle, std::uint64_t, std::span<const std::byte>) noexcept override {
        return {};
    }
    Result<> write(TextureHandle, const TextureRegion&,
                   std::span<const std::byte>) noexcept override {
        return {};
    }
    Result<> read(BufferHandle, std::uint64_t, std::span<std::byte>) noexcept override {
        return device_lost;
    }
    Result<> read(TextureHandle, const TextureRegion&, std::span<std::byte>) noexcept override {
        return device_lost;
    }

private:
    std::vector<std::byte> staging_;
};

class OneWorker final : public Jobs {
public:
    void submit(Job job, void* data) noexcept override {
        arena_.enqueue([=] { job(data); });
    }
    [[nodiscard]] unsigned worker_count() const noexcept override { return 1; }

private:
    tbb::task_arena arena_{2};
};

/// A ball with ripples, of `2 * rings * rings` triangles.
void write_ball(const fs::path& file, std::uint32_t rings) {
    std::array<std::vector<float>, 3> channels;
    std::vector<std::uint32_t> indices;
    for (std::uint32_t at = 0, row = 0; row <= rings; ++row) {
        for (std::uint32_t column = 0; column <= rings; ++column, ++at) {
            const float u = static_cast<float>(column) / rings;
            const float v = static_cast<float>(row) / rings;
            const float radius = 1 + std::sin(90 * u) * std::sin(70 * v) / 50;
            const float across = std::sin(3.14F * v);
            for (const float axis : {across * std::cos(6.28F * u), std::cos(3.14F * v),
                                     across * std::sin(6.28F * u)}) {
                channels[0].push_back(radius * axis);
                channels[1].push_back(axis);
            }
            channels[2].insert(channels[2].end(), {u, v});
            if (row == rings || column == rings) continue;
            const std::uint32_t below = at + rings + 1;
            indices.insert(indices.end(), {at, at + 1, below, at + 1, below + 1, below});
        }
    }

    tinygltf::Model model;
    auto& data = model.buffers.emplace_back().data;
    const auto add = [&](const auto& values, int component, int type) {
        tinygltf::Accessor& accessor = model.accessors.emplace_back();
        accessor.bufferView = static_cast<int>(model.bufferViews.size());
        accessor.componentType = component;
        accessor.type = type;
        accessor.count = values.size() / tinygltf::GetNumComponentsInType(type);
        tinygltf::BufferView& view = model.bufferViews.emplace_back();
        view.buffer = 0;
        view.byteOffset = data.size();
        view.byteLength = 4 * values.size();
        const auto* first = reinterpret_cast<const unsigned char*>(values.data());
        data.insert(data.end(), first, first + view.byteLength);
        return accessor.bufferView;
    };
    tinygltf::Primitive& part = model.meshes.emplace_back().primitives.emplace_back();
    part.mode = TINYGLTF_MODE_TRIANGLES;
    part.attributes["POSITION"] =
        add(channels[0], TINYGLTF_COMPONENT_TYPE_FLOAT, TINYGLTF_TYPE_VEC3);
    part.attributes["NORMAL"] = add(channels[1], TINYGLTF_COMPONENT_TYPE_FLOAT, TINYGLTF_TYPE_VEC3);
    part.attributes["TEXCOORD_0"] =
        add(channels[2], TINYGLTF_COMPONENT_TYPE_FLOAT, TINYGLTF_TYPE_VEC2);
    part.indices = add(indices, TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT, TINYGLTF_TYPE_SCALAR);
    model.nodes.emplace_back().mesh = 0;
    tinygltf::TinyGLTF().WriteGltfSceneToFile(&model, file, true, true, false, true);
}

double least_milliseconds(const auto& work) {
    double least = INFINITY;
    for (int run = 0; run < 15; ++run) {
        const auto start = std::chrono::steady_clock::now();
        work();
        const std::chrono::duration<double, std::milli> time =
            std::chrono::steady_clock::now() - start;
        least = std::min(least, time.count());
    }
    return least;
}

void check(const auto& result) {
    if (!result) {
        throw std::runtime_error(
            fmt::format("{}: {}", result.error().asset(), result.error().cause()));
    }
}

void run_galley(std::vector<std::string> command) {
    command.insert(command.begin(), test::program("galley"));
    const test::ProgramResult result = test::run_program(command);
    if (result.status != 0) throw std::runtime_error(result.err);
}

/// Cooks the GLB files in `home`/src, and loads them in each way.
void race(const std::string& title, const fs::path& home) {
    const std::string cooked = home / "out";
    const std::string pack = home / "all.glypak";
    run_galley({"build", home / "src", "-o", cooked, "--set", "missing_textures=warn"});
    run_galley({"pack", cooked, "-o", pack});
    std::vector<std::string> names;
    for (const auto& entry : fs::directory_iterator(home / "src"))
        names.push_back(entry.path().filename());

    const double theirs = least_milliseconds([&] {
        std::vector<tinygltf::Model> models(names.size());
        tinygltf::TinyGLTF loader;
        loader.SetImageLoader([](auto...) { return true; }, nullptr);
        std::string error;
        std::string warning;
        for (std::size_t i = 0; i < names.size(); ++i) {
            if (!loader.LoadBinaryFromFile(&models[i], &error, &warning, home / "src" / names[i])) {
                throw std::runtime_error("tinygltf: " + error);
            }
        }
    });

    StagingDevice device;
    OneWorker worker;
    const auto report = [&](const char* how, const std::string& mount, Jobs* jobs) {
        const double ours = least_milliseconds([&] {
            DeviceContext context(jobs);
            ContentManager content(context);
            check(context.set_device(device));
            check(content.mount(mount));
            std::vector<Result<Ref<Model>>> models;
            models.reserve(names.size());
            for (const std::string& name : names) {
                check(models.emplace_back(content.load<Model>(name, {.load_references = false})));
            }
        });
        fmt::print("| {}, {} | {:.2f} | {:.2f} | {:.1f}x |\n", title, how, ours, theirs,
                   theirs / ours);
    };
    report("from a folder", cooked, nullptr);
    report("from a pack", pack, nullptr);
    if (names.size() == 1) report("from a folder, on two threads", cooked, &worker);
}

}  // namespace

int main(int argc, char** argv) {
    std::vector<fs::path> given;
    if (argc > 1) {
        for (const auto& entry : fs::recursive_directory_iterator(argv[1])) {
            if (entry.path().extension() == ".glb") given.push_back(entry.path());
        }
    }
    const test::ScratchFolder small;
    const test::ScratchFolder large;
    fs::create_directory(small / "src");
    fs::create_directory(large / "src");
    for (std::uint32_t i = 0; i < 500; ++i) {
        const fs::path file = small / fmt::format("src/{}.glb", i);
        if (given.empty()) {
            write_ball(file, 6 + i % 20);
        } else {
            fs::copy_file(given[i % given.size()], file);
        }
    }
    write_ball(large / "src/ball.glb", 1000);

    fmt::print("| Load | galley, ms | tinygltf, ms | Ratio |\n|---|---|---|---|\n");
    race("500 small models", small.path());
    race("2M triangles", large.path());
}
