"""The CPU target: blocks on a thread pool, threads in SIMD lanes."""
