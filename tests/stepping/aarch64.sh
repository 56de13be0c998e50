#!/usr/bin/env bash
# The aarch64 probes execute just what tests/traces/aarch64.txt says.
exec "${top_srcdir:?}/tests/stepping/compare" aarch64
