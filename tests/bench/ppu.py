"""Time decoding against Python's json.load of its canonical file, and show how decoding and merging scale."""

import json
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tools"))

from ppu_synthetic import BEGIN, END, Json, Kernel, Owner, Record, site, write_counters, write_timeline  # noqa: E402

METRICS = ["cu__cycles_active.avg", "dram__bytes_read.sum.pct_of_peak_sustained_elapsed"]
INTERVAL = 100


def seconds_of(work: Callable[[], object], runs: int = 3) -> float:
    """The median."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return sorted(times)[runs // 2]


def command(folder: Path, line: str, program: str = "assay-cli") -> Callable[[], subprocess.CompletedProcess[str]]:
    words = [str(ROOT / "build/bin" / program), *line.split()]
    return lambda: subprocess.run(words, cwd=folder, check=True, capture_output=True, text=True)


def write_inputs(folder: Path, owner_count: int, records_each: int, windows: int) -> None:
    dice = random.Random(owner_count)
    kernel = Kernel("benchmark", owner_count)
    duration = windows // len(METRICS) * INTERVAL
    step = duration * 9 // 10 // records_each

    def owner(block: int) -> Owner:
        records: list[Record] = [(0, 0, BEGIN, 0)]
        for index in range(1, records_each - 1):
            records.append((index * step + dice.randrange(step), 1 + (index - 1) // 2 % 7, BEGIN if index % 2 else END, index))
        return Owner(f"block-{block}", "phase timing", block, 0, records + [(records_each * step, 0, END, 0)])

    sites = [site(index, f"phase_{index}", "control", "first to last instruction") for index in range(8)]
    more: Json = {"capture_mode": "fine", "sampling_rationale": "benchmark", "kernel_duration_ns": duration}
    more["analysis"] = {"owner": 0, "window_site_id": 0, "site_ids": list(range(1, 8))}
    write_timeline(folder / "timeline/t", kernel, list(map(owner, range(owner_count))), sites, 1, more)
    packet = {name: [dice.uniform(0, 100) for _ in range(windows // len(METRICS))] for name in METRICS}
    launch: Json = {f"launch__{key}": 1 for key in ("occupancy_blocks_per_cu", "registers_per_thread", "shared_mem_per_block")}
    write_counters(folder / "acu/a", kernel, [packet], INTERVAL, duration, launch)


def bench(folder: Path, owner_count: int, records_each: int, windows: int) -> None:
    write_inputs(folder, owner_count, records_each, windows)
    jobs = {
        "decode": "ppu decode --raw timeline/t.bin --manifest timeline/t.manifest.json"
        " --event-dictionary timeline/t.events.json -o timeline/t",
        "extract": "ppu extract --report acu/a.acurep --raw acu/a.raw.csv --collection acu/a.collection.json -o acu/a",
        "merge": "ppu merge --timeline-receipt timeline/t.receipt.json --acu-metadata acu/a.extract.json -o joint/j",
        "check": "check .",
    }
    times = {name: seconds_of(command(folder, line)) for name, line in jobs.items()}
    times["window"] = seconds_of(command(folder, "--screenshot shot.png --page timeline .", "assay"), 1)
    frames = command(folder, ".", "assay-bench")().stdout if owner_count >= 10_000 else ""
    canonical = folder / "timeline/t.canonical.json"
    yardstick = seconds_of(lambda: json.loads(canonical.read_text()), 1 if owner_count > 5000 else 3)
    records = owner_count * records_each
    print(f"{records:,} records of {owner_count:,} owners, {windows:,} windows; json.load takes {yardstick:.3f} s")
    for name, seconds in times.items():
        print(f"  {name:8}{seconds:8.3f} s{seconds / yardstick:7.2f} x json.load{seconds * 1e9 / records:8.0f} ns a record")
    print(frames, end="")


def main() -> None:
    (ROOT / "build/bench").mkdir(exist_ok=True)
    for size in ((256, 256, 6_000), (2_500, 100, 25_000), (10_000, 100, 100_000)):
        with tempfile.TemporaryDirectory(dir=ROOT / "build/bench") as folder:
            bench(Path(folder), *size)


if __name__ == "__main__":
    main()
