import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import log_softmax
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

import graphwsd as gw
from graphwsd.arrays.dense import sum_by_label
from graphwsd.contexts import projection
from graphwsd.contexts.target_views import apply_target_metric
from graphwsd.lsa import unit_rows


def test_without_a_ridge_the_axes_are_those_of_scikit_learn(monkeypatch):
    monkeypatch.setattr(projection, "RIDGE", 0)
    generator, classes = np.random.default_rng(0), np.arange(300) % 4
    table = generator.normal(size=(4, 6))[classes] + generator.normal(size=(300, 6)) @ generator.random(
        (6, 6)
    )
    _, axes, _ = projection.compute_discriminant_axes(
        table.T @ table, sum_by_label(table, classes, 4), np.bincount(classes), 3
    )
    expected = LinearDiscriminantAnalysis(solver="eigen").fit(table, classes).scalings_[:, :3]
    assert np.abs(np.sum(unit_rows(axes.T) * unit_rows(expected.T), axis=1)) == pytest.approx(1, abs=1e-4)


def test_a_usages_vector_does_not_depend_on_what_is_encoded_with_it(sample):
    encoder, usages = gw.BackgroundModel.fit(sample).encoder, sample.find("bank")
    together = encoder.encode(usages)
    assert np.linalg.norm(together, axis=1) == pytest.approx(1, abs=1e-5)
    assert np.allclose(encoder.encode(usages[7:8])[0], together[7], atol=1e-5)


def test_contrastive_gradients_equal_finite_differences():
    generator, labels = np.random.default_rng(0), np.array([0, 2, 1, 2])
    outputs, targets = generator.normal(size=(4, 5)), unit_rows(generator.normal(size=(3, 5)))

    def compute_loss(parameters):
        rows = unit_rows(parameters.reshape(7, 5))
        return -log_softmax(projection.LOGIT_SCALE * rows[:4] @ rows[4:].T, axis=1)[range(4), labels].sum()

    expected = approx_fprime(np.vstack([outputs, targets]).ravel(), compute_loss)
    gradients = projection.compute_contrastive_gradients(outputs, targets, labels)
    assert np.vstack(gradients).ravel() == pytest.approx(expected, abs=1e-4)


def test_contrastive_training_separates_classes_from_random_axes():
    generator = np.random.default_rng(0)
    means = np.hstack([generator.normal(size=(8, 4)), np.zeros((8, 12))])
    classes = generator.integers(8, size=(301, 64))
    features = means[classes] + generator.normal(size=(301, 64, 16)) * np.repeat([0.1, 1], [4, 12])
    initial = generator.normal(size=(16, 4)), unit_rows(generator.normal(size=(8, 4)))
    trained = projection.train_contrastive_axes(zip(features[1:], classes[1:], strict=True), 300, *initial)
    before, after = (
        np.mean((features[0] @ axes @ targets.T).argmax(axis=1) == classes[0])
        for axes, targets in (initial, trained)
    )
    assert before < 0.4
    assert after > 0.9


def test_target_metric_ignores_axes_on_which_substitutes_agree():
    substitutes = unit_rows(np.array([[1.0, 1, 0], [-1, 1, 0]]))
    vectors = unit_rows(np.array([[1.0, 0, 3], [1, 0, -3], [-1, 0, 3]]))
    stretched = apply_target_metric(vectors, substitutes, np.eye(3))
    assert stretched[1:] @ stretched[0] == pytest.approx([1, -1], abs=1e-3)
