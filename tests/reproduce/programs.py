"""What the tests of `pmucheck reproduce` share."""

# The model's counterparts of two emulated machines.
SKYLAKE = "core 0-3 skylake GenuineIntel/0x06/0x5e\npmu cpu counters=4 chip=skylake\n"
NEOVERSE = "core 0-3 arm-big 0x41/0xd49\npmu armv8_pmuv3_0\n"
# For --probe.
BODIES = {"x86_64": "add $1, %eax\nbswap %edx\n", "aarch64": "add x0, x0, 1\nrev x1, x1\n"}
