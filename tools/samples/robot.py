"""A skinned robot with a morph target for its eyes, and the clips `walk` and `wave`."""

import math
from collections.abc import Callable

import bpy
from shapes import Point, ball, box, cone, join, paint

Pose = dict[str, Point]
FRAMES = 24
SIDES = (("left", 1), ("right", -1))


def _skeleton() -> bpy.types.Object:
    bpy.ops.object.armature_add(enter_editmode=True)
    rig = bpy.context.object
    rig.name = "robot"
    bones = rig.data.edit_bones
    bones.remove(bones[0])

    def add(name: str, parent: str, x: float, z: float) -> None:
        bone = bones.new(name)
        # Pointing along Y, a bone has the world's axes.
        bone.head, bone.tail, bone.parent = (x, 0, z), (x, 0.1, z), bones.get(parent)

    add("body", "", 0, 0.6)
    add("head", "body", 0, 1.2)
    for side, x in SIDES:
        add(f"{side}_arm", "body", 0.42 * x, 1.08)
        add(f"{side}_forearm", f"{side}_arm", 0.42 * x, 0.83)
        add(f"{side}_leg", "body", 0.16 * x, 0.6)
        add(f"{side}_shin", f"{side}_leg", 0.16 * x, 0.35)
    bpy.ops.object.mode_set(mode="OBJECT")
    return rig


def _bound(bone: str, *solids: bpy.types.Object) -> list[bpy.types.Object]:
    for solid in solids:
        solid.vertex_groups.new(name=bone).add(range(len(solid.data.vertices)), 1, "REPLACE")
    return list(solids)


def _hose(upper: str, lower: str, x: float, top: float) -> bpy.types.Object:
    """Half a metre of limb that bends in its middle."""
    rubber = paint("rubber")
    rings = [cone(rubber, (x, 0, top - 0.5 + i / 12), (0.06, 0.06), 1 / 12, 10) for i in range(6)]
    hose = join(upper, rings)
    groups = hose.vertex_groups.new(name=upper), hose.vertex_groups.new(name=lower)
    for vertex in hose.data.vertices:
        share = min(max((top - vertex.co.z - 0.125) * 4, 0), 1)
        groups[0].add([vertex.index], 1 - share, "REPLACE")
        groups[1].add([vertex.index], share, "REPLACE")
    return hose


def _body() -> bpy.types.Object:
    shell, trim = paint("shell"), paint("white")
    dark, light = paint("rubber"), paint("eye")
    solids = _bound(
        "body",
        box(shell, (0, 0, 0.87), (0.66, 0.46, 0.6), 0.12, smooth=True),
        box(trim, (0, -0.22, 0.88), (0.36, 0.06, 0.26), 0.025, smooth=True),
        cone(dark, (0, 0, 1.15), (0.1, 0.1), 0.12),
    )
    solids += _bound(
        "head",
        box(trim, (0, 0, 1.47), (0.72, 0.52, 0.48), 0.13, smooth=True),
        box(dark, (0, -0.23, 1.47), (0.54, 0.1, 0.28), 0.045, smooth=True),
        cone(dark, (0, 0, 1.7), (0.015, 0.015), 0.16, 6),
        ball(shell, (0, 0, 1.89), (0.1, 0.1, 0.1)),
        *(ball(light, (0.13 * x, -0.28, 1.47), (0.1, 0.04, 0.15)) for _, x in SIDES),
    )
    for side, x in SIDES:
        solids.append(_hose(f"{side}_arm", f"{side}_forearm", 0.42 * x, 1.08))
        solids.append(_hose(f"{side}_leg", f"{side}_shin", 0.16 * x, 0.6))
        solids += _bound(f"{side}_arm", ball(trim, (0.4 * x, 0, 1.07), (0.2, 0.2, 0.2)))
        solids += _bound(f"{side}_forearm", ball(shell, (0.42 * x, 0, 0.55), (0.19, 0.19, 0.21)))
        boot = box(shell, (0.16 * x, -0.05, 0.07), (0.22, 0.34, 0.14), 0.05, smooth=True)
        solids += _bound(f"{side}_shin", boot)
    body = join("shell", solids)

    body.shape_key_add(name="open")
    blink = body.shape_key_add(name="blink")
    for face in body.data.polygons:
        if body.data.materials[face.material_index] == light:
            for index in face.vertices:
                blink.data[index].co.z = 1.47 + 0.1 * (body.data.vertices[index].co.z - 1.47)
    return body


def _walk(phase: float) -> Pose:
    pose: Pose = {"body": (0.05, 0, 0.08 * math.sin(phase))}
    for side, x in SIDES:
        swing = x * math.sin(phase)
        pose[f"{side}_leg"] = (0.55 * swing - 0.15, 0, 0)
        pose[f"{side}_shin"] = (0.45 - 0.4 * x * math.cos(phase), 0, 0)
        pose[f"{side}_arm"] = (-0.6 * swing, -0.1 * x, 0)
        pose[f"{side}_forearm"] = (-0.5, 0, 0)
    return pose


def _wave(phase: float) -> Pose:
    return {
        "head": (0, 0.12 * math.sin(phase), 0),
        "right_arm": (0, 1.9, 0),
        "right_forearm": (0, 0.6 + 0.5 * math.sin(2 * phase), 0),
    }


def _keep_as_clip(owner: bpy.types.ID, name: str) -> None:
    track = owner.animation_data.nla_tracks.new()
    track.name = name
    track.strips.new(name, 0, owner.animation_data.action)
    owner.animation_data.action = None


def _animate(rig: bpy.types.Object, name: str, pose_at: Callable[[float], Pose]) -> None:
    for frame in range(FRAMES + 1):
        pose = pose_at(math.tau * frame / FRAMES)
        for bone in rig.pose.bones:
            bone.rotation_mode = "XYZ"
            bone.rotation_euler = pose.get(bone.name, (0, 0, 0))
            bone.keyframe_insert("rotation_euler", frame=frame)
    _keep_as_clip(rig, name)


def build() -> None:
    rig, body = _skeleton(), _body()
    body.parent = rig
    body.modifiers.new("skin", "ARMATURE").object = rig
    _animate(rig, "walk", _walk)
    _animate(rig, "wave", _wave)

    blink = body.data.shape_keys.key_blocks["blink"]
    for frame, value in ((0, 0), (10, 0), (12, 1), (15, 0), (FRAMES, 0)):
        blink.value = value
        blink.keyframe_insert("value", frame=frame)
    _keep_as_clip(body.data.shape_keys, "wave")
