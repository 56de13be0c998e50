/* A hardware event: its encoding, and what it counts for each feature of an instruction. */
#ifndef PMUCHECK_EVENT_H
#define PMUCHECK_EVENT_H

#include "base/fields.h"
#include "tables/role.h"

/* How far the row can be trusted. */
enum standing {
	STANDING_PROVEN,     /* rr relies on it, or it was measured exact */
	STANDING_DOCUMENTED, /* only the vendor's description backs it */
	STANDING_INEXACT,    /* it has an erratum that affects ordinary counting */
	STANDING_COUNT
};

/* What a known erratum does to the count. expect/tolerance.c says how much each excuses. */
enum erratum {
	ERRATUM_NONE,
	ERRATUM_VARIES,
	ERRATUM_OVERCOUNTS,
	ERRATUM_INTERRUPTS, /* entering or leaving the kernel adds to it */
	ERRATUM_UNDERCOUNTS,
	ERRATUM_OLD_KERNEL, /* the kernel is too old to program the event, which then reads low */
	ERRATUM_OTHER_CPUS, /* it includes what other CPUs execute meanwhile */
};

/* What one count stands for. It decides which other weights the event could have. */
enum unit {
	UNIT_INSTRUCTIONS,
	UNIT_OPERATIONS,
	UNIT_MICRO_OPERATIONS,
	UNIT_COUNT
};

/* No source gives this weight, so it may be any that is plausible. */
#define WEIGHT_UNKNOWN (-1)
/* That of a fused multiply-add on sixteen lanes. */
#define MAX_WEIGHT 32

struct encoding {
	uint64_t config, minus;
	bool subtract;
};

struct event {
	const char *id;		 /* of its row in the tables; empty if it has none */
	const char *name;	 /* of its row in the grid: "loads", or "flops.double-256" */
	const char *vendor_name; /* "INST_RETIRED.ANY_P"; may be NULL */
	const char *note;	 /* may be NULL */
	enum role role;
	struct encoding encoding;
	uint64_t config1; /* only `discover` takes events that need it */
	int weights[FEATURE_COUNT];
	double body_weight; /* of one iteration of the user's own probe, as it was measured */
	bool inflated;	    /* interrupts may add to it */
	bool speculative;   /* it counts work that is later discarded, so its weights are a floor */
	enum unit unit;
	enum standing standing;
	enum erratum erratum;
	int32_t erratum_ppm;  /* how much the erratum was measured to change a count, or 0 if it was
				 not */
	int32_t needs_kernel; /* as from version_parse(), or 0 */
	bool drafted;	      /* `discover` wrote its row */
	bool optional;	 /* a row for a feature that many machines lack, so --strict does not demand
			    it */
	bool overridden; /* --event gave the encoding */
	bool required;	 /* --event or --require named it */
};

extern const char *const standing_names[STANDING_COUNT];

/* What the role's name promises, for an encoding that no table describes. */
struct event event_for_role(enum role role, struct encoding encoding);
/* No source gives its weight for some ordinary instruction. */
bool event_lacks_weights(const struct event *event);
/* It was named by the user, and nothing at all is known of it. */
bool event_is_unknown(const struct event *event);
/* The probes of its role; but loads with no weight for 256 bits, say, skip those of that width. */
bool event_runs_probe(const struct event *event, const struct probe *probe);
/* The UNDEFINED_* flags of the forms whose count its weights do not give. */
uint32_t forms_unsuited_to(const struct event *event);
/* The fields "erratum", "erratum_ppm" and "note". */
void erratum_read(struct field field, struct event *event);
void event_read(struct field field, struct event *event);
/* The role of an event with this name in the grid; ROLE_NONE if no event can have the name. */
enum role role_of_event_name(const char *name);
/* The order of the grid's rows: by role, and then by variant. */
int event_name_compare(const char *a, const char *b);

/* "0xc4" or "0xc4-0xc6"; also perf's "rc4". */
bool encoding_parse(const char *text, struct encoding *encoding);
struct encoding encoding_read(struct field field);
char *encoding_text(struct encoding encoding);

#define ENCODING_EXPECTED "expected a hexadecimal encoding such as 0x11c4 or 0xc4-0xc6"
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static inline int encoding_compare(struct encoding a, struct encoding b)
{
	if (a.config != b.config)
		return COMPARE(a.config, b.config);
	return a.subtract != b.subtract ? COMPARE(a.subtract, b.subtract)
					: COMPARE(a.minus, b.minus);
}

#endif
