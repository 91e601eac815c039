"""Cooks content with one hermetic action for each asset. See docs/build-systems.md."""

def _name_under(root, file):
    if not file.path.startswith(root):
        fail("{} is not under the content root, {}".format(file.path, root))
    return file.path[len(root):]

def _cook(ctx, root, source, data):
    # A folder, since the names of derived and embedded assets are not known beforehand.
    cooked = ctx.actions.declare_directory(
        "{}.assets/{}".format(ctx.label.name, _name_under(root, source)),
    )
    arguments = ctx.actions.args()
    arguments.add("cook", "./" + source.path)
    arguments.add("--root", "./" + root)
    arguments.add("-o", cooked.path)
    arguments.add("--target", ctx.attr.platform)

    # A sandbox holds the inputs as links, and nothing else.
    arguments.add("--follow-links")
    for key, value in ctx.attr.settings.items():
        arguments.add("--set", "{}={}".format(key, value))
    if ctx.attr.strict:
        arguments.add("--strict")
    ctx.actions.run(
        executable = ctx.executable.galley,
        tools = ctx.files.galley_helpers,
        arguments = [arguments],
        inputs = depset([source], transitive = [data]),
        outputs = [cooked],
        mnemonic = "GalleyCook",
        progress_message = "Cooking " + source.short_path,
    )
    return cooked

def _merge(ctx, folders):
    merged = ctx.actions.declare_directory(ctx.label.name)
    listing = ctx.actions.args()
    listing.add_all(folders, expand_directories = False)
    listing.use_param_file("%s", use_always = True)
    listing.set_param_file_format("multiline")

    # Assets that several sources share have the same bytes in each folder.
    ctx.actions.run_shell(
        command = 'while IFS= read -r folder; do ' +
                  'cp -RLf --no-preserve=mode "$folder/." "$1" || exit; done < "$2"',
        arguments = [merged.path, listing],
        inputs = folders,
        outputs = [merged],
        mnemonic = "GalleyMerge",
    )
    return merged

def _galley_content(ctx):
    parts = [ctx.label.workspace_root, ctx.label.package, ctx.attr.root]
    root = "".join([part.rstrip("/") + "/" for part in parts if part])
    data = depset(ctx.files.data)
    merged = _merge(ctx, [_cook(ctx, root, source, data) for source in ctx.files.srcs])
    result = merged
    if ctx.attr.pack:
        result = ctx.actions.declare_file(ctx.label.name + ".glypak")
        ctx.actions.run(
            executable = ctx.executable.galley,
            arguments = ["pack", merged.path, "-o", result.path, "--follow-links"],
            inputs = [merged],
            outputs = [result],
            mnemonic = "GalleyPack",
        )
    return DefaultInfo(files = depset([result]), runfiles = ctx.runfiles([result]))

galley_content = rule(
    implementation = _galley_content,
    doc = "Cooks `srcs` and what they refer to into the folder `name`, or into `name`.glypak.",
    attrs = {
        "srcs": attr.label_list(
            doc = "The sources to cook, each in an action of its own.",
            allow_files = True,
            allow_empty = False,
            mandatory = True,
        ),
        "data": attr.label_list(
            doc = "All that they may read: galley.toml, textures, .mtl and .bin files, includes.",
            allow_files = True,
        ),
        "root": attr.string(doc = "The folder, in this package, where asset names start."),
        "platform": attr.string(default = "desktop", values = ["desktop", "mobile"]),
        "settings": attr.string_dict(doc = "As for `--set`."),
        "strict": attr.bool(doc = "Whether a warning fails the build."),
        "pack": attr.bool(doc = "Whether to make a .glypak."),
        "galley": attr.label(
            doc = "galley, or a studio's own tool.",
            allow_files = True,
            executable = True,
            cfg = "exec",
            mandatory = True,
        ),
        "galley_helpers": attr.label_list(
            doc = "Files that the tool needs beside it, such as galley-assimp.",
            allow_files = True,
            cfg = "exec",
        ),
    },
)
