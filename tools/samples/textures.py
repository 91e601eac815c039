"""A tiling image of planks, and its normal map."""

from pathlib import Path

import bpy
import numpy as np

SIDE = 256
PLANKS = 4


def _save(path: Path, rgb: np.ndarray) -> None:
    image = bpy.data.images.new(path.stem, SIDE, SIDE, alpha=False)
    image.pixels = np.dstack([rgb.clip(0, 1), np.ones((SIDE, SIDE))]).ravel().tolist()
    image.filepath_raw, image.file_format = str(path), "PNG"
    image.save()


def write_all(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    v, u = np.mgrid[0:SIDE, 0:SIDE] / SIDE
    plank, across = np.divmod(u * PLANKS, 1)
    sway = 0.07 * np.sin(2 * np.pi * (v + 0.37 * plank)) + 0.03 * np.sin(6 * np.pi * v + plank)
    grain = np.sin(38 * (across + sway) + 5 * plank) * np.sin(13 * (across - sway) + plank)
    board = np.clip(np.minimum(across, 1 - across) * 18, 0, 1)

    shade = (0.92 + 0.07 * np.sin(2.4 * plank) + 0.06 * grain) * (0.45 + 0.55 * board)
    _save(folder / "planks.png", shade[..., None] * np.array([0.80, 0.58, 0.36]))

    up, right = np.gradient(2.0 * board + 0.15 * grain)
    normals = np.dstack([-right, -up, np.ones_like(up)])
    normals /= np.linalg.norm(normals, axis=2, keepdims=True)
    _save(folder / "planks_normal.png", normals / 2 + 0.5)
