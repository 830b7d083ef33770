"""Signs of a misread table. Each check takes cells as written and as parsed, and raises or not."""

import re

import numpy as np
import pandas as pd

from .reading import Options, TableError

DIGITS = r"(?:\d(?:[\d.,'’\s]*\d)?\.?|[.,]\d+)(?:[eE][-+]?\d+)?"
MONEY = r"(?:[A-Z]{0,2}[$€£¥₹]|USD|EUR|GBP|CHF)"
NUMBER = rf"[-+−–('<>~=\"]*\s*{MONEY}?\s*[-−]?{DIGITS}\s*(?:%|{MONEY})?[-)\"*]?"
PLAIN_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
WITH_UNIT = rf"[-+−]?{DIGITS}\s*[^\d\s]{{1,8}}\d?"
MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DATE = (
    r"(?:\d{4}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2(?:\d{4}|\d\d)|\d\d?:\d\d(?::\d\d)?"
    rf"|\d\d?[- ]{MONTH}[- ,]+\d{{2,4}}|{MONTH} \d\d?,? \d{{4}})(?:[ T].*)?"
)
TOTAL = r"(?i)(?:(?:grand|sub)[- ]?)?totals?\b.*|.*\btotals?:?|sum:?"
IDENTIFIER = r"(?i:(?:.*[\W_])?(?:id|uuid))|.*[a-z](?:Id|ID)|(?i:id[\W_].*)|Unnamed: 0"
MEASURES_TIME = r"(?i:(?:.*[\W_])?(?:year|month|week|day|hour|time|age)s?(?:[\W_].*)?)"
CODES_FOR_GAPS = (-99, -999, -9999, -99999, 999, 9999, 99999, 999999)
MARK_FOR_GAP = r"\?+|\.|--+|#[A-Z/0]+[!?]|(?i:n/a|n\.a\.?|null|missing)"


def check_rows(cells: pd.DataFrame, table: pd.DataFrame, labels: list[str]) -> None:
    """Refuse a second header, a note or a row of totals. `labels` may call a row a total."""
    headers = (cells == cells.columns).mean(axis=1) > 0.5
    if headers.any():
        raise TableError(f"Line {headers.idxmax()} repeats the header. Delete it.")
    for name in labels:
        totals = cells[name].isin(_matching(_distinct(cells[name]), TOTAL))
        if 0 < totals.mean() < 0.25:
            line = totals.idxmax()
            raise TableError(
                f"Line {line} says {cells.at[line, name]!r}, and looks like a row of totals. "
                "Delete it, or set skipfooter if it comes last. If it is data, list "
                f"{name!r} in categories."
            )
    filled = cells.notna().sum(axis=1)
    if filled.median() >= 3:
        for line, remark in cells.iloc[:, 0][filled == 1].dropna().items():
            if (cells.iloc[:, 0] == remark).sum() == 1 and not re.search(r"^\S*\d\S*$", remark):
                raise TableError(
                    f"Line {line} holds only {remark[:60]!r}, and looks like a note. Delete it, or "
                    "set skipfooter if it comes last."
                )
    numbers = table.select_dtypes("number").replace([np.inf, -np.inf], np.nan)
    numbers = numbers.loc[:, (numbers.nunique() > 2) & ((numbers.abs() > 0).sum() > 4)]
    if numbers.empty:
        return
    others, filled = numbers.sum() - numbers, numbers.notna().sum(axis=1)
    sums = ((numbers - others).abs() <= 0.002 * others.abs()) & (numbers != 0)
    # In a column of both signs, an ordinary value can equal the sum of the rest by chance.
    sums &= numbers.abs() >= numbers.abs().max()
    is_total = (sums.sum(axis=1) >= np.minimum(2, filled)) & sums.any(axis=1)
    is_total.iloc[-1] = sums.iloc[-1].any()
    means = (numbers - numbers.mean()).abs() <= 0.01 * numbers.std()
    if means.iloc[-1].sum() >= max(3, 0.75 * filled.iloc[-1]) and numbers.nunique().min() > 5:
        is_total.iloc[-1] = True
    if is_total.any():
        raise TableError(
            f"Line {is_total.idxmax()} holds the totals or means of the other rows. Delete it, or "
            "set skipfooter if it comes last."
        )


