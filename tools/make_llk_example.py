"""Write the two runs of resources/example/llk/ from its synthetic source, with build/bin/assay-cli and libclang.

The first run reviews an earlier state of the source. The second starts from it, so most verdicts are carried over, one
is due again and one annotation is stale. The verdicts are invented and model-labelled; reviewers are named by role.
"""

import json
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
EXAMPLE = ROOT / "resources/example/llk"
LIB = "tt_llk_wormhole_b0/llk_lib"
UNPACK, MATH, PACK = (f"{LIB}/llk_{thread}_tile.h" for thread in ("unpack", "math", "pack"))
KERNEL_OWNER, HARDWARE_OWNER = "kernel-owner", "hardware-owner"
GROUNDS = ["--authority", "isa-path", "--revision", "synthetic-revision"]


def llk(*arguments: str | Path) -> Any:
    command: list[str | Path] = [ROOT / "build/bin/assay-cli", "llk", *arguments, "--json", "--no-cache"]
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode != 0:
        raise SystemExit(result.stdout + result.stderr)
    return json.loads(result.stdout)


def replace(file: Path, old: str, new: str) -> None:
    text = file.read_text()
    assert old in text, old
    file.write_text(text.replace(old, new))


def audit(source: Path, folder: Path) -> Path:
    facts, kernels = folder / "facts.wormhole.jsonl", folder / "kernel_facts.wormhole.jsonl"
    llk("extract", source, "--arch", "wormhole", "-o", facts)
    llk("extract", "--build-log", source / "build.log", "--arch", "wormhole", "-o", kernels)
    llk("audit", facts, kernels, "--arch", "wormhole", "--source", source, "-o", folder / "audit.wormhole.json")
    return folder / "audit.wormhole.json"


class Review:
    def __init__(self, audit_file: Path, run: str, *options: str | Path) -> None:
        self.file = audit_file.with_name("review.wormhole.json")
        sources = ["--have", "isa-path=yes", "--have", "isa-index=index-down"]
        llk("review", "start", audit_file, "--run", run, *sources, "--by", KERNEL_OWNER, *options)

    def act(self, action: str, *arguments: str, by: str = KERNEL_OWNER) -> str:
        """Returns the id of the last record that it added."""
        added: list[str] = llk("review", action, self.file, *arguments, "--by", by)["added"]
        return added[-1] if added else ""

    def decide(self, part: str, verdict: str, text: str, *options: str) -> str:
        """Gives the verdict to every candidate whose id has `part`."""
        ids = [row["Candidate"] for row in llk("show", self.file, "--list", "sites")["rows"] if part in row["Candidate"]]
        chosen = [word for candidate in ids for word in ("--candidate", candidate)]
        return self.act("verdict", verdict, *chosen, "--text", text, *GROUNDS, *options)


def review_first(review: Review) -> None:
    review.decide("regfile_gpr", "SAFE", "The three registers are synced together.",
                  "--because", "sync_regfile_write follows the last store.")
    review.decide("|unpack_tile|", "SAFE", "The stall holds the unpacker.", "--because", "TRISC_CFG waits for the store.")
    review.decide("|unpack_to_dest|cfg32", "SAFE", "The stall holds the unpacker.",
                  "--because", "TRISC_CFG waits for the store.")
    review.decide("CONFIG:2", "SAFE", "MATH and PACK write separate bytes.", "--because", "Both writes are atomic.")
    review.act("seam", f"S02|{UNPACK}|unpack_tile|sem:UNPACK_SYNC", "discharged", "--text", "The stall covers UNPACR.")

    word = review.decide("CONFIG:1", "LATENT", "MATH and PACK both write bits 10 and 11.",
                         "--because", "MATH_PACK keeps the two writers apart.")
    review.act("emergent", "S01|||cfg:1", "--target", word, "--cite", f"{PACK}:8-9",
               "--text", "PACK reconfigures outside the MATH_PACK window, and its drain does not stop MATH.",
               "--link", f"reconfig-stall,{PACK}:9,cfg:1,the packer is idle",
               "--link", f"semaphore-handshake,{MATH}:16,cfg:1,MATH writes inside the window",
               "--fix", "Reconfigure between the wait and the get of MATH_PACK.")

    scratch = review.decide("reg_write", "HARDENING-GAP", "Nothing orders this store.")
    note = review.act("annotate", scratch, "--cite", f"{UNPACK}:43-45", "--text", "No instruction reads the register.")
    review.act("confirm", note, by=HARDWARE_OWNER)
    stride = review.decide("pack_reconfig_stride", "RACE", "The stall waits for THCON, not for the packer.",
                           "--fix", "Add p_stall::PACK to the condition.")
    note = review.act("annotate", stride, "--cite", f"{PACK}:26-29", "--text", "It is called only after pack_finish.")
    review.act("confirm", note, by=HARDWARE_OWNER)
    rows = review.decide("FACE_ROWS", "LATENT", "No stall follows the store in this function.",
                         "--because", "Every caller goes on to unpack_tile.")
    review.act("annotate", rows, "--cite", f"{UNPACK}:26-27", "--text", "This stall covers the earlier store too.")
    review.act("mark", "audited", MATH, PACK, UNPACK)


def audit_other_architecture(source: Path, arch: str, scratch: Path, folder: Path) -> None:
    tree = scratch / arch / f"tt_llk_{arch}"
    shutil.copytree(source / "tt_llk_wormhole_b0", tree)
    facts = folder / f"facts.{arch}.jsonl"
    llk("extract", tree.parent, "--arch", arch, "--hardware", source / "tests/hw_specific/wormhole/inc", "-o", facts)
    llk("audit", facts, "--arch", arch, "-o", folder / f"audit.{arch}.json")


def main() -> None:
    source, first, second = EXAMPLE / "source", EXAMPLE / "first", EXAMPLE / "second"
    for folder in (first, second):
        shutil.rmtree(folder, ignore_errors=True)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        earlier = shutil.copytree(source, scratch / "source")
        stall = "    TTI_STALLWAIT(p_stall::STALL_UNPACK, p_stall::TRISC_CFG);\n"
        replace(earlier / UNPACK, "    TTI_UNPACR(1);\n", stall + "    TTI_UNPACR(1);\n")
        drain = "    t6_semaphore_drain(semaphore::MATH_PACK);\n"
        replace(earlier / PACK, drain, "    TTI_STALLWAIT(p_stall::STALL_CFG, p_stall::PACK);\n")
        review_first(Review(audit(earlier, scratch / "first"), "example-1"))

        # The earlier source and its facts are not kept, so the files must not name them.
        first.mkdir()
        for kept in ("audit.wormhole.json", "review.wormhole.json"):
            document = json.loads((scratch / "first" / kept).read_text())
            del document["inputs"]
            (first / kept).write_text(json.dumps(document, indent=1) + "\n")

        Review(audit(source, second), "example-2", "--prior", first / "review.wormhole.json")
        for arch in ("blackhole", "quasar"):
            audit_other_architecture(source, arch, scratch, second)


if __name__ == "__main__":
    main()
