"""Signs that a corpus is not what its user meant to read."""

import os
import re
from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np

from graphwsd.corpus.annotation.language import UNSPACED_LANGUAGES, load_stop_words
from graphwsd.corpus.annotation.paragraphs import UNSPACED_SCRIPTS
from graphwsd.corpus.tokens import Tokens
from graphwsd.errors import InputError

MAX_TOKENS = 2**32 - 1  # the index holds 32-bit positions
_SAMPLED_TOKENS = 2000
_UNSPLIT_CLAUSE = re.compile(f"[{UNSPACED_SCRIPTS}]{{8}}")
_PATH_PATTERN = re.compile(r"\w[/\\]|[./\\]\w")


def validate_shards(shards: Iterable[Tokens], language: str, left_out: dict[str, str]) -> Iterator[Tokens]:
    """Yield `shards`, and raise `InputError` if they are empty, too large or not split into words."""
    token_count = 0
    for shard in shards:
        if not token_count and language not in UNSPACED_LANGUAGES and _is_unsplit(shard):
            raise InputError(
                f"The text has no spaces between its words, and cannot be read as {language!r}. Give its "
                "language: 'zh' (pip install jieba), 'ja' (pip install sudachipy sudachidict_core) or "
                "'th' (pip install pythainlp). For any other, put spaces between the words and give 'xx'."
            )
        token_count += len(shard)
        if token_count > MAX_TOKENS:
            raise InputError(f"A corpus holds at most {MAX_TOKENS:,} tokens. Read a part of the text.")
        yield shard
    if not token_count:
        reasons = f" {describe_left_out(left_out)}" if left_out else ""
        raise InputError(
            f"The corpus is empty: no document has any text. Give files or strings with words.{reasons}"
        )


def _is_unsplit(shard: Tokens) -> bool:
    """Return whether most of the text is in tokens that are whole clauses of Chinese, Japanese or Thai."""
    sample = shard.get_field("form", np.arange(0, len(shard), 1 + len(shard) // _SAMPLED_TOKENS))
    forms = [shard.strings[string] for string in sample.tolist()]
    return 2 * sum(map(len, filter(_UNSPLIT_CLAUSE.search, forms))) > sum(map(len, forms))


def describe_left_out(left_out: dict[str, str]) -> str:
    listed = ", ".join(f"{path} ({reason})" for path, reason in islice(left_out.items(), 5))
    return f"Left out {listed}" + (f" and {len(left_out) - 5} more." if len(left_out) > 5 else ".")


def collect_corpus_warnings(
    tokens: Tokens, counts: np.ndarray, left_out: dict[str, str], is_language_assumed: bool
) -> Iterator[str]:
    """Yield a message for each sign of a mistaken input. `counts` has the token count of each type."""
    if left_out:
        yield f"{describe_left_out(left_out)} See corpus.left_out."
    untagged_count = counts[tokens.types["pos"] == 0].sum()
    if tokens.has_pos and untagged_count:
        yield f"{untagged_count:,} of {len(tokens):,} tokens are untagged. Pass pipeline= to tag them."
    if is_language_assumed and len(tokens) > 5000:
        stop_ids = [tokens.string_ids.get(word, -1) for word in load_stop_words("en")]
        if counts[np.isin(tokens.types["form"], stop_ids)].sum() < 0.12 * len(tokens):
            yield "The text was read as English and does not look it. Give its language, such as 'nl'."
    if _is_path(first := tokens.get_paragraph_text(0)):
        yield f"The first text, {first!r}, is the path of a file or directory. Use Corpus.read for files."


def _is_path(text: str) -> bool:
    is_like_path = text.isprintable() and bool(_PATH_PATTERN.search(text))
    return is_like_path and os.path.exists(os.path.expanduser(text))  # noqa: PTH110, PTH111  (pathlib raises)
