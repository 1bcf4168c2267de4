-- Kernel time by name
SELECT name, count(*) AS calls, sum(dur) / 1e6 AS total_ms, avg(dur) / 1e3 AS mean_us
FROM kernels
GROUP BY name
ORDER BY total_ms DESC

-- The longest slices
SELECT id, name, category, dur / 1e3 AS dur_us
FROM slice
ORDER BY dur DESC
LIMIT 100

-- Kernels that waited longest after their launch
SELECT k.id, k.short_name, k.operator, (k.ts - launch.ts) / 1e3 AS queued_us
FROM kernels k JOIN slice launch ON launch.id = k.launch_id
ORDER BY queued_us DESC
LIMIT 100

-- Gaps between the kernels of a stream
SELECT id, short_name, stream, (ts - lag(ts + dur) OVER (PARTITION BY track_id ORDER BY ts)) / 1e3 AS gap_us
FROM kernels
ORDER BY gap_us DESC
LIMIT 100

-- Matrix products by shape
SELECT name, input_dims, count(*) AS calls, sum(gpu_dur) / 1e6 AS gpu_ms, sum(flops) / sum(gpu_dur) / 1e3 AS tflops
FROM operators
WHERE op_category = 'GEMM' AND gpu_dur > 0
GROUP BY name, input_dims
ORDER BY gpu_ms DESC

-- Collectives by size
SELECT max(id) AS id, collective, dtype, in_bytes / 1048576 AS in_mib, count(*) AS calls, sum(dur) / 1e6 AS total_ms
FROM collectives
GROUP BY collective, dtype, in_bytes
ORDER BY total_ms DESC

-- Kernels by launch grid
SELECT name, extract_arg(arg_set_id, 'args.grid') AS grid, count(*) AS calls, avg(dur) / 1e3 AS mean_us
FROM kernels
GROUP BY name, grid
ORDER BY sum(dur) DESC

-- Time in outermost slices, by thread
SELECT process.name AS process, thread.tid, thread_track.name AS track, sum(dur) / 1e6 AS total_ms
FROM slice
JOIN thread_track ON slice.track_id = thread_track.id
JOIN thread USING (utid)
JOIN process USING (upid)
WHERE depth = 0
GROUP BY track_id
ORDER BY total_ms DESC
