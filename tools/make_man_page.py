"""make_man_page.py PROGRAM OUT.1.gz: a manual page made of the program's help, and that of each of its commands."""

import gzip
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

EXIT_STATUS = "0 accepted, 1 rejected or unreadable input, 2 wrong usage, 3 a gate that was asked for is closed."


def as_roff(text: str) -> str:
    text = text.replace("\\", "\\e").replace("-", "\\-")
    return re.sub(r"^(?=[.'])", r"\\&", text, flags=re.MULTILINE)


def helps(program: Path, words: list[str]) -> Iterator[tuple[list[str], str]]:
    text = subprocess.run([program, *words, "--help"], check=True, capture_output=True, text=True).stdout
    yield words, text.replace(str(program), program.name).strip()
    for command in re.findall(r"^  ([a-z][a-z-]*)", text.partition("\nSubcommands:")[2], flags=re.MULTILINE):
        yield from helps(program, [*words, command])


def main() -> None:
    program, output = map(Path, sys.argv[1:])
    lines = [f".TH {program.name.upper()} 1", ".SH NAME", f"{program.name} \\- a workbench for accelerator captures"]
    for words, text in helps(program, []):
        lines += [f'.SH "{as_roff(" ".join(words)) or "DESCRIPTION"}"', ".nf", as_roff(text), ".fi"]
    lines += [".SH EXIT STATUS", EXIT_STATUS, ".SH SEE ALSO", "The manual in /usr/share/doc/assay.", ""]
    output.write_bytes(gzip.compress("\n".join(lines).encode(), mtime=0))


if __name__ == "__main__":
    main()
