"""Writers of synthetic PPU inputs, for the example and the benchmark. No figure in them describes real hardware."""

import hashlib
import json
import struct
from dataclasses import dataclass
from pathlib import Path

BEGIN, END, INSTANT, COUNTER = range(4)
Record = tuple[int, int, int, int]  # ns from the owner's origin, site, kind, payload
Json = dict[str, object]

ENVIRONMENT: Json = {
    "device_identity": {"physical_device": 0, "serial": "synthetic"},
    "runtime_identity": {"runtime": "synthetic"},
    "cache_policy": "warm",
    "clock_configuration": "locked",
}
NAME = "gemm_fp8_staged"
WORKLOAD = "m=1024;n=1024;k=6144"


@dataclass(frozen=True)
class Kernel:
    specialization: str
    blocks: int
    threads: int = 256

    @property
    def source(self) -> str:
        return f"// Stands in for the source of {NAME}, {self.specialization}.\n"

    @property
    def sha256(self) -> str:
        return hashlib.sha256(self.source.encode()).hexdigest()


@dataclass(frozen=True)
class Owner:
    label: str
    purpose: str
    block: int
    thread: int
    records: list[Record]


def write_json(file: Path, value: Json) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps(value, indent=2) + "\n")


def declare(folder: Path, name: str, identity: str, text: str = "") -> Json:
    (folder / name).write_text(text or f"Stands in for the {identity}.\n")
    return {"path": name, "identity": identity}


def write_correctness(folder: Path, schema: str, kernel: Kernel) -> None:
    subject = {"kernel_name": NAME, "workload_identity": WORKLOAD, "device_identity": ENVIRONMENT["device_identity"]}
    checks = [{"name": "relative error against fp32", "status": "passed"}]
    verdict: Json = {"schema": schema, "validation": "accepted", "kernel_sha256": kernel.sha256}
    write_json(folder / "correctness.json", verdict | subject | {"checks": checks})


def site(site_id: int, name: str, domain: str, boundaries: str, kind: str = "range") -> Json:
    texts: Json = {"boundary_semantics": boundaries, "async_domain": domain, "source_anchor": f"kernel.txt:{name}"}
    return {"site_id": site_id, "name": name, "kind": kind, **texts}


def buffer_of(kernel: Kernel, owners: list[Owner], launch: int) -> bytes:
    slots = max(len(owner.records) for owner in owners)
    sizes = (len(owners) * slots, len(owners), slots, 0, kernel.blocks, 1, 1, kernel.threads, 1, 1)
    parts = [struct.pack("<8s4H10IQ", b"PPUTL1", 1, 0, 64, 16, *sizes, launch)]
    for index, owner in enumerate(owners):
        origin = 1_800_000_000_000_000_000 + launch * 10**9 + index * 137
        for time, site_id, kind, payload in sorted(owner.records, key=lambda record: record[0]):
            parts.append(struct.pack("<QII", origin + time, payload, site_id | kind << 16 | 1 << 31))
        parts.append(bytes(16 * (slots - len(owner.records))))
    return b"".join(parts + [struct.pack("<II", owner.thread + 1, owner.block + 1) for owner in owners])


