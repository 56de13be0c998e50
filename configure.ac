AC_PREREQ([2.69])
AC_INIT([pmucheck], [0.1.0])
AC_CONFIG_SRCDIR([src/cli/main.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CANONICAL_HOST
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AS
AC_PROG_RANLIB
AM_PROG_AR
PKG_PROG_PKG_CONFIG

PKG_CHECK_MODULES([JANSSON], [jansson >= 2.11])
AS_CASE([$host_cpu], [x86_64], [PKG_CHECK_MODULES([CPUID], [libcpuid])])
PKG_CHECK_MODULES([CHECK], [check], [have_check=yes], [have_check=no])
AM_CONDITIONAL([HAVE_CHECK], [test "$have_check" = yes])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
