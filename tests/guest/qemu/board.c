/*
 * Tells the kernel of an arm64 guest what the description adds to its board.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "pmu/arm.h"
#include "hw/arm/fdt.h"
#include "qapi/error.h"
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
static void add_caches(void *fdt)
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

/* Linux's Documentation/devicetree/bindings/perf/spe-pmu.yaml. */
static void add_spe(void *fdt)
{
    /* A GIC that has partitions takes the fourth cell too. */
    uint32_t interrupt[] = {
        cpu_to_be32(GIC_FDT_IRQ_TYPE_PPI), cpu_to_be32(PMU_SPE_PPI),
        cpu_to_be32(GIC_FDT_IRQ_FLAGS_LEVEL_HI), 0
    };
    g_auto(GStrv) gics =
        qemu_fdt_node_path(fdt, NULL, "arm,gic-v3", &error_fatal);
    uint32_t cells = qemu_fdt_getprop_cell(fdt, gics[0], "#interrupt-cells",
                                           NULL, &error_fatal);

    qemu_fdt_add_subnode(fdt, "/spe-pmu");
    qemu_fdt_setprop_string(fdt, "/spe-pmu", "compatible",
                            "arm,statistical-profiling-extension-v1");
    qemu_fdt_setprop(fdt, "/spe-pmu", "interrupts", interrupt,
                     cells * sizeof(*interrupt));
}

void pmu_amend_device_tree(void *fdt)
{
    if (pmu_cache_size(0)) {
        add_caches(fdt);
    }
    if (pmu_core(0)->spe) {
        add_spe(fdt);
    }
}
