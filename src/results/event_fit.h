/*
 * How an event's readings under no condition fit its weights, on one CPU. This is worked out before
 * any cell, because it decides which weights the event is held to in all of them.
 */
#ifndef PMUCHECK_EVENT_FIT_H
#define PMUCHECK_EVENT_FIT_H

#include "expect/compare.h"

enum event_state {
	EVENT_UNREAD,
	EVENT_READS_ZERO,    /* it read 0 on every probe */
	EVENT_MATCHES,	     /* as its row says, errata included */
	EVENT_UNDECIDED,     /* it differs, and there are too few readings to say who is to blame */
	EVENT_BITS_DROPPED,  /* the kernel programmed another event */
	EVENT_OTHER_WEIGHTS, /* it counts something else that it plausibly could, like its peers */
	EVENT_NO_WEIGHTS,    /* its row gives none, and it stays within their bounds */
	EVENT_UNLIKE_PEERS,  /* the same, but like CPUs count something else */
	EVENT_WRONG,
};

struct event_fit {
	struct record readings;	   /* they may include other events' */
	struct expectation by_row; /* with the weights of its row */
	struct expectation in_use; /* with the solved weights instead, if the row is in doubt */
	/* A basic event's own series in `baseline` and in `count`. */
	struct record baseline, count;
	/* An earlier like CPU, if a basic event matches there with the very same readings. */
	const struct grid *twin;
	enum event_state state;
	bool departs_everywhere; /* under some condition, on every like CPU */
	bool may_vary; /* it has no weights, and could depend on caches or on the SMT sibling */
	bool planned;  /* the run meant to measure it; later tables may have more */
	bool complete; /* every probe has all its lengths and windows */
	struct comparison mismatch; /* the one that is best to show; FIT_EXACT if there is none */
	bool mostly_counts;   /* most windows of some series moved, and not just a stray one */
	bool far_above;	      /* a speculative event, on some probe */
	bool varies;	      /* like windows that are wrong read differently */
	bool includes_kernel; /* a large excess that does not grow with the loop */
	bool solved, steady;  /* `weights` fit the slopes; and every window too */
	int weights[FEATURE_COUNT];
	bool has_alternative;
	struct encoding alternative; /* another encoding for the role that is exact here */
};

/* How the like CPUs, those with the same PMU and identity, did with one event. */
struct peers {
	int counting, credible, matching; /* each includes the next */
	int silent;
	int witness;	     /* one that is credible, and matches if any does; or -1 */
	const int *weights;  /* what over half of the credible ones solve to; or NULL */
	bool weights_differ; /* some solve steadily to different weights */
};

/* Everything but the decision among the last six states, which needs the peers. */
void event_fit_read(struct event_fit *fit, const struct event *event, const struct record *record,
		    const struct probe *probes);
/* The same, if the readings are those that gave `model`. */
void event_fit_copy(struct event_fit *fit, const struct event_fit *model,
		    const struct record *record);
/* Would the rest have to be decided? */
bool event_fit_differs(const struct event_fit *fit);
/* `dropped_bits`: the kernel leaves out some bit of the event's encoding. */
void event_fit_decide(struct event_fit *fit, const struct peers *peers, bool dropped_bits,
		      const struct probe *probes);

/* Its readings solve steadily to these weights. Either may be NULL. */
bool event_fit_solves_to(const struct event_fit *fit, const int *weights);
/* It counts, and something says what. */
bool event_fit_has_meaning(const struct event_fit *fit);

#endif
