#include "tables/match.h"

#include <string.h>

#include "arch/arch.h"
#include "tables/event.h"

#define MAX_MATCHES 1024

static const char *const quirk_names[QUIRK_COUNT] = {
	"spec-lock-map",	  "in-txcp",	    "cpuid-pair",
	"xen-interrupt",	  "freeze-on-smi",  "lse",
	"bypass-clears-lock-map", "unbounded-skid",
};

static void copy_printable(char *into, size_t size, const char *text)
{
	memset(into, 0, size);
	for (size_t i = 0; i + 1 < size && text[i]; i++)
		into[i] = (char)(text[i] >= ' ' && text[i] <= '~' ? text[i] : '?');
}

void identity_set_names(struct identity *identity, const char *vendor, const char *brand)
{
	copy_printable(identity->vendor, sizeof(identity->vendor), vendor);
	copy_printable(identity->brand, sizeof(identity->brand), brand);
}

bool identity_equal(const struct identity *a, const struct identity *b)
{
	return a->known == b->known && a->arch == b->arch && a->family == b->family &&
	       a->model == b->model && a->stepping == b->stepping && a->hybrid == b->hybrid &&
	       a->extensions == b->extensions && a->midr == b->midr &&
	       !strcmp(a->vendor, b->vendor) && !strcmp(a->brand, b->brand);
}

/* Parts whose small cores are fused off leave the leaf at 0. */
static int core_type(const struct identity *identity)
{
	return identity->hybrid ? (int)(identity->hybrid >> 24) : CORE_TYPE_CORE;
}

int identity_native_model(const struct identity *identity)
{
	return (int)(identity->hybrid & 0xffffff);
}

bool identity_is_atom(const struct identity *identity)
{
	return core_type(identity) == CORE_TYPE_ATOM;
}

char *identity_text(const struct identity *identity)
{
	return identity->known ? arch_info[identity->arch]->identity_text(identity)
			       : textf("identity unreadable");
}

static bool has_encoding(enum quirk quirk)
{
	return quirk == QUIRK_SPEC_LOCK_MAP || quirk == QUIRK_IN_TXCP;
}

json_t *quirks_json(const struct quirks *quirks)
{
	json_t *object = json_object();

	for (enum quirk quirk = 0; quirk < QUIRK_COUNT; quirk++)
		if (quirks->of[quirk])
			json_object_set_new(object, quirk_names[quirk],
					    has_encoding(quirk) ? json_hex(quirks->of[quirk])
								: json_true());
	return object;
}

void quirks_read(struct field field, struct quirks *quirks)
{
	const char *name;
	json_t *value;

	if (!field_size(field, QUIRK_COUNT))
		return;
	json_object_foreach(field.json, name, value) {
		enum quirk quirk = field_key(field, name, "quirk", quirk_names, QUIRK_COUNT);

		if (has_encoding(quirk))
			quirks->of[quirk] = field_hex(field_of(&field, name), UINT64_MAX);
		else
			quirks->of[quirk] = field_flag(field_of(&field, name));
	}
}

static void read_models(struct field field, struct match *match)
{
	struct encoding range = { 0 };

	match->first_model = 0;
	match->last_model = UINT64_MAX;
	if (!field_given(field))
		return;
	/* A range is spelled like a difference of two encodings. */
	bool parsed =
		json_is_string(field.json) && encoding_parse(json_string_value(field.json), &range);
	uint64_t last = range.subtract ? range.minus : range.config;

	if (!parsed || last < range.config || last > arch_info[match->arch]->most_model) {
		field_fail(field, "expected a number or a range, such as \"0x97\" or \"0x0-0xf\"");
		return;
	}
	match->first_model = range.config;
	match->last_model = last;
}

/* Its keys tell. */
static enum arch arch_of_match(struct field field)
{
	for (enum arch arch = 0; arch < ARCH_COUNT; arch++)
		if ((arch_info[arch]->has_vendor && field_given(field_of(&field, "vendor"))) ||
		    field_given(field_of(&field, arch_info[arch]->family_key)) ||
		    field_given(field_of(&field, arch_info[arch]->model_key)))
			return arch;
	return ARCH_OF_EMPTY_MATCH;
}

static void read_match(struct field field, struct match *match)
{
	static const char *const types[] = { "atom", "core" };

	field_is_object(field);
	match->arch = arch_of_match(field);
	match->vendor = field_text_or(field_of(&field, "vendor"), NULL);

	const struct arch_info *arch = arch_info[match->arch];
	struct field family = field_of(&field, arch->family_key);
	struct field type = field_of(&field, "core_type");

	if (!match->vendor && arch->has_vendor)
		field_fail(field_of(&field, "vendor"), "expected a name such as \"GenuineIntel\"");
	match->family =
		field_given(family) ? (int64_t)field_hex(family, arch->most_family) : MATCH_ANY;
	read_models(field_of(&field, arch->model_key), match);
	match->core_type = MATCH_ANY;
	if (field_given(type))
		match->core_type = field_choice(type, "core type", types, ARRAY_SIZE(types))
					   ? CORE_TYPE_CORE
					   : CORE_TYPE_ATOM;
	match->native_model =
		(int)field_integer_or(field_of(&field, "native_model"), 0, 0xffffff, MATCH_ANY);
	quirks_read(field_of(&field, "quirks"), &match->quirks);
}

struct matches matches_read(struct field field)
{
	struct matches matches = { .count = field_length(field, MAX_MATCHES) };

	NEW_ARRAY(matches.items, matches.count);
	for_each_field(row, field, MAX_MATCHES)
		read_match(row, &matches.items[row.index]);
	return matches;
}

json_t *match_write(const struct identity *identity)
{
	const struct arch_info *arch = arch_info[identity->arch];
	const char *type = identity_is_atom(identity) ? "atom" : "core";

	return JSON_OBJECT({ "vendor", arch->has_vendor ? json_string(identity->vendor) : NULL },
			   { arch->family_key, json_hex(identity->family) },
			   { arch->model_key, json_hex(identity->model) },
			   { "core_type", identity->hybrid ? json_string(type) : NULL },
			   { "native_model", identity->hybrid
						     ? json_integer(identity_native_model(identity))
						     : NULL });
}

static bool accepts(int64_t wanted, int64_t actual)
{
	return wanted == MATCH_ANY || wanted == actual;
}

int match_rank(const struct match *match, const struct identity *identity)
{
	uint64_t model = identity->model;

	if (!accepts(match->family, identity->family) || model < match->first_model ||
	    model > match->last_model || !accepts(match->core_type, core_type(identity)) ||
	    !accepts(match->native_model, identity_native_model(identity)) ||
	    match->arch != identity->arch ||
	    (match->vendor && !text_equal(match->vendor, identity->vendor)))
		return 0;
	return 1 + 16 * (match->first_model == match->last_model) +
	       8 * (match->last_model < arch_info[match->arch]->most_model) +
	       4 * (match->family != MATCH_ANY) + 2 * (match->native_model != MATCH_ANY) +
	       (match->core_type != MATCH_ANY);
}
