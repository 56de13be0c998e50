#!/usr/bin/env bash
# Stands in for the unit tests where configure did not find their framework.
echo "needs Check: install check (Debian) or check-devel (Fedora), and configure again"
exit 77
