import csv
import math
from types import SimpleNamespace

import pandas as pd
import pytest

from graphwsd.errors import InputError, StorageError
from graphwsd.evaluation import score_pair_sheets, write_pair_sheet

CARS, CATS = ["=car", "engine", "coupé", "fast"], ["tiger", "jungle", "feline", "fast"]
SENSES = {"jaguar": [SimpleNamespace(id=0, words=CARS), SimpleNamespace(id=1, words=CATS)]}


def read_sheet(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


@pytest.fixture
def sheet(tmp_path):
    write_pair_sheet(SENSES, tmp_path / "sheet.csv", tmp_path / "answers.csv")
    return read_sheet(tmp_path / "sheet.csv")


def is_same(row):
    return (row["first"] in CATS) == (row["second"] in CATS)


def fill_sheet(path, rows, judgements, encoding="utf-8"):
    lines = [f"{row['pair']};{judgement};" for row, judgement in zip(rows, judgements, strict=True)]
    path.write_text(
        "\r\n".join(["My answers;;", "Pair;Same sense;Notes", *reversed(lines), ";;done"]), encoding
    )
    return path


def test_the_sheet_is_blind_balanced_and_safe_in_a_spreadsheet(sheet):
    assert list(sheet[0]) == ["pair", "word", "first", "second", "same_sense"]
    assert sum(map(is_same, sheet)) == 5 == len(sheet) / 2
    assert not all(map(is_same, sheet[:5]))
    assert {row[side] for row in sheet for side in ("first", "second")} == {"'=car", *CARS[1:3], *CATS[:3]}


def test_an_existing_sheet_is_not_replaced_by_other_content(sheet, tmp_path):
    paths = tmp_path / "sheet.csv", tmp_path / "answers.csv"
    write_pair_sheet(SENSES, *paths)
    with pytest.raises(InputError, match="exists"):
        write_pair_sheet(SENSES, *paths, random_state=1)
    assert read_sheet(paths[0]) == sheet


def test_resaved_sheets_give_accuracy_and_agreement(sheet, tmp_path):
    rows = sorted(sheet, key=is_same)
    first_sheet = fill_sheet(tmp_path / "a.csv", rows, ["No "] * 5 + ["TRUE"] * 5, "utf-16")
    second_sheet = fill_sheet(tmp_path / "b.csv", rows, ["0", "n", "no", "y", "", "1", "1", "1", "1", "?"])
    result = score_pair_sheets([first_sheet, second_sheet], tmp_path / "answers.csv")
    assert result.to_frame().iloc[1].tolist() == [8, 2, 7 / 8, 1, 3 / 4]
    # Eight pairs were judged twice, with nine yeses, seven noes and one disagreement.
    assert (result.accuracy, result.agreement) == pytest.approx((17 / 18, 7 / 8))
    assert result.alpha == pytest.approx(1 - 15 * 1 / (9 * 7))
    assert math.isnan(score_pair_sheets(first_sheet, tmp_path / "answers.csv").alpha)


@pytest.mark.parametrize(
    ("pair", "judgement", "message"),
    [(None, "perhaps", "line 3: 'perhaps'"), ("p0", "yes", "line 3.*no pair"), (None, "", "no judgements")],
)
def test_an_invalid_sheet_names_the_cause(sheet, tmp_path, pair, judgement, message):
    path = fill_sheet(tmp_path / "a.csv", [{"pair": pair or sheet[0]["pair"]}], [judgement])
    with pytest.raises(InputError, match=message):
        score_pair_sheets(path, tmp_path / "answers.csv")


def test_a_sheet_saved_as_a_workbook_is_scored(sheet, tmp_path):
    pd.DataFrame(sheet).assign(same_sense=list(map(is_same, sheet))).to_excel(
        tmp_path / "a.xlsx", index=False
    )
    assert score_pair_sheets(tmp_path / "a.xlsx", tmp_path / "answers.csv").accuracy == 1


def test_no_answers_are_left_if_the_sheet_cannot_be_written(tmp_path):
    with pytest.raises(StorageError, match="Cannot write"):
        write_pair_sheet(SENSES, tmp_path / "missing/sheet.csv", tmp_path / "answers.csv")
    assert not list(tmp_path.iterdir())
