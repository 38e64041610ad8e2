from dataclasses import dataclass, replace

import numpy as np
import pytest

import graphwsd as gw
from graphwsd.senses import Discovery


@pytest.fixture(scope="session")
def nested_method(topics):
    @dataclass(frozen=True)
    class Nested(topics.method):
        """Money and flight are the sub-senses of one sense."""

        def discover(self, word, corpus):
            _, sublabels = np.unique(super().discover(word, corpus).labels, return_inverse=True)
            return Discovery(labels=(sublabels == 1).astype(int), sublabels=sublabels, parts=sublabels)

    return Nested()


@pytest.fixture
def nested(three_topics, nested_method):
    """bank.1a is money, bank.1b flight and bank.2 river."""
    return gw.induce(three_topics, ["bank"], nested_method)


@pytest.fixture
def described(nested):
    """`nested`, with known values in every field of an entry."""
    source = {"title": "Tom & <Jerry>", "year": 1999, "url": "https://example.org/?a=1&b", "patient": "Ann"}
    example = gw.Usage(
        id="7", lemma="bank", text="Banks \x00lend <b>\x0c\ud800.", start=0, end=5, source=source
    )
    first, second = nested["bank"]
    shared = {"usages": [example], "synonyms": ["lender", "=firm"], "collocations": [("bank loan", 12)]}
    senses = [
        replace(first, pos="n", kind="word", phrase=None, stability=0.875, label="money", **shared),
        replace(second, pos=None, kind="phrase", phrase="bank on", stability=None),
    ]
    entry = replace(nested["bank"], senses=senses, form_counts={"bank": 100, "banks": 20})
    return gw.Inventory([entry], nested.encoder, nested.annotator, nested.method)
