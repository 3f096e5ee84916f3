"""Times Polars, pyarrow and DuckDB, whichever are installed, reading cached CSV files into typed columns.

Each infers its types, dates included. As in the csv benchmarks, freeing the table is not timed.
"""

import argparse
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path


@dataclass(frozen=True)
class Job:
    file: Path
    delimiter: str
    has_header: bool
    skip_rows: int


# The row count, and whatever keeps the table alive.
Result = tuple[int, object]


def with_polars(job: Job) -> Result:
    table = import_module("polars").read_csv(
        job.file, separator=job.delimiter, has_header=job.has_header, skip_lines=job.skip_rows, try_parse_dates=True
    )
    return table.height, table


def with_pyarrow(job: Job) -> Result:
    csv = import_module("pyarrow.csv")
    # Allowing line breaks in values slows it, so it is told of them only where the first lines show one.
    with job.file.open("rb") as text:
        has_line_breaks = any(line.count(b'"') % 2 for line in text.readlines(10_000))
    table = csv.read_csv(
        job.file,
        csv.ReadOptions(skip_rows=job.skip_rows, autogenerate_column_names=not job.has_header),
        csv.ParseOptions(delimiter=job.delimiter, newlines_in_values=has_line_breaks),
    )
    return table.num_rows, table


def with_duckdb(job: Job) -> Result:
    database = import_module("duckdb").connect()
    query = "create table t as from read_csv(?, delim = ?, header = ?, skip = ?)"
    (rows,) = database.execute(query, [str(job.file), job.delimiter, job.has_header, job.skip_rows]).fetchone()
    return rows, database


PEERS = {"polars": with_polars, "pyarrow": with_pyarrow, "duckdb": with_duckdb}


def time_once(read: Callable[[Job], Result], job: Job) -> float:
    start = time.perf_counter()
    _kept_until_timed = read(job)
    return time.perf_counter() - start


def measure(read: Callable[[Job], Result], job: Job, runs: int) -> str:
    try:
        rows = read(job)[0]
    except Exception as refusal:  # noqa: BLE001 - each peer has errors of its own
        return f"refused: {str(refusal).splitlines()[0]}"
    seconds = statistics.median(time_once(read, job) for _ in range(runs))
    return f"{rows:>10} rows {seconds * 1e3:10.3f} ms {job.file.stat().st_size / seconds / 1e9:7.3f} GB/s"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--delimiter", default=",")
    parser.add_argument("--no-header", action="store_true")
    parser.add_argument("--skip-rows", type=int, default=0)
    parser.add_argument("--runs", type=int, default=5, help="after one to warm up; the median is printed")
    arguments = parser.parse_args()
    for file in arguments.files:
        job = Job(file, arguments.delimiter, not arguments.no_header, arguments.skip_rows)
        for name, read in PEERS.items():
            outcome = measure(read, job, arguments.runs) if find_spec(name) else "not installed"
            print(f"{file.name:28} {name:8} {outcome}", flush=True)


if __name__ == "__main__":
    main()
