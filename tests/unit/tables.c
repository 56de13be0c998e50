/* Which row claims a core, and what a user's table or option changes. */
#include <string.h>

#include "tables/plan.h"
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

static const struct identity big = X86("GenuineIntel", 6, 0x97, 0x40000001),
			     small = X86("GenuineIntel", 6, 0x97, 0x20000001),
			     small_fused_off = X86("GenuineIntel", 6, 0x97, 0),
			     unlisted = X86("GenuineIntel", 6, 0x01, 0),
			     stranger = X86("CentaurHauls", 6, 0x97, 0);
static struct tables tables;
static struct error error;

static void load(void)
{
	ck_assert_msg(tables_load(&tables, &error), "%s", error.message);
}

static void unload(void)
{
	tables_free(&tables);
}

/* Adds a table of one section, written with ' for ". */
static bool add(const char *section)
{
	char *text = arena_printf(&arena, "{%s}", section);

	for (char *quote = text; (quote = strchr(quote, '\''));)
		*quote = '"';
	json_t *document = json_loads(text, 0, NULL);

	ck_assert_msg(document, "%s", text);
	bool added = tables_add(&tables, document, &error);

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
		ck_assert(add(arena_printf(&arena, "'cores':[%s]", claims[_i].layers[i])));
	const struct core *core = tables_core_for(&tables, claims[_i].identity, &match);

	ck_assert_pstr_eq(core ? core->name : NULL, claims[_i].winner);
}
END_TEST

static const char *planned(const struct overrides *overrides, const struct identity *identity,
			   const char *pmu)
{
	struct plan plan;

	plan_make(&plan, &tables, overrides, identity, pmu);
	ck_assert_int_ne(plan.ticks, ROLE_NONE);
	return encoding_text(&arena, plan.events[plan.ticks].encoding);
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
	ck_assert(overrides_add_event(&overrides, "cpu_core/ticks=0xbb", &arena, &error));
	ck_assert_str_eq(planned(&overrides, &big, "cpu_core"), "0xbb");
	ck_assert_str_eq(planned(&overrides, &small, "cpu_atom"), "0x1c4");
}
END_TEST

START_TEST(encodings_follow_the_pmu)
{
	struct identity m1 = identity_from_midr(0x611f0231);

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
	tcase_add_checked_fixture(tests, load, unload);
	ADD_ROWS(tests, the_right_row_claims_a_core, claims);
	tcase_add_test(tests, event_beats_core_beats_table);
	tcase_add_test(tests, encodings_follow_the_pmu);
	ADD_ROWS(tests, a_bad_row_is_named, refused);
	return NULL;
}
