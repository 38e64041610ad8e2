"""Descriptions of senses, on text in which the clusters, phrases and counts are known by construction."""

import random
from dataclasses import dataclass, replace
from itertools import permutations

import numpy as np
import pytest

import graphwsd as gw
from graphwsd.corpus.annotation.english_forms import is_inflected_verb
from graphwsd.lsa import WordVectors
from graphwsd.methods import Method
from graphwsd.senses import Discovery, Word
from graphwsd.senses.builder import draft_sense
from graphwsd.senses.description.labels import label_senses
from graphwsd.senses.description.patterns import Patterns
from graphwsd.senses.description.synonyms import (
    Substitutes,
    filter_by_topic,
    find_substitutes,
    select_synonyms,
)

pytestmark = pytest.mark.filterwarnings("ignore:The text was read as English")

LAW = ["court", "judge", "jury", "lawyer", "trial", "verdict", "witness", "prison", "appeal", "police"]
CRIME = ["murder", "theft", "fraud", "arson", "robbery", "assault", "bribery", "forgery", "thief", "gang"]
OFFICE = ["manager", "team", "project", "budget", "staff", "office", "meeting", "plan", "report", "sales"]
PHYSICS = ["electron", "proton", "field", "atom", "ion", "voltage", "plate", "current", "wire", "energy"]


def generate_sentences(pattern, words, count):
    drawn = random.Random(pattern).sample(list(permutations(words, 4)), count)
    return [f"The {a} and the {b} {pattern} the {c} near the {d}." for a, b, c, d in drawn]


@dataclass(frozen=True)
class ByKeyword(Method):
    """Each tuple of `groups` is a sense, with a sub-sense for each keyword that a usage may contain."""

    name = "by-keyword"
    groups: tuple = ()
    limit: int = 5000

    @property
    def max_usages(self):
        return self.limit

    def discover(self, word, corpus):
        keywords = [(label, keyword) for label, group in enumerate(self.groups) for keyword in group]
        texts = [usage.text for usage in word.get_usages(np.arange(len(word)))]
        leaves = np.array([next(i for i, (_, key) in enumerate(keywords) if key in text) for text in texts])
        return Discovery(np.array([label for label, _ in keywords])[leaves], sublabels=leaves)


METHOD = ByKeyword((("criminal charges", "charged with"), ("in charge of",), ("",)))


@pytest.fixture(scope="module")
def texts():
    return [
        *generate_sentences("had criminal charges while", LAW, 50),
        *generate_sentences("were charged with", CRIME, 30),
        *generate_sentences("were in charge of", OFFICE, 60),
        *generate_sentences("had a charge from", PHYSICS, 20),
        *generate_sentences("had the charge at", PHYSICS, 20),
    ]


@pytest.fixture(scope="module")
def corpus(texts):
    return gw.Corpus.from_texts(texts)


@pytest.fixture
def charges(corpus):
    """charge.1 is of law and has two sub-senses, charge.2 is "in charge of", and charge.3 is of physics."""
    return gw.induce(corpus, "charge", METHOD)


def describe_senses(entry):
    return [
        (s.label, s.usage_count, s.collocations, s.stability, [usage.text for usage in s.examples])
        for parent in entry
        for s in (parent, *parent.subsenses)
    ]


def check_hierarchy(entry):
    senses = [sense for parent in entry for sense in (parent, *parent.subsenses)]
    assert len({sense.id for sense in senses}) == len({sense.label for sense in senses}) == len(senses)
    assert sum(sense.usage_count for sense in entry) == entry.n_usages
    for sense in (sense for sense in entry if sense.subsenses):
        assert len(sense.subsenses) > 1
        assert {subsense.id[:-1] for subsense in sense.subsenses} == {sense.id}
        assert sum(subsense.share for subsense in sense.subsenses) == pytest.approx(sense.share)
        assert sum(subsense.usage_count for subsense in sense.subsenses) == sense.usage_count


