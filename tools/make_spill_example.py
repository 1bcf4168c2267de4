"""Write resources/example/spill/backends/, a study whose counters and timings are invented.

It shows every page of a study, and says nothing about any GPU or backend.
"""

import json
import random
from pathlib import Path

FOLDER = Path(__file__).resolve().parents[1] / "resources/example/spill/backends"
LAUNCH_COLUMNS = ["ID", "Process ID", "Process Name", "Kernel Name", "Block Size", "Grid Size", "CC"]
CHANCE = random.Random(8)

Json = dict[str, object]


def export(kernel: str, model: str, regs: int, spills: int, arrays: int, time_us: float) -> str:
    """A raw page with one launch of 128 threads. Its occupancy is that which the registers allow."""
    warps = min(64, 4 * (16384 // (-(-regs // 8) * 256)))
    metrics: list[tuple[str, str, object]] = [
        ("launch__execution_model", "", model),
        ("launch__registers_per_thread", "register/thread", regs),
        ("launch__shared_mem_per_block_static", "byte/block", 0),
        ("gpu__time_duration.sum", "ns", round(1040 * time_us)),
        ("sm__maximum_warps_per_active_cycle_pct", "%", 100 * warps / 64),
        ("sm__warps_active.avg.pct_of_peak_sustained_active", "%", round(92 * warps / 64, 2)),
        ("sass__inst_executed_local_loads", "inst", (spills + arrays) // 2),
        ("sass__inst_executed_local_stores", "inst", (spills + arrays) // 2),
        ("sass__inst_executed_register_spilling", "inst", spills),
        ("derived__local_spilling_requests", "", spills),
        ("derived__local_spilling_requests_pct", "%", 100 if spills else 0),
    ]
    rows: list[list[object]] = [
        [*LAUNCH_COLUMNS, *(name for name, _, _ in metrics)],
        [*[""] * len(LAUNCH_COLUMNS), *(unit for _, unit, _ in metrics)],
        [0, 1, "synthetic", kernel, "(128, 1, 1)", "(1024, 1, 1)", "10.0", *(value for _, _, value in metrics)],
    ]
    return "".join(",".join(f'"{cell}"' for cell in row) + "\n" for row in rows)


def variant(name: str, kernel: str, figures: tuple[int, int, int, float], ran_as: str = "Tile", **more: object) -> Json:
    """`figures` are registers, spill requests, other local requests and microseconds."""
    (FOLDER / f"{name}.csv").write_text(export(kernel, ran_as, *figures))
    timings = [round(figures[3] * CHANCE.lognormvariate(0, 0.02), 1) for _ in range(20)]
    return {"id": name, "kernel": kernel, "workload": kernel, **more, "files": {"ncu": f"{name}.csv"}, "timings_us": timings}


def main() -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    hints = {
        1: (168, 0, 0, 212.0),
        2: (128, 0, 0, 171.0),
        4: (96, 0, 0, 148.0),
        6: (80, 61_000, 0, 139.0),
        8: (64, 540_000, 0, 188.0),
        12: (40, 1_900_000, 0, 297.0),
    }
    widths = {16: (40, 0, 0, 64.0), 32: (56, 0, 0, 66.0), 64: (96, 0, 0, 69.0), 128: (168, 0, 0, 97.0), 256: (255, 820_000, 0, 190.0)}
    operators = {
        "layer_norm": ((168, 0, 0, 88.0), (255, 710_000, 40_000, 121.0)),
        "row_sum": ((64, 0, 0, 41.0), (96, 150_000, 90_000, 46.0)),
        "matmul": ((232, 0, 0, 640.0), (208, 0, 0, 571.0)),
        "histogram": ((40, 0, 480_000, 77.0), (40, 0, 480_000, 77.2)),
    }
    on_ptx: Json = {"backend": "ptx", "environment": {"env": {"ENABLE_TILE": "0"}}}
    variants = [variant(f"hint{hint}", "ladder", figures, knobs={"occupancy": hint}) for hint, figures in hints.items()]
    variants.append(variant("hint16", "ladder", (96, 0, 0, 131.0), "SIMT", knobs={"occupancy": 16}))
    variants += [variant(f"acc{width}", "ladder", figures, knobs={"acc": width}) for width, figures in widths.items()]
    for name, (ptx, tile) in operators.items():
        variants += [variant(f"{name}-ptx", name, ptx, "SIMT", **on_ptx), variant(f"{name}-tile", name, tile)]
    versions = {"driver": "590.44", "cuda": "13.1", "ncu": "2025.4.1", "triton": "3.6.0", "tileir": "13.1", "python": "3.12"}
    variables = {"ENABLE_TILE": "1", "TILEIR_ENABLE_APPROX": "1", "TILEIR_ENABLE_FTZ": "1"}
    study: Json = {
        "schema": "assay.spill-study/1",
        "name": "Two backends (synthetic)",
        "environment": {
            "gpu": "Synthetic GPU", "arch": "sm_100", "sm_count": 128, **versions,
            "clocks": "locked", "bare_metal": True, "replay_mode": "kernel", "env": variables,
        },
        "defaults": {"backend": "tile", "warmup": 25, "check": {"kind": "bitwise", "mismatches": 0}},
        "variants": variants,
        "sweeps": [
            {"id": "hint", "knob": "occupancy", "variants": [f"hint{hint}" for hint in [*hints, 16]]},
            {"id": "width", "knob": "acc", "variants": [f"acc{width}" for width in widths]},
        ],
        "pairs": [{"id": name, "factor": "backend", "a": f"{name}-ptx", "b": f"{name}-tile"} for name in operators],
        "motifs": [
            {"id": "layer_norm", "motif": "norm", "sweep": "width", "variant": "layer_norm-tile", "at": 256},
            {"id": "row_sum", "motif": "reduction", "sweep": "width", "variant": "row_sum-tile", "at": 64,
             "explanation": "It also keeps a compensation term for each sum."},
            {"id": "matmul", "motif": "gemm", "sweep": "width", "variant": "matmul-tile", "at": 128},
        ],
    }

    def laid_out(value: object) -> str:
        if not isinstance(value, list):
            return json.dumps(value)
        return "[\n" + ",\n".join(f"    {json.dumps(item)}" for item in value) + "\n  ]"

    members = ",\n".join(f'  "{key}": {laid_out(value)}' for key, value in study.items())
    (FOLDER / "study.json").write_text(f"{{\n{members}\n}}\n")


if __name__ == "__main__":
    main()
