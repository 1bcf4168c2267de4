"""Write resources/example/ppu: synthetic captures of a staged GEMM, taken through every step by assay-cli."""

import json
import random
import shutil
import subprocess
import tempfile
from pathlib import Path

from ppu_synthetic import BEGIN, COUNTER, END, ENVIRONMENT, INSTANT, WORKLOAD
from ppu_synthetic import Json, Kernel, Owner, Record, site, write_counters, write_json, write_timeline

ROOT = Path(__file__).resolve().parent.parent
STUDY = ROOT / "resources/example/ppu"
INCUMBENT = Kernel("tile=128x128;stages=2", 64)
CANDIDATE = Kernel("tile=128x128;stages=3", 64)
TENSOR = "cu__inst_executed_pipe_tensor_fp8.avg.pct_of_peak_sustained_active"
READS = "dram__bytes_read.sum.pct_of_peak_sustained_elapsed"
INTERVAL, CHUNKS = 2000, 4

MAIN, CHUNK, FREE, ISSUE, WAIT, LOAD, MMA, STAGES, STORED = range(1, 10)
SITES = [
    site(MAIN, "main_loop", "control", "the first chunk to the last"),
    site(CHUNK, "k_chunk", "control", "one turn of the loop"),
    site(FREE, "stage_free_wait", "barrier", "until a stage may be overwritten"),
    site(ISSUE, "copy_issue", "global_to_shared", "the copies are issued, not finished"),
    site(WAIT, "stage_ready_wait", "barrier", "until a stage may be read"),
    site(LOAD, "fragment_load", "global_to_shared", "shared memory to registers"),
    site(MMA, "mma", "tensor", "the first multiply to the last"),
    site(STAGES, "stages_in_flight", "control", "after each issue", "counter"),
    site(STORED, "tile_stored", "control", "after the last store", "instant"),
]


def ppu(*words: object) -> None:
    subprocess.run([ROOT / "build/bin/assay-cli", "ppu", *map(str, words)], cwd=STUDY, check=True)


def span(site_id: int, start: int, length: int) -> list[Record]:
    return [(start, site_id, BEGIN, 0), (start + length, site_id, END, 0)]


def owner_of(dice: random.Random, block: int, loads: bool) -> Owner:
    def about(length: int) -> int:
        return round(length * dice.uniform(0.96, 1.04) * (1 + block / 1200))

    chunks: list[Record] = []
    now = 0
    for chunk in range(CHUNKS):
        wait = about(5200 if chunk == 0 else 2300)
        if loads:
            wait, issue = about(300 if chunk == 0 else 8600), about(2100)
            inner = span(FREE, now + 60, wait) + span(ISSUE, now + wait + 240, issue)
            inner.append((now + wait + issue + 260, STAGES, COUNTER, min(chunk + 1, 3)))
            length = wait + issue + 420
        else:
            load, mma = about(2600), about(7000)
            inner = span(WAIT, now + 80, wait) + span(LOAD, now + wait + 160, load) + span(MMA, now + wait + 1300, mma)
            length = wait + mma + 1480
        chunks += span(CHUNK, now + 20, length) + inner
        now += length + 40
    records = span(MAIN, 0, now) + chunks + ([] if loads else [(now + about(900), STORED, INSTANT, 0)])
    role, purpose = ("loader", "issues the copies") if loads else ("math", "multiplies")
    return Owner(f"{role}-b{block}", purpose, block, 0 if loads else 128, records)


def collect_counters(attempt: int, kernel: Kernel, duration: int, busy: float, launch: Json) -> str:
    dice = random.Random(attempt)
    count = duration // INTERVAL

    def wave(level: float, fill: float, dip: float, drain: float) -> list[float]:
        levels = [fill if at < 3 else drain if at == count - 1 else dip if at % 5 == 3 else level for at in range(count)]
        return [round(each * dice.uniform(0.95, 1.05), 2) for each in levels]

    packets: list[dict[str, list[float]]] = [
        {TENSOR: wave(busy, 4, busy / 2, 9), "cu__inst_executed.avg.pct_of_peak_sustained_elapsed": wave(19, 6, 13, 11)},
        {READS: wave(27, 58, 33, 2), "dram__bytes_write.sum.pct_of_peak_sustained_elapsed": wave(0.4, 0.2, 0.4, 31)},
        {
            "kvd__requests_hit_rate.pct": wave(62, 18, 55, 100),
            "kvd__requests_load_pipe_lsu.sum": [round(each) for each in wave(3100, 5200, 3300, 0)],
            "kvd__requests_store_pipe_lsu.sum": [round(each) for each in wave(40, 12, 40, 0)],
        },
    ]
    prefix = f"acu/attempt-{attempt}/profile"
    write_counters(STUDY / prefix, kernel, packets, INTERVAL, duration, launch)
    ppu("extract", "--report", f"{prefix}.acurep", "--raw", f"{prefix}.raw.csv",
        "--collection", f"{prefix}.collection.json", "-o", prefix)  # fmt: skip
    return f"{prefix}.extract.json"


