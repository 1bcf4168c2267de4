"""Write one synthetic workload, launches and their kernels, in each format that Assay imports.

The records have the fields that the real writers give them, so that an event costs what a real one does.
"""

import json
import sqlite3
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

NAMES = [f"void at::native::vectorized_elementwise_kernel<{n}, at::native::Functor{n}<float>>(int, float*)" for n in range(200)]
EPOCH_NS = 63_855_948_165_371
PID = 4100


@dataclass(frozen=True)
class Launch:
    correlation: int
    name: int
    call_ns: int
    start_ns: int
    end_ns: int
    stream: int
    grid: int


def launches(count: int) -> Iterator[Launch]:
    for index in range(count):
        noise = index * 2_654_435_761 % 4_294_967_296
        call_ns = EPOCH_NS + index * 9000
        name = (noise >> 8) % len(NAMES)
        yield Launch(index + 1, name, call_ns, call_ns + 4000, call_ns + 5000 + noise % 7000, index % 3, 32 * (name + 1))


def varint(value: int) -> bytes:
    out = bytearray()
    while value > 127:
        out.append(value & 127 | 128)
        value >>= 7
    return bytes(out) + bytes([value])


def field(number: int, value: int | bytes | str) -> bytes:
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    data = value.encode() if isinstance(value, str) else value
    return varint(number << 3 | 2) + varint(len(data)) + data


def write_perfetto(path: Path, count: int) -> None:
    keys = ["begin_ns", "end_ns", "delta_ns", "corr_id", "tid", "agent", "queue", "kernel_id", "workgroup_size", "grid_size"]
    tables = [(1, ["hip_api", "kernel_dispatch"]), (2, [*NAMES, "hipLaunchKernel"]), (3, keys)]
    interned = b"".join(field(kind, field(1, iid + 1) + field(2, text)) for kind, all in tables for iid, text in enumerate(all))
    sequence = field(58, 6) + field(13, 2) + field(10, 2)

    def slice_of(track: int, category: int, name: int, start: int, end: int, more: list[int]) -> bytes:
        notes = b"".join(field(4, field(1, key + 1) + field(3, value)) for key, value in enumerate([start, end, end - start, *more]))
        begin = field(9, 1) + field(11, track) + field(3, category) + field(10, name + 1) + notes
        halves = [(start, begin), (end, field(9, 2) + field(11, track))]
        return b"".join(field(1, field(8, time) + sequence + field(11, event)) for time, event in halves)

    with path.open("wb") as out:
        out.write(field(1, field(10, 2) + field(13, 1) + field(12, interned) + field(60, field(1, 1) + field(3, field(1, PID)))))
        for uuid, about in [(2, field(4, field(1, PID) + field(2, PID))), *((3 + n, field(2, f"STREAM [{n}]")) for n in range(3))]:
            out.write(field(1, field(10, 2) + field(60, field(1, uuid) + field(5, 1) + about)))
        for each in launches(count):
            out.write(slice_of(2, 1, len(NAMES), each.call_ns, each.call_ns + 3000, [each.correlation, PID]))
            more = [each.correlation, PID, 2, each.stream, each.name, 256, each.grid]
            out.write(slice_of(3 + each.stream, 2, each.name, each.start_ns, each.end_ns, more))


