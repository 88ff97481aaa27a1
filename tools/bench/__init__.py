"""The benchmarks behind docs/performance.md. tools/benchmark starts them."""
