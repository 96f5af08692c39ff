"""The rows of a Parquet file, as the JSON that they would be."""

import base64
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, time
from decimal import Decimal
from typing import Any, BinaryIO

from reviewer.formats.readers import limits
from reviewer.formats.readers.files.json_rows import JsonRow
from reviewer.formats.readers.files.rows import Place

_MOST_ROWS_AT_ONCE = 256
_BYTES_AT_ONCE = 200_000_000
_NO_READER = (
    "This is a Parquet file, which needs the extra `parquet`. In reviewer's own folder, run: "
    "pip install '.[parquet]'. Or add it where reviewer is installed: pip install pyarrow"
)


class ParquetRows:
    def __init__(self, file: BinaryIO, place: Place) -> None:
        try:
            import pyarrow.parquet  # type: ignore[import-untyped]
        except ImportError:
            raise place.refusal(_NO_READER) from None
        self._arrow, self._place = pyarrow, place
        with self._reading():
            self._file = pyarrow.parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
            self._groups = [self._file.metadata.row_group(number) for number in range(self._file.num_row_groups)]
            self._check_size([(group.total_byte_size, group.num_rows) for group in self._groups])
            # A value that many rows share is stored once, so the stated sizes may be far too small.
            self._check_size((batch.nbytes, batch.num_rows) for batch in self._batches())

    def __iter__(self) -> Iterator[JsonRow]:
        with self._reading():
            rows = (row for batch in self._batches() for row in self._in_microseconds(batch).to_pylist())
            for number, row in enumerate(rows, 1):
                yield JsonRow(self._place.at(f"row {number}"), {key: _as_json(value) for key, value in row.items()})

    def _batches(self) -> Any:
        """Any one row may be as large as its whole group is stated to be."""
        largest = max((group.total_byte_size for group in self._groups), default=0)
        rows = min(_MOST_ROWS_AT_ONCE, _BYTES_AT_ONCE // (largest + 1) + 1)
        return self._file.iter_batches(rows, use_threads=False)

    def _check_size(self, pieces: Any) -> None:
        total = 0
        for size, rows in pieces:
            total += size
            if total > limits.MAX_FILE_BYTES:
                raise self._place.refusal(limits.too_large("What this unpacks to", limits.MAX_FILE_BYTES))
            if rows and size / rows > limits.MAX_PIECE_BYTES:
                raise self._place.refusal(limits.too_large("What one row of this unpacks to", limits.MAX_PIECE_BYTES))

    def _in_microseconds(self, batch: Any) -> Any:
        """pandas writes nanoseconds, which Python's times cannot hold."""
        arrow = self._arrow

        def coarser(kind: Any) -> Any:
            if arrow.types.is_struct(kind):
                return arrow.struct([field.with_type(coarser(field.type)) for field in kind])
            if arrow.types.is_list(kind):
                return arrow.list_(kind.value_field.with_type(coarser(kind.value_type)))
            return arrow.timestamp("us", kind.tz) if arrow.types.is_timestamp(kind) else kind

        schema = arrow.schema(coarser(arrow.struct(batch.schema)))
        return batch if schema == batch.schema else batch.cast(schema, safe=False)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except MemoryError:
            raise
        except (self._arrow.ArrowException, OSError, ValueError, OverflowError):
            why = "This Parquet file is damaged or cut short. Copy it again, or save it as JSON Lines."
            raise self._place.refusal(why) from None


def _as_json(value: Any) -> Any:
    """Parquet gives an object a null for each field that only its neighbours have, and a map as a list of pairs."""
    if isinstance(value, dict):
        return {key: _as_json(item) for key, item in value.items() if item is not None}
    if isinstance(value, list):
        if value and isinstance(value[0], tuple):
            return {str(key): _as_json(item) for key, item in value}
        return [_as_json(item) for item in value]
    return value if isinstance(value, str | int | float | None) else _plain(value)


def _plain(value: Any) -> str | float:
    if isinstance(value, bytes):
        try:
            return value.decode()
        except UnicodeDecodeError:
            return f"data:application/octet-stream;base64,{base64.b64encode(value).decode()}"
    if isinstance(value, date | time):
        return value.isoformat()
    return float(value) if isinstance(value, Decimal) else str(value)
