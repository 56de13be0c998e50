/* Which row claims a core, and what a user's table or option changes. */
#include <string.h>

#include "plan/core_events.h"
#include "unit.h"

#define X86(name, its_family, its_model, leaf)                                                     \
	{                                                                                          \
		.known = true, .vendor = name, .family = (its_family), .model = (its_model),       \
		.hybrid = (leaf)                                                                   \
	}
#define ROW(name, match, more)                                                                     \
	"{'name':'" name "','vendor':'intel','source':'s','events':['intel-instructions']," more   \
	"'match':[{'vendor':'GenuineIntel'" match "}]}"
#define FAMILY ",'family':'0x6'"
#define MODEL FAMILY ",'model':'0x97'"
#define RANGE FAMILY ",'model':'0x90-0x9f'"

static struct identity arm_core(uint64_t midr)
{
	return (struct identity){ .known = true,
				  .arch = ARCH_AARCH64,
				  .family = midr >> 24 & 0xff,
				  .model = midr >> 4 & 0xfff,
				  .midr = midr };
}

static const struct identity big = X86("GenuineIntel", 6, 0x97, 0x40000001),
			     small = X86("GenuineIntel", 6, 0x97, 0x20000001),
			     small_fused_off = X86("GenuineIntel", 6, 0x97, 0),
			     unlisted = X86("GenuineIntel", 6, 0x01, 0),
			     stranger = X86("CentaurHauls", 6, 0x97, 0);
static struct tables *tables;
static struct error error;

static void load(void)
{
	tables = tables_load();
}

/* Adds a table of one section, written with ' for ". */
static bool add(const char *section)
{
	char *text = textf("{%s}", section);

	for (char *quote = text; (quote = strchr(quote, '\''));)
		*quote = '"';
	json_t *document = json_loads(text, 0, NULL);

	ck_assert_msg(document, "%s", text);
	bool added = tables_add(tables, document, &error);

	json_decref(document);
	return added;
}

static const struct {
	const struct identity *identity;
	const char *winner, *layers[2];
} claims[] = {
	{ &big, "golden-cove", { 0 } },
	{ &small, "gracemont", { 0 } },
	{ &small_fused_off, "golden-cove", { 0 } },
	{ &unlisted, "intel-architectural", { 0 } },
	{ &stranger, NULL, { ROW("mine", MODEL, "") } },
	/* Within a table the narrower claim wins, wherever it stands. */
	{ &big, "model", { ROW("range", RANGE, "") "," ROW("model", MODEL, "") } },
	{ &big, "model", { ROW("model", MODEL, "") "," ROW("range", RANGE, "") } },
	{ &big, "range", { ROW("family", FAMILY, "") "," ROW("range", RANGE, "") } },
	{ &small,
	  "atom",
	  { ROW("any", MODEL, "") "," ROW("atom", MODEL ",'core_type':'atom'", "") } },
	{ &big, "golden-cove", { ROW("atom", MODEL ",'core_type':'atom'", "") } },
	/* A later table wins however wide its claim; but a fallback only over fallbacks. */
	{ &big, "wide", { ROW("wide", "", "") } },
	{ &big, "second", { ROW("first", MODEL, ""), ROW("second", "", "") } },
	{ &big, "golden-cove", { ROW("spare", MODEL, "'fallback':true,") } },
	{ &unlisted, "spare", { ROW("spare", "", "'fallback':true,") } },
};

START_TEST(the_right_row_claims_a_core)
{
	const struct match *match;

	for (size_t i = 0; i < 2 && claims[_i].layers[i]; i++)
		ck_assert(add(textf("'cores':[%s]", claims[_i].layers[i])));
	const struct core *core = tables_core_for(tables, claims[_i].identity, &match);

	ck_assert_pstr_eq(core ? core->name : NULL, claims[_i].winner);
}
END_TEST

