"""Graph layout by stress majorization, and placement of label boxes without overlap."""

import numpy as np
from scipy.sparse.csgraph import shortest_path
from scipy.spatial.distance import cdist

_STRESS_ROUNDS = 200
_RESTART_COUNT = 6
_REPULSION_ROUNDS = 120
_SEARCH_STEPS = 6000
_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


def compute_stress_layout(lengths: np.ndarray) -> np.ndarray:
    """Return 2D points that fit a connected graph's edge `lengths` (0: no edge), principal axis first."""
    distances = shortest_path(lengths, directed=False)
    random = np.random.default_rng(0)
    weights = np.divide(1, distances**2, out=np.zeros_like(distances), where=distances > 0)
    solver = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights, hermitian=True)

    def minimize_stress(points: np.ndarray) -> np.ndarray:
        for _ in range(_STRESS_ROUNDS):
            coefficients = weights * distances / cdist(points, points).clip(1e-9)
            points = solver @ (coefficients.sum(axis=1)[:, None] * points - coefficients @ points)
        return points

    layouts = [
        minimize_stress(distances @ random.normal(size=(len(distances), 2))) for _ in range(_RESTART_COUNT)
    ]
    best = min(layouts, key=lambda points: (weights * (cdist(points, points) - distances) ** 2).sum())
    return best @ np.linalg.eigh(best.T @ best)[1][:, ::-1]


def fit_to_frame(points: np.ndarray, size: np.ndarray, margin: np.ndarray) -> np.ndarray:
    """Scale and translate `points` to fill a frame of `size`, less `margin`."""
    low, high = points.min(axis=0), points.max(axis=0)
    return size / 2 + (points - (low + high) / 2) / (high - low).clip(1e-9) * (size - 2 * margin)


def repel_boxes(centers: np.ndarray, sizes: np.ndarray, frame: np.ndarray) -> np.ndarray:
    """Return `centers` after mutual repulsion, which preserves the layout but may leave overlaps."""
    min_offsets = (sizes[:, None] + sizes) / 2
    for _ in range(_REPULSION_ROUNDS):
        gaps = (centers[:, None] - centers) / min_offsets
        distances = np.sqrt(np.sqrt(np.square(np.square(gaps)).sum(axis=2))).clip(1e-6)
        forces = np.einsum("ij,ijk->ik", (1.15 - distances).clip(0) / distances, gaps)
        centers = np.clip(centers + 3 * forces, sizes / 2, frame - sizes / 2)
    return centers


def position_boxes(
    centers: np.ndarray, sizes: np.ndarray, frame: np.ndarray, avoided: np.ndarray | None = None
) -> np.ndarray:
    """Return for each box the nearest centre in `frame` that overlaps no earlier box, or NaN.

    A centre whose box covers none of the `avoided` points is preferred.
    """
    steps = np.arange(_SEARCH_STEPS)
    angles = steps * _GOLDEN_ANGLE
    spiral = np.column_stack([np.cos(angles), np.sin(angles)]) * (steps[:, None] / _SEARCH_STEPS) ** 0.75
    placed = np.full(centers.shape, np.nan)
    for box, (center, size) in enumerate(zip(centers, sizes, strict=True)):
        candidates = center + spiral * frame.max() / 2
        candidates = candidates[((candidates >= size / 2) & (candidates <= frame - size / 2)).all(axis=1)]
        for batch in np.array_split(candidates, [1, 50, 500]):
            free = batch[_is_clear(batch, placed[:box], (sizes[:box] + size) / 2)]
            if avoided is not None and (clear := _is_clear(free, avoided, size / 2)).any():
                placed[box] = free[clear][0]
                break
            if len(free) and np.isnan(placed[box, 0]):
                placed[box] = free[0]
                if avoided is None:
                    break
    return placed


def _is_clear(candidates: np.ndarray, others: np.ndarray, min_offsets: np.ndarray) -> np.ndarray:
    return ~(np.abs(candidates[:, None] - others) < min_offsets).all(axis=2).any(axis=1)
