# shellcheck shell=bash disable=SC2154 # The variables are boot's.
# How `boot` starts a RISC-V guest.

kernel_options+=(console=ttyS0)

set_up_kvm() {
	die "--kvm is for AMD and arm64"
}

set_up_board() {
	local firmware
	[ "$hypervisor" = off ] || die "--hypervisor is for x86-64"
	[ -z "$(settings pmu)$(settings dead-irq)" ] || die "--pmu and --dead-irq are for arm64"
	[[ -n $machine || $cpus == 1 || $icount == off ]] ||
		die "on the installed QEMU, a RISC-V guest with several CPUs hangs without --icount off"
	firmware=$(part firmware)
	qemu_options+=(-machine virt -cpu "$(setting cpu)" -bios "$firmware")
}
