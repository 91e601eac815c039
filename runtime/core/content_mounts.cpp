// Where a ContentManager's files come from.
#include <galley/content_manager.hpp>

#include <galley/folder_source.hpp>
#include <galley/pack_source.hpp>

#include "asset_name.hpp"
#include "context_state.hpp"
#include "errors.hpp"

#include <optional>

namespace galley {

struct detail::Mount {
    Source* source = nullptr;
    std::optional<FolderSource> own_folder;
    std::optional<PackSource> own_pack;
    Mount* previous = nullptr;
};

namespace {

using detail::failed_with;
using detail::Mount;

/// The answer of the latest mount that has or deletes `name`.
template <class Ask>
auto ask_mounts(const Mount* mount, std::string_view name, const Ask& ask) noexcept
    -> decltype(ask(*mount->source)) {
    for (; mount; mount = mount->previous) {
        auto answer = ask(*mount->source);
        if (!failed_with(answer, ErrorCode::not_found) || mount->source->deletes(name)) {
            return answer;
        }
    }
    return not_found;
}

}  // namespace

Result<> ContentManager::mount(std::string_view path) noexcept {
    Mount mount;
    if (auto folder = FolderSource::open(path, context_.allocator())) {
        mount.own_folder = std::move(*folder);
    } else if (failed_with(folder, ErrorCode::out_of_memory)) {
        return out_of_memory;
    } else if (auto pack = PackSource::open(path, context_.allocator())) {
        mount.own_pack = std::move(*pack);
    } else {
        return pack.error().in(path);
    }
    return add_mount(std::move(mount));
}

Result<> ContentManager::mount(Source& source) noexcept { return add_mount({.source = &source}); }

Result<> ContentManager::add_mount(Mount&& made) noexcept {
    auto* mount = detail::create_object<Mount>(context_.allocator(), std::move(made));
    if (!mount) return out_of_memory;
    if (mount->own_folder) mount->source = &*mount->own_folder;
    if (mount->own_pack) mount->source = &*mount->own_pack;
    while (!latest_mount_.compare_exchange_weak(mount->previous, mount)) {
    }
    return {};
}

void ContentManager::remove_mounts() noexcept {
    for (Mount* mount = latest_mount_.exchange(nullptr); mount;) {
        detail::destroy_object(context_.allocator(), std::exchange(mount, mount->previous));
    }
}

Result<FileData> ContentManager::read_file(std::string_view name) noexcept {
    detail::NameBuffer buffer;
    const auto clean = detail::clean_name(name, buffer);
    if (!clean) return clean.error();
    auto file = ask_mounts(latest_mount_, *clean, [&](Source& source) {
        return source.read(*clean, context_.allocator());
    });
    if (!file) return file.error().in(*clean);
    return file;
}

Result<std::uint64_t> ContentManager::stamp(std::string_view name) noexcept {
    return ask_mounts(latest_mount_, name, [name](Source& source) { return source.stamp(name); });
}

}  // namespace galley
