"""Percent-encoding of the separators in formats without quoting: edge lists, JoBimText and word2vec."""

import re
from urllib.parse import quote, unquote


class FieldCodec:
    """Encodes only `characters`, and a percent sign that would be read as an escape: "50%" is unchanged."""

    def __init__(self, characters: str) -> None:
        self._escape_pattern = re.compile("|".join(map(quote, characters + "%")))
        self._unsafe_pattern = re.compile(f"[{characters}]|(?={self._escape_pattern.pattern})%")

    def encode(self, word: str) -> str:
        """Return `word` as a field."""
        return self._unsafe_pattern.sub(lambda match: quote(match[0]), word)

    def decode(self, field: str) -> str:
        """Return the word that `field` encodes."""
        return self._escape_pattern.sub(lambda match: unquote(match[0]), field)


TAB_SEPARATED = FieldCodec("\t\n\r\0\ufeff")
SPACE_SEPARATED = FieldCodec("\t\n\v\f\r ")
