/*
 * The kernel's generic events, such as perf's `cycles` and `L1-dcache-load-misses`. Each driver
 * maps them to its own encodings, so they have an encoding here that no PMU uses.
 */
#ifndef PMUCHECK_TABLES_GENERIC_H
#define PMUCHECK_TABLES_GENERIC_H

#include "tables/event.h"

/* The text of such an encoding is this, and then perf's name. */
#define GENERIC_PREFIX "generic:"

/* 0 if perf has no such name. */
uint64_t generic_config(const char *name);
/* The names that `perf list` shows; NULL after the last. */
const char *generic_listed(size_t index);
/* NULL for a raw event. */
const char *generic_name(uint64_t config);
/* If it is generic, turns a raw event's type and config into those that the kernel takes. */
void generic_resolve(uint32_t *type, uint64_t *config);

#endif
