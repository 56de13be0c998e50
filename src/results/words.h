/* Phrases that the checks and the findings share. */
#ifndef PMUCHECK_RESULTS_WORDS_H
#define PMUCHECK_RESULTS_WORDS_H

#include "results/grid.h"

/* "conditional branches (0x11c4)" */
const char *event_words(const struct event *event);
/* "probe countdown, 100 iterations: expected 100, got 101 to 103 in 4 of 16 windows" */
const char *comparison_words(const struct event *event, const struct comparison *comparison);
/* "`cmovne %edx, %eax`", or "the probe countdown" */
const char *probe_words(const struct probe *probe);
/* "counts 2 more than ", and the rest; or other words if the excess is NAN. */
const char *excess_words(double excess, const char *rest);
/* N if the count is off by about 2^N, and otherwise 0. */
int error_power(const struct comparison *comparison);
/* "when the thread slept in a traced child"; may be empty. */
const char *conditions_words(uint32_t conditions);
/* "counter 3" or "fixed counter 0", from the `index` on an event's page. */
const char *counter_words(enum arch arch, uint32_t index);
/* An event as perf takes it: "slots:u", or with several PMUs "cpu_core/slots/u". */
const char *perf_event_words(const struct machine *machine, const struct pmu *pmu, const char *name,
			     const char *modifiers);
/* That the event has a known erratum. */
struct draft erratum_draft(const struct event *event);

/* weights_words.c */

/* "taken conditional branches only", to follow the word "counts". */
const char *weights_words(const int *weights, enum arch arch);
/* The same without system calls, unless the event's row gives them a weight. */
const char *meaning_words(const struct event_fit *fit, const int *weights, enum arch arch);
/* Its readings solve to other weights than its row has. */
bool counts_something_else(const struct event_fit *fit);
/* Each adds a line if it applies: what the event counts instead, and an encoding that is exact. */
void draft_add_meaning(struct draft *draft, const struct grid *grid, const struct event *event);
void draft_add_alternative(struct draft *draft, const struct grid *grid, const struct event *event);

#endif
