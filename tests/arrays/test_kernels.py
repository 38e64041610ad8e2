from pathlib import Path

import pytest
from numba import njit
from numba.core.caching import CacheImpl

import graphwsd
from graphwsd.arrays.kernels import compile_kernel


def add_one(value):
    return value + 1


def test_a_kernel_runs_without_a_writable_cache_directory(monkeypatch):
    monkeypatch.setattr(CacheImpl, "_locator_classes", [])  # permissions do not restrict root
    with pytest.raises(RuntimeError, match="cannot cache function"):
        njit(cache=True)(add_one)
    assert compile_kernel()(add_one)(2) == 3


def test_every_kernel_uses_compile_kernel():
    modules = Path(graphwsd.__file__).parent.rglob("*.py")
    assert [path.name for path in modules if "njit" in path.read_text("utf-8")] == ["kernels.py"]
