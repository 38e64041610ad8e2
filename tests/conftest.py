import importlib.util
import json
import os
import subprocess

import pytest

import graphwsd as gw

PIPELINE = "en_core_web_sm"


@pytest.fixture(scope="session")
def sample():
    return gw.Corpus.sample()


@pytest.fixture(scope="session")
def pipeline():
    if importlib.util.find_spec(PIPELINE) is None:
        pytest.skip(f"needs spaCy's {PIPELINE}")
    return PIPELINE


@pytest.fixture
def gensim(tmp_path):
    """Runs code in `tmp_path` and returns what it passes to `show`. gensim has no build for our Python."""
    python = os.environ.get("GENSIM_PYTHON") or pytest.skip("needs GENSIM_PYTHON, a Python that has gensim")
    prelude = "import json; from gensim.models import KeyedVectors; show = lambda *a: print(json.dumps(a))\n"
    return lambda code: json.loads(
        subprocess.check_output([python, "-c", prelude + code], cwd=tmp_path) or "[]"
    )


@pytest.fixture(scope="session")
def parsed_sample(pipeline):
    return gw.Corpus.sample(pipeline=pipeline)


@pytest.fixture(scope="session")
def inventory(sample):
    return gw.induce(sample, ["bank", "jaguar", "crane", "telescope"])
