/* The identity of a core, and the patterns by which table rows claim one. */
#ifndef PMUCHECK_MATCH_H
#define PMUCHECK_MATCH_H

#include "base/fields.h"
#include "probes/probe.h"

#define CORE_TYPE_ATOM 0x20
#define CORE_TYPE_CORE 0x40

struct identity {
	bool known;
	enum arch arch;
	char vendor[13], brand[49]; /* printable ASCII; only x86 has a vendor */
	/* Each architecture has its own names for these three. */
	uint32_t family;
	uint64_t model, stepping;
	uint32_t hybrid;     /* x86: CPUID leaf 0x1A */
	uint32_t extensions; /* those that bear on counters, in bits of the architecture's choice */
	uint64_t midr;
};

enum quirk {
	QUIRK_SPEC_LOCK_MAP,
	QUIRK_IN_TXCP,
	QUIRK_CPUID_PAIR,
	QUIRK_XEN_INTERRUPT,
	QUIRK_FREEZE_ON_SMI,
	QUIRK_LSE,
	QUIRK_BYPASS_CLEARS_LOCK_MAP, /* qualifies the first */
	QUIRK_UNBOUNDED_SKID,
	QUIRK_COUNT
};

struct quirks {
	uint64_t
		of[QUIRK_COUNT]; /* 0 if it does not apply; else 1, or the encoding that it needs */
};

#define MATCH_ANY (-1)

struct match {
	const char *vendor; /* NULL except on x86 */
	int64_t family;
	uint64_t first_model, last_model;
	int core_type, native_model;
	enum arch arch;
	struct quirks quirks;
};

struct matches {
	struct match *items;
	size_t count;
};

void identity_set_names(struct identity *identity, const char *vendor, const char *brand);
bool identity_equal(const struct identity *a, const struct identity *b);
int identity_native_model(const struct identity *identity);
bool identity_is_atom(const struct identity *identity);
/* "GenuineIntel family 0x6 model 0x97" or "implementer 0x41 part 0xd0c". */
char *identity_text(const struct identity *identity);

void quirks_read(struct field field, struct quirks *quirks);
json_t *quirks_json(const struct quirks *quirks);
struct matches matches_read(struct field field);
/* The pattern for just this kind of core. */
json_t *match_write(const struct identity *identity);
/* 0 if it does not claim the core; otherwise higher for a narrower claim. */
int match_rank(const struct match *match, const struct identity *identity);

#define MAX_MATCH_RANK 32

#endif
