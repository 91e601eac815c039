// From files in the page cache to bytes that a GPU could take, beside tinygltf on the sources.
// Neither side loads images.
#include "inputs.hpp"

#include <galley/content_manager.hpp>
#include <galley/model.hpp>

#include <fmt/core.h>
#include <tbb/task_arena.h>
#include <tiny_gltf.h>

#include <thread>

namespace galley::bench {

namespace {

/// Lends its staging memory again and again, as a real device does, and uploads nothing.
class StagingDevice final : public Device {
public:
    std::uint64_t bytes_written = 0;

    void* query(format::Tag /*tag*/) noexcept override { return nullptr; }
    bool is_lost() noexcept override { return false; }
    Result<> check_support(const format::TextureDescription& /*texture*/) noexcept override {
        return refusal;
    }
    Result<BufferHandle> create_buffer(const BufferDescription& /*buffer*/) noexcept override {
        return BufferHandle{1};
    }
    Result<TextureHandle> create_texture(
        const format::TextureDescription& /*texture*/) noexcept override {
        return refusal;
    }
    Result<ProgramHandle> create_program(const format::EffectSection& /*effect*/,
                                         std::uint32_t /*program*/) noexcept override {
        return refusal;
    }
    void destroy(BufferHandle /*buffer*/) noexcept override {}
    void destroy(TextureHandle /*texture*/) noexcept override {}
    void destroy(ProgramHandle /*program*/) noexcept override {}
    Result<std::span<std::byte>> lend(std::size_t size) noexcept override {
        if (staging_.size() < size) staging_.resize(size);
        return std::span(staging_).first(size);
    }
    void end_loan() noexcept override {}
    Result<> write(BufferHandle /*buffer*/, std::uint64_t /*offset*/,
                   std::span<const std::byte> bytes) noexcept override {
        bytes_written += bytes.size();
        return {};
    }
    Result<> write(TextureHandle /*texture*/, const TextureRegion& /*region*/,
                   std::span<const std::byte> /*bytes*/) noexcept override {
        return refusal;
    }
    Result<> read(BufferHandle /*buffer*/, std::uint64_t /*offset*/,
                  std::span<std::byte> /*bytes*/) noexcept override {
        return refusal;
    }
    Result<> read(TextureHandle /*texture*/, const TextureRegion& /*region*/,
                  std::span<std::byte> /*bytes*/) noexcept override {
        return refusal;
    }

private:
    static constexpr Error refusal{ErrorCode::unsupported, "this device only stages buffers"};

    std::vector<std::byte> staging_;
};

class ThreadPool final : public Jobs {
public:
    void submit(Job job, void* data) noexcept override {
        arena_.enqueue([job, data] { job(data); });
    }
    [[nodiscard]] unsigned worker_count() const noexcept override {
        return std::thread::hardware_concurrency() - 1;
    }

private:
    tbb::task_arena arena_;
};

void check(const auto& result) {
    if (!result) throw std::runtime_error(result.error().cause());
}

using Names = std::vector<std::string>;

/// Each model is let go before the next is loaded, here as for the peer.
double galley_seconds(const Path& mount, const Names& names, Jobs* jobs = nullptr) {
    StagingDevice device;
    const double seconds = least_seconds([&] {
        DeviceContext context(jobs);
        check(context.set_device(device));
        ContentManager content(context);
        check(content.mount(mount.string()));
        for (const std::string& name : names)
            check(content.load<Model>(name, {.load_references = false}));
    });
    if (device.bytes_written == 0) throw std::runtime_error("nothing was uploaded");
    return seconds;
}

double tinygltf_seconds(const Path& folder, const Names& names) {
    tinygltf::TinyGLTF loader;
    loader.SetImageLoader([](auto... /*image*/) { return true; }, nullptr);
    return least_seconds([&] {
        for (const std::string& name : names) {
            tinygltf::Model model;
            std::string error;
            std::string warning;
            if (!loader.LoadBinaryFromFile(&model, &error, &warning, folder / name))
                throw std::runtime_error(error);
        }
    });
}

std::string reading_time(const Path& folder, const Names& names) {
    std::vector<char> bytes(64 << 20);
    return "reading takes " + milliseconds(least_seconds([&] {
               for (const std::string& name : names) {
                   const std::unique_ptr<FILE, int (*)(FILE*)> file(
                       std::fopen((folder / (name + ".gly")).c_str(), "rb"), std::fclose);
                   if (!file || std::fread(bytes.data(), 1, bytes.size(), file.get()) == 0)
                       throw std::runtime_error("cannot read " + name);
               }
           }));
}

void cook_and_pack(const test::ScratchFolder& folder) {
    run(folder.path(), {"sh", "-c", "galley build src -o out && galley pack out -o all.glypak"});
}

void load_small_models(const Path& real) {
    const test::ScratchFolder folder;
    const Names names = write_small_models(folder, real, 500);
    cook_and_pack(folder);
    const double peer = tinygltf_seconds(folder / "src", names);
    print_race("Load 500 small models from a folder", galley_seconds(folder / "out", names),
               "tinygltf", peer, reading_time(folder / "out", names));
    print_race("Load them from a pack", galley_seconds(folder / "all.glypak", names), "tinygltf",
               peer);
}

void load_large_model() {
    const test::ScratchFolder folder;
    const Names names{"terrain.glb"};
    folder.write("src/terrain.glb", terrain_glb(1001));
    write_terrain_material(folder, "src");
    cook_and_pack(folder);
    const double peer = tinygltf_seconds(folder / "src", names);
    print_race("Load 2M triangles on one core", galley_seconds(folder / "out", names), "tinygltf",
               peer, reading_time(folder / "out", names));
    ThreadPool pool;
    print_race("Load them with the job hook", galley_seconds(folder / "out", names, &pool),
               "tinygltf", peer);
}

}  // namespace

}  // namespace galley::bench

int main(int argc, char** argv) try {
    galley::bench::load_small_models(argc > 1 ? argv[1] : "");
    galley::bench::load_large_model();
    return 0;
} catch (const std::exception& error) {
    fmt::print(stderr, "error: {}\n", error.what());
    return 1;
}
