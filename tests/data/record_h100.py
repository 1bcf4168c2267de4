"""Record a PyTorch profiler trace of a small transformer on a CUDA device.

    record_h100.py OUT.json LAYERS STEPS

Each step trains once, copies a batch on a side stream and replays a CUDA graph.
Install paths and the host name are removed from the result.
"""

import re
import sys
from pathlib import Path

import torch
from torch.profiler import ProfilerActivity, _ExperimentalConfig, profile, schedule


def main(target: Path, layers: int, steps: int) -> None:
    layer = torch.nn.TransformerEncoderLayer(1024, 16, 4096, batch_first=True)
    model = torch.nn.TransformerEncoder(layer, layers).to("cuda", torch.bfloat16)
    optimizer = torch.optim.AdamW(model.parameters(), fused=True)
    batch = torch.randn(16, 1024, 1024, dtype=torch.bfloat16).pin_memory()
    side = torch.cuda.Stream()
    probe = torch.ones(1 << 20, device="cuda")
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        probe.mul_(0.5).add_(1).sqrt_()

    with profile(
        activities=[ProfilerActivity.CPU, ProfilerActivity.CUDA],
        schedule=schedule(wait=1, warmup=2, active=steps),
        record_shapes=True,
        profile_memory=True,
        with_stack=True,
        experimental_config=_ExperimentalConfig(enable_cuda_sync_events=True),
    ) as profiler:
        for _ in range(steps + 3):
            with torch.cuda.stream(side):
                inputs = batch.to("cuda", non_blocking=True)
            torch.cuda.current_stream().wait_stream(side)
            loss = model(inputs).float().square().mean()
            loss.backward()
            optimizer.step()
            optimizer.zero_grad()
            graph.replay()
            loss.item()
            profiler.step()
    profiler.export_chrome_trace(str(target))

    text = re.sub(r'"/[^"\n]*/', '"', target.read_text())
    target.write_text(re.sub(r'"host_name": "[^"]*"', '"host_name": ""', text))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]))
