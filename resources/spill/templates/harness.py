"""Checks a launch against a reference, times it, and prints the JSON that a study's time step must end with."""

import json
from collections.abc import Callable

import torch
import triton
import triton.language as tl

WARMUP = 25
SAMPLES = 100
# Larger than any L2 cache, so that every launch starts cold.
FLUSH_BYTES = 256 << 20


@triton.jit
def subnormal_probe(source, target, COUNT: tl.constexpr):
    offsets = tl.arange(0, COUNT)
    tl.store(target + offsets, tl.load(source + offsets) * 0.5)


def count_flushed() -> int:
    """How many subnormal products the backend, in its present numeric mode, turns into 0."""
    source = torch.arange(2, 130, dtype=torch.int32).view(torch.float32).cuda()
    target = torch.empty_like(source)
    subnormal_probe[(1,)](source, target, COUNT=source.numel())
    return int((target.view(torch.int32) == 0).sum())


def compare(got: torch.Tensor, expected: torch.Tensor, tolerance: float) -> dict[str, object]:
    if not got.is_floating_point():
        return {"kind": "bitwise", "mismatches": int((got != expected).sum()), "integer": True}
    error = (got.double() - expected.double()).abs()
    is_finite = torch.isfinite(error)
    error = torch.where(is_finite, error, 0)
    relative = torch.where(is_finite, error / expected.double().abs().clamp_min(1e-30), 0)
    return {
        "kind": "tolerance",
        "max_abs_err": float(error.max()),
        "max_rel_err": float(relative.max()),
        "atol": tolerance,
        "rtol": tolerance,
        "nonfinite": int((~is_finite).sum()),
    }


def times_us(launch: Callable[[], object]) -> list[float]:
    flush = torch.empty(FLUSH_BYTES, dtype=torch.int8, device="cuda")
    events = [[torch.cuda.Event(enable_timing=True) for _ in range(2)] for _ in range(SAMPLES)]
    for _ in range(WARMUP):
        launch()
    for start, stop in events:
        flush.zero_()
        start.record()
        launch()
        stop.record()
    torch.cuda.synchronize()
    return [round(1000 * start.elapsed_time(stop), 3) for start, stop in events]


def report(launch: Callable[[], torch.Tensor], expected: torch.Tensor, tolerance: float) -> None:
    check = compare(launch(), expected, tolerance) | {"subnormals_flushed": count_flushed()}
    print(json.dumps({"warmup": WARMUP, "timings_us": times_us(launch), "check": check}))
