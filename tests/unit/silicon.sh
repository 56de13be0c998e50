#!/usr/bin/env bash
# On a host with a core PMU, the real program passes every check.
set -u

skip() {
	echo "$1"
	exit 77
}

# Asked of sysfs, so that a pmucheck which overlooks the PMU fails and does not skip.
pmus=/sys/bus/event_source/devices
[ -d $pmus/cpu ] || compgen -G "$pmus/*/cpus" >/dev/null || skip "needs a core PMU"

report=$("${PMUCHECK:?}" --level full --format json)
status=$?
[ -z "$report" ] || "$PMUCHECK" show - <<<"$report"
if [ $status -eq 3 ] && grep -Eq '"cause": *"(denied|ptrace-denied|busy)"' <<<"$report"; then
	skip "needs a PMU that this user may use and that nobody else holds"
fi
exit $status
