"""From a file to a rectangle of cells, whose rows are labelled by their lines in the file."""

import csv
import difflib
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path
from statistics import median_high

import pandas as pd

from ..validation import require_number

MAX_BYTES = 50_000_000
GAPS = ("", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "#N/A")
Records = dict[int, list[str]]


class TableError(ValueError):
    """The table was probably misread, or cannot be modelled as it stands."""

    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback through code that is not the reader's."""
        return [f"Stopped before any fit. {self}"]


@dataclass(frozen=True)
class Options:
    """The options of `pandas.read_csv` that say how a file was saved. None means not stated."""

    sep: str = ","
    decimal: str | None = None
    thousands: str | None = None
    encoding: str = "utf-8"
    skiprows: int = 0
    skipfooter: int = 0
    na_values: Collection[str] = GAPS

    def __post_init__(self) -> None:
        require_number("skiprows", self.skiprows, at_least=0, whole=True)
        require_number("skipfooter", self.skipfooter, at_least=0, whole=True)
        if any(len(mark) != 1 for mark in (self.sep, self.point, self.thousands or " ")):
            raise TableError("sep, decimal and thousands must each be a single character.")
        if self.point == self.thousands:
            raise TableError(f"decimal and thousands are both {self.point!r}. Set each of them.")

    @property
    def point(self) -> str:
        return self.decimal or "."


def read_cells(
    path: str | Path, options: Options, one_column_will_do: bool = False
) -> pd.DataFrame:
    """The file's cells as text, NaN for a gap, without empty rows or empty unnamed columns.

    pandas pads a short row and turns a long one's first field into an index, both in silence, so
    the fields are counted here.
    """
    text = _text(Path(path).expanduser(), options.encoding)
    records = _records(text, options.sep, options)
    if len(records) < 2:
        raise TableError(f"{path} has no rows under its header. Check skiprows and skipfooter.")
    if not one_column_will_do or _usual_width(records)[0] > 1:
        _check_separator(text, records, options)
    _make_rectangular(records)
    cells = pd.DataFrame(list(records.values()), index=list(records), dtype=object)
    cells = cells.loc[:, (cells != "").any()]
    names = [name or f"Unnamed: {position}" for position, name in cells.iloc[0].items()]
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise TableError(
            f"Line {cells.index[0]} names two columns {repeated[0]!r}. Rename one of them or, if "
            "that line is already data, add a line of column names above it."
        )
    cells = cells.iloc[1:].set_axis(names, axis=1)
    gaps = [options.na_values] if isinstance(options.na_values, str) else options.na_values
    return cells.mask(cells.isin(["", *map(str, gaps)])).dropna(how="all")


def parse(cells: pd.DataFrame, text: Collection[str], options: Options) -> pd.DataFrame:
    """What `pandas.read_csv` makes of the cells, with the columns in `text` left as written."""
    table = pd.read_csv(
        io.StringIO(cells.to_csv(sep="\t", index=False)),
        sep="\t",
        decimal=options.point,
        thousands=options.thousands,
        keep_default_na=False,
        na_values=[""],
        skip_blank_lines=False,
        low_memory=False,
    ).set_axis(cells.index)
    numbers = [name for name in table if name not in text and table[name].dtype.kind in "iuf"]
    return pd.DataFrame({n: table[n].astype(float) if n in numbers else cells[n] for n in cells})


def find_column(name: str, columns: Iterable[str], role: str) -> str:
    """The column of this name, give or take letter case and spacing."""
    columns = list(columns)
    if name in columns:
        return name
    same = [column for column in columns if _plain(column) == _plain(str(name))]
    if len(same) == 1:
        return same[0]
    by_plain = {_plain(column): column for column in columns}
    close = same or [by_plain[p] for p in difflib.get_close_matches(_plain(str(name)), by_plain)]
    advice = (
        f"Did you mean {' or '.join(map(repr, close))}?"
        if close
        else f"The columns begin {columns[:8]}. If these are not names, set skiprows to pass over "
        "a title, or add a line of names to the file."
    )
    raise TableError(f"There is no column {name!r} ({role}). {advice}")


def _plain(name: str) -> str:
    return re.sub(r"[\s_-]+", "", name).casefold()


def _text(path: Path, encoding: str) -> str:
    if not path.is_file():
        raise TableError(f"There is no file {path}. A relative path starts from {Path.cwd()}.")
    if path.suffix.lower() in {".xlsx", ".xls", ".ods", ".numbers"}:
        raise TableError(f"{path.name} is a workbook. Save the sheet as CSV (UTF-8).")
    if path.stat().st_size > MAX_BYTES:
        raise TableError(f"{path.name} is over the limit of {MAX_BYTES // 10**6} MB. Sample it.")
    try:
        return unicodedata.normalize("NFC", path.read_text(encoding).removeprefix("\ufeff"))
    except (UnicodeError, LookupError) as error:
        raise TableError(
            f"{path.name} cannot be read as {encoding} ({error}). Save it as CSV (UTF-8), or set "
            "encoding: Excel often uses 'cp1252', and 'utf-16' for Unicode text."
        ) from error


def _records(text: str, sep: str, options: Options) -> Records:
    reader = csv.reader(io.StringIO(text), delimiter=sep, skipinitialspace=True)
    try:
        rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader]
    except csv.Error as error:
        raise TableError(
            f"A quotation mark before line {reader.line_num} is not closed."
        ) from error
    rows = [(line, row) for line, row in rows if line > options.skiprows and any(row)]
    return dict(rows[: max(0, len(rows) - options.skipfooter)])


def _usual_width(records: Records) -> tuple[int, int]:
    """The commonest number of fields, and how many lines have it."""
    return Counter(map(len, records.values())).most_common(1)[0] if records else (0, 0)


def _check_separator(text: str, records: Records, options: Options) -> None:
    width, count = _usual_width(records)
    if width > 1 and count == len(records):
        return
    for sep in ",;\t|":
        other_width, other_count = _usual_width(_records(text, sep, options))
        if other_width > 1 and (width == 1 or (other_count, other_width) > (count, width)):
            raise TableError(f"The columns seem to be separated by {sep!r}. Set sep={sep!r}.")
    if width == 1:
        raise TableError("The file has one column. Set sep to the character between its columns.")


def _make_rectangular(records: Records) -> None:
    """Drop empty fields beyond the header's last, and refuse a title or any other ragged line."""
    filled = {line: sum(map(bool, row)) for line, row in records.items()}
    typical = median_high(filled.values())
    first = next(iter(records))
    if filled[first] <= max(1, typical / 2) and typical > 1:
        header = next(line for line in records if filled[line] > max(1, typical / 2))
        raise TableError(
            f"Line {first}, {max(records[first], key=len)[:60]!r}, looks like a title. If the "
            f"column names are on line {header}, set skiprows={header - 1}."
        )
    width = len(records[first])
    for line, row in records.items():
        if any(cell.count("\n") > 1 and cell.count(",") >= 2 * (width - 1) > 2 for cell in row):
            raise TableError(f"A quotation mark before line {line} has swallowed several rows.")
        if len(row) > width and not any(row[width:]):
            del row[width:]
        if len(row) != width:
            cause = (
                "A separator inside a number or a name needs quotation marks round it; a title "
                "needs skiprows."
                if len(row) > width
                else "Mend the line or, for notes under the table, set skipfooter to their number."
            )
            raise TableError(
                f"Line {line} has {len(row)} fields, but the header has {width}. {cause}"
            )