def record_timeline(attempt: int) -> str:
    dice = random.Random(attempt)
    owners = [owner_of(dice, block, loads) for block in (0, 37) for loads in (True, False)]
    prefix = f"timeline/attempt-{attempt}/fine.timeline"
    more: Json = {
        "capture_mode": "fine",
        "sampling_rationale": "Synthetic. Splits the main loop of an early block and a late one.",
        "kernel_duration_ns": 50_600 + attempt * 60,
        "analysis": {"owner": 3, "window_site_id": MAIN, "site_ids": [WAIT, LOAD, MMA]},
    }
    write_timeline(STUDY / prefix, CANDIDATE, owners, SITES, attempt, more)
    ppu("decode", "--raw", f"{prefix}.bin", "--manifest", f"{prefix}.manifest.json",
        "--event-dictionary", f"{prefix}.events.json", "-o", prefix)  # fmt: skip
    return f"{prefix}.receipt.json"


def measure_probes() -> None:
    """Each build is a script that prints its next sample."""
    shared = {"workload_identity": WORKLOAD, "warmup": 10, "iterations": 100, "kernel_sha256": CANDIDATE.sha256}
    sample = shared | ENVIRONMENT | {"correctness": "passed", "synchronized": True, "allocation_identity": "synthetic"}
    dice = random.Random(0)
    with tempfile.TemporaryDirectory() as folder:
        for build, latency in (("clean", 0.05), ("probed", 0.0507), ("dense", 0.0514)):
            samples = [sample | {"latency_ms": round(latency * dice.uniform(0.997, 1.003), 6)} for _ in range(8)]
            Path(folder, build).write_text("".join(f"__PPU_TIMELINE_SAMPLE__={json.dumps(each)}\n" for each in samples))
        for name, builds in (("a-b", ("clean", "probed")), ("b-c", ("probed", "dense"))):
            first, second = (json.dumps(["sed", "-i", "-e", "1{w /dev/stdout", "-e", "d}", build]) for build in builds)
            ppu("measure", "--baseline-command", first, "--instrumented-command", second, "--folder", folder,
                "--workload-identity", WORKLOAD, "--warmup", 10, "--iterations", 100, "--max-relative-change", 0.03,
                "-o", f"timeline/attempt-2/probes.{name}.json")  # fmt: skip


def work_out_headroom(current: str) -> None:
    write_json(STUDY / "calibration/bench.json", {"tensor": 92.5, "reads": 84.0})
    bounds = {"tensor": ("compute", f"packet_0:{TENSOR}"), "reads": ("bandwidth", f"packet_1:{READS}")}
    common = {"unit": "percent", "direction": "higher_is_better", "source_artifact": 0}
    spec: Json = {
        "schema": "ppu-calibration-spec/v1",
        "identity": ENVIRONMENT,
        "source_artifacts": [{"path": "bench.json", "identity": "synthetic microbenchmarks"}],
        "measurements": {f"best_{key}": {"kind": kind, "json_pointer": f"/{key}"} | common for key, (kind, _) in bounds.items()},
    }
    write_json(STUDY / "calibration/spec.json", spec)
    ppu("seal-calibration", "--spec", "calibration/spec.json", "-o", "calibration/sealed.json")
    for key, (kind, stream) in bounds.items():
        ppu("envelope", "--current", current, "--calibration", "calibration/sealed.json", "--kind", kind,
            "--current-pointer", f"/metric_summaries/{stream}/time_weighted_mean", "--bound-name", f"best_{key}",
            "-o", f"reports/{kind}.envelope.json")  # fmt: skip


def keep(evidence: str, question: str, finding: str, decision: str, condition: str) -> None:
    ppu("journal", "add", "--journal", "journal.json", "--evidence", evidence, "--question", question,
        "--finding", finding, "--decision-impact", decision, "--invalidation-condition", condition,
        "--control-pipeline-identity", "one loader warp, three stages, one wait a chunk")  # fmt: skip


def main() -> None:
    shutil.rmtree(STUDY, ignore_errors=True)
    columns = ("launch__occupancy_blocks_per_cu", "launch__registers_per_thread", "launch__shared_mem_per_block")
    before = collect_counters(1, INCUMBENT, 58_000, 55, dict(zip(columns, (2, 144, 98_304))))
    after = collect_counters(2, CANDIDATE, 50_000, 67, dict(zip(columns, (1, 160, 147_456))))
    ppu("compare-acu", "--incumbent", before, "--candidate", after, "-o", "reports/compare.json")
    work_out_headroom(after)

    receipts = [record_timeline(attempt) for attempt in (1, 2)]
    measure_probes()
    planned = [{"site_id": each["site_id"], "name": each["name"]} for each in SITES]
    plan: Json = {"schema": "ppu-critical-path-plan/v2", "parent": planned[1], "components": planned[2:7]}
    write_json(STUDY / "reports/chunk.plan.json", plan | {"stability": {"material_relative_spread": 0.1}})
    ppu("critical-path", "--plan", "reports/chunk.plan.json", "--capture", *receipts, "-o", "reports/chunk.report.json")
    ppu("merge", "--timeline-receipt", receipts[1], "--acu-metadata", after, "-o", "joint/attempt-1/fine.joint",
        "--perturbation", "timeline/attempt-2/probes.a-b.json",
        "--density-sensitivity", "timeline/attempt-2/probes.b-c.json")  # fmt: skip

    keep("reports/bandwidth.envelope.json", "Is the kernel limited by DRAM?",
         "Reads stay at about a third of what the device can do.", "Do not work on bandwidth.",
         "the tile shape or the workload changes")  # fmt: skip
    keep("reports/chunk.report.json", "Where does a chunk's time go?",
         "The math warps still wait for their stage in every chunk.", "Try issuing the next copy one chunk earlier.",
         "a wait or a barrier moves")  # fmt: skip


if __name__ == "__main__":
    main()
