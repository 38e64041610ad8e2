import pytest
import spacy
from spacy.language import Language

import graphwsd as gw
from graphwsd.corpus.annotation.parser import parse
from graphwsd.errors import MissingDependencyError

TEXTS = [
    "There's a dog. He's gone, and it's late.",
    "Let's go, we're gonna see 's and na alone.  Y'all ain't ready.",
    "",
    "The leaves fell as she leaves. Leaves left leaves.",
]


def assert_parsed_as_by_spacy(name, texts):
    tokens = [token for doc in spacy.load(name).pipe(texts) for token in doc if not token.is_space]
    expected = [(token.text, token.lemma_, token.pos_, token.dep_) for token in tokens]
    for _ in range(2):  # the second time, every rule is remembered
        analysis = parse(name, texts)
        assert [analysis.types[number] for number in analysis.token_types] == expected


def test_tokens_are_those_of_the_stock_pipeline_even_where_a_rule_spans_two(pipeline):
    assert_parsed_as_by_spacy(pipeline, TEXTS)


def test_heads_are_those_of_the_stock_pipeline(pipeline):
    doc = spacy.load(pipeline)(TEXTS[3])
    assert parse(pipeline, TEXTS[3:]).heads.tolist() == [token.head.i - token.i for token in doc]


@Language.component("lemma_from_next_token")
def lemma_from_next_token(doc):
    for token in doc[:-1]:
        token.lemma_ = f"{token.lemma_}+{token.nbor().text}"
    return doc


@pytest.mark.parametrize("last", [None, "lemma_from_next_token"])
def test_rules_and_components_that_read_the_context_still_see_it(tmp_path, last):
    nlp = spacy.blank("nl")
    ruler = nlp.add_pipe("attribute_ruler")
    ruler.add([[{"LOWER": "bank"}]], {"POS": "NOUN", "LEMMA": "bank"})
    ruler.add([[{"LOWER": "ik"}, {"LOWER": "bank"}]], {"POS": "VERB"}, index=1)
    ruler.add([[{"LOWER": "de", "SPACY": False}]], {"POS": "X"})
    if last:
        nlp.add_pipe(last)
    nlp.to_disk(tmp_path)
    assert_parsed_as_by_spacy(str(tmp_path), ["ik", "bank de bank", "ik bank", "de, bank"])


def test_a_missing_pipeline_names_the_command_that_installs_it():
    with pytest.raises(MissingDependencyError, match="python -m spacy download xx_no_such"):
        gw.Corpus.from_texts("text", pipeline="xx_no_such")
