import numpy as np
import pytest
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from graphwsd.corpus.readers import convert_doc, read_documents, sentences
from graphwsd.errors import InputError

TREEBANK = """# newdoc id = first
# newpar
1-2 Don't _ _ _ _ _ _ _ _
1 Do do AUX _ _ 3 aux _ _
2 n't not PART _ _ 3 advmod _ _
3 go go VERB _ _ 0 root _ SpaceAfter=No
3.1 went go VERB _ _ _ _ 3:conj _
4 ! ! PUNCT _ _ 3 punct _ _

1 Stay _ _ _ _ _ _ _ _

# newpar id = p2
1-2 du _ _ _ _ _ _ _ _
1 de de ADP _ _ 3 case _ _
2 le le DET _ _ 3 det _ _
3 pain pain NOUN _ _ 0 root _ _

# newdoc
1 # # SYM _ _ 0 root _ _""".replace(" ", "\t")
WORD = "1\tbank\tbank\tNOUN\t_\t_\t0\troot\t_\t_\n\n"


def read_all(path, content):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return list(read_documents(path, left_out={}))


def get_forms(document):
    return [
        [[token.form for token in sentence] for sentence in paragraph] for paragraph in document.paragraphs
    ]


def test_conllu_keeps_documents_paragraphs_spans_and_trees(tmp_path):
    first, second = read_all(tmp_path / "a.conllu", TREEBANK)
    assert (first.text, first.metadata) == (
        "Don't go! Stay\n\ndu pain",
        {"id": "first", "source": "a.conllu"},
    )
    assert first.paragraphs == [
        [
            [
                (0, 2, "Do", "do", "AUX", 2, "aux"),
                (2, 5, "n't", "not", "PART", 1, "advmod"),
                (6, 8, "go", "go", "VERB", 0, "root"),
                (8, 9, "!", "!", "PUNCT", -1, "punct"),
            ],
            [(10, 14, "Stay", "", "", 0, "")],
        ],
        [
            [
                (16, 18, "de", "de", "ADP", 2, "case"),
                (16, 18, "le", "le", "DET", 1, "det"),
                (19, 23, "pain", "pain", "NOUN", 0, "root"),
            ]
        ],
    ]
    assert (second.text, second.metadata) == ("#", {"source": "a.conllu"})


def test_unmarked_conllu_comes_in_parts_with_a_paragraph_a_sentence(tmp_path, monkeypatch):
    monkeypatch.setattr(sentences, "PART_CHARACTERS", 10)
    documents = read_all(tmp_path / "a.conllu", WORD * 5)
    assert [document.metadata["part"] for document in documents] == [1, 2, 3]
    assert get_forms(documents[1]) == [[["bank"]], [["bank"]]]


@pytest.mark.parametrize("bad", [WORD.replace("\t", " "), WORD.replace("0", "2"), WORD.replace("1", "2")])
def test_invalid_conllu_is_an_error_with_its_line(tmp_path, bad):
    with pytest.raises(InputError, match=r"a\.conllu, line 3"):
        read_all(tmp_path / "a.conllu", WORD + bad)


def test_heads_skip_whitespace_tokens():
    doc = Doc(
        Vocab(),
        words=["The", " ", "old", "bank", "\n\n", "Go"],
        spaces=[True, False, True, False, False, False],
        heads=[3, 3, 1, 3, 4, 4],
        deps=["det", "dep", "amod", "ROOT", "ROOT", "dep"],
    )
    document = convert_doc(doc)
    assert get_forms(document) == [[["The", "old", "bank"]], [["Go"]]]
    assert [(token.start, token.head) for token in document.paragraphs[0][0]] == [(0, 2), (5, 1), (9, 0)]
    assert document.paragraphs[1][0][0].head == 0


def test_a_doc_without_sentences_has_one_a_paragraph():
    doc = Doc(Vocab(), words=["Go", ".", "Now", "\n\n", "Stay"])
    assert get_forms(convert_doc(doc)) == [[["Go", ".", "Now"]], [["Stay"]]]


def test_docbin_keeps_annotation_and_json_user_data(tmp_path):
    doc = Doc(
        Vocab(), words=["Banks", "Go"], lemmas=["bank", "go"], pos=["NOUN", "VERB"], sent_starts=[True, True]
    )
    doc.user_data = {"years": [1999], "raw": b"x", ("._.", "extension", None, None): 1}
    [document] = read_all(tmp_path / "a.spacy", DocBin(docs=[doc], store_user_data=True).to_bytes())
    assert document.metadata == {"years": [1999], "source": "a.spacy"}
    assert document.paragraphs == [
        [[(0, 5, "Banks", "bank", "NOUN", 0, "")], [(6, 8, "Go", "go", "VERB", 0, "")]]
    ]
    assert get_forms(read_all(tmp_path / "b.spacy", DocBin(docs=[doc]).to_bytes())[0]) == [
        [["Banks"], ["Go"]]
    ]
    with pytest.raises(InputError, match="not a DocBin"):
        read_all(tmp_path / "c.spacy", "plain words")


def test_conllu_plus_names_its_columns_and_metadata(tmp_path):
    content = "# global.columns = FORM UPOS LEMMA\n# newdoc id = d\n# meta::year = 1900\nMice\tNOUN\tmouse\n"
    [document] = read_all(tmp_path / "a.conllup", content)
    assert document.metadata == {"id": "d", "year": "1900", "source": "a.conllup"}
    assert document.paragraphs == [[[(0, 4, "Mice", "mouse", "NOUN", 0, "")]]]


def test_conllu_drops_blank_tokens_and_matches_space_after_exactly(tmp_path):
    rows = [("old", 2, "CorrectSpaceAfter=No"), (" ", 3, "SpaceAfter=No"), ("mill", 0, "_")]
    content = "".join(f"{i}\t{w}\t_\t_\t_\t_\t{h}\tdep\t_\t{m}\n" for i, (w, h, m) in enumerate(rows, 1))
    [document] = read_all(tmp_path / "a.conllu", content)
    assert document.text == "old  mill"
    assert [(token.form, token.head) for token in document.paragraphs[0][0]] == [("old", 1), ("mill", 0)]


@pytest.mark.parametrize("name", ["a.vrt", "a.xml", "a"])
@pytest.mark.parametrize("template", ["{0}\t{1}\t{2}\n", "{0}\t{2}\t{1}\n"])
def test_vertical_text_keeps_lemmas_tags_and_metadata(tmp_path, name, template):
    rows = [("The", "DT", "the"), ("mice", "NNS", "mouse"), ("hid", "VBD", "hide"), (".", "SENT", ".")]
    content = (
        '<text by="A &amp; B">\n<s>\n' + "".join(template.format(*row) for row in rows) + "</s>\n</text>"
    )
    [document] = read_all(tmp_path / name, content)
    assert (document.text, document.metadata["by"]) == ("The mice hid.", "A & B")
    assert document.paragraphs[0][0][1] == (4, 8, "mice", "mouse", "NOUN", 0, "")


def test_numpy_numbers_in_user_data_are_kept():
    doc = Doc(Vocab(), words=["Go"], user_data={"year": np.int64(1999), "score": np.float32(0.5)})
    assert convert_doc(doc).metadata == {"year": 1999, "score": 0.5}
