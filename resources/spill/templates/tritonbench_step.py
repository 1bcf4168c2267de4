"""Runs one input of one TritonBench operator as a step of a study. TritonBench must be importable.

TritonBench itself reports a median after removing outliers. A study needs each timing in run order, so this takes only
the operator and its inputs from it.
"""

import argparse

import harness
import torch
from tritonbench.operators import load_opbench_by_name
from tritonbench.utils.parser import get_parser


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mode", choices=["time", "once"])
    parser.add_argument("--op", required=True)
    parser.add_argument("--provider", required=True, help="the implementation to study")
    parser.add_argument("--baseline", required=True, help="the implementation that is taken to be right")
    parser.add_argument("--input-id", type=int, default=0)
    parser.add_argument("--tolerance", type=float, default=1e-2)
    arguments = parser.parse_args()

    torch.manual_seed(0)
    options, rest = get_parser().parse_known_args(["--op", arguments.op, "--mode", "fwd_no_grad"])
    operator = load_opbench_by_name(arguments.op)(tb_args=options, extra_args=rest)
    for _ in range(arguments.input_id + 1):
        operator.example_inputs = operator.get_example_inputs()
    if operator.example_inputs is None:
        parser.error(f"{arguments.op} has no input {arguments.input_id}")
    with torch.no_grad():
        launch = operator._get_bm_func(arguments.provider)
        if arguments.mode == "time":
            harness.report(launch, operator._get_bm_func(arguments.baseline)(), arguments.tolerance)
        else:
            launch().cpu()


if __name__ == "__main__":
    main()
