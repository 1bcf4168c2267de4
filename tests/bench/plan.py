"""Time plans: indexing beside PyYAML's pure-Python loader, drafts, and the work behind the explorer.

Without checkouts, synthetic ones of the real size are made in build/bench/plan/.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CLI = ROOT / "build/bin/assay-cli"
SCRATCH = ROOT / "build/bench/plan"
OP_FOLDER = "mindspore/ops/op_def/yaml"
RUNS = 5

#: Debian's own Python, for which python3-yaml is installed. It times the parsing alone.
YARDSTICK = """
import sys, time, yaml
texts = [open(name, encoding="utf-8").read() for name in sys.argv[1:]]
started = time.perf_counter()
for text in texts:
    yaml.load(text, yaml.SafeLoader)
print(time.perf_counter() - started)
"""


def make_checkouts() -> tuple[Path, Path]:
    folder = SCRATCH / OP_FOLDER
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(709):
        arguments = "".join(f"    a{at}:\n      dtype: tensor\n      default: None\n" for at in range(number % 6 + 1))
        text = f"op{number}:\n  args:\n{arguments}  returns:\n    output:\n      dtype: tensor\n"
        (folder / f"op{number}_op.yaml").write_text(text)
    native = SCRATCH / "native_functions.yaml"
    native.write_text(
        "".join(
            f"- func: f{number}.dim(Tensor(a) self, int[1]? dim=None, *, bool keepdim=False) -> Tensor(a)\n"
            f"  variants: function, method\n  dispatch:\n    CPU, CUDA: f{number}\n    MPS: f{number}_mps\n\n"
            for number in range(2584)
        )
    )
    return SCRATCH, native


def run(*arguments: str | Path) -> str:
    environment = {**os.environ, "XDG_CONFIG_HOME": str(SCRATCH / "config")}
    done = subprocess.run([CLI, "plan", *arguments], capture_output=True, text=True, env=environment, check=False)
    if done.returncode != 0:
        sys.exit(f"bench: plan {' '.join(map(str, arguments))}: {done.stderr}")
    return done.stdout


def milliseconds(*arguments: str | Path) -> float:
    """The median for the whole command, with the start of its process."""
    times = []
    for _ in range(RUNS):
        started = time.perf_counter()
        run(*arguments)
        times.append(time.perf_counter() - started)
    return 1000 * statistics.median(times)


def report_slowest(title: str, times: dict[str, float]) -> None:
    slowest = max(times, key=times.__getitem__)
    print(f"{title:<52}median {statistics.median(times.values()):4.0f} ms, slowest {times[slowest]:4.0f} ms ({slowest})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mindspore", type=Path, help="the root of a checkout")
    parser.add_argument("--pytorch", type=Path, help="a native_functions.yaml")
    given = parser.parse_args()
    mindspore, pytorch = (given.mindspore, given.pytorch) if given.mindspore and given.pytorch else make_checkouts()
    checkouts: list[str | Path] = ["--mindspore", mindspore, "--pytorch", pytorch]

    files = [*(mindspore / OP_FOLDER).glob("*_op.yaml"), pytorch]
    yardstick = 1000 * float(subprocess.check_output(["/usr/bin/python3", "-c", YARDSTICK, *files], text=True))
    indexing = milliseconds("signature", "torch.sort", "SortExt", *checkouts)
    print(f"Indexing {len(files)} files: {indexing:.0f} ms, PyYAML {yardstick:.0f} ms, ratio {indexing / yardstick:.3f}")

    ops: list[str] = [row["op"] for row in json.loads(run("operators", "--json"))["operators"]]
    draft: list[str | Path] = [*checkouts, "--force", "-o", SCRATCH / "plans"]
    report_slowest(
        "Index, draft, save and check, each operator",
        {op: milliseconds("draft", f"torch.{op}", f"mint.{op}", "--op", op, *draft) for op in ops},
    )
    for mesh in ["2x2", "2x2x2"]:
        # On three axes, these two have more candidates than are allowed.
        within = [op for op in ops if mesh == "2x2" or op not in ("sdpa", "rope")]
        times = {op: milliseconds("enumerate", op, "--mesh", mesh) for op in within}
        report_slowest(f"Enumerate and simulate on {mesh}, each operator", times)
    for size in [16, 128, 512]:
        shape = f"{size},{size}"
        call = ["matmul", "--shape", shape, "--shape", shape, "--mesh", "2x2"]
        one = milliseconds("derive", *call, "--layout", "S(0),S(1)", "--layout", "R,S(0)")
        print(f"matmul of {size} x {size} on 2x2: one case {one:.0f} ms, all {milliseconds('enumerate', *call):.0f} ms")


if __name__ == "__main__":
    main()
