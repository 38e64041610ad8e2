import sys
from dataclasses import replace

import pytest
from wcwidth import width

from graphwsd.cli.entry_printer import print_entry

EXPECTED_ENTRY = """\
charge (5,000 usages)
  forms: charge (3,120), charges (1,880)
  note: A caveat.

  NOUN
  charge.2  28%  accusation  (1,400 usages, stability 0.93)
      similar: allegation, indictment
      collocations: criminal charges (1,012), face charges (37)
      cue words: cue
      > After a very long and costly trial, a very long and costly trial, a very
        long and costly trial, a very long and costly trial, a very long and
        costly trial, a very long and costly trial, a very long and costly
        trial, the [charge] of fraud was dropped. (Source 2, 1990)
      charge.2a  18%  murder  (900 usages)
          > The [charge] was murder. (Source 2a, 1990)
"""


@pytest.fixture
def format_entry(capsys, monkeypatch):
    def capture_entry(entry, columns=80, example_count=2):
        monkeypatch.setenv("COLUMNS", str(columns))
        print_entry(entry, example_count)
        return capsys.readouterr().out

    return capture_entry


def test_entry_is_grouped_nested_and_wrapped(format_entry, charge):
    text = format_entry(charge)
    assert text.startswith(EXPECTED_ENTRY)
    assert [line.strip() for line in text.splitlines() if line.isupper()] == [
        "NOUN",
        "VERB",
        "PHRASES",
        "NAMES",
    ]
    assert ">" not in format_entry(charge, example_count=0)


@pytest.mark.parametrize("columns", [40, 80])
def test_wide_characters_and_long_items_fit_the_terminal(columns, format_entry, charge):
    text = format_entry(replace(charge, note="銀行" * 90, form_counts={"x y" * 50: 1}), columns)
    assert max(map(width, text.splitlines())) <= columns
    assert text.count("銀") == 90


def test_only_a_terminal_gets_styles_and_user_text_adds_none(format_entry, charge, monkeypatch):
    escape = "\x1b[2J"
    sense = replace(charge[0], label=escape, synonyms=[escape], collocations=[(escape, 1)])
    entry = replace(charge, word=escape, note=escape, form_counts={escape: 1}, senses=[sense])
    assert "\x1b" not in format_entry(entry)
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    text = format_entry(entry)
    assert "\x1b[1mVERB\x1b[0m" in text and escape not in text
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b" not in format_entry(entry)


def test_entry_of_format_1_has_no_empty_fields(format_entry, format_1_inventory):
    lines = format_entry(format_1_inventory["bank"], example_count=0).splitlines()
    assert {line.split()[0].partition(".")[0] for line in lines if line and line[6:8] != "  "} == {
        "bank",
        "cue",
    }
