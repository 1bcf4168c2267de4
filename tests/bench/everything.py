"""Time each command and each page, on the example and on inputs of about ten times the usual size.

The large inputs are synthetic, and are kept in build/bench/everything/. `ppu measure` only runs other programs and is
left out, as is `llk review done`, which needs a whole review. `llk extract` has its own benchmark.
"""

import argparse
import hashlib
import json
import os
import shlex
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path

import llk
import ppu
import spill
from bench import BIN, MIB, ROOT, measure, repeat_recorded_trace, run_once
from ranks import made, write_ranks

SCRATCH = ROOT / "build/bench/everything"
LLK = "llk/facts.wormhole.jsonl"
REVIEW = "llk/review.wormhole.json"
PLAN = "plan/Linear_dist_op_plan.md"
ANSWERED = "out/Linear_dist_op_plan.md"
SITE = "tt_llk_copy_000000/llk_lib/llk_pack_tile.h"
CHECKOUTS = " ".join(f"--{name} {shlex.quote(str(ROOT / 'tests/data/plan/checkouts'))}" for name in ("mindspore", "pytorch"))
DRAM_READS = "/metric_summaries/packet_1:dram__bytes_read.sum.pct_of_peak_sustained_elapsed/time_weighted_mean"
FACTS_OF_LAUNCH = "kernel-name kernel-specialization workload-identity runtime cache-policy clock-configuration rationale passed-check"
FACTS_OF_ROW = "question finding decision-impact invalidation-condition control-pipeline-identity"
#: In order, as some use what others write. A word of LATER stands for what is known only by then.
COMMANDS = f"""
trace summary a.json
trace table a.json unified_perf_summary
trace query a.json 'SELECT name, sum(dur) FROM kernels GROUP BY name'
trace excerpt a.json --step 1 -o out/step.json
trace diff a.json b.json
trace report a.json -o out/report --platform H100
trace report a.json --compare b.json -o out/compared --platform H100
check out/report
export out/report -o out/report.html
check out/report.html
trace ranks ranks -o out/sheets
export ranks -o out/ranks.html
ppu decode --raw ppu/timeline/t.bin --manifest ppu/timeline/t.manifest.json --event-dictionary ppu/timeline/t.events.json -o ppu/timeline/t
ppu extract --report ppu/acu/a.acurep --raw ppu/acu/a.raw.csv --collection ppu/acu/a.collection.json -o ppu/acu/a
ppu merge --timeline-receipt ppu/timeline/t.receipt.json --acu-metadata ppu/acu/a.extract.json -o ppu/joint/j
ppu compare-acu --incumbent ppu/acu/a.extract.json --candidate ppu/acu/a.extract.json -o out/compare.json
ppu manifest --raw out/t.bin --kernel out/kernel.txt --source out/probed.txt --kernel-duration-ns 1e9 --device 0 -o out/m {" ".join(f"--{name} x" for name in FACTS_OF_LAUNCH.split())}
ppu critical-path --plan chunk.plan.json --capture ppu/timeline/t.receipt.json -o out/path.json
ppu seal-calibration --spec example/calibration/spec.json -o out/sealed.json
ppu envelope --current example/acu/attempt-2/profile.extract.json --calibration out/sealed.json --kind bandwidth --current-pointer {DRAM_READS} --bound-name best_reads -o out/envelope.json
ppu journal add --evidence ppu/timeline/t.receipt.json --journal out/journal.json --workspace . {" ".join(f"--{name} x" for name in FACTS_OF_ROW.split())}
ppu journal store --journal out/journal.json --workspace . --memory-version 1
ppu journal reuse out/journal.json
ppu show ppu
export ppu -o out/ppu.html
llk audit {LLK} --arch wormhole --source llk/source -o llk/audit.wormhole.json
llk review start llk/audit.wormhole.json
llk review proceed {REVIEW} --have isa-path=yes
llk review bound {REVIEW} --text Benchmark
llk review verdict {REVIEW} UNCERTAIN --site {SITE}:8 --class mmio-race --text x --by author
llk review verify {REVIEW} ENTRY --by checker
llk review escalate {REVIEW} ENTRY RACE --text x
llk review annotate {REVIEW} ENTRY --text x --cite {SITE}:8
llk review confirm {REVIEW} JOIN
llk review seam {REVIEW} 'S01|||cfg:1' no-authority --text x
llk review emergent {REVIEW} 'S01|||cfg:1' --target ENTRY --link mmio-race,{SITE}:8,cfg:1,x --link cfg-word-overlap,{SITE}:9,cfg:1,y --fix x --text x --cite {SITE}:8
llk review mark {REVIEW} audited {SITE}
llk review close {REVIEW} instruction-latency --reopen
llk review merge {REVIEW} {REVIEW}
llk review start llk/audit.wormhole.json --prior {REVIEW} --have isa-path=yes -o out/second.json
llk reconcile out/second.json
llk across {REVIEW}
llk registry neutral_calls benchmark_call --registry out/registry.json
llk show {REVIEW}
llk drift {REVIEW}
llk diff llk/audit.wormhole.json llk/audit.wormhole.json
llk sarif llk/audit.wormhole.json -o out/llk.sarif
check {REVIEW}
export {REVIEW} -o out/llk.html
plan derive case.json --layout 'S(0),S(1)' --layout 'R,S(0)'
plan enumerate case.json --mesh 2x2x2
plan prove case.json --layout 'S(0),S(1)' --layout 'R,S(0)' --claim 'S(0),P(sum)'
plan search cum {CHECKOUTS}
plan signature torch.cumsum {CHECKOUTS}
plan draft torch.matmul -o out --force
plan add {ANSWERED} --mesh 2x2 --layout 'S(0),R' --layout 'R,R' --layout 'R,R'
plan confirm {ANSWERED} --by owner --hash HASH
plan gate {ANSWERED}
export {PLAN} -o out/plan.html
spill read launches.csv
spill new empty -o out/mine
spill add out/mine LOGS --knob maxrregcount --block 256
spill new mb1 -o out/caps --arch sm_90
spill run out/caps --dry-run
spill capsule new out/capsule.yaml --name Benchmark
spill capsule add out/capsule.yaml source id=SWEEP kind=study title=Sweep url=../study/study.json
check out/capsule.yaml
spill analyze study
spill bundle study -o out/study.tar.zst
check out/study.tar.zst
export study -o out/study.html
"""
LATER: dict[str, Callable[[], list[str]]] = {
    "ENTRY": lambda: [json.loads(Path(REVIEW).read_text())["entries"][-1]["id"]],
    "JOIN": lambda: [json.loads(Path(REVIEW).read_text())["join"][-1]["id"]],
    "HASH": lambda: [hashlib.sha256(Path(ANSWERED).read_bytes()).hexdigest()],
    "LOGS": lambda: sorted(map(str, Path("study").glob("*.log"))),
}
TINY_COMMANDS = ["--version", "trace platforms", "explain M04", "ppu route", "plan operators", "plan checkouts", "spill tools", "spill occupancy --arch sm_90 --regs 72 --block 256"]
OPENED = ["a.json", "out/report", "ranks", "ppu", REVIEW, PLAN, "launches.csv", "study"]


