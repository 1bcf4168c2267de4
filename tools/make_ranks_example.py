"""Write the example of many ranks: synthetic Kineto traces of sharded training on two hosts.

    make_ranks_example.py resources/example/ranks

Nothing here was measured. One rank's data loader is slow, and the second host's clock is 2.4 ms ahead, so that by
recorded times the wrong rank seems to come last.
"""

import gzip
import json
import random
import sys
from dataclasses import dataclass, field
from pathlib import Path

Event = dict[str, object]

RANKS, GPUS_PER_HOST, STEPS, SLOW_RANK = 16, 8, 4, 5
CLOCK_AHEAD_US = [0.0, 2400.0]
HOST, COMPUTE, COMM = 4100, 7, 20
LAYER_ELEMENTS = [1 << 21, 1 << 23, 1 << 25, 1 << 26]
LINK_BYTES_PER_US = {False: 3.6e5, True: 1.6e5}  # by whether a group spans hosts
LINK_LATENCY_US = 22.0
KERNELS = {"_allgather_base": "AllGather", "_reduce_scatter_base": "ReduceScatter_Sum_bf16", "allreduce": "AllReduce_Sum_bf16"}


@dataclass
class Rank:
    number: int
    now: float = 1_000_000.0
    events: list[Event] = field(default_factory=list)

    def emit(self, category: str, name: str, place: tuple[int, int], start: float, length: float, args: Event) -> None:
        at = round(start + CLOCK_AHEAD_US[self.number // GPUS_PER_HOST], 3)
        where = {"pid": place[0], "tid": place[1], "ts": at, "dur": round(length, 3)}
        self.events.append({"ph": "X", "cat": category, "name": name, **where, "args": args})

    def run(self, op: str, kernel: str, stream: int, length: float, args: Event) -> None:
        link = {"correlation": len(self.events) + 1}
        self.emit("cpu_op", op, (HOST, HOST), self.now - 14, 11, {})
        self.emit("cuda_runtime", "cudaLaunchKernel", (HOST, HOST), self.now - 11, 5, dict(link))
        self.emit("kernel", kernel, (self.number % GPUS_PER_HOST, stream), self.now, length, {"stream": stream, **link, **args})
        self.now += length + 4


class Job:
    def __init__(self) -> None:
        self.random = random.Random(1)
        self.ranks = [Rank(number) for number in range(RANKS)]

    def compute(self, op: str, kernel: str, length: float) -> None:
        for rank in self.ranks:
            rank.run(op, kernel, COMPUTE, length * self.random.uniform(0.98, 1.04), {})

    def communicate(self, group: str, members: list[Rank], name: str, sent: float, arguments: list[Event]) -> None:
        rate = LINK_BYTES_PER_US[len(members) > GPUS_PER_HOST] * self.random.uniform(0.9, 1)
        end = max(rank.now for rank in members) + LINK_LATENCY_US + sent / rate
        listed = str([rank.number for rank in members])
        common = {"Collective name": name, "Group size": len(members), "dtype": "BFloat16"}
        for rank, own in zip(members, arguments):
            args: Event = {**common, "Process Group Name": group, "Process Group Ranks": listed, **own}
            kernel = f"ncclDevKernel_{KERNELS.get(name, 'SendRecv')}_RING_LL"
            rank.run("record_param_comms", kernel, COMM, end + self.random.uniform(0, 3) - rank.now, args)

    def collective(self, group: str, members: list[Rank], name: str, elements: int) -> None:
        size = len(members)
        counts: Event = {
            "In msg nelems": elements // size if name == "_allgather_base" else elements,
            "Out msg nelems": elements // size if name == "_reduce_scatter_base" else elements,
        }
        self.communicate(group, members, name, 2 * elements * (size - 1) / size * (2 if name == "allreduce" else 1), [counts] * size)

    def route_tokens(self) -> None:
        """The first ranks hold the popular experts."""
        splits = [[2048 * self.random.randint(20, 180 if to < 2 else 60) for to in range(RANKS)] for _ in self.ranks]
        arguments: list[Event] = []
        for rank in self.ranks:
            sent, received = splits[rank.number], [row[rank.number] for row in splits]
            sizes: Event = {"In split size": str(sent), "Out split size": str(received)}
            arguments.append({"In msg nelems": sum(sent), "Out msg nelems": sum(received), **sizes})
        self.communicate("0", self.ranks, "all_to_allv", 2 * sum(row[0] for row in splits), arguments)

    def step(self, number: int) -> None:
        starts = [rank.now - 20 for rank in self.ranks]
        for rank in self.ranks:
            wait = self.random.uniform(3500, 6500) if rank.number == SLOW_RANK else self.random.uniform(200, 500)
            rank.emit("user_annotation", "enumerate(DataLoader)#__next__", (HOST, HOST), rank.now - 2, wait - 20, {})
            rank.now += wait
        for elements in LAYER_ELEMENTS:
            self.collective("0", self.ranks, "_allgather_base", elements)
            self.compute("aten::mm", "sm90_xmma_gemm_bf16bf16_bf16f32_f32_tn_n", 500 + elements / 4e4)
            for host in range(RANKS // GPUS_PER_HOST):
                self.collective(str(host + 1), self.ranks[host * GPUS_PER_HOST :][:GPUS_PER_HOST], "allreduce", elements // 4)
        self.route_tokens()
        for elements in reversed(LAYER_ELEMENTS):
            self.compute("aten::mm", "sm90_xmma_gemm_bf16bf16_bf16f32_f32_nt_n", 1000 + elements / 2e4)
            self.collective("0", self.ranks, "_reduce_scatter_base", elements)
        self.compute("aten::_fused_adamw_", "multi_tensor_apply_kernel<FusedAdamMathFunctor>", 700)
        for rank, start in zip(self.ranks, starts):
            rank.emit("user_annotation", f"ProfilerStep#{number}", (HOST, HOST), start, rank.now - 21 - start, {})


def main(folder: Path) -> None:
    job = Job()
    for step in range(STEPS):
        job.step(20 + step)
    folder.mkdir(parents=True, exist_ok=True)
    for rank in job.ranks:
        trace = {
            "synthetic": "Generated by tools/make_ranks_example.py. No time in it was measured.",
            "deviceProperties": [{"id": gpu, "name": "Synthetic GPU"} for gpu in range(GPUS_PER_HOST)],
            "distributedInfo": {"backend": "nccl", "rank": rank.number, "world_size": RANKS},
            "host_name": f"host{rank.number // GPUS_PER_HOST}",
            "traceEvents": rank.events,
        }
        (folder / f"rank{rank.number}.json.gz").write_bytes(gzip.compress(json.dumps(trace).encode(), mtime=0))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
