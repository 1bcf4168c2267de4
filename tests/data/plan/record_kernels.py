"""Write kernel_cases.jsonl: what PyTorch computes for each operator of the catalogue, on small random inputs."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
import torch.nn.functional as F

Attributes = dict[str, Any]
torch.manual_seed(1)


def real(*shape: int) -> Any:
    return torch.randn(shape, dtype=torch.float64).round(decimals=2)


def positive(*shape: int) -> Any:
    return (real(*shape).abs() + 0.5).round(decimals=2)


def below(limit: int, *shape: int) -> Any:
    return torch.randint(limit, shape)


def case(op: str, inputs: list[Any], attrs: Attributes | None = None, run: Callable[..., Any] | None = None) -> str:
    results = run(*inputs) if run else getattr(torch, op)(*inputs, **(attrs or {}))
    outputs = results if isinstance(results, tuple) else [results]

    def flat(tensors: Any) -> list[Attributes]:
        return [
            {"shape": list(t.shape), "values": [float(f"{v:.11g}") for v in t.double().flatten().tolist()]}
            for t in tensors
        ]

    row = {"op": op, "attrs": attrs or {}, "inputs": flat(inputs), "outputs": flat(outputs)}
    return json.dumps(row, separators=(",", ":"))


def rope(x: Any, cos: Any, sin: Any) -> Any:
    first, second = x.chunk(2, -1)
    return x * cos + torch.cat([-second, first], -1) * sin


def rms_norm(x: Any, gamma: Any) -> Any:
    return F.rms_norm(x, gamma.shape, gamma, 1e-6), (x.square().mean(-1, keepdim=True) + 1e-6).rsqrt()


def cases() -> list[str]:
    x = real(2, 3, 2)
    attention = F.scaled_dot_product_attention
    return [
        *(case(op, [real(4)]) for op in "relu neg abs exp square sin cos sigmoid clone".split()),
        *(case(op, [real(4)], run=getattr(F, op)) for op in ["silu", "gelu"]),
        *(case(op, [positive(4)]) for op in ["log", "rsqrt"]),
        *(case(op, [real(2, 1), real(3)]) for op in "add sub mul div maximum minimum".split()),
        *(case(op, [below(3, 2, 4), torch.arange(4)]) for op in "le ge lt gt isin".split()),
        *(case(op, [x], {"dim": [0, -1], "keepdim": True}) for op in "sum mean amax amin".split()),
        *(case(op, [x], {"dim": 1}) for op in "prod argmax softmax cumsum sort unsqueeze unbind".split()),
        case("pow", [positive(2, 2), positive(2)]),
        case("where", [below(2, 2, 3).bool(), real(3), real(2, 1)]),
        case("all", [below(3, 4, 2).bool()], {"dim": 1}),
        case("isin", [below(6, 2, 3), below(6, 3)]),
        case("matmul", [real(2, 1, 2, 3), real(2, 3, 2)]),
        case("matmul", [real(3), real(2, 3, 2)]),
        case("matmul", [x, real(2)]),
        case("matmul", [real(3, 2), real(4, 3)], {"transpose_a": True, "transpose_b": True}, lambda a, b: a.T @ b.T),
        case("linear", [x, real(3, 2), real(3)], run=F.linear),
        case("max_dim", [x], {"dim": 1, "keepdim": True}, lambda t: t.max(1, keepdim=True)),
        case("topk", [x], {"dim": 1, "k": 2}),
        case(
            "layer_norm",
            [x, real(3, 2), real(3, 2)],
            {"normalized_shape": [3, 2]},
            lambda t, w, b: F.layer_norm(t, [3, 2], w, b),
        ),
        case("rms_norm", [real(2, 3), real(3)], run=rms_norm),
        case("permute", [x], {"dims": [1, 2, 0]}),
        case("transpose", [x], {"dim0": 0, "dim1": -2}),
        case("squeeze", [real(1, 3, 1)]),
        case("reshape", [x], {"shape": [4, -1]}),
        case("expand", [real(2, 1)], {"shape": [2, -1, 3]}, lambda t: t.expand(2, -1, 3)),
        case("concat", [x, real(2, 1, 2)], {"dim": 1}, lambda a, b: torch.cat([a, b], 1)),
        case("split", [x], {"sections": 2, "dim": 1}, lambda t: t.split(2, 1)),
        case("slice", [x], {"begin": [0, 1, 1], "end": [2, 3, 2]}, lambda t: t[:, 1:, 1:]),
        case("pad", [real(2, 3)], {"pad": [1, -1, 0, 2]}, lambda t: F.pad(t, [1, -1, 0, 2])),
        case("tile", [real(2, 2)], {"reps": [2, 3]}, lambda t: t.tile(2, 3)),
        case("repeat_interleave", [real(2, 2)], {"repeats": 2, "dim": 0}),
        case("repeat_interleave", [real(2, 2)], {"repeats": 2}),
        case("index_select", [x, below(3, 4)], {"dim": 1}, lambda t, i: t.index_select(1, i)),
        case("gather", [x, below(3, 2, 4, 1)], {"dim": 1}, lambda t, i: t.gather(1, i)),
        case("scatter", [real(2, 3), torch.tensor([[2, 0]]), real(2, 3)], {"dim": 1}, lambda t, i, s: t.scatter(1, i, s)),
        case("gather_nd", [x, below(2, 3, 2)], run=lambda t, i: t[i[:, 0], i[:, 1]]),
        case("embedding", [below(4, 2, 2), real(4, 2)], run=F.embedding),
        case(
            "sdpa",
            [real(1, 4, 2, 2), real(1, 2, 3, 2), real(1, 2, 3, 1)],
            {"is_causal": True},
            lambda q, k, v: attention(q, k, v, is_causal=True, enable_gqa=True),
        ),
        case("sdpa", [real(2, 2, 2), real(2, 3, 2), real(2, 3, 2), real(2, 3)], run=attention),
        case("rope", [real(2, 4), real(4), real(4)], run=rope),
        case("einsum", [x, real(2, 2, 2)], {"eq": "bik,bkk->ib"}, lambda a, b: torch.einsum("bik,bkk->ib", a, b)),
    ]


if __name__ == "__main__":
    Path(__file__).with_name("kernel_cases.jsonl").write_text("\n".join(cases()) + "\n")
