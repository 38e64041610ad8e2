import pickle
import shutil
import subprocess
import sys

import pytest
import spacy
from spacy.tokens import Doc, DocBin

import graphwsd as gw

TEXTS = [
    "The banks raised the interest on my loan.  A jaguar hunted by the river bank.",
    "",
    "Zxqv blorf bank",
    "No target here.",
    "At the cafe\u0301 the crane lifted steel beams.\n\nA heron and a crane waded in the marsh.",
]


def read_tags(doc):
    return [
        (t.idx, t._.sense, t._.sense_label, t._.sense_confidence, t._.sense_status)
        for t in doc
        if t._.sense_status
    ]


def get_expected_tags(inventory, texts=TEXTS):
    return [
        [
            (t.start, t.sense, t.label, pytest.approx(t.confidence, abs=1e-4), t.status)
            for t in inventory.tag(text)
        ]
        for text in texts
    ]


def add_component(nlp, inventory, directory, **config):
    inventory.save(directory)
    nlp.add_pipe("graphwsd", config={"path": str(directory), **config})
    return nlp


@pytest.fixture
def nlp(inventory, tmp_path):
    return add_component(spacy.blank("en"), inventory, tmp_path / "senses")


def test_tags_equal_the_inventorys_one_by_one_in_batches_and_in_workers(nlp, inventory):
    assert [len(tags) for tags in get_expected_tags(inventory)] == [3, 0, 1, 0, 2]
    assert [read_tags(nlp(text)) for text in TEXTS] == get_expected_tags(inventory)
    assert list(map(read_tags, nlp.pipe(TEXTS, batch_size=3))) == get_expected_tags(inventory)
    assert list(map(read_tags, nlp.pipe(TEXTS, batch_size=2, n_process=2))) == get_expected_tags(inventory)


def test_a_saved_pipeline_needs_no_original_directory(nlp, inventory, tmp_path):
    nlp.to_disk(tmp_path / "pipeline")
    data, pickled = nlp.to_bytes(), pickle.dumps(nlp)
    shutil.rmtree(tmp_path / "senses")
    rebuilt = spacy.util.load_model_from_config(nlp.config, meta=nlp.meta).from_bytes(data)
    for copy in spacy.load(tmp_path / "pipeline"), rebuilt, pickle.loads(pickled):
        assert list(map(read_tags, copy.pipe(TEXTS))) == get_expected_tags(inventory)


def test_a_sourced_component_is_saved_without_the_original_directory(nlp, inventory, pipeline, tmp_path):
    other = spacy.load(pipeline)
    other.add_pipe("graphwsd", source=nlp)
    other.to_disk(tmp_path / "pipeline")
    shutil.rmtree(tmp_path / "senses")
    loaded = spacy.load(tmp_path / "pipeline")
    assert list(map(read_tags, loaded.pipe(TEXTS))) == get_expected_tags(inventory)
    with pytest.raises(gw.GraphWsdError, match="no such directory"):
        loaded.add_pipe("graphwsd", "second", config={"path": "nowhere"})


def test_tags_survive_a_docbin(nlp, inventory):
    data = DocBin(store_user_data=True, docs=nlp.pipe(TEXTS)).to_bytes()
    assert list(map(read_tags, DocBin().from_bytes(data).get_docs(nlp.vocab))) == get_expected_tags(inventory)


def test_a_trained_pipeline_gives_the_same_tags(inventory, pipeline, tmp_path):
    nlp = add_component(spacy.load(pipeline), inventory, tmp_path / "senses")
    assert list(map(read_tags, nlp.pipe(TEXTS))) == get_expected_tags(inventory)


def test_senses_from_parsed_text_use_the_pipelines_parse_or_else_their_own(
    parsed_sample, pipeline, tmp_path, monkeypatch
):
    inventory = gw.induce(parsed_sample, ["bank.n", "jaguar"])
    texts = ["We bank our money with the bank that gave us a loan.", "A jaguar hunts deer in the jungle."]
    expected = get_expected_tags(inventory, texts)
    assert [len(tags) for tags in expected] == [1, 1]
    assert (
        list(map(read_tags, add_component(spacy.blank("en"), inventory, tmp_path / "a").pipe(texts)))
        == expected
    )
    monkeypatch.setattr("graphwsd.corpus.annotation.annotator.parse", lambda *_: pytest.fail("parsed twice"))
    assert (
        list(map(read_tags, add_component(spacy.load(pipeline), inventory, tmp_path / "b").pipe(texts)))
        == expected
    )


def test_each_token_of_a_phrase_is_tagged_however_the_text_was_split(sample, tmp_path):
    nlp = add_component(
        spacy.blank("en"), gw.induce(sample, "interest rate"), tmp_path / "senses", abstain=False
    )
    doc = nlp(Doc(nlp.vocab, ["Loan", "interest", "rates,", "rose"]))
    assert [token._.sense is not None for token in doc] == [False, True, True, False]


def test_a_second_run_follows_edits_and_leaves_no_stale_tag(nlp, sample):
    doc, component = nlp(TEXTS[0]), nlp.get_pipe("graphwsd")
    component.inventory = gw.induce(sample, "jaguar")
    component.abstain = False
    component.inventory.rename(component(doc)[11]._.sense, "cat")
    assert [label for _, _, label, _, _ in read_tags(component(doc))] == ["cat"]


def test_a_wrong_path_is_an_error_when_the_component_is_added(nlp):
    with pytest.raises(gw.GraphWsdError, match="no such directory"):
        nlp.add_pipe("graphwsd", "second", config={"path": "nowhere"})
    assert nlp.pipe_names == ["graphwsd"]


def test_a_component_without_senses_is_an_error_on_first_use():
    nlp = spacy.blank("en")
    nlp.add_pipe("graphwsd")
    with pytest.raises(gw.GraphWsdError, match="has no senses"):
        nlp("The bank.")


def test_senses_of_another_language_are_refused(inventory, tmp_path):
    with pytest.raises(gw.GraphWsdError, match="same language"):
        add_component(spacy.blank("nl"), inventory, tmp_path / "senses")


def test_spacy_finds_the_factory_without_loading_the_rest():
    code = (
        "import spacy, sys; print(spacy.blank('en').has_factory('graphwsd'));"
        "print(*sorted(name for name in sys.modules if 'graphwsd' in name))"
    )
    output = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert output.split() == [
        "True",
        "graphwsd",
        "graphwsd.component",
        "graphwsd.errors",
        "graphwsd.notebook",
    ]
