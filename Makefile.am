AM_CPPFLAGS = -D_GNU_SOURCE -I$(top_srcdir) -I$(top_srcdir)/src $(JANSSON_CFLAGS) $(CPUID_CFLAGS)
AM_CFLAGS = -std=c11 -Wall -Wextra -pthread
ARFLAGS = cr

# Each directory's Makemodule.am adds to these.
bin_PROGRAMS =
noinst_LIBRARIES =
check_DATA =
check_LIBRARIES =
check_PROGRAMS =
EXTRA_PROGRAMS =
BUILT_SOURCES =
TESTS =
CLEANFILES =
CLEAN_DIRECTORIES =
EXTRA_DIST = quickstart

TEST_EXTENSIONS = .py .sh
SH_LOG_COMPILER = bash
if HAVE_PYTHON
PY_LOG_COMPILER = $(PYTHON)
else
PY_LOG_COMPILER = $(SHELL) -c 'echo "needs python3"; exit 77'
endif
AM_TESTS_ENVIRONMENT = export \
	PMUCHECK='$(abs_top_builddir)/pmucheck' \
	PMUCHECK_MODEL_BIN='$(abs_top_builddir)/tests/model/pmucheck-model' \
	top_srcdir='$(abs_top_srcdir)' \
	top_builddir='$(abs_top_builddir)' \
	PYTHON='$(PYTHON)' \
	PYTHONDONTWRITEBYTECODE=1;

include src/Makemodule.am
include build-aux/Makemodule.am
include contrib/Makemodule.am
include tests/guest/Makemodule.am
include tests/guest/qemu/Makemodule.am
include tests/bite/Makemodule.am
include tests/stepping/Makemodule.am
include tests/catalogue/Makemodule.am
include tests/data/Makemodule.am
include tests/lists/Makemodule.am
include tests/model/Makemodule.am
include tests/cli/Makemodule.am
include tests/reports/Makemodule.am
include tests/fleet/Makemodule.am
include tests/docs/Makemodule.am
include bench/Makemodule.am
include docs/Makemodule.am
include tests/unit/Makemodule.am
include tests/fuzz/Makemodule.am
include src/reproduce/Makemodule.am
include tests/reproduce/Makemodule.am

tally = $(top_srcdir)/build-aux/tally $(TEST_LOGS)

check-local: check-TESTS
	@$(tally)

# The same for a `make check` that stopped at its failures.
.PHONY: tally
tally:
	@$(tally) || true

clean-local:
	rm -rf $(CLEAN_DIRECTORIES)
