#!/usr/bin/env bash
# The riscv64 probes execute just what tests/traces/riscv64.txt says.
exec "${top_srcdir:?}/tests/stepping/compare" riscv64
