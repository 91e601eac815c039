"""Materials and simple solids, in Blender's axes: Z is up and a model faces -Y."""

import math
from collections.abc import Sequence

import bpy

Point = tuple[float, float, float]

# Each material's linear colour and roughness.
PALETTE: dict[str, tuple[Point, float]] = {
    "eye": ((0.2, 0.9, 1), 0.8),
    "frame": ((0.22, 0.11, 0.05), 0.8),
    "grass": ((0.17, 0.42, 0.1), 0.9),
    "iron": ((0.08, 0.09, 0.1), 0.45),
    "lamp": ((1, 0.75, 0.25), 0.8),
    "leaves": ((0.04, 0.22, 0.1), 0.9),
    "planks": ((1, 1, 1), 0.7),
    "red": ((0.65, 0.05, 0.04), 0.5),
    "rock": ((0.27, 0.26, 0.28), 0.9),
    "rubber": ((0.04, 0.045, 0.05), 0.6),
    "sand": ((0.8, 0.65, 0.36), 0.9),
    "sea": ((0.03, 0.3, 0.48), 0.25),
    "shell": ((0.9, 0.33, 0.04), 0.35),
    "white": ((0.9, 0.88, 0.82), 0.5),
}
GLOWING = {"eye", "lamp"}


def paint(name: str) -> bpy.types.Material:
    material = bpy.data.materials.get(name)
    if material is None:
        color, roughness = PALETTE[name]
        material = bpy.data.materials.new(name)
        material.use_nodes = True
        material.use_backface_culling = True
        inputs = material.node_tree.nodes["Principled BSDF"].inputs
        inputs["Base Color"].default_value = (*color, 1)
        inputs["Roughness"].default_value = roughness
        if name in GLOWING:
            inputs["Emission"].default_value = (*color, 1)
    return material


def _finish(material: bpy.types.Material, bevel: float, smooth: bool) -> bpy.types.Object:
    solid = bpy.context.object
    bpy.ops.object.transform_apply()
    if bevel:
        edge = solid.modifiers.new("bevel", "BEVEL")
        edge.width, edge.segments = bevel, 3 if smooth else 1
        bpy.ops.object.modifier_apply(modifier=edge.name)
    if smooth:
        bpy.ops.object.shade_smooth(use_auto_smooth=True, auto_smooth_angle=math.radians(50))
    solid.data.materials.append(material)
    return solid


def box(
    material: bpy.types.Material,
    at: Point,
    size: Point,
    bevel: float = 0,
    turn: Point = (0, 0, 0),
    smooth: bool = False,
) -> bpy.types.Object:
    bpy.ops.mesh.primitive_cube_add(size=1, location=at, rotation=turn)
    bpy.context.object.scale = size
    return _finish(material, bevel, smooth)


def cone(
    material: bpy.types.Material,
    base: Point,
    radii: tuple[float, float],
    height: float,
    sides: int = 16,
) -> bpy.types.Object:
    """Upright, with `radii` at its foot and its top. Few sides give flat facets."""
    middle = (base[0], base[1], base[2] + height / 2)
    bpy.ops.mesh.primitive_cone_add(
        vertices=sides, radius1=radii[0], radius2=radii[1], depth=height, location=middle
    )
    return _finish(material, 0, sides > 9)


def ball(
    material: bpy.types.Material, at: Point, size: Point, subdivisions: int = 2
) -> bpy.types.Object:
    bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=subdivisions, radius=0.5, location=at)
    bpy.context.object.scale = size
    return _finish(material, 0, subdivisions > 1)


def join(name: str, solids: Sequence[bpy.types.Object]) -> bpy.types.Object:
    bpy.ops.object.select_all(action="DESELECT")
    for solid in solids:
        solid.select_set(True)
    bpy.context.view_layer.objects.active = solids[0]
    bpy.ops.object.join()
    solids[0].name = solids[0].data.name = name
    return solids[0]


def place(solid: bpy.types.Object, at: Point, turn: float = 0, scale: float = 1) -> None:
    solid.location, solid.rotation_euler, solid.scale = at, (0, 0, turn), (scale,) * 3


def instance(solid: bpy.types.Object, at: Point, turn: float = 0, scale: float = 1) -> None:
    copy = solid.copy()
    bpy.context.collection.objects.link(copy)
    place(copy, at, turn, scale)
