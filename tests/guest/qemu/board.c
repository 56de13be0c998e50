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
        pmu_add_caches(fdt);
    }
    if (pmu_core(0)->spe) {
        add_spe(fdt);
    }
}
