/* What surrounds the process: a hypervisor, a container, its own privileges. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "machine/files.h"

struct sign {
	const char *text, *hypervisor;
};

static const struct sign cpuid_signs[] = {
	{ "KVMKVMKVM", "kvm" },
	{ "Linux KVM Hv", "kvm" },
	{ "TCGTCGTCGTCG", "tcg" },
	{ "VMwareVMware", "vmware" },
	{ "Microsoft Hv", "hyperv" },
	{ "XenVMMXenVMM", "xen" },
	{ "bhyve bhyve", "bhyve" },
	{ "ACRNACRNACRN", "acrn" },
	{ "Apple VZ", "apple" },
	{ "VBoxVBoxVBox", "virtualbox" },
	{ "prl hyperv", "parallels" },
	{ "lrpepyh", "parallels" },
	{ 0 },
};

/* A cloud's name says more than the KVM beneath it, since the cloud holds the switch. */
static const struct sign cloud_signs[] = {
	{ "Amazon EC2", "aws" },
	{ "Google Compute Engine", "gcp" },
	{ 0 },
};

static const struct sign firmware_signs[] = {
	{ "KVM", "kvm" },
	{ "QEMU", "qemu" },
	{ "OpenStack", "qemu" },
	{ "KubeVirt", "kvm" },
	{ "VMware", "vmware" },
	{ "vmware", "vmware" },
	{ "Parallels", "parallels" },
	{ "Hyper-V", "hyperv" },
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
			return signs->hypervisor;
	return NULL;
}

static const char *recognise_firmware(struct arena *arena, const struct sign *signs)
{
	static const char *const files[] = {
		"/sys/class/dmi/id/product_name",
		"/sys/class/dmi/id/sys_vendor",
		"/proc/device-tree/hypervisor/compatible",
		"/sys/hypervisor/type",
	};
	const char *name = NULL;
	struct lines nodes;

	for (size_t i = 0; i < ARRAY_SIZE(files) && !name; i++) {
		const char *text = file_text(arena, "%s", files[i]);

		if (text && strstr(text, ".metal"))
			return NULL;
		name = recognise(signs, text);
	}
	directory_names(arena, "/proc/device-tree", &nodes);
	for (size_t i = 0; i < nodes.count && !name; i++)
		name = recognise(signs, nodes.items[i]);
	return name;
}

static void find_hypervisor(struct machine *machine, struct arena *arena)
{
	struct environment *found = &machine->environment;
	struct os_cpuid id = { 0 };

	if (machine->arch == ARCH_X86_64 && !os_cpuid(&id))
		found->guest = id.guest;
	found->hypervisor = recognise_firmware(arena, cloud_signs);
	if (!found->hypervisor)
		found->hypervisor = recognise(cpuid_signs, id.hypervisor);
	if (!found->hypervisor)
		found->hypervisor = recognise_firmware(arena, firmware_signs);
	if (strcasestr(machine->release, "microsoft-standard"))
		found->hypervisor = "wsl2";
	found->guest |= found->hypervisor != NULL;
}

static uint64_t status_field(const char *status, const char *name)
{
	const char *line = strstr(status, name);

	return line ? strtoull(line + strlen(name), NULL, 16) : 0;
}

static void find_privileges(struct environment *found)
{
	char *text;

	if (!os_read("/proc/self/status", &text)) {
		found->capabilities = status_field(text, "CapEff:");
		/* rr would inherit root's, and of anybody else's only the ambient ones. */
		if (status_field(text, "Uid:") && strstr(text, "CapAmb:"))
			found->capabilities &= status_field(text, "CapAmb:");
		found->seccomp = status_field(text, "Seccomp:");
		free(text);
	}
	/* The first namespace maps every user id there is. */
	if (!os_read("/proc/self/uid_map", &text)) {
		found->user_namespace = !strstr(text, "4294967295");
		free(text);
	}
}

static bool exists(const char *path)
{
	char *text;
	int error = os_read(path, &text);

	if (!error)
		free(text);
	return !error || error == -EACCES;
}

void machine_find_environment(struct machine *machine, struct arena *arena)
{
	struct environment *found = &machine->environment;

	find_hypervisor(machine, arena);
	find_privileges(found);
	if (exists("/run/.containerenv"))
		found->container = "podman";
	else if (exists("/.dockerenv"))
		found->container = "docker";
	found->android = exists("/system/build.prop");
}
