"""Print a dictionary entry in a terminal."""

from graphwsd.cli.terminal import (
    BOLD,
    DIM,
    prevent_breaks,
    print_example,
    print_list,
    print_styled,
    print_wrapped,
    style_text,
)
from graphwsd.corpus import Usage
from graphwsd.display.entry import select_new_usages, summarize_sense
from graphwsd.display.palette import format_count
from graphwsd.senses import Sense, WordSenses

_SENSE_INDENT, _INDENT_STEP = 2, 4
_SENSE_ITEM_COUNT, _SUBSENSE_ITEM_COUNT = 6, 3


def print_entry(entry: WordSenses, example_count: int) -> None:
    """Print `entry` with `example_count` examples for each sense, and up to one for each sub-sense."""
    print_styled(f"{style_text(entry.word, BOLD)} ({format_count(entry.n_usages, 'usage')})")
    print_list("forms", (f"{form} ({count:,})" for form, count in entry.form_counts.items()), _SENSE_INDENT)
    if entry.note:
        print_wrapped(entry.note, _SENSE_INDENT, "note: ")
    for heading, senses in entry.sections.items():
        print()
        if heading or len(entry.sections) > 1:
            print_styled(style_text((heading or "other").upper(), BOLD), _SENSE_INDENT)
        for index, sense in enumerate(senses):
            if index:
                print()
            examples = sense.usages[:example_count]
            _print_sense(sense, examples, _SENSE_INDENT, _SENSE_ITEM_COUNT)
            for subsense in sense.subsenses:
                new_examples = select_new_usages(subsense, min(example_count, 1), examples)
                _print_sense(subsense, new_examples, _SENSE_INDENT + _INDENT_STEP, _SUBSENSE_ITEM_COUNT)
    print()


def _print_sense(sense: Sense, examples: list[Usage], indent: int, item_count: int) -> None:
    summary = summarize_sense(sense, item_count)
    heading = f"{style_text(summary.id)}  {summary.share}  {style_text(summary.label, BOLD)}"
    if summary.statistics:
        heading += "  " + prevent_breaks(style_text(f"({', '.join(summary.statistics)})", DIM))
    print_styled(heading, indent, hanging_indent=_INDENT_STEP)
    indent += _INDENT_STEP
    print_list("similar", summary.synonyms, indent)
    print_list("collocations", (f"{text} ({count:,})" for text, count in summary.collocations), indent)
    print_list("cue words", summary.cues, indent)
    for example in examples:
        print_example(example, indent)
