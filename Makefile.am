AM_CPPFLAGS = -D_GNU_SOURCE -I$(top_srcdir) -I$(top_srcdir)/src $(JANSSON_CFLAGS) $(CPUID_CFLAGS)
AM_CFLAGS = -std=c11 -Wall -Wextra -pthread

bin_PROGRAMS =
noinst_LIBRARIES =
check_PROGRAMS =
TESTS =
EXTRA_DIST =
CLEANFILES =

include src/Makemodule.am