static struct identity identity_in(const struct match *match, uint64_t model)
{
	struct identity identity = { .known = true,
				     .arch = match->arch,
				     .family = match->family == MATCH_ANY ? 0xee
									  : (uint32_t)match->family,
				     .model = model };

	identity_set_names(&identity, match->vendor ? match->vendor : "", "");
	if (match->core_type != MATCH_ANY)
		identity.hybrid = (uint32_t)match->core_type << 24;
	if (match->native_model != MATCH_ANY)
		identity.hybrid |= (uint32_t)match->native_model;
	return identity;
}

static void check_claims(const struct builtin_row *row)
{
	struct field field = builtin_open(row);
	struct matches matches = matches_read(field_of(&field, "match"));

	builtin_close(field);
	for (const struct match *match = matches.items; match < matches.items + matches.count;
	     match++) {
		struct identity first = identity_in(match, match->first_model);
		struct identity last = identity_in(match, match->last_model);

		ck_assert_msg(builtin_may_claim(row, &first) && builtin_may_claim(row, &last), "%s",
			      row->json);
	}
}

START_TEST(no_row_that_claims_a_core_is_passed_over)
{
	for (const struct builtin_row *row = builtin_cores; row->json; row++)
		check_claims(row);
	for (const struct builtin_row *row = builtin_rr_cpus; row->json; row++)
		check_claims(row);
}
END_TEST

START_TEST(rows_are_parsed_on_demand_and_all_of_them_can_be)
{
	const struct match *match;
	size_t parsed = 0;

	tables_core_for(tables, &big, &match);
	for (size_t i = 0; i < tables->core_count; i++)
		parsed += !tables->cores[i]->unread;
	/* Alder Lake's two cores, and Intel's fallback. */
	ck_assert_uint_eq(parsed, 3);
	tables_read_all(tables);
	for (size_t i = 0; i < tables->core_count; i++)
		ck_assert_ptr_null(tables->cores[i]->unread);
}
END_TEST

/* The cause has { "when": "paranoid", "use": "lower-paranoid" }, which is for "!android". */
START_TEST(a_shared_remedy_needs_its_own_conditions_and_those_of_its_use)
{
	const struct cause *denied = &all_causes[CAUSE_DENIED];
	const struct remedy *remedy = denied->remedies;

	while (!strstr(remedy->text,
		       "boot:\n  sudo sysctl kernel.perf_event_paranoid={paranoid}\n"))
		ck_assert(++remedy < denied->remedies + denied->remedy_count);
	ck_assert(!conditions_hold("", remedy->when));
	ck_assert(conditions_hold("paranoid", remedy->when));
	ck_assert(!conditions_hold("paranoid android", remedy->when));
}
END_TEST

START_TEST(a_condition_has_alternatives_and_ranges_of_versions)
{
	const char *when = "core=a|b kernel=..4.19.29|4.20..5.0.2|6.1..";

	ck_assert(conditions_hold("core=b kernel=4.19.28", when));
	ck_assert(conditions_hold("kernel=4.20.0 core=a", when));
	ck_assert(conditions_hold("core=a kernel=7.3.0", when));
	ck_assert(!conditions_hold("core=a kernel=4.19.29", when));
	ck_assert(!conditions_hold("core=a kernel=5.0.2", when));
	ck_assert(!conditions_hold("core=ab kernel=7.3.0", when));
	ck_assert(!conditions_hold("core=a", when));
}
END_TEST

START_TEST(a_vendor_has_the_same_encodings_whether_or_not_its_rows_are_parsed)
{
	struct encoding unparsed[MAX_CANDIDATES], parsed[MAX_CANDIDATES];
	struct tables *all = tables_load();
	size_t total = 0;

	tables_read_all(all);
	for (size_t i = 0; i < all->core_count; i++) {
		for_each_role(role) {
			const char *vendor = all->cores[i]->vendor;
			size_t count = tables_candidates(all, vendor, role, parsed);

			ck_assert_uint_eq(tables_candidates(tables, vendor, role, unparsed), count);
			for (size_t j = 0; j < count; j++)
				ck_assert_int_eq(encoding_compare(unparsed[j], parsed[j]), 0);
			total += count;
		}
		ck_assert_ptr_nonnull(tables->cores[i]->unread);
	}
	ck_assert_uint_gt(total, all->core_count);
}
END_TEST

