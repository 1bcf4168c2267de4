"""Time the importers, a folder of ranks and an SQL grouping, each against the JSON reader in the same run.

Without a trace, a recorded one is repeated to about 500 MB. Inputs are written to build/bench/ranks/, and kept.
"""

import argparse
import json
import multiprocessing
import re
import subprocess
from collections.abc import Callable
from pathlib import Path

from bench import BIN, MIB, ROOT, Cost, measure, repeat_recorded_trace, summary_of
from trace_formats import WRITERS

GROUPING = "SELECT name, count(*), sum(dur) FROM slice GROUP BY name"


def made(path: Path, write: Callable[[Path], object]) -> Path:
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        # In another process, whose memory the measured ones do not inherit.
        writer = multiprocessing.get_context("fork").Process(target=write, args=(path,))
        writer.start()
        writer.join()
    return path


def event_count(trace: Path) -> int:
    """XProf's operators are made from its kernels, so they are not counted."""
    query: list[str | Path] = [BIN / "assay-cli", "trace", "query", "--no-cache", "--json", trace, "SELECT count(*) n FROM slice WHERE category = 'gpu_op'"]
    answers = [json.loads(subprocess.run(command, capture_output=True, check=True).stdout) for command in (summary_of(trace, "--no-cache", "--json"), query)]
    return int(answers[0]["events"] - answers[1]["rows"][0]["n"])


def write_ranks(folder: Path, count: int, collectives: int, copies: int) -> None:
    """Each rank is the recorded trace, `copies` times, with all-reduces added at which the ranks arrive at different times."""
    repeat_recorded_trace(folder.with_suffix(".json"), copies)
    head, events = folder.with_suffix(".json").read_text().split('"traceEvents": [', 1)
    start = int(re.findall(r'"ts": (\d+)', events + '"ts": 1000')[0])
    args = f'"Collective name":"allreduce","Process Group Name":"0","Group size":{count},"dtype":"Float","stream":20,"correlation":0'
    folder.mkdir()
    for rank in range(count):
        added = ""
        for index in range(collectives):
            wait = (rank * 7919 + index * 104_729) % 50 + 50 * (rank != count // 3)
            times = f'"ts":{start + 200 * index + 100 - wait},"dur":{wait + 30}'
            sizes = f'"In msg nelems":{1024 << index % 12},"Out msg nelems":{1024 << index % 12}'
            added += f'{{"ph":"X","cat":"kernel","name":"ncclDevKernel_AllReduce","pid":0,"tid":20,{times},"args":{{{args},{sizes}}}}},\n'
        info = f'"distributedInfo": {{"rank": {rank}, "world_size": {count}}},'
        (folder / f"rank{rank}.json").write_text(f'{head}{info}"traceEvents": [{added if copies else added[:-2]}{events}')


def show(name: str, cost: Cost, figure: str) -> None:
    print(f"{name:<24}{cost.seconds:7.3f} s{cost.peak_bytes / MIB:7.0f} MiB  {figure}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trace", nargs="?", type=Path, help="Kineto JSON, for the reader that the others are held against")
    parser.add_argument("--launches", type=int, default=500_000)
    parser.add_argument("--ranks", nargs="*", default=["8x100x50", "128x100x5", "1024x100x1", "16384x100x0"], metavar="RANKSxCOLLECTIVESxCOPIES")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--folder", type=Path, default=ROOT / "build/bench/ranks")
    options = parser.parse_args()

    recorded = made(options.folder / "kineto.json", lambda path: repeat_recorded_trace(path, 270))
    trace = options.trace or recorded
    load = measure(summary_of(trace, "--no-cache"), options.runs)
    events_per_second = event_count(trace) / load.seconds
    show("Kineto JSON", load, f"{events_per_second / 1e6:.2f} M events/s")

    query = measure([BIN / "assay-cli", "trace", "query", "--no-cache", trace, GROUPING], options.runs)
    show("Load and group by name", query, f"grouping takes {query.seconds / load.seconds - 1:.2f} of the load's time")

    for name, (title, write) in WRITERS.items() if options.launches else []:
        path = made(options.folder / str(options.launches) / name, lambda path: write(path, options.launches))
        cost = measure(summary_of(path, "--no-cache"), options.runs)
        show(title, cost, f"{event_count(path) / cost.seconds / events_per_second:.2f} of JSON's events per second")

    # The ranks are held against one file of the same events.
    alone = measure(summary_of(recorded, "--no-cache"), options.runs)
    bytes_per_second = recorded.stat().st_size / alone.seconds
    show("The ranks' trace, as one", alone, f"{bytes_per_second / 1e9:.2f} GB/s")
    for shape in options.ranks:
        count, collectives, copies = map(int, shape.split("x"))
        folder = made(options.folder / shape, lambda path: write_ranks(path, count, collectives, copies))
        cost = measure([BIN / "assay-cli", "trace", "ranks", "--no-cache", folder, "-o", options.folder / "sheets"], options.runs)
        size = sum(file.stat().st_size for file in folder.iterdir())
        show(f"{count} ranks, {size / 1e6:.0f} MB", cost, f"{size / cost.seconds / bytes_per_second:.2f} of one file's bytes per second")


if __name__ == "__main__":
    main()
