"""The job of `trommel components FILE --labels OUT.csv`, with Polars and SciPy.

usage: polars_scipy_components.py FILE [OUT.csv]

FILE has a header and two columns of ids that are not negative.
"""

import json
import sys
import time

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

Integers = NDArray[np.integer]


def encode(sources: Integers, targets: Integers) -> tuple[Integers, Integers, Integers]:
    """The sorted ids and both columns' codes: by a table where ids are dense, which is the faster way."""
    span = int(max(sources.max(), targets.max())) + 1
    if span <= 8 * len(sources):
        occurs = np.zeros(span, dtype=bool)
        occurs[sources] = occurs[targets] = True
        ranks = np.cumsum(occurs, dtype=np.int32) - 1
        return np.flatnonzero(occurs), ranks[sources], ranks[targets]
    ends = pl.DataFrame({"id": np.concatenate([sources, targets])})
    ids = ends.unique().sort("id").with_row_index("code")
    codes = ends.join(ids, on="id", how="left", maintain_order="left")["code"].to_numpy().astype(np.int32)
    return ids["id"].to_numpy(), codes[: len(sources)], codes[len(sources) :]


def main(file: str, labels_file: str | None = None) -> None:
    times = [time.perf_counter()]

    def lap(stage: str) -> None:
        times.append(time.perf_counter())
        print(f"time: {stage:12}{(times[-1] - times[-2]) * 1e3:10.2f} ms", file=sys.stderr)

    table = pl.read_csv(file, columns=[0, 1]).drop_nulls()
    lap("read")
    ids, sources, targets = encode(table.to_series(0).to_numpy(), table.to_series(1).to_numpy())
    lap("encode")
    graph = coo_array((np.ones(len(sources), dtype=bool), (sources, targets)), shape=(len(ids), len(ids)))
    count, labels = connected_components(graph, directed=False)
    largest = int(np.bincount(labels).max())
    lap("components")
    if labels_file is not None:
        result = pl.DataFrame({"vertex": ids, "label": labels})
        result.select("vertex", component=pl.col("vertex").min().over("label")).write_csv(labels_file)
        lap("write")
    print(json.dumps({"vertices": len(ids), "edges": len(sources), "components": int(count), "largest": largest}))


if __name__ == "__main__":
    main(*sys.argv[1:])
