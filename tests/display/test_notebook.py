import subprocess
import sys
from dataclasses import replace
from math import nan

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import html

import graphwsd as gw
from graphwsd.display.concordance import build_concordance_line, format_citation
from graphwsd.display.palette import format_percent
from graphwsd.notebook import Displayable
from graphwsd.senses import Tags
from graphwsd.similarity.tree import SimilarityTree

WORDS = st.lists(st.text("ab", min_size=1, max_size=9), max_size=8).map(" ".join)


class Table(Displayable):
    def __init__(self, frame):
        self.frame = frame

    def to_frame(self):
        return self.frame


def parse_display(result):
    return html.fromstring(result._repr_html_())


def get_texts(tree, name):
    return [" ".join(node.text_content().split()) for node in tree.find_class(f"gw-{name}")]


def test_an_entry_groups_its_senses_and_nests_the_subsenses(charge):
    tree = parse_display(charge)
    assert get_texts(tree, "word-class") == ["noun", "verb", "phrases", "names"]
    numbers = [get_texts(card, "sense-number") for card in tree.find_class("gw-card")]
    assert numbers == [["2", "2a", "2b"], ["4"], ["1"], ["5"], ["3"]]
    assert get_texts(tree, "forms") == ["forms charge 3,120 charges 1,880"]
    assert get_texts(tree, "note") == ["A caveat."]
    assert "in charge of: command" in get_texts(tree, "label")


def test_a_sense_has_its_statistics_description_and_whole_example(charge):
    tree = parse_display(charge).find_class("gw-sense")[0]
    assert get_texts(tree, "figures") == ["28% · 1,400 usages · stability 0.93 · charge.2"]
    assert get_texts(tree, "field") == [
        "similar allegation, indictment",
        "collocations criminal charges 1,012 face charges 37",
        "cue words cue",
    ]
    assert get_texts(tree, "example") == [f"{charge[1].usages[0].text} Source 2, 1990"]


def test_a_sense_alone_names_its_word_class_or_kind(charge):
    categories = [get_texts(parse_display(sense), "category") for sense in charge]
    assert categories == [["verb"], ["noun"], ["name"], ["noun"], ["phrase"]]


def test_an_entry_of_format_1_shows_no_empty_fields(format_1_inventory):
    tree = parse_display(format_1_inventory["bank"])
    assert set(get_texts(tree, "key")) == {"cue words"}
    assert get_texts(tree, "word-class") == []
    assert "stability" not in tree.text_content()


def test_a_tag_shows_both_levels(inventory):
    tag = replace(inventory.tag("bank loan")[0], sense="bank.1", subsense="bank.1b")
    assert parse_display(Tags([tag])).find(".//td").text_content() == "bank.1 › bank.1b"


def test_a_corpus_shows_its_counts_and_blank_documents():
    tree = parse_display(gw.Corpus.from_texts(["The cats saw a cat.", "", "Dogs bark."]))
    assert get_texts(tree, "chip")[0] == "cat 2"
    assert get_texts(tree, "statistics")[0].startswith("2 documents 2 paragraphs 2 sentences 9 tokens")
    assert get_texts(tree, "note") == ["Passed over 1 blank document."]


def test_a_large_inventory_shows_its_head_and_counts_the_rest(many_words):
    tree = parse_display(many_words(10_000))
    assert len(tree.find_class("gw-row")) == 30
    assert "9,970 more words" in tree.text_content()


def test_tagged_text_keeps_its_characters_and_marks_the_evidence(inventory):
    text = "The bank  raised the rate on a loan, and a crane lifted steel."
    tags = inventory.tag(text, abstain=False)
    (passage,) = parse_display(tags).find_class("gw-passage")
    assert [label.text for label in passage.iter("small")] == [tag.subsense or tag.sense for tag in tags]
    assert "loan" in get_texts(passage, "evidence")
    assert set(get_texts(passage, "evidence")) <= {word for tag in tags for word in tag.evidence}
    assert "".join(passage.xpath(".//text()[not(parent::small)]")) == text


def test_abstained_distant_and_missing_tags_are_distinguished(inventory):
    assert get_texts(parse_display(inventory.tag("Zxqv blorf bank")), "abstained") == ["bankno-evidence"]
    assert len(parse_display(inventory.tag("bank " + "zxqv " * 200 + "bank")).find_class("gw-passage")) == 2
    assert "No tags" in parse_display(inventory.tag("Nothing here.")).text_content()


