/*
 * Tells the kernel of an arm64 or RISC-V guest the sizes of its caches.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "hw/core/cpu.h"
#include "pmu/description.h"
#include "system/device_tree.h"

static void set_geometry(void *fdt, const char *node, const char *prefix,
                         int level)
{
    g_autofree char *size = g_strconcat(prefix, "cache-size", NULL);
    g_autofree char *sets = g_strconcat(prefix, "cache-sets", NULL);
    g_autofree char *line = g_strconcat(prefix, "cache-line-size", NULL);

    qemu_fdt_setprop_cell(fdt, node, size, pmu_cache_size(level));
    qemu_fdt_setprop_cell(fdt, node, sets, pmu_cache_sets(level));
    qemu_fdt_setprop_cell(fdt, node, line, PMU_LINE);
}

/* The Devicetree Specification, "Multi-level and Shared Cache Nodes". */
static uint32_t add_cache(void *fdt, const char *node, int level)
{
    uint32_t phandle = qemu_fdt_alloc_phandle(fdt);

    qemu_fdt_add_subnode(fdt, node);
    qemu_fdt_setprop_string(fdt, node, "compatible", "cache");
    qemu_fdt_setprop(fdt, node, "cache-unified", NULL, 0);
    qemu_fdt_setprop_cell(fdt, node, "cache-level", level + 1);
    qemu_fdt_setprop_cell(fdt, node, "phandle", phandle);
    set_geometry(fdt, node, "", level);
    return phandle;
}

/* A shared last level leaves the scheduler's domains as they were. */
void pmu_add_caches(void *fdt)
{
    uint32_t l3 = add_cache(fdt, "/l3-cache", 2);
    CPUState *cpu;

    CPU_FOREACH(cpu) {
        g_autofree char *node = g_strdup_printf("/cpus/cpu@%d", cpu->cpu_index);
        g_autofree char *l2 = g_strconcat(node, "/l2-cache", NULL);

        set_geometry(fdt, node, "d-", 0);
        set_geometry(fdt, node, "i-", 0);
        qemu_fdt_setprop_cell(fdt, node, "next-level-cache",
                              add_cache(fdt, l2, 1));
        qemu_fdt_setprop_cell(fdt, l2, "next-level-cache", l3);
    }
}