def check_text(cells: pd.Series) -> None:
    """Refuse a text column that is really dates or numbers."""
    values = cells.dropna()
    distinct, name = _distinct(cells), cells.name

    def mostly(found: pd.Series) -> bool:
        return len(found) > len(distinct) / 2 or values.isin(found).mean() > 0.5

    if mostly(dates := _matching(distinct, DATE)):
        raise TableError(
            f"{name!r} holds dates or times, such as {dates.iloc[0]!r}. Turn it into numbers (a "
            "year, a month, days since the start), or list it in ignore or categories."
        )
    numeric = _matching(distinct, NUMBER)
    if mostly(numeric):
        odd = distinct.drop(_matching(distinct, PLAIN_NUMBER).index)
        strays = distinct.drop(numeric.index)
        odd = next(found for found in (strays, odd, distinct) if len(found))
        raise TableError(
            f"{name!r} holds numbers stored as text: line {odd.index[0]} has {odd.iloc[0]!r}. "
            f"{_remedy(odd.iloc[0])} If these are labels, list the column in categories or ignore."
        )
    if len(measured := _matching(distinct, WITH_UNIT)) > 5 and mostly(measured):
        raise TableError(
            f"{name!r} holds numbers with units, such as {measured.iloc[0]!r}. Remove the units "
            "or, if these are labels, list the column in categories."
        )


def check_spelling(cells: pd.Series) -> None:
    """Refuse labels that differ in case or spacing: they may be one or, like Aa and AA, two."""
    distinct = _distinct(cells)
    folded = distinct.str.normalize("NFKC").str.casefold().str.replace(r"\s|\.$", "", regex=True)
    if folded.duplicated().any():
        twins = distinct[folded == folded[folded.duplicated()].iloc[0]]
        raise TableError(
            f"{cells.name!r} has both {twins.iloc[0]!r} and {twins.iloc[1]!r} (line "
            f"{twins.index[1]}). Use one spelling or, if they differ, list it in categories."
        )


def check_classes(cells: pd.Series) -> None:
    """Refuse a mark for a gap in a text target, where it would be scored as a class."""
    if len(marks := _matching(_distinct(cells), MARK_FOR_GAP)):
        raise TableError(
            f"Line {marks.index[0]} has {marks.iloc[0]!r} in the target {cells.name!r}, likely a "
            "gap. Add it to na_values or, if it is a class, list the column in categories."
        )


def check_separators(cells: pd.DataFrame, options: Options) -> None:
    """In columns that were read as numbers, refuse a mark that could mean something else."""
    written = {name: _distinct(cells[name]) for name in cells}
    if options.thousands:
        mark, point = re.escape(options.thousands), re.escape(options.point)
        grouped = rf"[^{mark}]*|[-+]?[1-9]\d{{0,2}}(?:{mark}\d{{2,3}})*{mark}\d{{3}}(?:{point}\d*)?"
        for name, values in written.items():
            if len(odd := values.drop(_matching(values, grouped).index)):
                raise TableError(
                    f"Line {odd.index[0]} has {odd.iloc[0]!r} in {name!r}, where "
                    f"{options.thousands!r} cannot separate thousands. Check decimal and thousands."
                )
    if options.decimal is None:
        dotted = [(n, v) for n, values in written.items() for v in values if "." in v]
        if dotted and all(re.fullmatch(r"[-+]?[1-9]\d{0,2}\.\d{3}", v) for _, v in dotted):
            name, value = dotted[0]
            raise TableError(
                f"{value!r} in {name!r} could be {value.replace('.', '')}. If it is, set "
                "thousands='.' and decimal=','. If the point is a decimal point, set decimal='.'."
            )


