"""A file as people save it is read rightly, or refused with its cause; an honest one is read."""

import re
from importlib.resources import files

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal

from mlbook_lib import datasets
from mlbook_lib.screening import TableError, read_new_rows, read_problem

_rng = np.random.default_rng(0)
HOUSES = pd.DataFrame(
    {
        "town": _rng.choice(["Ames", "Boone", "Nevada"], 60),
        "area": _rng.integers(500, 2500, 60) / 10,
        "price": _rng.integers(600, 9000, 60),
    }
)
CLEAN = HOUSES.to_csv(index=False, lineterminator="\n")
HEADER, BODY = CLEAN.split("\n", 1)


def saved(sep=",", decimal=".", **columns):
    return HOUSES.assign(**columns).to_csv(index=False, sep=sep, decimal=decimal)


def grouped(mark):
    return [f"{price:,}".replace(",", mark) for price in HOUSES.price]


def with_cell(column, value):
    return saved(**{column: HOUSES[column].astype(object).mask(HOUSES.index == 3, value)})


@pytest.fixture
def write(tmp_path):
    def write(text, encoding="utf-8"):
        (tmp_path / "table.csv").write_bytes(text.encode(encoding))
        return tmp_path / "table.csv"

    return write


def assert_is_houses(problem):
    assert problem.task == "regression"
    assert problem.X.shape == (60, 2)
    assert list(problem.X.iloc[:, 0]) == list(HOUSES.town)
    assert_allclose(problem.X.iloc[:, 1], HOUSES.area)
    assert_allclose(problem.y, HOUSES.price)


HARMLESS = {
    "clean": CLEAN,
    "byte-order mark": "\ufeff" + CLEAN,
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "empty rows": "\n" + CLEAN.replace("\n", "\n\n,,\n", 5) + ",,\n  \n",
    "upper-case header": f"{HEADER.upper()}\n{BODY}",
    "spaces": CLEAN.replace(",", " , "),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators under the header": f"{HEADER}\n" + BODY.replace("\n", ",\n"),
    "quoted numbers": HOUSES.to_csv(index=False, quoting=1),
}


@pytest.mark.parametrize("text", HARMLESS.values(), ids=HARMLESS)
def test_a_harmless_difference_changes_nothing(write, text):
    assert_is_houses(read_problem(write(text), "price"))


