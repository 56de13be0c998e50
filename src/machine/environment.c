/* What surrounds the process: a hypervisor, a container, its own privileges. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "arch/arch.h"
#include "machine/files.h"

struct sign {
	const char *text, *name;
};

/* These say more than CPUID: they run on KVM or pose as it, and decide on the PMU themselves. */
static const struct sign operator_signs[] = {
	{ "Amazon EC2", "aws" },
	{ "Google Compute Engine", "gcp" },
	{ "7783-7084-3265-9085-8269-3286-77", "azure" }, /* the asset tag of all its machines */
	{ "Alibaba Cloud", "alibaba" },
	{ "DigitalOcean", "digitalocean" },
	{ "OracleCloud.com", "oracle" },
	{ "Cloud Hypervisor", "cloud-hypervisor" },
	{ "VirtualBox", "virtualbox" },
	{ "innotek GmbH", "virtualbox" },
	{ "Parallels", "parallels" },
	{ 0 },
};

static const struct sign firmware_signs[] = {
	{ "KVM", "kvm" },
	{ "QEMU", "qemu" },
	{ "OpenStack", "qemu" },
	{ "KubeVirt", "kvm" },
	{ "VMware", "vmware" },
	{ "vmware", "vmware" },
	{ "Hyper-V", "hyperv" },
	{ "BHYVE", "bhyve" },
	{ "Apple Virtualization", "apple" },
	{ "xen", "xen" },
	{ "linux,kvm", "kvm" },
	{ "fw-cfg", "qemu" },
	{ 0 },
};

static const char *recognise(const struct sign *signs, const char *text)
{
	for (; text && signs->text; signs++)
		if (text_starts(text + strspn(text, " "), signs->text))
			return signs->name;
	return NULL;
}

static const char *recognise_firmware(const struct sign *signs)
{
	static const char *const files[] = {
		"/sys/class/dmi/id/product_name",	   "/sys/class/dmi/id/sys_vendor",
		"/sys/class/dmi/id/chassis_asset_tag",	   "/sys/class/dmi/id/product_version",
		"/proc/device-tree/hypervisor/compatible", "/sys/hypervisor/type",
	};
	const char *name = NULL;
	struct lines nodes;

	for (size_t i = 0; i < ARRAY_SIZE(files) && !name; i++) {
		const char *text = file_text("%s", files[i]);

		if (text && strstr(text, ".metal"))
			return NULL;
		name = recognise(signs, text);
	}
	directory_names("/proc/device-tree", &nodes);
	for (size_t i = 0; i < nodes.count && !name; i++)
		name = recognise(signs, nodes.items[i]);
	return name;
}

/* For where the firmware's tables are missing, or say only which hypervisor is underneath. */
static const char *recognise_kernel(const struct machine *machine, const char *hypervisor)
{
	for (size_t i = 0; i < machine->boot_lines.count; i++)
		if (strstr(machine->boot_lines.items[i], FIRECRACKER_ACPI_ID))
			return "firecracker";
	if (strcasestr(machine->release, "microsoft-standard"))
		return "wsl2";
	if (text_equal(hypervisor, "hyperv") && strstr(machine->release, "-azure"))
		return "azure";
	return hypervisor;
}

static void find_hypervisor(struct machine *machine)
{
	struct environment *found = &machine->environment;
	struct os_cpuid id;
	bool has_cpuid = !os_cpuid(&id);

	found->guest = id.guest;
	/* A cloud's bare-metal machines carry its name too. */
	if (!has_cpuid || id.guest)
		found->hypervisor = recognise_firmware(operator_signs);
	if (!found->hypervisor)
		found->hypervisor = id.hypervisor;
	if (!found->hypervisor)
		found->hypervisor = recognise_firmware(firmware_signs);
	found->hypervisor = recognise_kernel(machine, found->hypervisor);
	/* Most monitors for arm64, Firecracker among them, give their boards this one name. */
	found->guest |= found->hypervisor ||
			text_equal(file_text("/proc/device-tree/compatible"), "linux,dummy-virt");
}

static uint64_t status_field(const char *status, const char *name)
{
	const char *line = strstr(status, name);

	return line ? strtoull(line + strlen(name), NULL, 16) : 0;
}

static void find_privileges(struct environment *found)
{
	const char *text = file_whole("/proc/self/status"),
		   *users = file_whole("/proc/self/uid_map");

	if (text) {
		found->capabilities = status_field(text, "CapEff:");
		/* rr would inherit root's, and of anybody else's only the ambient ones. */
		if (status_field(text, "Uid:") && strstr(text, "CapAmb:"))
			found->capabilities &= status_field(text, "CapAmb:");
		found->seccomp = status_field(text, "Seccomp:");
	}
	/* The first namespace maps every user id there is. */
	found->user_namespace = users && !strstr(users, "4294967295");
}

static bool exists(const char *path)
{
	char *text = NULL;
	int error = os_read(path, &text);

	free(text);
	return !error || error == -EACCES;
}

static const char *find_container(void)
{
	static const struct sign signs[] = {
		{ "# Kubernetes-managed hosts file", "kubernetes" },
		{ "lxc", "lxc" },
		{ "systemd-nspawn", "systemd-nspawn" },
		{ 0 },
	};
	/* Kubernetes goes first, since its runtime may leave one of the other marks. */
	const char *name = recognise(signs, file_text("/etc/hosts"));

	if (name)
		return name;
	if (exists("/run/.containerenv"))
		return "podman";
	if (exists("/.dockerenv"))
		return "docker";
	return recognise(signs, file_text("/run/systemd/container"));
}

/*
 * perf_mmap() lets a user lock perf_event_mlock_kb for each CPU that is online, and RLIMIT_MEMLOCK
 * beyond that. A ring is a power of two of pages, and one page more.
 */
static int64_t find_ring_pages(const struct machine *machine)
{
	const struct environment *found = &machine->environment;
	struct cpuset offline = machine_cpus_that_are(machine, CPU_OFFLINE);
	uint64_t online = machine->cpu_count - (size_t)cpuset_count(&offline);
	int64_t allowance = machine_setting(machine, "perf_event_mlock_kb", 0), pages = 1;
	struct os_system system;

	os_describe(&system);
	if (allowance <= 0 || !online)
		return 0;
	if (machine_setting(machine, "perf_event_paranoid", 0) < 0 ||
	    system.lockable == UINT64_MAX ||
	    (found->capabilities & CAPABILITY_IPC_LOCK && !found->user_namespace))
		return -1;
	uint64_t each = ((uint64_t)allowance * 1024 + system.lockable / online) / system.page_size;

	while ((uint64_t)pages * 2 < each)
		pages *= 2;
	return pages;
}

void machine_find_environment(struct machine *machine)
{
	struct environment *found = &machine->environment;

	find_hypervisor(machine);
	find_privileges(found);
	found->ring_pages = find_ring_pages(machine);
	found->container = find_container();
	found->android = exists("/system/build.prop");
}