def write_xprof(path: Path, count: int) -> None:
    details = [f"regs:32 static_shared:0 dynamic_shared:0 grid:{32 * n + 32},1,1 block:256,1,1 occ_pct:50" for n in range(len(NAMES))]
    stats = ["correlation_id", "kernel_details", "hlo_op", "hlo_module", "program_id", "jit_step"]
    stats += details + [f"fusion.{n}" for n in range(len(NAMES))]
    maps = b"".join(
        field(number, field(1, index + 1) + field(2, field(1, index + 1) + field(2, text)))
        for number, texts in [(4, NAMES), (5, stats)]
        for index, text in enumerate(texts)
    )
    module = field(4, field(1, 4) + field(7, 6)) + field(4, field(1, 5) + field(3, 4))
    notes = [field(4, field(1, 2) + field(7, 7 + n)) + field(4, field(1, 3) + field(7, 7 + len(NAMES) + n)) for n in range(len(NAMES))]
    lines = [bytearray() for _ in range(4)]
    for each in launches(count):
        head = field(1, each.name + 1) + field(4, field(1, 1) + field(3, each.correlation))
        lines[3] += field(4, head + field(2, (each.call_ns - EPOCH_NS) * 1000) + field(3, 3_000_000))
        times = field(2, (each.start_ns - EPOCH_NS) * 1000) + field(3, (each.end_ns - each.start_ns) * 1000)
        lines[each.stream] += field(4, head + times + notes[each.name] + module)
    titles = [f"Stream #{n}(Compute)" for n in range(3)] + ["python"]
    whole = [field(3, field(1, n) + field(2, titles[n]) + field(3, 1000) + bytes(lines[n])) for n in range(4)]
    planes = [("/device:GPU:0", b"".join(whole[:3])), ("/host:CPU", whole[3])]
    path.write_bytes(b"".join(field(1, field(2, name) + content + maps) for name, content in planes))


def write_tables(path: Path, tables: dict[str, tuple[str, Iterator[tuple[object, ...]]]]) -> None:
    with sqlite3.connect(path) as database:
        for name, (columns, rows) in tables.items():
            database.execute(f"CREATE TABLE {name}({columns})")
            database.executemany(f"INSERT INTO {name} VALUES({','.join('?' for _ in columns.split(','))})", rows)
    database.close()


def write_nsight(path: Path, count: int) -> None:
    process = (1 << 48) | (PID << 24)
    kernel = (
        "start, end, deviceId, contextId, streamId, correlationId, globalPid, demangledName, shortName, registersPerThread, "
        "gridX, gridY, gridZ, blockX, blockY, blockZ, staticSharedMemory, dynamicSharedMemory, localMemoryTotal, graphNodeId"
    )
    kernels = (
        (k.start_ns, k.end_ns, 0, 1, k.stream, k.correlation, process, k.name, k.name, 32, k.grid, 1, 1, 256, 1, 1, 0, 0, 1 << 28, None)
        for k in launches(count)
    )
    calls = ((k.call_ns, k.call_ns + 3000, 0, process | PID, k.correlation, len(NAMES), 0) for k in launches(count))
    write_tables(
        path,
        {
            "StringIds": ("id INTEGER PRIMARY KEY, value", enumerate([*NAMES, "cudaLaunchKernel_v7000"])),
            "CUPTI_ACTIVITY_KIND_KERNEL": (kernel, kernels),
            "CUPTI_ACTIVITY_KIND_RUNTIME": ("start, end, eventClass, globalTid, correlationId, nameId, returnValue", calls),
        },
    )


def write_rocpd(path: Path, count: int) -> None:
    guid = "00000001-0000-7000-8000-00000000000a"
    head = "id INTEGER PRIMARY KEY, guid, "
    sizes = ", ".join(f"{size}_size_{axis}" for size in ("workgroup", "grid") for axis in "xyz")
    events = ((2 * k.correlation + half, guid, 0, k.correlation, 0, "{}") for k in launches(count) for half in (0, 1))
    calls = ((k.correlation, guid, PID, PID, k.call_ns, k.call_ns + 3000, 1, 2 * k.correlation) for k in launches(count))
    kernels = (
        (k.correlation, guid, 2, k.name, k.stream, k.start_ns, k.end_ns, 256, 1, 1, k.grid, 1, 1, 2 * k.correlation + 1)
        for k in launches(count)
    )
    write_tables(
        path,
        {
            "rocpd_string_a": ("id INTEGER PRIMARY KEY, string", enumerate(["HIP_RUNTIME_API", "hipLaunchKernel"])),
            "rocpd_info_kernel_symbol_a": ("id INTEGER PRIMARY KEY, display_name", enumerate(NAMES)),
            "rocpd_event_a": (head + "category_id, stack_id, correlation_id, extdata", events),
            "rocpd_region_a": (head + "pid, tid, start, end, name_id, event_id", calls),
            "rocpd_kernel_dispatch_a": (head + f"agent_id, kernel_id, stream_id, start, end, {sizes}, event_id", kernels),
        },
    )