def test_counts_of_senses_subsenses_and_forms_are_those_of_the_text(charges):
    entry = charges["charge"]
    check_hierarchy(entry)
    assert entry.form_counts == {"charge": 100, "charges": 50, "charged": 30}
    frame = charges.to_frame(subsenses=True)
    assert dict(zip(frame.sense, frame.usage_count, strict=True)) == {
        "charge.1": 80,
        "charge.1a": 50,
        "charge.1b": 30,
        "charge.2": 60,
        "charge.3": 40,
    }


def test_collocations_are_surface_strings_with_their_counts(charges):
    assert ("criminal charges", 50) in charges.sense("charge.1").collocations
    assert ("charged with", 30) in charges.sense("charge.1").collocations
    assert charges.sense("charge.2").collocations[0] == ("in charge of", 60)


def test_counts_of_a_sampled_word_are_those_of_the_whole_corpus(corpus):
    entry = gw.induce(corpus, "charge", ByKeyword(METHOD.groups, limit=70))["charge"]
    check_hierarchy(entry)
    assert entry.form_counts == {"charge": 100, "charges": 50, "charged": 30}
    assert next(sense for sense in entry if sense.phrase == "in charge of").collocations[0][1] == 60


def test_a_fixed_phrase_is_marked_and_printed_apart(charges):
    sense = charges.sense("charge.2")
    assert (sense.kind, sense.phrase, sense.label) == ("phrase", "in charge of", "in charge of")
    assert charges.sense("charge.3").kind == charges.sense("charge.1b").kind == "word"
    assert sense in charges["charge"].sections["phrases"]


def build_patterns(texts, lemma, language="en"):
    corpus = gw.Corpus.from_texts(texts, language=language)
    target = corpus.resolve(lemma)
    encoder = gw.induce(corpus, lemma, ByKeyword((("",),))).encoder
    occurrences = corpus.find(target)
    word = Word(lemma, target, occurrences, encoder, len(occurrences), background=None)
    return Patterns(word, language), np.arange(len(word))


@pytest.mark.parametrize(
    ("patterns", "pos", "expected"),
    [
        (["figured out", "figure it out for", "figures out"], "v", "figure out"),
        (["figured in", "figure in"], "v", None),
        (["had figure skating at", "saw figure skating by"], "n", "figure skating"),
        (["were out of figures while"], "n", "out of figures"),
        (["saw figure-like", "had figure-hugging"], "a", "figure-"),
        (["had a figure of", "saw the figure of"], "n", None),
        (["figured out", "figured on", "figured in"], "v", None),
    ],
)
def test_particles_and_compounds_make_phrases_and_usual_prepositions_do_not(patterns, pos, expected):
    texts = [text for pattern in patterns for text in generate_sentences(pattern, OFFICE, 12)]
    found, members = build_patterns(texts, "figure")
    assert found.find_phrase(members, pos)[0] == expected


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [("met a noted author at", True), ("noted that", False), ("note problems at", False)],
)
def test_a_participle_before_a_noun_is_attributive(pattern, expected):
    patterns, members = build_patterns(generate_sentences(pattern, OFFICE, 12), "note")
    assert patterns.is_attributive_participle(members) is expected


def test_a_german_particle_is_found_at_the_end_of_its_clause():
    nouns = ["Gefahr", "Ausnahme", "Grenze", "Lösung", "Aufgabe", "Hilfe"]
    texts = [f"Die {a} stellt für uns eine große {b} dar." for a in nouns for b in nouns]
    found, members = build_patterns([*texts, "Wir stellen eine Frage."], "stellen", "de")
    assert found.find_phrase(members, "v")[0] == "darstellen"


def test_full_names_are_runs_of_capitalized_words():
    texts = generate_sentences("met Mickey Mouse at", OFFICE, 30)
    texts += generate_sentences("met the Mouse of Hamelin at", OFFICE, 10)
    found, members = build_patterns(texts, "mouse")
    assert found.count_names(members) == [("Mickey Mouse", 0.75), ("Mouse of Hamelin", 0.25)]


