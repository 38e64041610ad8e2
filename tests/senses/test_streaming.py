import gc
from itertools import count, islice

import pytest

import graphwsd as gw
from graphwsd.corpus import sharding
from graphwsd.senses.tagging import scorer, streaming, tagger


@pytest.fixture(scope="module")
def senses(sample):
    return gw.induce(sample, ["bank", "jaguar", "crane"])


@pytest.fixture
def texts(sample, monkeypatch):
    monkeypatch.setattr(sharding, "SHARD_CHARACTERS", 3000)
    monkeypatch.setattr(streaming, "SHARD_TOKENS", 500)
    return [
        "",
        *(sample.tokens.get_document_text(n) for n in range(0, sample.n_documents, 4)),
        "Nothing.",
        " ",
    ]


def summarize_tags(tags):
    return [(t.word, t.start, t.text[t.start : t.end], t.sense, t.status, t.evidence) for t in tags]


@pytest.mark.parametrize("n_jobs", [1, 2])
@pytest.mark.parametrize("form", [iter, gw.Corpus.from_texts])
def test_a_stream_gives_each_text_the_tags_that_it_gets_alone(senses, texts, form, n_jobs):
    alone = [senses.tag(text) for text in texts]
    assert sum(map(len, alone)) > 20
    assert list(map(summarize_tags, senses.tag_all(form(texts), n_jobs=n_jobs))) == list(
        map(summarize_tags, alone)
    )


def test_tags_do_not_depend_on_the_size_of_the_blocks(senses, texts, monkeypatch):
    whole = senses.tag("\n\n".join(texts))
    monkeypatch.setattr(scorer, "_USAGE_BATCH_SIZE", 7)
    monkeypatch.setattr(tagger, "_TAG_BATCH_SIZE", 5)
    in_blocks = senses.tag("\n\n".join(texts))
    assert summarize_tags(in_blocks) == summarize_tags(whole)
    assert [tag.scores for tag in in_blocks] == [pytest.approx(tag.scores, abs=1e-4) for tag in whole]


def test_an_endless_stream_is_read_only_a_few_shards_ahead(senses, texts):
    numbers = count()
    stream = senses.tag_all((f"The bank lent {number} pounds." for number in numbers), n_jobs=2)
    assert [len(tags) for tags in islice(stream, 100)] == [1] * 100
    assert next(numbers) < 500
    assert gc.isenabled()


def test_workers_tag_with_the_latest_edits(sample, texts):
    senses, texts = gw.induce(sample, "jaguar"), [usage.text for usage in sample.usages("jaguar")]
    before = {tag.sense for tags in senses.tag_all(texts, n_jobs=2) for tag in tags}
    merged = senses.merge(*senses["jaguar"])
    assert len(before - {None}) > 1
    assert {tag.sense for tags in senses.tag_all(texts, abstain=False, n_jobs=2) for tag in tags} == {
        merged.id
    }
