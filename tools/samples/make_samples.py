"""Makes everything in content/ but its galley.toml.

Run it from the top of the tree: blender --background --python tools/samples/make_samples.py
"""

import sys
from pathlib import Path

import bpy
from io_scene_fbx import export_fbx_bin

sys.path.insert(0, str(Path(__file__).parent))
sys.dont_write_bytecode = True

import island
import props
import robot
import textures

CONTENT = Path("content").resolve()


def start_afresh() -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)


def relative_paths(image: bpy.types.Image, _: object) -> tuple[str, str]:
    """For the FBX exporter, which otherwise writes an absolute path beside the relative one."""
    path = f"../textures/{Path(image.filepath).name}"
    return path, path


def main() -> None:
    textures.write_all(CONTENT / "textures")
    (CONTENT / "props").mkdir(exist_ok=True)

    start_afresh()
    props.crate(props.wood(CONTENT))
    bpy.ops.wm.obj_export(filepath=str(CONTENT / "props/crate.obj"), path_mode="RELATIVE")

    start_afresh()
    props.barrel(props.wood(CONTENT))
    export_fbx_bin._gen_vid_path = relative_paths
    bpy.ops.export_scene.fbx(filepath=str(CONTENT / "props/barrel.fbx"))

    start_afresh()
    robot.build()
    bpy.ops.export_scene.gltf(filepath=str(CONTENT / "robot.glb"), export_texcoords=False)

    start_afresh()
    island.build(props.wood(CONTENT))
    bpy.ops.export_scene.gltf(
        filepath=str(CONTENT / "island.gltf"),
        export_format="GLTF_SEPARATE",
        export_keep_originals=True,
        export_apply=True,
    )


main()
