from math import log
from statistics import fmean
from types import SimpleNamespace

import pytest

from graphwsd.errors import InputError, MissingDependencyError, UnknownWordError
from graphwsd.evaluation import WordNet, map_to_synsets

nltk = pytest.importorskip("nltk")

# Each synset's word and parents. "animal" is reached from "dog" by two paths.
SYNSETS = [
    ("entity", []),
    ("animal", [0]),
    ("vehicle", [0]),
    ("feline", [1]),
    ("tiger", [3]),
    ("jaguar", [3]),
    ("car", [2]),
    ("jaguar", [6]),
    ("truck", [2]),
    ("pet", [1]),
    ("canine", [1]),
    ("dog", [9, 10]),
]
COUNTS = {"tiger": 9, "jaguar": 20, "car": 30, "truck": 25, "dog": 15, "zxqv": 1000}
# With one added to every total, out of 100: a jaguar's count is split between its two synsets.
TIGER, FELINE, ANIMAL, DOG, CAT_JAGUAR = (-log(count / 100) for count in (10, 20, 35, 16, 11))
WIDTH = 100


@pytest.fixture
def data_directory(tmp_path, monkeypatch):
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    return tmp_path


@pytest.fixture
def wordnet(data_directory):
    lines, offsets = ["  1 WordNet 3.0 Copyright"], {}
    for number, (word, parents) in enumerate(SYNSETS, 1):
        pointers = "".join(f"@ {(parent + 1) * WIDTH:08} n 0000 " for parent in parents)
        lines.append(f"{number * WIDTH:08} 00 n 01 {word} 0 {len(parents):03} {pointers}| a {word}")
        offsets.setdefault(word, []).append(f"{number * WIDTH:08}")
    files = {
        name: ""
        for pos in ("noun", "verb", "adj", "adv")
        for name in (f"data.{pos}", f"index.{pos}", f"{pos}.exc")
    }
    files |= {
        "lexnames": "00 noun.Tops 1\n",
        "data.adj": lines[0] + "\n",
        "data.noun": "".join(line.ljust(WIDTH - 1) + "\n" for line in lines),
        "index.noun": "".join(f"{w} n {len(at)} 0 {len(at)} 0 {' '.join(at)}\n" for w, at in offsets.items()),
    }
    (data_directory / "corpora/wordnet").mkdir(parents=True)
    for name, text in files.items():
        (data_directory / "corpora/wordnet" / name).write_bytes(text.encode())
    return WordNet(SimpleNamespace(word_counts=lambda: COUNTS))


@pytest.mark.parametrize(
    ("measure", "value"),
    [
        ("path", 1 / 5),
        ("leacock-chodorow", -log(5 / (2 * 3))),
        ("wu-palmer", 2 * 2 / (2 + 2 + 2 * 2)),
        ("resnik", ANIMAL),
        ("lin", 2 * ANIMAL / (TIGER + DOG)),
        ("jiang-conrath", TIGER + DOG - 2 * ANIMAL),
    ],
)
def test_measures_follow_their_formulas(wordnet, measure, value):
    assert wordnet.similarity("tiger.n.01", "dog", measure) == pytest.approx(value)


def test_a_word_stands_for_its_closest_synset(wordnet):
    assert wordnet.similarity("jaguar.n", "tigers") == pytest.approx(2 * FELINE / (TIGER + CAT_JAGUAR))
    assert wordnet.similarity("jaguar", "tiger", "jiang-conrath") == pytest.approx(
        TIGER + CAT_JAGUAR - 2 * FELINE
    )
    assert wordnet.path_length("jaguar", "truck") == 3
    assert wordnet.lowest_common_subsumer("jaguar", "truck").name() == "vehicle.n.01"


def test_the_root_has_no_information_and_is_like_itself(wordnet):
    assert (wordnet.information_content("entity"), wordnet.similarity("entity", "entity")) == (0, 1)


def test_senses_map_to_their_synsets(wordnet):
    clusters = [["tiger", "dog"], ["car", "truck", "jaguar"], ["feline"], ["entity", "zxqv"]]
    senses = [SimpleNamespace(id=n, words=words) for n, words in enumerate(clusters)]
    mapping = map_to_synsets({"jaguar.n": senses, "zxqv": senses}, wordnet)
    table = mapping.to_frame()
    assert table["synset"].tolist()[:3] == ["jaguar.n.01", "jaguar.n.02", "jaguar.n.01"]
    assert table["similarity"][1] == pytest.approx(
        fmean(wordnet.similarity("jaguar.n.02", w) for w in ["car", "truck"])
    )
    assert (mapping.precision, mapping.distinct_precision, mapping.unknown_words) == (0.75, 0.5, ["zxqv"])


def test_unknown_words_and_missing_counts_are_named(wordnet):
    with pytest.raises(UnknownWordError, match=r"tiger\.n\.05"):
        wordnet.similarity("tiger.n.05", "dog")
    with pytest.raises(InputError, match=r"WordNet\(corpus\)"):
        WordNet().similarity("tiger", "dog", "lin")


def test_a_missing_wordnet_says_how_to_install_it(data_directory):
    with pytest.raises(MissingDependencyError, match=r"nltk\.downloader wordnet"):
        WordNet()