def write_inputs(folder: Path, scale: int) -> None:
    """At scale 10, each is of a usual size."""
    (folder / "llk").mkdir(parents=True)
    repeat_recorded_trace(folder / "a.json", 3 * scale - 2)
    os.link(folder / "a.json", folder / "b.json")
    write_ranks(folder / "ranks", max(2, 5 * scale), 100, 1)
    ppu.write_inputs(folder / "ppu", 25 * scale, 100, 600 * scale)
    shutil.copytree(ROOT / "resources/example/ppu", folder / "example")
    parts = [{"site_id": site, "name": f"phase_{site}"} for site in range(8)]
    (folder / "chunk.plan.json").write_text(json.dumps({"schema": "ppu-critical-path-plan/v2", "parent": parts[0], "components": parts[1:]}))
    facts = (llk.EXAMPLE / "second/facts.wormhole.jsonl").read_text()
    (folder / LLK).write_text("".join(facts.replace(llk.TREE, f"tt_llk_copy_{copy:06}") for copy in range(3 * scale)))
    shutil.copytree(llk.EXAMPLE / "source" / llk.TREE, folder / "llk/source/tt_llk_copy_000000")
    shutil.copy(llk.EXAMPLE / "second/defines.wormhole.tsv", folder / "llk")
    shutil.copytree(ROOT / "resources/example/plan", folder / "plan")
    side = 8 * round(scale**0.5)
    (folder / "case.json").write_text(json.dumps({"op": "matmul", "inputs": [{"shape": [side, side], "map": [[], []]}] * 2, "mesh": {"shape": [2, 2], "names": ["dp", "tp"]}}))
    rows = (row for row, _ in zip(spill.export_rows("raw", 1000), range(2 + 20 * scale)))
    (folder / "launches.csv").write_text("".join('"' + '","'.join(row) + '"\n' for row in rows))
    spill.write_study(folder / "study", 2 * scale)


def time_commands(folder: Path) -> dict[str, str]:
    os.chdir(folder)
    for stale in ("out", "memory", "ppu/joint"):
        shutil.rmtree(stale, ignore_errors=True)
    Path(REVIEW).unlink(missing_ok=True)
    Path("out").mkdir()
    for name in ("ppu/timeline/t.bin", "ppu/timeline/kernel.txt", "ppu/timeline/probed.txt"):
        shutil.copy(name, "out")
    Path(ANSWERED).write_text(Path(PLAN).read_text().replace("[待确认]", "Ascend"))
    for file in filter(Path.is_file, Path().rglob("*")):  # into the page cache
        run_once(["cat", file])
    figures = {}
    for line in COMMANDS.strip().splitlines():
        words = [each for word in shlex.split(line) for each in (LATER[word]() if word in LATER else [word])]
        cost = run_once([BIN / "assay-cli", "--no-cache", *words])
        figures[line] = f"{1000 * cost.seconds:8.0f} ms{cost.peak_bytes / MIB:6.0f} MiB"
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=int, default=100, help="of the large inputs; 10 is a usual size")
    scales = [1, parser.parse_args().scale]
    folders = [made(SCRATCH / str(scale), lambda path: write_inputs(path, scale)) for scale in scales]
    os.environ["XDG_CONFIG_HOME"] = str(SCRATCH / "config")

    idle = measure(["true"], 21).seconds
    for line in TINY_COMMANDS:
        print(f"{line:<62}{1000 * (measure([BIN / 'assay-cli', *line.split()], 21).seconds - idle):8.1f} ms over true")
    start = measure([BIN / "assay", "--screenshot", SCRATCH / "start.png"], 5)
    print(f"{'The start page, drawn and saved as a picture':<62}{1000 * start.seconds:8.0f} ms\n")

    small, large = map(time_commands, folders)
    for line in small:
        print(f"{line[:60]:<62}{small[line]}{large[line]}")
    for path in OPENED:
        for folder in folders:
            print(f"\n{path}, at scale {folder.name}", flush=True)
            subprocess.run([BIN / "assay-pages-bench", folder / path], check=True)


if __name__ == "__main__":
    main()