static const char *planned(const struct overrides *overrides, const struct identity *identity,
			   const char *pmu)
{
	struct evidence evidence = { .request.overrides = *overrides,
				     .machine = { .release = "6.12.0", .build = "" } };
	struct cpu cpu = { .identity = *identity, .pmu = &(struct pmu){ .name = pmu } };
	struct core_events core;

	core_events_find(&core, &evidence, tables, &cpu);
	ck_assert_int_ne(core.ticks, ROLE_NONE);
	return encoding_text(core_event(&core, ROLE_TICKS)->encoding);
}

START_TEST(event_beats_core_beats_table)
{
	struct overrides overrides = { 0 };

	ck_assert_str_eq(planned(&overrides, &big, "cpu_core"), "0x11c4");
	ck_assert(add("'events':{'intel-cond-11c4':{'role':'conditional-branches','config':'0xaa',"
		      "'weights':{},'standing':'proven','source':'s'}}"));
	ck_assert_str_eq(planned(&overrides, &big, "cpu_core"), "0xaa");
	overrides.core = "skylake";
	ck_assert_str_eq(planned(&overrides, &big, "cpu_core"), "0x1c4");
	ck_assert(overrides_add_event(&overrides, "cpu_core/ticks=0xbb", &error));
	ck_assert_str_eq(planned(&overrides, &big, "cpu_core"), "0xbb");
	ck_assert_str_eq(planned(&overrides, &small, "cpu_atom"), "0x1c4");
}
END_TEST

START_TEST(encodings_follow_the_pmu)
{
	struct identity m1 = arm_core(0x611f0231);

	ck_assert_str_eq(planned(&(struct overrides){ 0 }, &m1, "apple_firestorm_pmu"), "0x90");
	ck_assert_str_eq(planned(&(struct overrides){ 0 }, &m1, "armv8_pmuv3_0"), "0x21");
}
END_TEST

static const char *const refused[][2] = {
	{ "'cores':[" ROW("a", FAMILY ",'model':'0x9-0x1'", "") "]", "cores[0].match[0].model" },
	{ "'cores':[" ROW("a", "", "'ticks':'branches',") "]", "cores[0].ticks" },
	{ "'cores':[" ROW("a", "", "'pmu_prefix':'x','otherwise':'b',") "]",
	  "no core is called 'b'" },
	{ "'events':{'e':{'role':'branches','config':196}}", "events.e.config" },
};

START_TEST(a_bad_row_is_named)
{
	ck_assert(!add(refused[_i][0]));
	ck_assert_msg(strstr(error.message, refused[_i][1]), "%s", error.message);
}
END_TEST

const char *add_tests(TCase *tests)
{
	tcase_add_checked_fixture(tests, load, NULL);
	ADD_ROWS(tests, the_right_row_claims_a_core, claims);
	tcase_add_test(tests, no_row_that_claims_a_core_is_passed_over);
	tcase_add_test(tests, rows_are_parsed_on_demand_and_all_of_them_can_be);
	tcase_add_test(tests, a_condition_has_alternatives_and_ranges_of_versions);
	tcase_add_test(tests, a_shared_remedy_needs_its_own_conditions_and_those_of_its_use);
	tcase_add_test(tests, a_vendor_has_the_same_encodings_whether_or_not_its_rows_are_parsed);
	tcase_add_test(tests, event_beats_core_beats_table);
	tcase_add_test(tests, encodings_follow_the_pmu);
	ADD_ROWS(tests, a_bad_row_is_named, refused);
	return NULL;
}
