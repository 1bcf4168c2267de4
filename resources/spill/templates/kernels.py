"""The Triton kernels of the spill templates. ENABLE_TILE, which the study sets, chooses the backend.

`compile` prints the log of ptxas and needs neither a GPU nor PyTorch for the PTX backend; `time` checks and times the
kernel; `once` launches it a single time, for the profiler.
"""

import argparse
import os
import shutil
import sys
from dataclasses import dataclass
from typing import Any

import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget

ROWS = 1 << 17
ROWS_PER_PROGRAM = 128  # a row for each thread of four warps, so that `acc` is the accumulators of a thread
STEPS = 64
MATRIX_SIZE = 4096
TILE = 128


@triton.jit
def ladder(source, target, steps, ACC: tl.constexpr, ROWS: tl.constexpr):
    """Each step needs the mean of a row, so all ACC of its values stay live."""
    rows = tl.program_id(0) * ROWS + tl.arange(0, ROWS)
    offsets = rows[:, None] * ACC + tl.arange(0, ACC)[None, :]
    live = tl.load(source + offsets)
    for _ in range(steps):
        live = live + (live - tl.sum(live, axis=1)[:, None] / ACC) * 0.015625
    tl.store(target + offsets, live)


@triton.jit
def gemm(a, b, c, size, TILE: tl.constexpr, DEPTH: tl.constexpr, USES_DESCRIPTORS: tl.constexpr):
    row = tl.program_id(0) * TILE
    column = tl.program_id(1) * TILE
    total = tl.zeros((TILE, TILE), dtype=tl.float32)
    if USES_DESCRIPTORS:
        a_tiles = tl.make_tensor_descriptor(a, [size, size], [size, 1], [TILE, DEPTH])
        b_tiles = tl.make_tensor_descriptor(b, [size, size], [size, 1], [DEPTH, TILE])
        c_tiles = tl.make_tensor_descriptor(c, [size, size], [size, 1], [TILE, TILE])
        for k in range(0, size, DEPTH):
            total = tl.dot(a_tiles.load([row, k]), b_tiles.load([k, column]), total)
        c_tiles.store([row, column], total.to(tl.float16))
    else:
        rows = row + tl.arange(0, TILE)[:, None]
        columns = column + tl.arange(0, TILE)[None, :]
        for k in range(0, size, DEPTH):
            depths = k + tl.arange(0, DEPTH)
            a_tile = tl.load(a + rows * size + depths[None, :])
            total = tl.dot(a_tile, tl.load(b + depths[:, None] * size + columns), total)
        tl.store(c + rows * size + columns, total.to(tl.float16))


@dataclass
class Case:
    kernel: Any
    types: dict[str, str]  # of the arguments that are not constants
    constants: dict[str, object]
    options: dict[str, int]


def case_of(arguments: argparse.Namespace) -> Case:
    options = {"num_ctas": arguments.num_ctas}
    if os.environ.get("ENABLE_TILE") == "1" and arguments.occupancy != 1:
        options["occupancy"] = arguments.occupancy
    if arguments.kernel == "ladder":
        types = {"source": "*fp32", "target": "*fp32", "steps": "i32"}
        return Case(ladder, types, {"ACC": arguments.acc, "ROWS": ROWS_PER_PROGRAM}, options)
    constants: dict[str, object] = {"TILE": TILE, "DEPTH": 64, "USES_DESCRIPTORS": arguments.pointer_style == "descriptor"}
    return Case(gemm, {"a": "*fp16", "b": "*fp16", "c": "*fp16", "size": "i32"}, constants, options)


def compile_without_gpu(case: Case, arch: str) -> None:
    if os.environ.get("ENABLE_TILE") == "1":
        sys.exit("The Tile backend compiles only on a machine with a GPU.")
    # A launch would find every argument divisible by 16, and specialise on that.
    divisible = {(index,): [["tt.divisibility", 16]] for index in range(len(case.types))}
    signature = case.types | dict.fromkeys(case.constants, "constexpr")
    source = triton.compiler.ASTSource(case.kernel, signature, case.constants, divisible)
    triton.compile(source, GPUTarget("cuda", int(arch.removeprefix("sm_").rstrip("af")), 32), case.options)


def run_on_gpu(case: Case, arguments: argparse.Namespace) -> None:
    import harness
    import torch

    torch.manual_seed(0)
    triton.set_allocator(lambda size, alignment, stream: torch.empty(size, dtype=torch.int8, device="cuda"))
    grid: tuple[int, ...]
    if case.kernel is ladder:
        inputs = [torch.rand(ROWS, arguments.acc, device="cuda")]
        grid, count, tolerance = (ROWS // ROWS_PER_PROGRAM,), STEPS, 1e-4
    else:
        inputs = [torch.randn(MATRIX_SIZE, MATRIX_SIZE, device="cuda", dtype=torch.float16) / 8 for _ in range(2)]
        grid, count, tolerance = (MATRIX_SIZE // TILE,) * 2, MATRIX_SIZE, 1e-2
    output = torch.empty_like(inputs[0])

    def launch() -> torch.Tensor:
        case.kernel[grid](*inputs, output, count, **case.constants, **case.options)
        return output

    def reference() -> torch.Tensor:
        live = inputs[0].double()
        if case.kernel is gemm:
            return live @ inputs[1].double()
        for _ in range(STEPS):
            live = live + (live - live.mean(dim=1, keepdim=True)) * 0.015625
        return live

    if arguments.mode == "time":
        harness.report(launch, reference(), tolerance)
    else:
        launch().cpu()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mode", choices=["compile", "time", "once"])
    parser.add_argument("kernel", choices=["ladder", "gemm"])
    parser.add_argument("--arch", default="sm_100", help="to compile for where there is no GPU")
    parser.add_argument("--acc", type=int, default=64)
    parser.add_argument("--occupancy", type=int, default=1, help="the Tile backend's hint")
    parser.add_argument("--pointer-style", choices=["pointer", "descriptor"], default="pointer")
    parser.add_argument("--num-ctas", type=int, default=1)
    arguments = parser.parse_args()
    if arguments.mode == "compile" and shutil.which("nvidia-smi") is None:
        compile_without_gpu(case_of(arguments), arguments.arch)
    else:
        run_on_gpu(case_of(arguments), arguments)


if __name__ == "__main__":
    main()
