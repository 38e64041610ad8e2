"""The data of the report of a change result or a comparison, rendered by the notebook macros."""

from typing import Any

from graphwsd.display.rendering import load_template
from graphwsd.display.report.entries import build_search_record
from graphwsd.display.shares import describe_result
from graphwsd.senses.comparison.changes import Changes
from graphwsd.senses.comparison.results import Comparison

_MAX_WORDS_WITH_ALL_EXAMPLES = 300


def build_shares_page(result: Changes | Comparison) -> dict[str, Any]:
    """Return the variables of `report/page.html`. `details` is lazy."""
    macros: Any = load_template("shares_macros").module
    example_count = 3 if len(result) <= _MAX_WORDS_WITH_ALL_EXAMPLES else 1
    return describe_result(result) | {
        "overview": macros.render_ranking(result, list(result.values()), has_links=True),
        "colors": [],
        "index": [
            build_search_record(name, result.inventory[name])
            | {"score": f"{word.score:.2f}", "isSignificant": word.changed}
            for name, word in result.items()
        ],
        "details": (macros.render_word(word, example_count) for word in result.values()),
    }