def write_rocprof_csv(path: Path, count: int) -> None:
    sizes = ",".join(f'"{size}_Size_{axis}"' for size in ("Workgroup", "Grid") for axis in "XYZ")
    with path.open("w") as kernels, path.with_name(path.name.replace("kernel", "hip_api")).open("w") as calls:
        kernels.write('"Kind","Agent_Id","Queue_Id","Stream_Id","Thread_Id","Dispatch_Id","Kernel_Id","Kernel_Name","Correlation_Id",')
        kernels.write(f'"Start_Timestamp","End_Timestamp","LDS_Block_Size","Scratch_Size","VGPR_Count","SGPR_Count",{sizes}\n')
        calls.write('"Domain","Function","Process_Id","Thread_Id","Correlation_Id","Start_Timestamp","End_Timestamp"\n')
        for k in launches(count):
            calls.write(f'"HIP_RUNTIME_API","hipLaunchKernel",{PID},{PID},{k.correlation},{k.call_ns},{k.call_ns + 3000}\n')
            kernels.write(f'"KERNEL_DISPATCH","Agent 2",1,{k.stream},{PID},{k.correlation},{k.name},"{NAMES[k.name]}",')
            kernels.write(f"{k.correlation},{k.start_ns},{k.end_ns},0,0,32,16,256,1,1,{k.grid},1,1\n")


def write_rocprof_json(path: Path, count: int) -> None:
    def head(k: Launch, start: int, end: int) -> str:
        link = f'"thread_id":{PID},"correlation_id":{{"internal":{k.correlation},"external":0}}'
        return f'{"," if k.correlation > 1 else ""}{{"size":184,"kind":11,"operation":2,{link},"start_timestamp":{start},"end_timestamp":{end}'

    symbols = json.dumps([{"kernel_id": index, "formatted_kernel_name": name} for index, name in enumerate(NAMES)])
    with path.open("w") as out:
        out.write('{"rocprofiler-sdk-tool":[{"metadata":{"pid":4100},"agents":[{"id":{"handle":37946},"type":2,"node_id":2}],')
        out.write('"strings":{"buffer_records":[{"kind":"NONE","operations":[]}]},')
        out.write(f'"kernel_symbols":{symbols},"buffer_records":{{"kernel_dispatch":[')
        for k in launches(count):
            out.write(f'{head(k, k.start_ns, k.end_ns)},"dispatch_info":{{"size":72,"agent_id":{{"handle":37946}},')
            out.write(f'"queue_id":{{"handle":16}},"kernel_id":{k.name},"dispatch_id":{k.correlation},"private_segment_size":0,')
            out.write('"group_segment_size":0,"workgroup_size":{"x":256,"y":1,"z":1},')
            out.write(f'"grid_size":{{"x":{k.grid},"y":1,"z":1}}}},"stream_id":{{"handle":{k.stream}}}}}')
        out.write('],"hip_api":[')
        out.writelines(head(k, k.call_ns, k.call_ns + 3000) + "}" for k in launches(count))
        out.write("]}}]}")


#: By the name of the file, with the name of its format.
WRITERS: dict[str, tuple[str, Callable[[Path, int], None]]] = {
    "run.sqlite": ("Nsight Systems", write_nsight),
    "run.xplane.pb": ("XProf", write_xprof),
    "run.pftrace": ("Perfetto", write_perfetto),
    "run_results.db": ("rocpd", write_rocpd),
    "run_kernel_trace.csv": ("rocprofv3 CSV", write_rocprof_csv),
    "run_results.json": ("rocprofv3 JSON", write_rocprof_json),
}
