#!/usr/bin/env bash
# The x86_64 probes execute just what tests/traces/x86_64.txt says.
exec "${top_srcdir:?}/tests/stepping/compare" x86_64