SEMI, TOTALS = {"sep": ";"}, f"{HOUSES.area.sum():.1f},{HOUSES.price.sum()}\n"
GERMAN = {"sep": ";", "decimal": ",", "thousands": "."}
# The file, the settings tried first, what the message says, and the settings that it leads to.
CURABLE = {
    "semicolons": (saved(";"), {}, "sep=';'", SEMI),
    "tabs": (saved("\t"), {}, r"sep='\t'", {"sep": "\t"}),
    "commas after all": (CLEAN, SEMI, "sep=','", {}),
    "semicolons, then": (saved(";", ","), {}, "sep=';'", SEMI | {"decimal": ","}),
    "decimal commas": (saved(";", ","), SEMI, "decimal=','", SEMI | {"decimal": ","}),
    "thousands": (saved(price=grouped(",")), {}, "thousands=','", {"thousands": ","}),
    "thousands spaces": (saved(price=grouped(" ")), {}, "thousands=' '", {"thousands": " "}),
    "thousands points": (
        saved(";", ",", price=grouped(".")),
        SEMI | {"decimal": ","},
        "thousands='.'",
        GERMAN,
    ),
    "decimals taken for thousands": (saved(";"), GERMAN, "cannot separate thousands", SEMI),
    "title": ("Sales, 2024\n\n" + CLEAN, {}, "title", {"skiprows": 2}),
    "padded title": ("Sales,,\n" + CLEAN, {}, "skiprows=1", {"skiprows": 1}),
    "totals": (f"{CLEAN}Total,{TOTALS}", {}, "Line 62 says 'Total'", {"skipfooter": 1}),
    "totals in German": (f"{CLEAN}Gesamt,{TOTALS}", {}, "totals", {"skipfooter": 1}),
    "one total": (f"{CLEAN},,{HOUSES.price.sum()}\n\n", {}, "totals", {"skipfooter": 1}),
    "note": (CLEAN + "Source: us\n", {}, "Line 62 has 1 fields", {"skipfooter": 1}),
    "padded note": (CLEAN + "Source: us,,\n", {}, "note", {"skipfooter": 1}),
    "saved index": (HOUSES.to_csv(), {}, "identifier", {"ignore": ["Unnamed: 0"]}),
    "row numbers": (saved(k=_rng.permutation(60)), {}, "identifier", {"ignore": "k"}),
    "codes": (saved(k=[f"H-{i}" for i in range(60)]), {}, "identifier", {"ignore": ["K"]}),
    "long numbers": (saved(k=_rng.integers(1e7, 1e8, 60)), {}, "identifier", {"ignore": ["k"]}),
    "shared ids": (saved(ownerId=HOUSES.index // 2), {}, "identifier", {"group": "ownerId"}),
    "sorted numbers": (saved(k=np.arange(60) ** 2), {}, "identifier", {"ignore": "k"}),
    "padded numbers": (
        saved(k=[f"{i // 2 * 7:03}" for i in range(60)]),
        {},
        "identifier",
        {"ignore": "k"},
    ),
    "rounded totals": (
        f"{CLEAN}All,{HOUSES.area.sum():.4g},{round(HOUSES.price.sum(), -2)}\n",
        {},
        "totals",
        {"skipfooter": 1},
    ),
    "dates": (saved(k="2024-03-01"), {}, "dates", {"ignore": ["k"]}),
}


@pytest.mark.parametrize(("text", "tried", "cause", "cure"), CURABLE.values(), ids=CURABLE)
def test_a_misreading_is_named_and_its_cure_gives_the_clean_table(write, text, tried, cause, cure):
    with pytest.raises(TableError, match=re.escape(cause)):
        read_problem(write(text), "price", **tried)
    assert_is_houses(read_problem(write(text), "price", **cure))


REFUSED = {
    "stray text": (with_cell("area", "?"), "line 5 has '?'"),
    "stray text in the target": (with_cell("price", "unknown"), "line 5 has 'unknown'"),
    "money": (saved(price=[f"${p}" for p in HOUSES.price]), "without symbols"),
    "percentages": (saved(area=[f"{a}%" for a in HOUSES.area]), "without symbols"),
    "units": (saved(area=[f"{a} m2" for a in HOUSES.area]), "units"),
    "row of units": (f"{HEADER}\n,sq m,dollars\n{BODY}", "line 2 has 'sq m'"),
    "unquoted thousands": (saved(price=grouped(",")).replace('"', ""), "has 4 fields"),
    "points that may be thousands": (saved(area=1, price=grouped(".")), "could be"),
    "code for a gap": (with_cell("area", -999), "code for a gap"),
    "large code for a gap": (with_cell("area", 9999), "code for a gap"),
    "code near the data": (with_cell("price", -99), "code for a gap"),
    "mostly dashes": (saved(area=["-"] * 55 + list("12345")), "has '-'"),
    "few numbers, many words": (saved(area=["1", "2"] * 28 + list("wxyz")), "has 'w'"),
    "postcodes": (saved(town=["02139", "10001", "94110"] * 20), "looks like a code"),
    "gap as a class": (saved(price=["a", "b", "?"] * 20), "Line 4 has '?' in the target"),
    "many classes": (saved(price=list("abcdefghijklmnopqrstuvwxyz" * 3)[:60]), "26 classes"),
    "infinity": (with_cell("area", np.inf), "'inf'"),
    "two spellings": (with_cell("town", "AMES"), "one spelling"),
    "stray full stop": (with_cell("town", "Ames."), "one spelling"),
    "means": (
        HOUSES.assign(k=HOUSES.area**2)
        .pipe(lambda t: pd.concat([t, t.mean(numeric_only=True).round(1).to_frame().T]))
        .to_csv(index=False),
        "totals or means",
    ),
    "totals first": (f"{HEADER}\nAll,{TOTALS}{BODY}", "Line 2 holds the totals"),
    "subtotal": (with_cell("town", "Ames total"), "totals"),
    "second header": (CLEAN + CLEAN, "Line 62 repeats the header"),
    "no header": (BODY, "add a line of names"),
    "misspelt target": (CLEAN.replace("price", "prize"), "Did you mean 'prize'?"),
    "repeated name": (CLEAN.replace("area", "price"), "two columns 'price'"),
    "open quotation": (with_cell("town", "@").replace("@", '"Ames'), "quotation mark"),
    "header alone": (HEADER, "no rows"),
    "few rows": (HOUSES.head(6).to_csv(index=False), "at least 10"),
    "many rows": (HEADER + "\n" + BODY * 334, "limit is 20,000"),
    "constant target": (saved(price=1), "must vary"),
    "one rare class": (saved(price=["a"] * 58 + ["b"] * 2), "two classes"),
}


@pytest.mark.parametrize(("text", "cause"), REFUSED.values(), ids=REFUSED)
def test_a_faulty_table_is_refused_with_its_cause(write, text, cause):
    with pytest.raises(TableError, match=re.escape(cause)):
        read_problem(write(text), "price")


def test_another_encoding_is_named_and_can_be_set(write):
    path = write(CLEAN.replace("area", "área"), "cp1252")
    with pytest.raises(TableError, match="cp1252"):
        read_problem(path, "price")
    assert_is_houses(read_problem(path, "price", encoding="cp1252"))


@pytest.mark.parametrize("name", datasets.CATALOG)
def test_every_table_of_the_book_is_read_as_the_book_reads_it(name):
    source, (X, y) = datasets.CATALOG[name], datasets.load_xy(name)
    path = files("mlbook_lib.datasets") / "tables" / f"{name}.csv"
    problem = read_problem(path, source.target, ignore=source.not_features)
    classified = {"breast_cancer", "challenger", "digits", "penguins", "spam"}
    assert (problem.task == "classification") == (name in classified)
    wanted = X.loc[:, X.nunique() > 1].replace("WD ", "WD")
    assert_frame_equal(problem.X.reset_index(drop=True), wanted, check_dtype=False)
    assert list(problem.y.astype(y.dtype)) == list(y)


def test_honest_oddities_are_read(write, rng):
    text = saved(
        year=np.arange(1960, 2020),
        pool=["None", "Average", "Good"] * 20,
        floor=["1st", "2nd", "3rd"] * 20,
        balance=rng.integers(-5, 6, 60),
        paid=[True, False] * 30,
    )
    problem = read_problem(write(text), "pool")
    assert set(problem.y) == {"None", "Average", "Good"}
    assert list(problem.X.select_dtypes("number")) == ["area", "price", "year", "balance"]


def test_rows_without_a_target_are_left_out_and_counted(write):
    problem = read_problem(write(with_cell("price", "NA")), "price")
    assert len(problem.y) == 59
    assert problem.notes == ["Rows left out because they have no target: 1."]


def test_repeated_rows_share_a_group_and_link_the_groups_that_they_are_in(write):
    assert list(read_problem(write(CLEAN + BODY), "price").groups) == 2 * list(range(60))
    owners = pd.concat([HOUSES, HOUSES.head(1)]).assign(owner=np.arange(61) // 2)
    groups = read_problem(write(owners.to_csv(index=False)), "price", group="owner").groups
    assert list(groups) == [*(np.arange(60) // 2), 0]


def test_rows_that_coincide_in_a_few_coarse_features_stay_separate(write):
    assert len(set(read_problem(write(CLEAN), "price", ignore=["area"]).groups)) == 60


def test_new_rows_are_matched_by_name_and_screened_too(write):
    X = read_problem(write(CLEAN), "price").X
    new = read_new_rows(write("AREA,Town\n80,Gilbert\n,Ames\n"), X)
    assert list(new.town) == ["Gilbert", "Ames"]
    assert_allclose(new.area, [80, np.nan])
    assert list(read_new_rows(write("area\n80\n"), X[["area"]]).area) == [80]
    with pytest.raises(TableError, match="decimal=','"):
        read_new_rows(write('area,town\n"80,5",Ames\n'), X)
    with pytest.raises(TableError, match="should hold numbers"):
        read_new_rows(write("area,town\nlarge,Ames\n"), X)


def test_a_column_listed_in_categories_keeps_its_labels_as_written(write):
    path = write(saved(town=["02139", "10001", "94110"] * 20, price=["a", "b", "?"] * 20))
    problem = read_problem(path, "price", categories=["town", "price"])
    assert set(problem.X.town) == {"02139", "10001", "94110"}
    assert set(problem.y) == {"a", "b", "?"}


def test_a_value_that_only_resembles_a_code_or_a_total_is_kept(write):
    assert 999 in read_problem(write(with_cell("price", 999)), "price").y.to_numpy()
    balance = [*range(1, 30), *range(-29, 0), 5, 5]  # the last equals the sum of the rest
    assert list(read_problem(write(saved(area=balance)), "price", numbers="area").X.area) == balance


@pytest.mark.parametrize(
    ("values", "n", "classes"),
    [
        (["0.5", "1.5"], 60, 2),
        (["0", "1", "1.0"], 60, 2),
        (range(8), 60, 8),
        (range(8), 30, None),
        (range(11), 60, None),
    ],
)
def test_a_numeric_target_is_classes_if_it_has_two_values_or_a_few_that_recur(
    write, values, n, classes
):
    rows = HOUSES.head(n).assign(price=np.resize(values, n))
    problem = read_problem(write(rows.to_csv(index=False)), "price")
    assert (problem.y.nunique() if problem.task == "classification" else None) == classes


def test_copies_neither_hide_an_identifier_nor_make_a_class_common(write):
    rows = HOUSES.assign(k=np.arange(60))
    with pytest.raises(TableError, match="identifier"):
        read_problem(write(pd.concat([rows, rows]).to_csv(index=False)), "price")
    rows = HOUSES.assign(price=["a"] * 59 + ["b"])
    with pytest.raises(TableError, match="two classes"):
        read_problem(write(pd.concat([rows] * 3).to_csv(index=False)), "price")


def test_a_few_fine_rows_stay_with_their_copies(write):
    rows = pd.concat([HOUSES.head(20)] * 2)
    assert len(set(read_problem(write(rows.to_csv(index=False)), "price").groups)) == 20


def test_a_group_with_a_gap_or_that_is_the_target_is_refused(write):
    with pytest.raises(TableError, match="Line 5 has a gap in the group"):
        read_problem(write(with_cell("town", "")), "price", group="town")
    with pytest.raises(TableError, match="is the target"):
        read_problem(write(CLEAN), "price", group="price")


def test_each_class_counts_towards_the_limit_on_coefficients(write, rng):
    rows = pd.DataFrame(rng.normal(size=(60, 60))).add_prefix("x")
    text = rows.assign(y=list("abcdefghijklmnopqrst") * 3).to_csv(index=False)
    with pytest.raises(TableError, match="1,140 coefficients"):
        read_problem(write(text), "y")
