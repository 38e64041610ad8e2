"""Read the contexts of SemEval-2010, SemEval-2013 and Senseval-2."""

import html
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

lazy from lxml import etree

from graphwsd.corpus.targets import split_pos
from graphwsd.errors import InputError
from graphwsd.evaluation.datasets.record import Record
from graphwsd.fileio.text import open_text

TAG = re.compile(r"<[^<>]*>")
SENSEVAL_OPENING = re.compile(r"""<(lexelt|instance)\s[^<>]*?\b(?:item|id)=(["'])(.*?)\2""")
SENSEVAL_ANSWER = re.compile(r"""<answer\s[^<>]*?\bsenseid=(["'])(.*?)\1""")
SENSEVAL_CONTEXT = re.compile(r"<context>(.*?)<head\b[^<>]*>(.*?)</head>(.*?)</context>", re.DOTALL)


def read_markup(path: Path, encoding: str | None) -> Iterator[Record]:
    """Return the records of a SemEval or Senseval XML file."""
    with open_text(path, encoding) as stream:
        content = stream.read()
    if "<lexelt" in content:
        return _read_senseval(path, content)
    root = _parse_xml(path, content)
    if root.tag == "instances":
        return (_parse_semeval_2013(path, element) for element in root.iter("instance"))
    if root.tag.endswith((".test", ".train")):
        target = root.tag.rpartition(".")[0]
        return (_parse_semeval_2010(path, element, target) for element in root.iterchildren("*"))
    raise InputError(
        f"{path} has the root element <{root.tag}>. Pass SemEval-2010, SemEval-2013 or Senseval-2 contexts."
    )


def _parse_xml(path: Path, content: str) -> Any:
    try:
        return etree.fromstring(content.encode(), etree.XMLParser(encoding="utf-8", resolve_entities=False))
    except etree.XMLSyntaxError as error:
        raise InputError(
            f"{path}, line {error.lineno}: this is not valid XML ({error.msg}). Fix it."
        ) from error


def _parse_semeval_2010(path: Path, element: Any, target: str) -> Record:
    lemma, pos = split_pos(target)
    before, sentence, after = (element.text or "").strip(), "", ""
    if (marked := element.find("TargetSentence")) is not None:
        sentence, after = (marked.text or "").strip(), (marked.tail or "").strip()
    start = len(before) + bool(before)
    return Record(
        location=f"{path}, line {element.sourceline} ({element.tag})",
        id=element.tag,
        lemma=lemma,
        pos=pos,
        text=" ".join(filter(None, [before, sentence, after])),
        sentence_span=(start, start + len(sentence)) if sentence else None,
    )


def _parse_semeval_2013(path: Path, element: Any) -> Record:
    location, attributes, text = f"{path}, line {element.sourceline}", element.attrib, element.text or ""
    try:
        start, end = int(attributes["tokenStart"]), int(attributes["tokenEnd"])
        lemma, pos, usage_id = attributes["lemma"], attributes["partOfSpeech"], attributes["id"]
    except (KeyError, ValueError) as error:
        raise InputError(
            f"{location}: an instance needs id, lemma, partOfSpeech, and integer tokenStart and tokenEnd."
        ) from error
    if attributes.get("token", text[start:end]) != text[start:end]:
        raise InputError(
            f"{location}: the offsets {start}-{end} mark {text[start:end]!r}, not {attributes['token']!r}."
        )
    return Record(location=location, id=usage_id, lemma=lemma, pos=pos, text=text, span=(start, end))


def _read_senseval(path: Path, content: str) -> Iterator[Record]:
    # These files may have bare ampersands and tags such as <p="NN"/>, which an XML parser refuses.
    openings = list(SENSEVAL_OPENING.finditer(content))
    ends = [opening.start() for opening in openings[1:]] + [len(content)]
    line, item = content.count("\n", 0, openings[0].start() if openings else 0) + 1, ""
    for opening, end in zip(openings, ends, strict=False):
        block = content[opening.start() : end]
        if opening[1] == "lexelt":
            item = html.unescape(opening[3])
        else:
            yield _parse_senseval_instance(f"{path}, line {line}", html.unescape(opening[3]), item, block)
        line += block.count("\n")


def _parse_senseval_instance(location: str, usage_id: str, item: str, block: str) -> Record:
    if not (context := SENSEVAL_CONTEXT.search(block)):
        raise InputError(
            f"{location}: an instance must have a <context> with a <head>. The file may be truncated."
        )
    before, head, after = (" ".join(html.unescape(TAG.sub(" ", part)).split()) for part in context.groups())
    start = len(before) + bool(before)
    lemma, pos = split_pos(re.sub(r"-(?=[nvajr]$)", ".", item))
    return Record(
        location=location,
        id=usage_id,
        lemma=lemma,
        pos=pos,
        text=" ".join(filter(None, [before, head, after])),
        span=(start, start + len(head)),
        senses={html.unescape(sense): 1.0 for _, sense in SENSEVAL_ANSWER.findall(block)},
    )
