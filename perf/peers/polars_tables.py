"""Times Polars on the work of the table_sort and table_join benchmarks.

Run those first: they leave their tables in their data folder. As there, freeing a result is not timed.
Set POLARS_MAX_THREADS to the benchmarks' OMP_NUM_THREADS.
"""

import argparse
import os
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Literal

import polars as pl

SCHEMA = {"row": pl.Int32, "id": pl.Int64, "code": pl.String, "kind": pl.Int32, "word": pl.String, "value": pl.Float64}

# Each key, and whether it descends.
SORTS = {"int": {"id": False}, "string": {"code": False}, "three": {"kind": False, "word": True, "value": False}}

# The right table, the key and the kind of join.
JOINS: dict[str, tuple[str, str, Literal["inner", "left"]]] = {
    "int": ("unique", "id", "inner"),
    "string": ("unique", "code", "inner"),
    "left": ("unique", "id", "left"),
    "duplicates": ("duplicates", "id", "inner"),
}

Work = Callable[[], pl.DataFrame]


def time_once(work: Work) -> float:
    start = time.perf_counter()
    _kept_until_timed = work()
    return time.perf_counter() - start


def report(name: str, work: Work, runs: int) -> None:
    rows = work().height
    seconds = statistics.median(time_once(work) for _ in range(runs))
    print(f"{name:32} {seconds * 1e3:10.2f} ms {rows:>10} rows", flush=True)


def main() -> None:
    folder = os.environ.get("TROMMEL_BENCH_DATA", Path(tempfile.gettempdir()) / "trommel")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, default=folder)
    parser.add_argument("--scale", default=os.environ.get("TROMMEL_BENCH_SCALE", "24"))
    parser.add_argument("--runs", type=int, default=3, help="after one to warm up; the median is printed")
    arguments = parser.parse_args()
    tables = {
        name: pl.read_csv(arguments.folder / f"table-{name}-{arguments.scale}.csv", schema=SCHEMA).rechunk()
        for name in ("long", "unique", "duplicates")
    }
    print(f"Polars {pl.__version__}, {pl.thread_pool_size()} threads")
    for name, keys in SORTS.items():
        sort = partial(
            tables["long"].sort, list(keys), descending=list(keys.values()), maintain_order=True, nulls_last=True
        )
        report(f"table_sort/{name}", sort, arguments.runs)
    for name, (right, key, how) in JOINS.items():
        join = partial(tables["long"].join, tables[right], on=key, how=how)
        report(f"table_join/{name}/unordered", join, arguments.runs)
        report(f"table_join/{name}/ordered", partial(join, maintain_order="left_right"), arguments.runs)


if __name__ == "__main__":
    main()
