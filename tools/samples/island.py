"""A lighthouse on an island, with a pier and instanced trees, rocks and cargo."""

import math
import random

import bpy
from props import barrel, crate, project_planks
from shapes import ball, box, cone, instance, join, paint, place

GROUND = 1.0


def _land(chance: random.Random) -> None:
    cliff = cone(paint("rock"), (0, 0, -0.1), (5.2, 4.5), GROUND - 0.05, 9)
    grass = cone(paint("grass"), (0, 0, GROUND - 0.15), (4.75, 4.55), 0.15, 9)
    sand = cone(paint("sand"), (0, 0, -0.1), (6.3, 5.2), 0.3, 9)
    join("land", [cliff, grass, sand])
    sea = cone(paint("sea"), (0, 0, -0.6), (8.4, 8.4), 0.6, 64)
    sea.name = sea.data.name = "sea"

    rock = ball(paint("rock"), (0, 0, 0), (1.3, 1, 0.9), 1)
    rock.name = rock.data.name = "rock"
    place(rock, (-3, -2.4, GROUND), scale=0.6)
    for step in range(13):
        around = 0.43 * step - 0.7 + chance.uniform(-0.1, 0.1)
        far = chance.uniform(5.2, 6.9)
        at = (far * math.cos(around), far * math.sin(around), 0.1)
        instance(rock, at, chance.uniform(0, 6), chance.uniform(0.5, 1.3))


def _trees(chance: random.Random) -> None:
    leaves = paint("leaves")
    tiers = [cone(leaves, (0, 0, 0.4 + 0.55 * i), (0.8 - 0.18 * i, 0), 1.1, 7) for i in range(3)]
    trunk = cone(paint("frame"), (0, 0, 0), (0.14, 0.12), 0.5, 6)
    tree = join("tree", [trunk, *tiers])
    place(tree, (-3.2, 0.9, GROUND), scale=1.2)
    for x, y in ((-2.3, 2.6), (-3.4, -0.9), (1.2, 3.4), (2.8, 2.3), (3.7, 0.8)):
        instance(tree, (x, y, GROUND), chance.uniform(0, 6), chance.uniform(0.8, 1.25))


def _lighthouse() -> None:
    white, red = paint("white"), paint("red")
    iron, lamp = paint("iron"), paint("lamp")
    solids = [cone(paint("rock"), (0, 0, 0), (1.5, 1.4), 0.3, 24)]
    for band in range(5):
        radii = (1.2 - 0.09 * band, 1.11 - 0.09 * band)
        solids.append(cone(red if band % 2 else white, (0, 0, 0.3 + band), radii, 1, 24))
    solids += [
        cone(iron, (0, 0, 5.3), (0.8, 1.15), 0.2, 24),
        cone(lamp, (0, 0, 5.5), (0.52, 0.52), 0.85, 8),
        cone(red, (0, 0, 6.35), (0.85, 0.05), 0.7, 24),
        ball(iron, (0, 0, 7.1), (0.2, 0.2, 0.2)),
        box(iron, (0, -1.1, 0.75), (0.5, 0.25, 0.9), 0.04),
        box(lamp, (0, -0.94, 2.8), (0.25, 0.12, 0.4)),
        box(lamp, (0, -0.76, 4.8), (0.22, 0.12, 0.35)),
    ]
    for step in range(8):
        x, y = math.cos(step * math.tau / 8), math.sin(step * math.tau / 8)
        solids.append(cone(iron, (0.53 * x, 0.53 * y, 5.5), (0.035, 0.035), 0.85, 4))
        solids.append(cone(iron, (1.08 * x, 1.08 * y, 5.5), (0.025, 0.025), 0.4, 4))
        at, turn = (1.0 * x, 1.0 * y, 5.9), (0, 0, (step + 2) * math.tau / 8)
        solids.append(box(iron, at, (0.85, 0.05, 0.04), turn=turn))
    place(join("lighthouse", solids), (-0.9, 0.5, GROUND), 0.4)


def _cottage(planks: bpy.types.Material) -> None:
    white, red = paint("white"), paint("red")
    solids = [
        project_planks(box(planks, (0.45, -0.8, 0.45), (0.5, 0.08, 0.9)), 0.5),
        box(white, (0, 0, 0.6), (2.2, 1.6, 1.2)),
        box(white, (0, 0, 1.2), (2.19, 1.12, 1.12), turn=(math.pi / 4, 0, 0)),
        box(paint("rock"), (0.6, 0.3, 1.9), (0.3, 0.3, 0.9), 0.02),
        box(paint("lamp"), (-0.45, -0.8, 0.7), (0.5, 0.05, 0.4)),
        box(paint("lamp"), (1.1, 0, 0.8), (0.05, 0.45, 0.45)),
    ]
    for side in (-1, 1):
        slope = (-side * math.pi / 4, 0, 0)
        solids.append(box(red, (0, 0.48 * side, 1.57), (2.5, 1.45, 0.1), 0.02, slope))
    place(join("cottage", solids), (1.7, -0.2, GROUND), 0.15)


def _pier(planks: bpy.types.Material) -> None:
    solids = [project_planks(box(planks, (0, 0, GROUND - 0.03), (4, 1.7, 0.12)), 1.2)]
    for x in (-0.4, 0.8, 1.9):
        for y in (-0.85, 0.85):
            solids.append(cone(paint("frame"), (x, y, -0.1), (0.1, 0.1), 1.45, 8))
    place(join("pier", solids), (0.3, -5.6, 0), -math.pi / 2)

    deck = GROUND + 0.03
    cargo = crate(planks)
    place(cargo, (0.6, -6.7, deck), 0.2, 0.65)
    instance(cargo, (2, -2.5, GROUND), 0.5, 0.8)
    instance(cargo, (2.05, -2.5, GROUND + 0.8), 0.1, 0.5)
    cargo = barrel(planks)
    place(cargo, (-0.1, -6, deck), scale=0.7)
    instance(cargo, (2.9, -2, GROUND), scale=0.8)
    instance(cargo, (-1.2, -3.1, GROUND), scale=0.8)


def build(planks: bpy.types.Material) -> None:
    chance = random.Random(4)
    _land(chance)
    _trees(chance)
    _lighthouse()
    _cottage(planks)
    _pier(planks)
