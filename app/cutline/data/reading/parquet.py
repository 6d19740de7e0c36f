"""A Parquet file as CSV text. Arrow writes each number in the shortest spelling that reads back exactly."""

import io
from collections.abc import Iterator
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet

from cutline.data.limits import check_size
from cutline.data.reading.records import LINE_BREAK_IN_CELL
from cutline.data.refusal import Unreadable
from cutline.data.values.arrays import texts_of

CELLS_AT_ONCE = 200_000


def parquet_chunks(file: BinaryIO, name: str) -> Iterator[tuple[bytes, float]]:
    try:
        parquet = pyarrow.parquet.ParquetFile(file, buffer_size=1 << 16, pre_buffer=False)
        rows, done = parquet.metadata.num_rows, 0
        check_size(name, rows, 1.0, 0)
        for batch in parquet.iter_batches(max(1, CELLS_AT_ONCE // max(1, parquet.metadata.num_columns))):
            text = io.BytesIO()
            writable = pa.RecordBatch.from_arrays([_writable(column) for column in batch.columns], batch.schema.names)
            pyarrow.csv.write_csv(writable, text, pyarrow.csv.WriteOptions(include_header=not done))
            done += batch.num_rows
            yield text.getvalue(), done / max(1, rows)
    except MemoryError:
        raise
    except pa.ArrowException as error:
        raise Unreadable(f"{name} is a Parquet file, but damaged or incomplete.") from error


def _writable(column: Any) -> Any:
    if pa.types.is_integer(column.type) or pa.types.is_floating(column.type):
        return column
    try:
        texts = column.cast(pa.string())
    except (pa.ArrowNotImplementedError, pa.ArrowInvalid):  # lists, records and raw bytes
        texts = texts_of(["" if cell is None else str(cell) for cell in column.to_pylist()])
    return pc.replace_substring_regex(texts, "\r\n|\r|\n", LINE_BREAK_IN_CELL)