def check_numbers(cells: pd.Series, values: pd.Series) -> None:
    """Refuse infinities, and codes such as −999 that lie far from every other value."""
    is_code = values.isin(CODES_FOR_GAPS)
    low, high = values[~is_code].min(), values[~is_code].max()
    far = (values < low - 3 * (high - low)) | (values > high + 3 * (high - low))
    odd = np.isinf(values) | (is_code & (far | ((values < 0) & (low >= 0))))
    if odd.any():
        line = odd.idxmax()
        raise TableError(
            f"Line {line} has {cells[line]!r} in {cells.name!r}, likely a code for a gap. "
            "Add it to na_values or, if it is a finite measurement, list the column in numbers."
        )


def check_identifier(cells: pd.Series, values: pd.Series) -> None:
    """Refuse a column that names the rows and does not describe them."""
    name, n, distinct = str(cells.name), values.count(), values.nunique()
    is_named = bool(re.fullmatch(IDENTIFIER, name)) and distinct > min(20, n / 2)
    if values.dtype.kind != "f":
        suspect, keep = distinct > max(20, n / 2) or distinct == n >= 10, "categories"
    elif (values.dropna() % 1 != 0).any() or re.fullmatch(MEASURES_TIME, name):
        suspect, keep = False, "numbers"
    else:
        written = cells.dropna()
        is_dense = values.max() - values.min() < (3 if n >= 50 else 1.2) * distinct
        is_sorted = n >= 50 and distinct == n and values.dropna().is_monotonic_increasing
        is_long = n >= 30 and written.str.len().nunique() == 1 and len(written.iloc[0]) >= 6
        is_padded = distinct > 20 and written.str.match(r"0\d").any()
        is_unique = n >= 10 and distinct >= 0.95 * n
        suspect = is_padded or (is_unique and (is_dense or is_sorted or is_long))
        keep = "numbers"
    if is_named or suspect:
        raise TableError(
            f"{name!r} looks like an identifier: it has {distinct} different values in {n} rows. "
            "List it in ignore or, if rows that share a value belong together, name it as the "
            f"group. If it really describes the rows, list it in {keep}."
        )


def check_codes(cells: pd.Series) -> None:
    """Refuse numbers written like postcodes: nobody pads a measurement to 02139."""
    if len(padded := _matching(_distinct(cells), r"0\d{3,}")):
        raise TableError(
            f"Line {padded.index[0]} has {padded.iloc[0]!r} in {cells.name!r}, which looks like a "
            "code. List the column in categories or, if it is a measurement, in numbers."
        )


def _distinct(cells: pd.Series) -> pd.Series:
    """Each value as written, labelled by the first line that has it."""
    return cells.dropna().drop_duplicates()


def _matching(values: pd.Series, pattern: str) -> pd.Series:
    return values.loc[[bool(re.fullmatch(pattern, value)) for value in values]]


def _remedy(value: str) -> str:
    if re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", value):
        return "Set thousands=',' if the comma separates thousands, and decimal=',' if not."
    if re.fullmatch(r"[-+]?\d+(?:,\d{3})+(?:\.\d*)?", value) and not value.startswith("0"):
        return "Set thousands=','."
    if re.fullmatch(r"[-+]?\d*,\d+", value):
        return "For decimal commas, set decimal=','."
    if re.fullmatch(r"[-+]?\d+(?:\.\d{3})+(?:,\d*)?", value):
        return "Set thousands='.' and decimal=','."
    if spaced := re.fullmatch(r"[-+]?\d+(?:(['\s])\d{3})+(?:[.,]\d*)?", value):
        return f"Set thousands={spaced[1]!r}."
    if re.fullmatch(r"[-+]?[\d.]+", value):
        return "Check decimal and thousands, and that the column is written in one way."
    if re.fullmatch(NUMBER, value):
        return "Save the column as plain numbers, without symbols."
    return (
        "If that marks a gap, add it to na_values. If the line holds units or a note, delete it; "
        "otherwise correct the entry."
    )
