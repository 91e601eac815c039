"""A crate and a barrel, each about a metre high and standing on the origin."""

import itertools
import math
from pathlib import Path

import bpy
from shapes import box, cone, join, paint


def wood(content: Path) -> bpy.types.Material:
    material = paint("planks")
    nodes, links = material.node_tree.nodes, material.node_tree.links
    color, bumps = nodes.new("ShaderNodeTexImage"), nodes.new("ShaderNodeTexImage")
    color.image = bpy.data.images.load(str(content / "textures/planks.png"))
    bumps.image = bpy.data.images.load(str(content / "textures/planks_normal.png"))
    bumps.image.colorspace_settings.name = "Non-Color"
    normal_map = nodes.new("ShaderNodeNormalMap")
    links.new(color.outputs["Color"], nodes["Principled BSDF"].inputs["Base Color"])
    links.new(bumps.outputs["Color"], normal_map.inputs["Color"])
    links.new(normal_map.outputs["Normal"], nodes["Principled BSDF"].inputs["Normal"])
    return material


def project_planks(solid: bpy.types.Object, repeat: float = 1) -> bpy.types.Object:
    """Maps each face along its main axis, with one repeat every `repeat` metres."""
    mesh = solid.data
    for face in mesh.polygons:
        main = max(range(3), key=[abs(part) for part in face.normal].__getitem__)
        axes = [axis for axis in range(3) if axis != main]
        for loop in face.loop_indices:
            point = mesh.vertices[mesh.loops[loop].vertex_index].co
            mesh.uv_layers[0].data[loop].uv = [point[axis] / repeat for axis in axes]
    return solid


def crate(planks: bpy.types.Material) -> bpy.types.Object:
    frame = paint("frame")
    solids = [project_planks(box(planks, (0, 0, 0.5), (0.92, 0.92, 0.92)))]
    for a, b in itertools.product((-0.44, 0.44), repeat=2):
        solids.append(box(frame, (a, b, 0.5), (0.13, 0.13, 1.01), 0.015))
        solids.append(box(frame, (a, 0, 0.5 + b), (0.12, 0.8, 0.12), 0.015))
        solids.append(box(frame, (0, a, 0.5 + b), (0.8, 0.12, 0.12), 0.015))
    for side in (-0.46, 0.46):
        solids.append(box(frame, (0, side, 0.5), (1.15, 0.05, 0.1), 0.01, (0, math.pi / 4, 0)))
    return join("crate", solids)


def barrel(planks: bpy.types.Material) -> bpy.types.Object:
    iron = paint("iron")
    sides, rings = 20, 6

    def radius(height: float) -> float:
        return 0.33 + 0.09 * math.sin(math.pi * height)

    staves = []
    for ring in range(rings):
        low, high = ring / rings, (ring + 1) / rings
        staves.append(cone(planks, (0, 0, low), (radius(low), radius(high)), high - low, sides))
    body = join("barrel", staves)
    for face in body.data.polygons:
        middle = math.atan2(face.center.y, face.center.x)
        for loop in face.loop_indices:
            x, y, z = body.data.vertices[body.data.loops[loop].vertex_index].co
            around = middle + math.remainder(math.atan2(y, x) - middle, math.tau)
            is_lid = abs(face.normal.z) > 0.9
            uv = (1.5 * x, y) if is_lid else (around / math.tau * 5, z)
            body.data.uv_layers[0].data[loop].uv = uv
    hoops = [
        cone(iron, (0, 0, at), (radius(at) + 0.01, radius(at + 0.06) + 0.01), 0.06, sides)
        for at in (0.06, 0.27, 0.67, 0.88)
    ]
    return join("barrel", [body, *hoops])