def test_a_thesaurus_and_its_tree_show_the_neighbours(thesaurus):
    row = parse_display(thesaurus).find(".//tr")
    word, score = thesaurus.neighbors(row.findtext(".//b"), 1)[0]
    assert get_texts(row, "chip")[0] == f"{word} {score:.2f}"
    tree = thesaurus.tree("bank")
    chips = parse_display(tree).find_class("gw-chip")
    drawn = [(chip.text, len(list(chip.iterancestors("ul")))) for chip in chips]
    assert drawn == [(node.word, depth) for node, _, depth in tree.walk()][1:]


def test_a_study_marks_the_best_method_of_each_data_set(study):
    tree = parse_display(gw.evaluation.summarize(study))
    assert get_texts(tree, "title") == ["_<i>$y$", "other"]
    assert [text.split()[:2] for text in get_texts(tree, "best")] == [["<b>$x$", "1.000"]] * 2
    assert "nan" not in " ".join(get_texts(tree, "number"))


def test_a_study_shows_its_method_labels_adjusted_p_values_and_notes(study):
    summary = gw.evaluation.summarize(study)
    tree = parse_display(summary)
    rows = [row for row in tree.iter("tr") if row.get("style")]
    assert [row[0].text for row in rows] == list(summary.method_labels)
    expected = summary.table["p_adjusted"].map("{:.3f}".format).replace("nan", "")
    assert [row[4].text_content() for row in rows] == list(expected)
    assert summary.notes and summary.notes in tree.text_content()


def test_any_other_result_is_the_head_of_its_frame():
    frame = pd.DataFrame({"score": [0.12345, nan] * 20, "words": [["a", "nan"]] * 40}).rename_axis("rank")
    tree = parse_display(Table(frame))
    rows = [[cell.text for cell in row] for row in tree.iter("tr")]
    assert rows[:3] == [["rank", "score", "words"], ["0", "0.123", "a, nan"], ["1", None, "a, nan"]]
    assert "10 more rows" in tree.text_content()


def test_markup_stays_text_in_every_display(marked, markup, inventory):
    entry = marked[markup]
    tag = replace(inventory.tag("bank loan")[0], text=f"bank {markup}", label=markup, evidence=[markup])
    results = [
        marked,
        entry,
        entry[0],
        Tags([tag]),
        gw.Corpus.from_texts(["Some text."], metadata=[{markup: markup}]),
        SimilarityTree(markup, children=[SimilarityTree(markup, 0.5, 0.5)]),
        Table(pd.DataFrame({markup: [markup]})),
    ]
    for tree in map(parse_display, results):
        assert {"mathjax_ignore", "tex2jax_ignore"} <= set(tree.classes)
        assert markup in tree.text_content()
        assert tree.xpath("//script | //img | //@onerror") == []


def test_results_display_after_a_bare_import_without_matplotlib():
    code = (
        "import sys, graphwsd as gw; tree = gw.similarity.SimilarityTree('duty');"
        "assert 'jinja2' not in sys.modules; assert '>duty<' in tree._repr_html_();"
        "assert 'matplotlib' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@settings(derandomize=True, deadline=None, max_examples=50)
@given(WORDS, WORDS, st.integers(1, 30))
def test_a_concordance_line_is_a_substring_and_marks_truncation(before, after, width):
    left, _, right = build_concordance_line(f"{before}X{after}", len(before), len(before) + 1, width)
    assert before.endswith(left.lstrip("…")) and after.startswith(right.rstrip("…"))
    assert ("…" in left, "…" in right) == (len(before) > width, len(after) > width)
    assert max(len(left), len(right)) <= width + 1


@pytest.mark.parametrize(
    ("metadata", "name"),
    [
        ({"source": "a.csv", "Title": "Rates", "year": 1987}, "Rates, 1987"),
        ({"title": "Address, 1895", "year": 1895}, "Address, 1895"),
        ({"source": "a.txt", "title": "", "document": 3}, "a.txt"),
        ({"document": "memo", "offset": 7}, "document 0"),
    ],
)
def test_a_source_is_named_by_the_best_field_it_has(metadata, name):
    assert format_citation(metadata, 0) == name


def test_a_share_is_never_rounded_to_nothing_or_all():
    assert [format_percent(share) for share in (0, 0.001, 0.5, 0.999, 1)] == [
        "0%",
        "<1%",
        "50%",
        ">99%",
        "100%",
    ]


def test_word_importance_and_its_summary_show_their_tables(sample):
    importance = gw.lsa.word_importance(gw.lsa.LsaSpace.fit(sample), "The muddy bank.")
    assert ">muddy<" in importance._repr_html_()
    assert "share_with_important" in gw.lsa.summarize_importance(sample)._repr_html_()
