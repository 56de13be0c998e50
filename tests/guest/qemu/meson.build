# SPDX-License-Identifier: GPL-2.0-or-later
system_ss.add(files('counters.c', 'description.c'))
specific_ss.add(files('misses.c'))
specific_ss.add(when: 'TARGET_X86_64', if_true: files(
  'ibs.c', 'lbr.c', 'pebs.c', 'topdown.c', 'x86-features.c', 'x86.c'))
specific_ss.add(when: 'TARGET_AARCH64', if_true: files(
  'apple.c', 'arm.c', 'board.c', 'brbe.c', 'caches.c', 'pmuv3.c', 'spe.c'))
specific_ss.add(when: 'TARGET_RISCV64', if_true: files('caches.c', 'riscv.c'))
