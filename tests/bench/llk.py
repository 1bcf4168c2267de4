"""Time the LLK audit beside Python's json, and extraction beside one plain libclang parse of each header.

By default both use the synthetic example, whose headers include too little to show what extraction saves. For real
figures, give a tt-llk checkout and its Wormhole hardware folder. Scratch files go to build/bench/llk/.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from bench import BIN, MIB, ROOT, measure, run_once

SCRATCH = ROOT / "build/bench/llk"
EXAMPLE = ROOT / "resources/example/llk"
TREE = "tt_llk_wormhole_b0"
#: 100 times the facts of the real Wormhole tree.
FACTS = 520_000
YARDSTICK = "import json, sys; units = [json.loads(line) for line in open(sys.argv[1], 'rb')]"


def time_extraction(tree: Path, hardware: Path | None, runs: int) -> Path:
    copy = SCRATCH / "tree"
    shutil.copytree(tree, copy, ignore=shutil.ignore_patterns(".git"))
    facts = SCRATCH / "facts.wormhole.jsonl"
    command: list[str | Path] = [BIN / "assay-cli", "llk", "extract", copy, "--arch", "wormhole", "-o", facts]
    command += ["--hardware", hardware] if hardware else []
    plain = measure([*command, "--plain"], runs).seconds
    print(f"{'one plain parse of each header':<36}{plain:8.3f} s")

    def show(what: str, seconds: float) -> None:
        print(f"{what:<36}{seconds:8.3f} s  {plain / seconds:5.1f}x faster")

    show("llk extract", measure([*command, "--no-cache"], runs).seconds)
    run_once(command)
    show("again, with no change", measure(command, runs).seconds)
    with max((copy / TREE / "llk_lib").glob("llk_unpack_*.h"), key=lambda file: file.stat().st_size).open("a") as header:
        header.write("// edited\n")
    show("after one header was edited", run_once(command).seconds)
    return facts


def repeat(facts: Path) -> Path:
    """Each copy is a tree of its own, and they all share their configuration words, semaphores and mailboxes."""
    text = facts.read_text()
    copies = round(FACTS / sum(len(json.loads(line)["facts"]) for line in text.splitlines()))
    large = SCRATCH / "large.wormhole.jsonl"
    with large.open("w") as out:
        for copy in range(copies):
            out.write(text.replace(TREE, f"tt_llk_copy_{copy:06}"))
    print(f"\n{copies} copies of the facts, {large.stat().st_size / MIB:.0f} MiB")
    return large


def time_audit(facts: Path, runs: int) -> None:
    yardstick = measure([sys.executable, "-c", YARDSTICK, facts], runs)
    print(f"{'json.loads of each line':<36}{yardstick.seconds:8.3f} s{yardstick.peak_bytes / MIB:7.0f} MiB")
    audit = measure([BIN / "assay-cli", "llk", "audit", facts, "--arch", "wormhole", "-o", SCRATCH / "audit.json"], runs)
    ratio = audit.seconds / yardstick.seconds
    print(f"{'llk audit, with its file saved':<36}{audit.seconds:8.3f} s{audit.peak_bytes / MIB:7.0f} MiB  {ratio:.2f} of it")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", nargs="?", type=Path, default=EXAMPLE / "source")
    parser.add_argument("--hardware", type=Path, help="the folder with cfg_defines.h, if the tree lacks it")
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    shutil.rmtree(SCRATCH, ignore_errors=True)
    SCRATCH.mkdir(parents=True)
    os.environ["XDG_CACHE_HOME"] = str(SCRATCH / "cache")
    facts = EXAMPLE / "second/facts.wormhole.jsonl"
    if (BIN / "assay-llk-clang").exists():
        facts = time_extraction(arguments.tree, arguments.hardware, arguments.runs)
    else:
        print("Built without libclang: extraction is not timed, and the example's facts are used.")
        shutil.copy(facts.with_name("defines.wormhole.tsv"), SCRATCH)
    large = repeat(facts)
    time_audit(large, arguments.runs)
    sys.stdout.flush()
    subprocess.run([BIN / "assay-llk-bench", large], check=True)


if __name__ == "__main__":
    main()
