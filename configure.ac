AC_PREREQ([2.69])
AC_INIT([pmucheck], [0.3.0])
AC_CONFIG_SRCDIR([probes/probe.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CANONICAL_HOST

AS_CASE([$host],
	[x86_64-*-linux*x32 | aarch64-*-linux*ilp32], [AC_MSG_ERROR([pmucheck needs a 64-bit ABI, not $host])],
	[x86_64-*-linux* | aarch64-*-linux* | riscv64-*-linux*], [],
	[AC_MSG_ERROR([pmucheck runs only on Linux for x86-64, aarch64 and riscv64, not on $host])])

AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

dnl In a clone, make must refresh configure.generated and leave the script that started it alone.
AS_IF([test "$as_me" = configure.generated],
	[AUTOCONF="$AUTOCONF --output=configure.generated && touch configure"])
AM_CONDITIONAL([BOOTSTRAPPED], [test "$as_me" = configure.generated])

AC_PROG_CC
AM_PROG_AS
AM_PROG_AR
AC_PROG_RANLIB

dnl PMUCHECK_MISSING(WHAT, DEBIAN-PACKAGE, FEDORA-PACKAGE): one run names all that is missing.
AC_DEFUN([PMUCHECK_MISSING],
	[missing="${missing:+$missing, }$1" debian="$debian $2" fedora="$fedora $3"])
missing='' debian='' fedora=''

m4_ifndef([PKG_PROG_PKG_CONFIG],
	[m4_fatal([pkg.m4 is missing: install pkg-config (Debian) or pkgconf-pkg-config (Fedora)])])
PKG_PROG_PKG_CONFIG
AS_IF([test -z "$PKG_CONFIG"], [PMUCHECK_MISSING([pkg-config], [pkg-config], [pkgconf-pkg-config])])
AC_CHECK_HEADER([linux/perf_event.h], [],
	[PMUCHECK_MISSING([the kernel headers], [linux-libc-dev], [kernel-headers])])
PKG_CHECK_MODULES([JANSSON], [jansson >= 2.11], [],
	[PMUCHECK_MISSING([Jansson 2.11 or later], [libjansson-dev], [jansson-devel])])
AS_CASE([$host_cpu], [x86_64], [PKG_CHECK_MODULES([CPUID], [libcpuid >= 0.6.2], [],
	[PMUCHECK_MISSING([libcpuid 0.6.2 or later], [libcpuid-dev], [libcpuid-devel])])])
AS_IF([test -n "$missing"], [AC_MSG_ERROR([missing: $missing
  Debian, Ubuntu: apt-get install$debian
  Fedora:         dnf install$fedora])])

dnl Before 2.34, glibc keeps this in librt.
AC_SEARCH_LIBS([timer_create], [rt])

dnl Only the tests use the rest, and they skip what is missing.
PKG_CHECK_MODULES([CHECK], [check], [have_check=yes], [have_check=no])
AM_CONDITIONAL([HAVE_CHECK], [test "$have_check" = yes])
PKG_CHECK_MODULES([CAPSTONE], [capstone], [have_capstone=yes], [have_capstone=no])
AM_CONDITIONAL([HAVE_CAPSTONE], [test "$have_capstone" = yes])
AC_CHECK_HEADER([perfmon/pfmlib.h],
	[AC_CHECK_LIB([pfm], [pfm_initialize], [AC_SUBST([PFM_LIBS], [-lpfm])])])
AM_CONDITIONAL([HAVE_PFM], [test -n "$PFM_LIBS"])

AC_ARG_VAR([PYTHON], [Python 3 for the tests; by default the system's, which sees its packages])
AC_PATH_PROG([PYTHON], [python3], [], [/usr/bin$PATH_SEPARATOR$PATH])
AM_CONDITIONAL([HAVE_PYTHON], [test -n "$PYTHON"])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
