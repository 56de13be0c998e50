/* Holding the bytes that the kernel hands over against the probe that ran. */
#ifndef PMUCHECK_OS_SAMPLES_H
#define PMUCHECK_OS_SAMPLES_H

#include "os/sampling.h"

struct sampled_code {
	uint64_t start, end;
	uint32_t thread;
};

/* The sample_type whose records tally_ring takes. */
uint64_t sample_fields(enum os_mechanism mechanism);
/* Each adds to the tally, and ignores a last record that is cut short. */
void tally_ring(enum os_mechanism mechanism, const uint64_t *words, size_t count,
		const struct sampled_code *code, struct os_tally *tally);
void tally_spe(const uint8_t *bytes, size_t size, const struct sampled_code *code,
	       struct os_tally *tally);

#endif
