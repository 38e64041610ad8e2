import numpy as np
import pytest
import spacy
from hypothesis import example, given, settings
from hypothesis import strategies as st

from graphwsd.corpus import Annotator
from graphwsd.corpus.annotation import language
from graphwsd.corpus.annotation.tokenizer import add_boundary_rules
from graphwsd.corpus.document import Document

PLAIN = {code: spacy.blank(code).tokenizer for code in ("en", "de", "fr", "ru")}
for plain_tokenizer in PLAIN.values():
    add_boundary_rules(plain_tokenizer)
PIECES = [
    *"bank Rome NASA cannot gonna Calif Mr e.g z.B aujourd km mbar US com www http://x.org é я 中 😀".split(),  # noqa: SIM905
    *[
        "n't",
        "'s",
        "5",
        "1990",
        "10",
        "192.168.1.1",
        "84.12.10.11",
        "am",
        "pm",
        "of",
        "°C",
        "x",
        "D",
        "8",
        "s",
        "\n",
        "\t",
        "\xa0",
    ],
    *".,:;()'\"-$/@=<_…[]?!¹—",
    *" " * 12,
]


def compute_spans(code, paragraphs):
    batch = language.tokenize(code, paragraphs)
    forms = [batch.types[index].form for index in batch.token_types]
    return list(zip(batch.paragraphs, batch.starts, batch.ends, forms, strict=True))


def compute_reference_spans(code, paragraphs):
    return [
        (index, token.idx, token.idx + len(token), token.text)
        for index, paragraph in enumerate(paragraphs)
        for token in PLAIN[code](paragraph)
        if not token.is_space
    ]


@pytest.mark.parametrize("code", PLAIN)
@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=25).map("".join), max_size=4))
@example(["", " ", " a  b ", ""])
@example(["x( :)x", "bank:) )", "so:( (yes)"])
def test_tokens_are_those_of_spacys_own_loop(code, paragraphs):
    assert compute_spans(code, paragraphs) == compute_reference_spans(code, paragraphs)


def test_every_english_special_case_and_pair_of_emoticons_is_split_as_spacy_does():
    cases = sorted(PLAIN["en"].rules)
    marks = [case for case in cases if not case.strip("()-:;=8")]
    paragraphs = [f"({case}), {case} word{case}" for case in cases]
    paragraphs += [f"word{left} {right}" for left in marks for right in "():;="]
    assert compute_spans("en", paragraphs) == compute_reference_spans("en", paragraphs)


def test_a_shard_does_not_depend_on_the_cache_state(monkeypatch):
    documents = [Document('The banks (of the Rhine) flooded. "Run!" they said.')]
    first = Annotator().annotate(documents).to_arrays()
    monkeypatch.setattr(language, "MAX_CACHED_STRINGS", 0)
    Annotator().annotate([Document("Forget all.")])
    monkeypatch.undo()
    Annotator().annotate([Document("They said the Rhine flooded other banks.")])
    np.testing.assert_equal(Annotator().annotate(documents).to_arrays(), first)


def test_sentences_open_after_a_stop_and_the_quotes_attached_to_it():
    text = 'He said "Go." She went! (Far.) "Why?" Dr. No asked'
    tokens = Annotator().annotate([Document(text)])
    starts = tokens.token_offsets[tokens.sentence_starts[:-1]]
    assert [text[start : start + 3] for start in starts] == ["He ", "She", "(Fa", '"Wh', "Dr."]
