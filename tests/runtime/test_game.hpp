// All that a game gives the runtime, in forms that a test can watch and upset.
#pragma once

#include "runtime/cooked_files.hpp"
#include "runtime/fake_device.hpp"
#include "support/catch.hpp"

#include <galley/content_manager.hpp>
#include <galley/format/asset_name.hpp>
#include <galley/model.hpp>
#include <galley/texture.hpp>

#include <atomic>
#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

namespace galley::test {

/// Only for the test's own thread.
template <class T>
T must(Result<T> result) {
    if (!result) FAIL(result.error().asset() << ": " << result.error().cause());
    if constexpr (!std::is_void_v<T>) return std::move(*result);
}

template <class T>
bool fails_with(const Result<T>& result, ErrorCode code) {
    return !result && result.error().code() == code;
}

template <class Items>
Bytes bytes_of(const Items& items) {
    const auto bytes = std::as_bytes(std::span(items));
    return {bytes.begin(), bytes.end()};
}

class CountingAllocator final : public Allocator {
public:
    std::atomic<std::int64_t> live_bytes{0};
    std::atomic<std::int64_t> calls{0};
    /// The value of `calls` at which one fails.
    std::int64_t failing_call = -1;
    std::size_t largest_allowed = SIZE_MAX;

    void* allocate(std::size_t size, std::size_t alignment) noexcept override {
        if (calls++ == failing_call || size > largest_allowed) return nullptr;
        live_bytes += static_cast<std::int64_t>(size);
        return default_allocator().allocate(size, alignment);
    }
    void deallocate(void* memory, std::size_t size, std::size_t alignment) noexcept override {
        live_bytes -= static_cast<std::int64_t>(size);
        default_allocator().deallocate(memory, size, alignment);
    }
};

/// Jobs that run when the test says.
class QueuedJobs final : public Jobs {
public:
    void submit(Job job, void* data) noexcept override { queue_.emplace_back(job, data); }
    [[nodiscard]] unsigned worker_count() const noexcept override { return 2; }

    void run_all() {
        for (; !queue_.empty(); queue_.pop_front()) queue_.front().first(queue_.front().second);
    }

private:
    std::deque<std::pair<Job, void*>> queue_;
};

/// A thread for each job.
class ThreadJobs final : public Jobs {
public:
    std::atomic<int> submitted{0};

    void submit(Job job, void* data) noexcept override {
        const std::lock_guard lock(mutex_);
        ++submitted;
        threads_.emplace_back(job, data);
    }
    [[nodiscard]] unsigned worker_count() const noexcept override { return 3; }

    /// Waits for them all, once no more can come.
    void join() { threads_.clear(); }

private:
    std::mutex mutex_;
    std::deque<std::jthread> threads_;
};

/// A game's own source.
class TestFiles final : public Source {
public:
    std::atomic<int> reads{0};
    /// Runs at the start of each read.
    std::function<void(std::string_view)> on_read = [](std::string_view) {};

    void put(const std::string& name, std::string bytes) {
        const std::lock_guard lock(mutex_);
        files_[name] = {std::move(bytes), ++last_stamp_};
    }

    Result<FileData> read(std::string_view name, Allocator& allocator) noexcept override {
        ++reads;
        on_read(name);
        const std::lock_guard lock(mutex_);
        const auto found = files_.find(name);
        if (found == files_.end()) return not_found;
        const auto& [bytes, version] = found->second;
        auto copy = Memory::allocate(allocator, bytes.size());
        if (!copy) return copy.error();
        std::copy(bytes.begin(), bytes.end(), copy->as<char>().begin());
        return FileData{copy->bytes(), std::move(*copy), version};
    }

    Result<std::uint64_t> stamp(std::string_view name) noexcept override {
        const std::lock_guard lock(mutex_);
        const auto found = files_.find(name);
        if (found == files_.end()) return not_found;
        return found->second.second;
    }

private:
    std::mutex mutex_;
    std::map<std::string, std::pair<std::string, std::uint64_t>, format::NameLess> files_;
    std::uint64_t last_stamp_ = 0;
};

/// Has the files `ship` (a model), `Tex/A.png` and `lit` (an effect), and no device at first.
struct TestGame {
    explicit TestGame(Jobs* jobs = nullptr) : context(jobs, allocator) {
        must(content.mount(files));
        files.put("Tex/A.png", cook_texture());
        files.put("lit", cook_effect());
        files.put("ship", ModelDraft().with_texture("tex/a.png").with_effect("lit").cook());
    }

    FakeDevice& start_device() {
        must(context.set_device(new_device()));
        return device();
    }
    /// Not yet known to the context.
    FakeDevice& new_device() { return devices.emplace_back(); }
    FakeDevice& device() { return devices.back(); }

    template <class T>
    Ref<T> load(std::string_view name, const LoadOptions& options = {}) {
        return must(content.load<T>(name, options));
    }

    /// What the device would draw the model's vertices from.
    Bytes drawn_vertices(const Ref<Model>& model) {
        return device().contents(must(model->vertex_buffers()[0].handle()));
    }

    [[nodiscard]] bool is_empty() const {
        for (std::size_t pool = 0; pool < resource_pool_count; ++pool) {
            const PoolBytes bytes = context.bytes_in(static_cast<ResourcePool>(pool));
            if (bytes.system != 0 || bytes.device != 0) return false;
        }
        return context.live_count() == 0 && (devices.empty() || devices.back().live_objects() == 0);
    }

    CountingAllocator allocator;
    TestFiles files;
    std::deque<FakeDevice> devices;
    DeviceContext context;
    ContentManager content{context};
};

/// A content type of the game's own, which notes what it hears.
class Level final : public Asset {
public:
    static constexpr format::Kind kind = LevelSection::tag;

    LevelSection section;
    std::vector<Ref<Level>> neighbours;
    std::vector<InitializeReason> heard;

    Result<> read(AssetReader& reader) noexcept {
        if (auto done = reader.read_section(section); !done) return done;
        for (const std::uint32_t index : section.neighbours) {
            auto neighbour = reader.load_reference<Level>(index);
            if (!neighbour) return neighbour.error();
            neighbours.push_back(*neighbour);
        }
        return {};
    }

    Result<> initialize(InitializeReason reason, DeviceContext& /*context*/) noexcept override {
        heard.push_back(reason);
        return {};
    }
};

}  // namespace galley::test