def test_examples_are_whole_readable_sentences(texts):
    unreadable = [
        "Electron charge and proton energy",
        "the charge of the electron in the field of the atom.",
        "The electron [1] has a charge | in the field of the atom.",
        "The charge of the electron in the field was measured in .",
        f"The charge of {' and the '.join(PHYSICS * 2)} is low.",
    ]
    readable = generate_sentences("had a charge from", PHYSICS, 3)
    corpus = gw.Corpus.from_texts(texts[:140] + unreadable + readable)
    sense = gw.induce(corpus, "charge", METHOD)["charge"][-1]
    assert {usage.text for usage in sense.examples} == set(readable)


def test_a_real_distinction_is_stable_and_an_arbitrary_one_is_not(charges, corpus):
    assert min(sense.stability for sense in charges["charge"]) > 0.9

    class Alternating(Method):
        name = "alternating"

        def discover(self, word, corpus):
            return Discovery(np.arange(len(word)) % 3)

    assert max(sense.stability for sense in gw.induce(corpus, "charge", Alternating())["charge"]) < 0.4


def build_word(vectors):
    space = WordVectors.from_words(vectors, list(vectors.values()))
    space.vocabulary.counts[:] = 100
    corpus = gw.Corpus.from_texts(["The bank is a lender."])
    target, encoder = corpus.resolve("bank"), gw.contexts.BagEncoder.from_vectors(space)
    return Word("bank", target, corpus.find(target), encoder, 1, background=None)


def test_synonyms_fit_the_contexts_resemble_the_target_and_have_distinct_stems():
    vectors = {
        "bank": [1, 0, 1, 0],
        "lender": [1, 0, 0.9, 0],
        "lenders": [1, 0, 0.8, 0.5],
        "banking": [1, 0, 1, 0],
        "interest": [1, 0, -0.5, 0],
        "shore": [0, 1, 0.9, 0],
        **{f"filler{index}": [0, 0, 0, 1] for index in range(400)},
    }
    word = build_word(vectors)
    substitutes = find_substitutes(word, np.eye(2, 4, dtype=np.float32))
    assert [select_synonyms(word, found, None) for found in substitutes] == [
        ["lender", "interest"],
        ["shore"],
    ]


def test_a_substitute_of_another_topic_than_the_cue_words_is_removed():
    word = build_word({"bank": [1, 1, 0], "river": [1, 0, 0], "shore": [1, 0, 1], "place": [1, 0, 3]})
    rows = word.vocabulary.get_rows(["place", "shore"])
    topical = filter_by_topic(word, Substitutes(rows, np.array([0.9, 0.5])), ["river"])
    assert select_synonyms(word, topical, None) == ["shore"]


def test_past_forms_and_participles_are_told_from_base_forms():
    verbs = ["broke", "won", "located", "according", "bring", "shed", "proceed", "lay", "shoot"]
    assert list(filter(is_inflected_verb, verbs)) == verbs[:4]


@pytest.mark.parametrize(
    ("label_words", "expected"),
    [
        (("pond", "hot springs", "geyser", "mud"), "pond, geyser (hot springs)"),
        (("hot springs", "salt springs"), "hot springs, salt springs"),
    ],
)
def test_collocations_follow_the_synonyms_of_a_label_in_parentheses(label_words, expected):
    collocations = [("hot springs", 9), ("salt springs", 4)]
    sense = replace(draft_sense("spring.1", 1, 13), label_words=label_words, collocations=collocations)
    assert label_senses([sense])[0].label == expected


def test_a_collocation_is_no_fragment_and_is_typical_only_if_other_senses_seldom_have_it():
    texts = [
        *generate_sentences("had a second-order logic while", PHYSICS, 10),
        *generate_sentences("had a court order while", LAW, 10),
        *generate_sentences("had a strict order while", LAW, 30),
    ]
    patterns, indices = build_patterns(texts, "order")
    collocations = patterns.find_collocations(indices[:30], is_name=False)
    assert {"court order", "strict order"} <= dict(collocations.counts).keys()
    assert not any(text.startswith("order logic") for text, _ in collocations.counts)
    assert "court order" in collocations.typical
    assert "strict order" not in collocations.typical


