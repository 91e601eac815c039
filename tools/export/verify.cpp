#include "export/commands.hpp"
#include "export/lone_asset.hpp"

#include <galley/blob.hpp>
#include <galley/effect.hpp>
#include <galley/format/asset_name.hpp>
#include <galley/model.hpp>
#include <galley/pack_source.hpp>
#include <galley/pipeline/parallel.hpp>
#include <galley/texture.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace galley::exporting {
namespace {

namespace fs = std::filesystem;
using Fault = CommandError::Fault;

struct Entry {
    std::string name;
    /// What a diagnostic calls it.
    fs::path file;
    /// None if the file cannot be read.
    std::optional<format::Kind> kind;
    std::vector<std::pair<std::string, format::Kind>> references;
    std::vector<std::string> errors;
};

/// The file of each asset.
using Listing = std::map<std::string, fs::path, format::NameLess>;

void list_folder(const fs::path& folder, Listing& files) {
    bool is_output = false;
    try {
        for (fs::recursive_directory_iterator at(folder), end; at != end; ++at) {
            const fs::path& file = at->path();
            if (file.filename() == ".galley") {
                is_output = true;
                at.disable_recursion_pending();
            } else if (file.extension() == format::cooked_extension && !at->is_directory()) {
                is_output = true;
                files[file.lexically_relative(folder).replace_extension().generic_string()] = file;
            }
        }
    } catch (const fs::filesystem_error& error) {
        throw CommandError(Fault::file, folder, error.code().message());
    }
    if (!is_output) {
        throw CommandError(Fault::command, folder, "the folder has no cooked files");
    }
}

void list_pack(const fs::path& path, Listing& files) {
    const PackSource pack = value_or_throw(PackSource::open(path.string()), path);
    for (const format::PackEntry& entry : pack.entries()) {
        const std::string name(pack.name_of(entry));
        if (entry.encoding == format::PackEncoding::deleted) {
            files.erase(name);
        } else {
            files[name] = fmt::format("{}({})", path.string(), name);
        }
    }
}

void verify_alone(ContentManager& content, Entry& entry) {
    const FileData file = value_or_throw(content.read_file(entry.name), entry.file);
    LoneAsset asset(entry.file, file.bytes);
    entry.kind = asset.kind();
    entry.references.reserve(asset.references().size());
    for (const auto& [name, kind] : asset.references()) entry.references.emplace_back(name, kind);

    // A studio's own kind has no reader here, so its checksum and references are all that is known.
    Result<> decoded;
    if (asset.kind() == Model::kind) decoded = asset.load<Model>()->verify();
    if (asset.kind() == Texture::kind) decoded = asset.load<Texture>()->verify();
    if (asset.kind() == Effect::kind) decoded = asset.load<Effect>()->verify();
    if (asset.kind() == Blob::kind) decoded = asset.load<Blob>()->verify();
    value_or_throw(decoded, entry.file);
}

/// `entries` are in the order of their names.
void verify_references(std::span<const Entry> entries, Entry& entry) {
    const format::NameLess less;
    for (const auto& [name, kind] : entry.references) {
        const auto found = std::ranges::lower_bound(entries, name, less, &Entry::name);
        std::string cause;
        if (found == entries.end() || less(name, found->name)) {
            cause = fmt::format("refers to `{}`, which is missing", name);
        } else if (found->kind && found->kind != kind) {
            cause = fmt::format("refers to `{}` as of the kind {}, but its kind is {}", name,
                                kind_name(kind), kind_name(*found->kind));
        } else {
            continue;
        }
        entry.errors.emplace_back(CommandError(Fault::file, entry.file, cause).what());
    }
}

}  // namespace

Verification verify(const fs::path& folder_or_pack, const std::vector<std::string>& bases) {
    DeviceContext context;
    ContentManager content(context);
    Listing files;
    const auto mount = [&](const fs::path& path) {
        value_or_throw(content.mount(path.string()), path);
        fs::is_directory(path) ? list_folder(path, files) : list_pack(path, files);
    };
    std::ranges::for_each(bases, mount);
    mount(folder_or_pack);

    std::vector<Entry> entries;
    entries.reserve(files.size());
    for (const auto& [name, file] : files) entries.push_back({name, file});

    pipeline::parallel_for(entries.size(), [&](std::size_t index) {
        try {
            verify_alone(content, entries[index]);
        } catch (const CommandError& error) {
            entries[index].errors.emplace_back(error.what());
        }
    });

    Verification result{.asset_count = entries.size()};
    for (Entry& entry : entries) {
        verify_references(entries, entry);
        result.errors.insert(result.errors.end(), entry.errors.begin(), entry.errors.end());
    }
    return result;
}

}  // namespace galley::exporting