def write_timeline(prefix: Path, kernel: Kernel, owners: list[Owner], sites: list[Json], launch: int, more: Json) -> None:
    """PREFIX.bin, .manifest.json and .events.json. `more` has the mode, rationale, duration and analysis."""
    folder = prefix.parent
    write_correctness(folder, "ppu-timeline-correctness/v2", kernel)
    Path(f"{prefix}.bin").write_bytes(buffer_of(kernel, owners, launch))
    write_json(Path(f"{prefix}.events.json"), {"schema": "ppu-fixed-slot-events/v2", "sites": sites})
    writers = [
        {"owner": index, "block": owner.block, "thread": owner.thread, "label": owner.label, "purpose": owner.purpose}
        for index, owner in enumerate(owners)
    ]
    manifest: Json = {
        "schema": "ppu-fixed-slot-timeline-manifest/v5",
        "backend": "ppu_fixed_slot",
        "kernel_name": NAME,
        "workload_identity": WORKLOAD,
        **more,
        "grid": [kernel.blocks, 1, 1],
        "block": [kernel.threads, 1, 1],
        "launch_id": launch,
        "records_per_owner": max(len(owner.records) for owner in owners),
        "timer": {"source": "globaltimer", "unit": "ns"},
        "clock_scope": "owner_local",
        "correctness_artifact": "correctness.json",
        "device_identity": ENVIRONMENT["device_identity"],
        "runtime_identity": ENVIRONMENT["runtime_identity"],
        "provenance": {
            "evidence_grade": "decision",
            "kernel_specialization": kernel.specialization,
            "cache_policy": ENVIRONMENT["cache_policy"],
            "clock_configuration": ENVIRONMENT["clock_configuration"],
            "authoritative_kernel": declare(folder, "kernel.txt", "kernel", kernel.source),
            "instrumented_sources": [declare(folder, "probed.txt", "source with probes")],
            "compiled_binaries": [declare(folder, "binary.txt", "build with probes")],
            "workload_inputs": [declare(folder, "workload.txt", "workload")],
        },
        "owner_layout": {"kind": "explicit_writers", "owners": writers},
    }
    write_json(Path(f"{prefix}.manifest.json"), manifest)


def varint(value: int) -> bytes:
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + varint(value >> 7)


def nested(field: int, body: bytes) -> bytes:
    return varint(field << 3 | 2) + varint(len(body)) + body


def report_of(packets: list[dict[str, list[float]]], interval: int) -> bytes:
    def sample(index: int, value: float) -> bytes:
        start, end = varint(index * interval), varint((index + 1) * interval)
        return nested(3, b"\x08" + start + b"\x11" + struct.pack("<d", value) + b"\x18" + end)

    def metric(name: str, values: list[float]) -> bytes:
        return nested(3, nested(1, name.encode()) + b"".join(map(sample, range(len(values)), values)))

    bodies = [b"".join(metric(name, values) for name, values in packet.items()) for packet in packets]
    return nested(1, nested(88, b"".join(nested(15, body) for body in bodies)))


def write_counters(
    prefix: Path, kernel: Kernel, packets: list[dict[str, list[float]]], interval: int, duration: int, launch: Json
) -> None:
    """PREFIX.acurep, .raw.csv and .collection.json. `launch` has the columns of occupancy, registers and memory."""
    folder = prefix.parent
    write_correctness(folder, "ppu-profile-correctness/v1", kernel)
    Path(f"{prefix}.acurep").write_bytes(report_of(packets, interval))
    row: Json = {
        "Kernel Name": NAME,
        "Grid Size": f"({kernel.blocks}, 1, 1)",
        "Block Size": f"({kernel.threads}, 1, 1)",
        "Device": 0,
        "device__attribute_cu_count": 64,
        **launch,
        "pmsampler__interval_time.max": interval,
        "ppu__time_duration.sum": duration,
    }
    lines = [",".join(f'"{cell}"' for cell in cells) + "\n" for cells in (row.keys(), row.values())]
    Path(f"{prefix}.raw.csv").write_text("".join(lines))
    source = declare(folder, "kernel.txt", "kernel", kernel.source)
    collection: Json = {
        "schema": "ppu-acu-collection/v2",
        "producer": {"name": "acu", "version": "2.2"},
        "producer_artifact": declare(folder, "acu-version.txt", "version", "Stands in for ACU 2.2.\n"),
        "evidence_grade": "decision",
        "report": f"{prefix.name}.acurep",
        "kernel_name": NAME,
        "kernel_specialization": kernel.specialization,
        "workload_identity": WORKLOAD,
        **ENVIRONMENT,
        "authoritative_kernel": source,
        "correctness_artifact": {"path": "correctness.json", "identity": "check of the results"},
        "source_artifacts": [source],
        "binary_artifacts": [declare(folder, "binary.txt", "build without probes")],
        "workload_inputs": [declare(folder, "workload.txt", "workload")],
    }
    write_json(Path(f"{prefix}.collection.json"), collection)
