/*
 * What watched code calls, on any architecture. QEMU's macros include this
 * more than once.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
DEF_HELPER_FLAGS_3(pmu_access, TCG_CALL_NO_RWG, void, env, i64, i32)
DEF_HELPER_FLAGS_3(pmu_predict, TCG_CALL_NO_WG, void, env, i64, i32)