def test_the_order_of_given_usages_changes_no_description(corpus):
    usages = corpus.usages("charge")
    entries = [gw.induce(corpus, usages=order, method=METHOD)["charge"] for order in (usages, usages[::-1])]
    assert describe_senses(entries[0]) == describe_senses(entries[1])


def test_tags_give_both_levels_after_saving(charges, tmp_path):
    charges.save(tmp_path / "senses")
    loaded = gw.Inventory.load(tmp_path / "senses")
    assert loaded["charge"] == charges["charge"]
    patterns = [
        ("had criminal charges while", LAW),
        ("were charged with", CRIME),
        ("were in charge of", OFFICE),
    ]
    tags = [loaded.tag(generate_sentences(*pattern, 1)[0])[0] for pattern in patterns]
    assert [(tag.sense, tag.subsense) for tag in tags] == [
        ("charge.1", "charge.1a"),
        ("charge.1", "charge.1b"),
        ("charge.2", None),
    ]


def test_a_promoted_subsense_takes_its_usages_and_merging_makes_it_a_subsense_again(charges):
    (text,) = generate_sentences("were charged with", CRIME, 1)
    promoted = charges.promote("charge.1b", "accuse")
    assert (promoted.id, promoted.usage_count, promoted.label) == ("charge.4", 30, "accuse")
    assert (charges.sense("charge.1").usage_count, charges.sense("charge.1").subsenses) == (50, ())
    assert [(tag.sense, tag.subsense) for tag in charges.tag(text)] == [("charge.4", None)]
    check_hierarchy(charges["charge"])
    merged = charges.merge("charge.1", "charge.4", label="law")
    assert [(s.id, s.usage_count) for s in merged.subsenses] == [("charge.1c", 50), ("charge.1d", 30)]
    assert charges.tag(text)[0].subsense == "charge.1d"
    check_hierarchy(charges["charge"])


def test_subsense_shares_follow_a_drop(charges):
    charges.drop("charge.2")
    assert [s.share for s in charges.sense("charge.1").subsenses] == pytest.approx([50 / 120, 30 / 120])


@pytest.mark.parametrize(
    ("edit", "sense", "message"), [("drop", "charge.1a", "promote"), ("promote", "charge.2", "main sense")]
)
def test_an_edit_of_the_wrong_level_names_the_remedy(charges, edit, sense, message):
    with pytest.raises(gw.GraphWsdError, match=message):
        getattr(charges, edit)(sense)


def test_a_renamed_subsense_keeps_its_label_in_a_new_induction(charges, corpus):
    charges.rename("charge.1b", "accuse")
    entry = gw.induce(corpus, "charge", METHOD, previous=charges)["charge"]
    check_hierarchy(entry)
    assert (entry["charge.1b"].label, entry["charge.1b"].usage_count) == ("accuse", 30)


@pytest.mark.parametrize("edit", ["add", "split"])
def test_three_examples_capture_a_phrase_in_the_whole_corpus(corpus, tmp_path, edit):
    gw.induce(corpus, "charge", ByKeyword((("",),))).save(tmp_path / "senses")
    inventory = gw.Inventory.load(tmp_path / "senses", corpus=corpus)
    examples = generate_sentences("was in charge of", OFFICE, 3)
    others = generate_sentences("had charges from", LAW + CRIME, 2) + generate_sentences(
        "had a charge at", PHYSICS, 1
    )
    if edit == "add":
        sense = inventory.add("charge", examples)
    else:
        sense, _ = inventory.split("charge.1", {"responsible": examples, "other": others})
    assert (sense.usage_count, sense.phrase, sense.collocations[0]) == (
        60,
        "in charge of",
        ("in charge of", 60),
    )
    tags = inventory.tag_usages(corpus.usages("charge"))
    assert [tag.sense == sense.id for tag in tags] == ["in charge of" in tag.text for tag in tags]
    check_hierarchy(inventory["charge"])


def test_phrases_are_found_among_usages_without_senses(texts):
    patterns, _ = build_patterns(texts, "charge")
    usages = patterns.word.get_usages(np.arange(len(patterns.word)))
    assert patterns.label_phrases().tolist() == [0 if "in charge of" in u.text else -1 for u in usages]
