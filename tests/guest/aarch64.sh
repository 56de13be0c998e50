# shellcheck shell=bash disable=SC2154 # The variables are boot's.
# How `boot` starts an arm64 guest.

kernel_options+=(console=ttyAMA0)

# The `pmu LIST COMPATIBLE` lines, as "COMPATIBLE CPU..." with only the CPUs that the guest has.
# Of two lines with the same list, the later holds.
pmus() {
	local name list range cpu members
	settings pmu | tac | sort --stable --unique --key 1,1 | while read -r list name _; do
		members=''
		for range in ${list//,/ }; do
			for ((cpu = ${range%-*}; cpu <= ${range#*-} && cpu < cpus; cpu++)); do
				members+=" $cpu"
			done
		done
		[ -z "$members" ] || echo "$name$members"
	done
}

# The nodes that board.dts leaves to us: the CPUs, and for each PMU its share of the interrupt.
device_tree() {
	local cpu name members node line
	cat "$here/board.dts"
	# KVM needs the maintenance interrupt.
	! has_kvm || echo '&gic { interrupts = <1 9 4 0>; };'
	for ((cpu = 0; cpu < cpus; cpu++)); do
		echo "&cpus { cpu$cpu: cpu@$cpu { device_type = \"cpu\"; compatible = \"arm,armv8\";"
		echo "	reg = <$cpu>; enable-method = \"psci\"; }; };"
	done
	pmus | while read -r name members; do
		node=pmu${members%% *} line=7
		[ "$name" != "$(setting dead-irq)" ] || line=6
		echo "&partitions { $node: $node { affinity = <&cpu${members// / \&cpu}>; }; };"
		echo "/ { $node { compatible = \"$name\"; interrupts = <1 $line 4 &$node>; }; };"
	done
}

# Debian builds this driver as a module.
add_spe_driver() {
	local modules
	modules=$(part modules "$(setting kernel)")
	cp "$modules/arm_spe_pmu.ko" "$root/lib" || die "this kernel has no driver for SPE"
}

set_up_kvm() {
	! is_stated '(spe|brbe)' || die "SPE and BRBE are not emulated at EL2, which --kvm needs"
	[ "$(setting kernel)" != apple ] || die "--kvm needs a machine with Arm's own PMU"
	qemu_options+=(-machine virtualization=on)
	kvm_options+=(-machine "virt,gic-version=3")
}

set_up_board() {
	local dead_irq
	[ "$hypervisor" = off ] || die "--hypervisor is for x86-64"
	! is_stated spe || add_spe_driver
	dead_irq=$(setting dead-irq)
	qemu_options+=(-machine "virt,gic-version=3" -cpu "$(setting cpu)")
	if [ -n "$dead_irq" ]; then
		pmus | sed -n "s/^$dead_irq //p" >"$root/etc/deaf-cpus"
		[ -s "$root/etc/deaf-cpus" ] || die "there is no PMU $dead_irq whose interrupt could be cut"
	fi
	if [ -n "$(settings pmu)" ]; then
		require dtc device-tree-compiler
		device_tree >"$scratch/board.dts"
		dtc -q -O dtb -o "$scratch/board.dtb" "$scratch/board.dts" || exit 125
		qemu_options+=(-dtb "$scratch/board.dtb")
	fi
}
