"""Binary STL, for printing."""

import numpy as np

from ..jobs import Job
from .fusing import Solid

_TRIANGLE = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
_BATCH = 100_000


def encoding(solid: Solid, pitch: float) -> Job[bytes]:
    """With sites `pitch` millimetres apart, and the model standing on z = 0, centred on the z axis."""
    low, high = np.array([(column.min(), column.max()) for column in solid.vertices.T], float).T
    vertices = ((solid.vertices - (*(low + high)[:2] / 2, low[2])) * pitch).astype(np.float32)
    triangles = solid.triangles
    parts = [b"Life3D, in millimetres".ljust(80), len(triangles).to_bytes(4, "little")]
    for start in range(0, len(triangles), _BATCH):
        yield start / len(triangles)
        corners = vertices.take(triangles[start : start + _BATCH], axis=0)
        normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        records = np.zeros(len(corners), _TRIANGLE)
        records["corners"] = corners
        records["normal"] = normals / np.sqrt(np.einsum("ij,ij->i", normals, normals))[:, None]
        parts.append(records.tobytes())
    return b"".join(parts)
