"""Fit a linear map under which the usages of one word are similar, and those of different words are not.

Linear discriminant analysis gives the initial map, and contrastive training refines it.
"""

from collections.abc import Iterable

import numpy as np
from scipy import linalg

from graphwsd.arrays.dense import unit_rows

RIDGE = 1.0  # times the mean variance within a class
LOGIT_SCALE = 10.0  # of the cosine between a usage and a class; higher values overfit collocations
LEARNING_RATE = 0.05  # relative to the root mean square of the initial axes
CLASS_LEARNING_RATE = 0.3
WARMUP_STEPS = 20
MOMENTUM, VARIANCE_DECAY = 0.9, 0.99


def compute_discriminant_axes(
    products: np.ndarray, sums: np.ndarray, sizes: np.ndarray, dimensions: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Find the axes with the highest ratio of between-class to within-class variance.

    Args:
        products: The Gram matrix of the features, of shape (n_features, n_features).
        sums: The sum of the rows of each class.
        sizes: The number of rows of each class.
        dimensions: The number of axes.

    Returns:
        The feature mean, the axes of shape (n_features, dimensions), and the within-class covariance.
    """
    n, n_classes = sizes.sum(), np.count_nonzero(sizes)
    mean = sums.sum(axis=0, dtype=float) / n
    between = (sums.T / sizes.clip(1)) @ sums / n - np.outer(mean, mean)
    within = products / n - np.outer(mean, mean) - between
    by_chance = within * n_classes / max(n - n_classes, 1)
    ridge = RIDGE * max(np.trace(within) / len(within), 1e-6) * np.eye(len(within))
    _, axes = linalg.eigh(between - by_chance, within + ridge)
    return mean.astype(np.float32), axes[:, ::-1][:, :dimensions].astype(np.float32), within


def train_contrastive_axes(
    batches: Iterable[tuple[np.ndarray, np.ndarray]], step_count: int, axes: np.ndarray, targets: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Train `axes` to pick each row's class among the classes of its batch.

    Args:
        batches: `step_count` pairs of centred features, of shape (batch_size, n_features), and class indices.
        step_count: The number of steps, over which the learning rate decays to 0.
        axes: The initial map, of shape (n_features, dimensions). It is updated by Adam.
        targets: An initial unit vector for each class. They are updated by AdaGrad.

    Returns:
        The trained `axes` and `targets`.
    """
    axes, targets = axes.copy(), targets.copy()
    momentum, variances = np.zeros_like(axes), np.zeros((len(axes), 1), np.float32)
    target_variances = np.full((len(targets), 1), 1e-6, np.float32)
    base_rate = LEARNING_RATE * float(np.sqrt(np.mean(axes**2)))
    for step, (features, classes) in enumerate(batches):
        classes, labels = np.unique(classes, return_inverse=True)
        gradient, target_gradient = compute_contrastive_gradients(features @ axes, targets[classes], labels)

        target_variances[classes] += np.square(target_gradient).sum(axis=1, keepdims=True)
        target_gradient *= CLASS_LEARNING_RATE / np.sqrt(target_variances[classes])
        targets[classes] = unit_rows(targets[classes] - target_gradient)

        gradient = features.T @ gradient
        momentum *= MOMENTUM
        momentum += gradient
        variances += (1 - VARIANCE_DECAY) * (np.square(gradient).mean(axis=1, keepdims=True) - variances)
        rate = base_rate * min(1, (step + 1) / WARMUP_STEPS) * (1 - step / step_count)
        deviations = np.sqrt(variances / (1 - VARIANCE_DECAY ** (step + 1)) + 1e-12)
        axes -= momentum * (rate * (1 - MOMENTUM) / deviations)
    return axes, targets


def compute_contrastive_gradients(
    outputs: np.ndarray, targets: np.ndarray, labels: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return the gradients of a cross-entropy loss with respect to `outputs` and the unit `targets`.

    The logits are `LOGIT_SCALE` times the cosines, and `labels` holds the correct target of each output.
    """
    lengths = np.linalg.norm(outputs, axis=1, keepdims=True).clip(1e-9)
    units = outputs / lengths
    errors = np.exp(LOGIT_SCALE * (units @ targets.T))
    errors /= errors.sum(axis=1, keepdims=True)
    errors[np.arange(len(labels)), labels] -= 1
    output_gradient = _remove_radial_part(errors @ targets, units) / lengths
    return LOGIT_SCALE * output_gradient, LOGIT_SCALE * _remove_radial_part(errors.T @ units, targets)


def _remove_radial_part(gradients: np.ndarray, units: np.ndarray) -> np.ndarray:
    return gradients - units * np.einsum("ij,ij->i", gradients, units)[:, None]
