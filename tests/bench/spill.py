"""Time spill analyses: ncu exports beside Python's csv module, and studies of growing size.

The inputs are synthetic, and are made in build/bench/spill/.
"""

import csv
import json
import os
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CLI = ROOT / "build/bin/assay-cli"
SCRATCH = ROOT / "build/bench/spill"
EXPORT_BYTES = 200_000_000
RUNS = 3

LAUNCH_COLUMNS = ["ID", "Process ID", "Process Name", "Kernel Name", "Block Size", "Grid Size", "CC"]
KEYS = [
    ("launch__registers_per_thread", "register/thread"),
    ("gpu__time_duration.sum", "us"),
    ("launch__shared_mem_per_block_static", "byte/block"),
    ("derived__local_spilling_requests", ""),
    ("sass__inst_executed_local_loads", "inst"),
    ("sass__inst_executed_local_stores", "inst"),
]


def export_rows(page: str, metric_count: int) -> Iterator[list[str]]:
    """As in real exports, about half the values are short integers and the rest are grouped or have decimals."""
    chance = random.Random(1)
    metrics = KEYS + [(f"sm__counter_{number}.avg.per_second", "inst") for number in range(metric_count - len(KEYS))]
    values = [
        chance.choice(["0", str(chance.randrange(64)), f"{chance.randrange(10**8):,}", f"{chance.random() * 5000:,.2f}"])
        for _ in range(50_000)
    ]
    if page == "raw":
        yield LAUNCH_COLUMNS + [name for name, _ in metrics]
        yield [""] * len(LAUNCH_COLUMNS) + [unit for _, unit in metrics]
    else:
        yield LAUNCH_COLUMNS + ["Section Name", "Metric Name", "Metric Unit", "Metric Value"]
    for launch in range(10**9):
        name = f"void gemm<(int){launch % 300}, float>(const float *, float *, int)"
        start = [str(launch), "4242", "python3", name, "(256, 1, 1)", "(1184, 1, 1)", "9.0"]
        first = chance.randrange(len(values) - metric_count)
        cells = [str(32 + launch % 300 // 2), *values[first : first + metric_count - 1]]
        if page == "raw":
            yield start + cells
        else:
            yield from (start + ["Command line profiler metrics", *metric, cell] for metric, cell in zip(metrics, cells))


def make_export(page: str, metric_count: int) -> Path:
    path = SCRATCH / f"{page}-{metric_count}.csv"
    if not path.exists():
        with path.open("w") as out:
            size = 0
            for row in export_rows(page, metric_count):
                size += out.write('"' + '","'.join(row) + '"\n')
                if size >= EXPORT_BYTES:
                    break
    return path


def write_study(folder: Path, count: int) -> Path:
    """One sweep over all the variants, each with a log and 1,000 timings, and a pair for every two."""
    chance = random.Random(count)
    folder.mkdir(exist_ok=True)
    variants = []
    for number in range(count):
        spill = 4 * max(0, number - count // 2)
        (folder / f"{number}.log").write_text(
            "ptxas info    : Compiling entry function 'k' for 'sm_90'\nptxas info    : Function properties for k\n"
            f"    {spill} bytes stack frame, {spill} bytes spill stores, {spill} bytes spill loads\n"
            f"ptxas info    : Used {32 + number % 200} registers\n"
        )
        timings = [round((100 + number % 40) * chance.lognormvariate(0, 0.01), 4) for _ in range(1000)]
        variants.append({"id": f"v{number}", "knobs": {"n": number}, "files": {"ptxas": f"{number}.log"}, "timings_us": timings})
    check = {"kind": "bitwise", "mismatches": 0}
    study = {
        "schema": "assay.spill-study/1",
        "name": "bench",
        "environment": {"arch": "sm_90", "gpu": "synthetic", "cuda": "13.0", "driver": "580", "clocks": "locked", "bare_metal": True},
        "defaults": {"kernel": "k", "workload": "w", "backend": "cuda", "block": 256, "warmup": 9, "check": check},
        "variants": variants,
        "sweeps": [{"id": "all", "knob": "n", "variants": [f"v{number}" for number in range(count)]}],
        "pairs": [{"id": f"p{at}", "factor": "n", "a": f"v{at}", "b": f"v{at + 1}"} for at in range(0, count, 2)],
    }
    (folder / "study.json").write_text(json.dumps(study))
    return folder


def seconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(RUNS):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def measure(*arguments: str | Path) -> tuple[float, float]:
    """Seconds and peak MiB of the whole command."""
    peaks = []

    def run() -> None:
        child = subprocess.Popen([CLI, "spill", *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        if status != 0:
            sys.exit(f"bench: spill {' '.join(map(str, arguments))} failed")
        peaks.append(usage.ru_maxrss / 1024)

    return seconds(run), max(peaks)


def iterate(path: Path) -> None:
    with path.open(newline="", encoding="utf-8") as text:
        for _ in csv.reader(text):
            pass


def main() -> None:
    SCRATCH.mkdir(parents=True, exist_ok=True)
    given = [Path(name) for name in sys.argv[1:]]
    for path in given or [make_export("raw", 1000), make_export("raw", 12), make_export("details", 100)]:
        ours, peak = measure("read", path)
        theirs = seconds(lambda: iterate(path))
        print(f"{path.name:<18}{ours:6.2f} s {peak:5.0f} MiB   csv module {theirs:5.2f} s   {theirs / ours:4.1f}x")
    for count in [] if given else [256, 512, 1024]:
        ours, peak = measure("analyze", write_study(SCRATCH / f"study-{count}", count))
        print(f"{count:>4} variants     {ours:6.2f} s {peak:5.0f} MiB   {1000 * ours / count:.2f} ms a variant")


if __name__ == "__main__":
    main()
