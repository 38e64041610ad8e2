"""Parse the tags of formats that resemble XML and are rarely well-formed."""

import html
import re

_ATTRIBUTE = re.compile(r"""(?<!\S)([\w:.-]+)=(?:"(.*?)"|'(.*?)'|([^\s"'>]+))(?=\s+[\w:.-]+=|\s*/?>\s*$)""")
_ENTITY = re.compile(r"&#?\w{1,32};")
_MAX_TAG_SIZE = 20_000


def parse_attributes(tag: str) -> dict[str, str]:
    """Return the attributes of a start `tag`. A value may hold unescaped quotes."""
    if len(tag) > _MAX_TAG_SIZE:
        tag = tag[:_MAX_TAG_SIZE] + ">"
    return {name: unescape_entities("".join(values)) for name, *values in _ATTRIBUTE.findall(tag)}


def unescape_entities(text: str) -> str:
    """Replace the complete character references in `text`, and leave any other `&` as it is."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text) if "&" in text else text
