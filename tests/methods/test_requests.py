"""Requests at the edges of what `induce` and an inventory take."""

import pickle
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pytest

import graphwsd as gw
from graphwsd.contexts.sharing import SharedTask
from graphwsd.errors import GraphWsdWarning, InputError, UnknownWordError
from graphwsd.methods import Method, MixedEdges, Synclustering, UsageGraph
from graphwsd.senses import Discovery

TEXT = "We fished from the muddy bank."
USAGE = gw.Usage(id="1", lemma="bank", text=TEXT, start=25, end=29)


@pytest.mark.parametrize("arguments", [{"words": 3}, {"words": [["bank"]]}, {"min_count": "9"}])
def test_arguments_of_the_wrong_kind_are_named(sample, arguments):
    with pytest.raises(InputError, match=next(iter(arguments))):
        gw.induce(sample, **arguments)


@pytest.mark.parametrize(("kind", "setting", "value"), [(MixedEdges, "kinds", ()), (UsageGraph, "neural", 3)])
def test_settings_that_cannot_work_are_rejected_immediately(kind, setting, value):
    with pytest.raises(InputError, match=setting):
        kind(**{setting: value})


def test_a_method_without_a_name_goes_by_its_class(sample):
    @dataclass(frozen=True)
    class Alternating(Method):
        def discover(self, word, corpus):
            return Discovery(labels=np.arange(len(word)) % 2)

    assert gw.induce(sample, "bank", Alternating()).method == "Alternating"


def test_lemmas_that_differ_in_case_stay_apart_with_a_warning(sample):
    usages = [USAGE, replace(USAGE, lemma="Bank"), USAGE]
    with pytest.warns(GraphWsdWarning, match="'bank' and 'Bank'"):
        inventory = gw.induce(sample, usages=usages)
    assert [tag.sense for tag in inventory.tag_usages(usages, abstain=False)] == [
        "bank.1",
        "Bank.1",
        "bank.1",
    ]


def test_a_target_typed_twice_is_tagged_once(sample):
    inventory = gw.induce(sample, ["bank", "Bank"])
    assert [sense.words for sense in inventory["bank"]] == [sense.words for sense in inventory["Bank"]]
    assert [tag.word for tag in inventory.tag(TEXT)] == ["bank"]


def test_no_usages_get_no_tags_and_an_unknown_lemma_is_named(inventory):
    assert inventory.tag_usages([]) == []
    with pytest.raises(UnknownWordError, match="wug"):
        inventory.tag_usages([replace(USAGE, lemma="wug")])


def test_a_copy_of_an_inventory_is_equal_until_it_is_edited(inventory):
    copy = pickle.loads(pickle.dumps(inventory))
    assert copy == inventory
    assert copy.tag(TEXT) == inventory.tag(TEXT)
    copy.rename("bank.1", "mine")
    assert copy != inventory


def encode_positions(usages):
    return np.array([[usage.start, len(usage.text), 20] for usage in usages])


def test_a_worker_gets_the_users_own_neural_model(sample):
    inventory = gw.induce(sample, "bank", UsageGraph(neural=encode_positions))
    task = SharedTask(partial(inventory.tagger.predictor.predict_documents, sample.tokens, 0))
    actual, expected = pickle.loads(pickle.dumps(task))(sample.n_documents), task(sample.n_documents)
    assert len(expected.starts) == sample.count("bank")
    assert actual.predictions.scores == pytest.approx(expected.predictions.scores)


def test_candidate_senses_show_as_a_table(sample):
    candidates = Synclustering().candidates(sample, "bank")
    assert f">{candidates.clusters[0].words[0]}<" in candidates._repr_html_()


def test_an_inflected_target_names_its_lemma(sample):
    assert "'bank'" in gw.induce(sample, "banks")["banks"].note


def test_noun_senses_do_not_tag_verbs_in_untagged_text(parsed_sample, tmp_path):
    gw.induce(parsed_sample, "bank.n").save(tmp_path / "s")
    inventory, text = gw.Inventory.load(tmp_path / "s"), "We bank our money and savings there."
    assert inventory.tag(text) == []
    untagged = gw.Corpus.from_texts([text, "The bank refused the loan."])
    assert [len(tags) for tags in inventory.tag_all(untagged)] == [0, 1]


@pytest.mark.parametrize("repetition", ["documents", "footer"])
def test_repeated_text_does_not_change_the_senses(sample, repetition):
    texts = [sample.tokens.get_document_text(index) for index in range(sample.n_documents)]
    footer = "This newsletter is sponsored by your local bank, a member of the national guarantee scheme."
    repeated = texts * 2 if repetition == "documents" else [f"{text}\n\n{footer}" for text in texts]
    clean, actual = (gw.induce(gw.Corpus.from_texts(t), "bank")["bank"] for t in (texts, repeated))
    assert actual.n_usages == clean.n_usages + (repetition == "footer")
    assert [sense.share for sense in actual] == pytest.approx([sense.share for sense in clean], abs=0.03)
