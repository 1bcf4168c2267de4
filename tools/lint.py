"""Check the layers, and run clang-format, clang-tidy, mypy and shellcheck. Call it through `./dev lint`.

clang-tidy takes several seconds a file, so it sees only what has changed since it last passed. The record of those
passes, .ci/tidy-passed.txt, is committed: a fresh clone then checks exactly the code that nobody has checked yet.
"""

import argparse
import hashlib
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PASSED = ROOT / ".ci/tidy-passed.txt"
LAYERS = ["analysis/core/", "analysis/", "models/", "views/", "ui/", "app/", "tests/"]
DATABASE = ROOT / "build/tidy"


def files(*patterns: str) -> list[str]:
    command = ["git", "ls-files", "--cached", "--others", "--exclude-standard", "--", *patterns, ":!resources/example"]
    names = subprocess.run(command, cwd=ROOT, check=True, capture_output=True, text=True).stdout.splitlines()
    return sorted(name for name in set(names) if (ROOT / name).exists())


def succeeds(command: list[str]) -> bool:
    result = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if result.returncode != 0:
        print(result.stdout, flush=True)
    return result.returncode == 0


def layers_hold() -> bool:
    """The linker cannot see a wrong dependency on code that is all in a header."""

    def layer(name: str) -> int:
        return next((index for index, folder in enumerate(LAYERS) if name.startswith(folder)), 0)

    faults = []
    for name in files("*.cpp", "*.h"):
        for included in re.findall(r'^#include ["<](.+)[">]', (ROOT / name).read_text(), re.MULTILINE):
            may_use_qt = layer(name) > 1 or (layer(name) == 0 and name.endswith(".cpp"))
            if layer(included) > layer(name) or (included.startswith("Q") and not may_use_qt):
                faults.append(f"{name}: error: this layer may not include {included}\n")
    print("".join(faults), end="")
    return not faults


def tidy_units() -> dict[str, str]:
    """Each source file with its header, and each header without one, mapped to its line in the record."""
    sources = files("*.cpp")
    lone_headers = [header for header in files("*.h") if header.removesuffix(".h") + ".cpp" not in sources]
    units = {}
    for unit in sources + lone_headers:
        parts = [ROOT / ".clang-tidy", ROOT / Path(unit).parts[0] / ".clang-tidy", ROOT / unit, (ROOT / unit).with_suffix(".h")]
        digest = hashlib.sha256(b"".join(part.read_bytes() for part in parts if part.exists())).hexdigest()
        units[unit] = f"{digest[:16]} {unit}"
    return units


def write_database() -> None:
    """The build's compile commands, without GCC's precompiled headers, which clang cannot read."""
    commands: list[dict[str, str]] = json.loads((ROOT / "build/compile_commands.json").read_text())
    for entry in commands:
        entry["command"] = re.sub(r" -Winvalid-pch| -Werror| -include \S*cmake_pch\.hxx", "", entry["command"])
    DATABASE.mkdir(exist_ok=True)
    (DATABASE / "compile_commands.json").write_text(json.dumps(commands))


def tidy() -> bool:
    units = tidy_units()
    passed = set(PASSED.read_text().splitlines()) if PASSED.exists() else set()
    pending = [unit for unit, line in units.items() if line not in passed]
    print(f"clang-tidy: {len(pending)} of {len(units)} files have changed since they last passed", flush=True)
    write_database()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = pool.map(lambda unit: succeeds(["clang-tidy-19", "--quiet", "-p", str(DATABASE), unit]), pending)
        failed = {unit for unit, is_clean in zip(pending, results) if not is_clean}
    PASSED.write_text("".join(f"{line}\n" for unit, line in sorted(units.items()) if unit not in failed))
    return not failed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fix", action="store_true", help="reformat the C++ files instead of checking their format")
    formatting = ["-i"] if parser.parse_args().fix else ["--dry-run", "--Werror"]
    results = {
        "layers": layers_hold(),
        "clang-format": succeeds(["clang-format-19", *formatting, *files("*.cpp", "*.h", "*.cu", "*.cuh")]),
        "mypy": succeeds(["mypy", "--strict", "--cache-dir=build/mypy", *files("tools/*.py", "tests/bench/*.py")]),
        "shellcheck": succeeds(["shellcheck", "dev", ".ci/run", "packaging/assay-cli.bash"]),
        "clang-tidy": tidy(),
    }
    for check, is_clean in results.items():
        print(f"{check}: {'clean' if is_clean else 'FAILED'}")
    return 0 if all(results.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
