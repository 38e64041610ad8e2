"""Entries in TEI Lex-0 (https://lex-0.org), the baseline encoding for dictionaries."""

import re
from collections.abc import Iterable

lazy from lxml import etree

from graphwsd.corpus.targets import split_pos
from graphwsd.fileio.output import open_output
from graphwsd.fileio.storage import PathLike
from graphwsd.senses.export.records import build_entry_record, get_citation
from graphwsd.senses.sense import WordSenses
from graphwsd.senses.serialization import Record

_XML_ID, _XML_LANG = (f"{{http://www.w3.org/XML/1998/namespace}}{name}" for name in ("id", "lang"))
_POS_NAMES = {"n": ("noun", "NOUN"), "v": ("verb", "VERB"), "a": ("adjective", "ADJ"), "r": ("adverb", "ADV")}
_ILLEGAL_CHARACTER = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# Letters in every edition of XML 1.0. Validators of xml:id still follow the fourth.
_ID_LETTERS = "A-Za-zÀ-ÖØ-öø-ıĴ-ľŁ-ňŊ-žΑ-ΡΣ-ώЁ-ЌЎ-яё-ќぁ-ゔァ-ヺ一-龥가-힣"
_ESCAPED_IN_ID = re.compile(f"^[^{_ID_LETTERS}]|[^{_ID_LETTERS}0-9.-]")
_START = b'<?xml version="1.0" encoding="UTF-8"?>\n<TEI xmlns="http://www.tei-c.org/ns/1.0" type="lex-0">\n'


def write_tei(entries: Iterable[WordSenses], path: PathLike, language: str, method: str, title: str) -> None:
    """Write `entries`, which `method` induced from text in `language`, as a dictionary called `title`."""
    language = "mul" if language == "xx" else language
    with open_output(path, compress=True) as stream:
        stream.write(_START + _serialize_element(_build_header(language, method, title)) + b"<text><body>\n")
        for entry in entries:
            stream.write(_serialize_element(_build_entry(entry, language)))
        stream.write(b"</body></text>\n</TEI>\n")


def format_xml_id(text: str) -> str:
    """Return a distinct XML name for each `text`. A character that it cannot hold becomes `_hex_`."""
    return _ESCAPED_IN_ID.sub(lambda match: f"_{ord(match[0]):x}_", text)


def _serialize_element(element: etree._Element) -> bytes:
    return etree.tostring(element, encoding="utf-8", pretty_print=True)


def _replace_illegal_characters(text: object) -> str:
    return _ILLEGAL_CHARACTER.sub(lambda match: " " if match[0].isspace() else "\ufffd", str(text))


def _add_element(parent: etree._Element, path: str, text: object = None, **attributes: str) -> etree._Element:
    """Append the nested elements of `path`, and return the innermost, which gets `text` and `attributes`."""
    for tag in path.split("/"):
        parent = etree.SubElement(parent, tag)
    parent.attrib.update({name: _replace_illegal_characters(value) for name, value in attributes.items()})
    parent.text = None if text is None else _replace_illegal_characters(text)
    return parent


def _build_header(language: str, method: str, title: str) -> etree._Element:
    header = etree.Element("teiHeader")
    file = _add_element(header, "fileDesc")
    _add_element(file, "titleStmt/title", title, type="full")
    publication = _add_element(file, "publicationStmt")
    _add_element(publication, "publisher", "Unpublished")
    availability = _add_element(publication, "availability", status="unknown")
    _add_element(availability, "p", "The examples are quotations from the corpus, and subject to its terms.")
    sources = _add_element(file, "sourceDesc/listBibl", type="corpora")
    corpus = _add_element(sources, "biblStruct/monogr")
    _add_element(corpus, "title", "The corpus that the senses were induced from")
    _add_element(corpus, "imprint/publisher")
    _add_element(
        header, "encodingDesc/projectDesc/p", f"Senses induced by graphwsd, with the method {method}."
    )
    languages = _add_element(header, "profileDesc/langUsage")
    _add_element(languages, "language", language, ident=language, role="objectLanguage")
    _add_element(languages, "language", "en", ident="en", role="workingLanguage")
    return header


def _build_entry(entry: WordSenses, language: str) -> etree._Element:
    record = build_entry_record(entry)
    # No escaped text ends in "_entry", so the word "bank.1" and a sense of "bank" have different ids.
    attributes = {_XML_ID: f"{format_xml_id(entry.word)}_entry", _XML_LANG: language, "type": "mainEntry"}
    element = etree.Element("entry", attributes)
    _add_element(_add_element(element, "form", type="lemma"), "orth", split_pos(entry.word)[0])
    word_classes = {sense.pos for sense in entry if sense.kind == "word"}
    _add_pos(element, word_classes.pop() if len(word_classes) == 1 else None)
    for form, count in record["form_counts"].items():
        _add_counted_form(element, "inflected", form, count)
    _add_element(element, "usg", record["n_usages"], type="frequency")
    if record["note"]:
        _add_element(element, "note", record["note"], type="caveat")
    for sense in record["senses"]:
        _add_sense(element, sense)
    return element


def _add_sense(parent: etree._Element, sense: Record) -> None:
    number = sense["id"].rpartition(".")[2]
    element = _add_element(parent, "sense", **{_XML_ID: format_xml_id(sense["id"]), "n": number})
    if sense["phrase"]:
        _add_element(_add_element(element, "form", type=sense["kind"]), "orth", sense["phrase"])
    _add_pos(element, sense["pos"])
    if sense["kind"] != "word":
        _add_element(element, "usg", sense["kind"], type="hint")
    _add_element(element, "def", sense["label"])
    _add_element(element, "usg", sense["usage_count"], type="frequency")
    _add_element(element, "note", round(sense["share"], 4), type="share")
    if sense["stability"] is not None:
        _add_element(element, "note", round(sense["stability"], 4), type="stability")
    if sense["words"]:
        _add_element(element, "note", ", ".join(sense["words"]), type="cueWords")
    for collocation, count in sense["collocations"]:
        _add_counted_form(element, "collocation", collocation, count)
    for synonym in sense["synonyms"]:
        _add_element(_add_element(element, "xr", type="synonymy"), "ref", synonym, type="entry")
    for example in sense["examples"]:
        _add_example(element, example)
    for subsense in sense["subsenses"]:
        _add_sense(element, subsense)


def _add_pos(parent: etree._Element, pos: str | None) -> None:
    if pos in _POS_NAMES:
        name, tag = _POS_NAMES[pos]
        _add_element(parent, "gramGrp/gram", name, type="pos", norm=tag)


def _add_counted_form(parent: etree._Element, form_type: str, text: str, count: int) -> None:
    form = _add_element(parent, "form", type=form_type)
    _add_element(form, "orth", text)
    _add_element(form, "usg", count, type="frequency")


def _add_example(parent: etree._Element, example: Record) -> None:
    text, start, end = example["text"], example["start"], example["end"]
    element = _add_element(parent, "cit", type="example")
    quote = _add_element(element, "quote", text[:start])
    _add_element(quote, "hi", text[start:end]).tail = _replace_illegal_characters(text[end:])
    source = _add_element(element, "bibl")
    for name, value in get_citation(example).items():
        if name == "url":
            _add_element(source, "idno", value, type="URL")
        else:
            _add_element(source, name, value)
