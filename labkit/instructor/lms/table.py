"""A CSV that is written back in its own encoding and dialect."""

import csv
import io
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from labkit.common.errors import LabsError

MOST_BYTES = 20 * 2**20
SEPARATORS = ",;\t|"
ENCODINGS = ["utf_8", "utf_16_le", "utf_16_be", "utf_16", "cp1252", "latin_1"]


@dataclass
class Row:
    cells: list[str]
    line: int

    def __getitem__(self, column: int) -> str:
        return self.cells[column].strip() if column < len(self.cells) else ""

    @property
    def headings(self) -> dict[str, int]:
        """The row read as a header: each column by its heading, in lower case."""
        return {self[index].casefold(): index for index in range(len(self.cells))}

    def columns(self, *headings: str) -> list[int]:
        """The columns of those headings that the row has."""
        found = self.headings
        return [found[heading] for heading in headings if heading in found]


class Table:
    def __init__(self, path: Path) -> None:
        import charset_normalizer  # slow to load, and most commands read no sheet

        if not path.is_file():
            raise LabsError(f"{path} does not exist.")
        if path.stat().st_size > MOST_BYTES:
            raise LabsError(f"{path} is larger than {MOST_BYTES // 2**20} MiB, which no sheet of grades is.")
        content = path.read_bytes()
        if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            raise LabsError(f"{path} is a workbook. Save it as CSV first.")
        # Any one-byte code page will do for ids and numbers, and the bytes go back unchanged.
        decoded = charset_normalizer.from_bytes(content, threshold=1, cp_isolation=ENCODINGS).best()
        if decoded is None:
            raise LabsError(f"{path} is not text. Save it as CSV first.")
        self.encoding = "utf_8_sig" if decoded.encoding == "utf_8" and decoded.bom else decoded.encoding
        self.may_misspell = not self.encoding.startswith("utf") and not content.isascii()
        lines = io.StringIO(str(decoded), newline="").readlines()
        self.line_end = lines[0][len(lines[0].rstrip("\r\n")) :] if lines else "\n"
        # The true separator gives the most cells in the widest row, counting only those outside quotes.
        bare = [re.sub(r'"[^"]*"', "", line) for line in lines[:10]]
        self.separator = max(SEPARATORS, key=lambda mark: max((line.count(mark) for line in bare), default=0))
        all_quoted = lines and lines[0].startswith('"') and not bare[0].strip(SEPARATORS + "\r\n")
        self.quoting: Any = csv.QUOTE_ALL if all_quoted else csv.QUOTE_MINIMAL
        reader, self.rows, start = csv.reader(lines, delimiter=self.separator), [], 0
        try:
            for cells in reader:
                self.rows.append(Row(cells, start + 1))
                start = reader.line_num
        except csv.Error as error:
            raise LabsError(f"{path}, line {reader.line_num}: {error}.") from None

    def find_header(self, is_header: Callable[[Row], bool]) -> Row | None:
        """The first row that is the header. A title may stand above it."""
        return next(filter(is_header, self.below(None)[:10]), None)

    def below(self, header: Row | None) -> list[Row]:
        """The rows after a header that hold anything."""
        start = header.line if header else 0
        return [row for row in self.rows if row.line > start and any(map(str.strip, row.cells))]

    def set(self, row: Row, column: int, value: str) -> None:
        row.cells += [""] * (column + 1 - len(row.cells))
        row.cells[column] = value

    def dump(self, rows: list[Row], columns: list[int]) -> bytes:
        text = io.StringIO()
        for row in rows:
            line = io.StringIO()
            csv.writer(line, delimiter=self.separator, quoting=self.quoting).writerow(
                row.cells[at] for at in columns if at < len(row.cells)
            )
            text.write(line.getvalue().removesuffix("\r\n") + self.line_end)
        return text.getvalue().encode(self.encoding)
