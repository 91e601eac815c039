// `galley cook`.
#include <galley/pipeline/build.hpp>

#include "builder/asset_builder.hpp"
#include "builder/depfile.hpp"
#include "builder/paths.hpp"

#include <fmt/core.h>

namespace galley::pipeline {

namespace {

using namespace builder;

std::string default_root(const std::string& real_folder) {
    const std::string working = real_path(".").value_or(real_folder);
    // Paths in messages and in the depfile are from the working folder where they can be.
    const auto shortened = [&](std::string_view folder) {
        const std::string_view path = path_within(folder, working).value_or(folder);
        return std::string(path.empty() ? "." : path);
    };
    for (std::string_view folder = real_folder;; folder = folder_of(folder)) {
        if (status_of(join_path(folder, settings_file_name)).kind == FileKind::file) {
            return shortened(folder);
        }
        if (folder == "/") break;
    }
    return path_within(real_folder, working) ? "." : real_folder;
}

}  // namespace

BuildResult cook(const Registry& registry, const BuildOptions& options, const std::string& file,
                 const std::string& depfile) {
    const Stopwatch clock;
    const FileKind kind = status_of(file).kind;
    if (kind == FileKind::missing) throw UsageError(file, "there is no such file");
    if (kind == FileKind::folder) throw UsageError(file, "this is a folder; use `galley build`");
    const std::string real_folder = real_path(containing_folder(file)).value_or("/");

    BuildOptions rooted = options;
    if (rooted.root.empty()) rooted.root = default_root(real_folder);
    make_folders(options.out);
    // The output folder is kept out of searches, unless the source is in it.
    if (path_within(real_folder, real_path(options.out).value_or(""))) rooted.out.clear();
    const SettingsFile settings = read_settings_file(rooted);
    Project project(registry, rooted, settings, Hashing::off);
    const auto mount = project.tree().mount_of(real_folder);
    if (!mount) {
        throw UsageError(file, fmt::format("the file is outside the root, `{}`", rooted.root));
    }
    const std::string name = join_path(join_path(mount->first->name, mount->second), leaf_of(file));

    OutputFolder outputs(options.out, "");
    AssetBuilder builder(project, rooted, clock, outputs, nullptr, nullptr);
    with_threads(options.jobs,
                 [&] { builder.graph().visit_from({plain_recipe(project.settings(), name)}); });
    BuildResult result = builder.finish();

    if (result.totals.failed > 0) {
        // Or Make would take the file for current, and not try its failed textures again.
        if (!depfile.empty()) outputs.remove(name);
    } else if (!depfile.empty()) {
        const std::string target = outputs.path_of(name);
        std::vector<std::string> inputs =
            inputs_of(project.tree(), builder.graph(), {options.out, containing_folder(depfile)});
        if (settings.text) inputs.push_back(settings.path);
        save_file(depfile, make_rule(target, inputs));
    }
    result.seconds = clock.seconds();
    return result;
}

}  // namespace galley::pipeline
