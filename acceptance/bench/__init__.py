"""Benchmarks. docs/guides/performance.md gives their method and figures."""
