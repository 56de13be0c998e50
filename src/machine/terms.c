#include "machine/machine.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "arch/arch.h"
#include "tables/generic.h"

#define MAX_TERM 96
/* Formats and named events are parsed for every CPU, and a report can hold any text for them. */
#define MAX_SYSFS_TEXT 64

static const char *const field_names[CONFIG_FIELDS] = { "config", "config1", "config2", "config3" };

uint64_t format_bits(const char *format, size_t field)
{
	size_t length = strlen(field_names[field]);
	struct cpuset bits;

	if (!format || strnlen(format, MAX_SYSFS_TEXT) == MAX_SYSFS_TEXT ||
	    !text_starts(format, field_names[field]) || format[length] != ':' ||
	    cpuset_parse(&bits, format + length + 1))
		return 0;
	return bits.words[0];
}

bool term_value_parse(const char *text, uint64_t *value)
{
	char *end;

	if (!isdigit((unsigned char)*text))
		return false;
	errno = 0;
	*value = strtoull(text, &end, strncasecmp(text, "0x", 2) ? 10 : 16);
	return !errno && !*end;
}

/* Spreads a value over the bits of a mask, lowest first. False if some are left over. */
static bool deposit(uint64_t *field, uint64_t mask, uint64_t value)
{
	for (; mask; mask &= mask - 1, value >>= 1)
		if (value & 1)
			*field |= mask & -mask;
	return !value;
}

static bool set_term(const struct pmu *pmu, const char *name, uint64_t value,
		     struct configs *configs, struct error *why)
{
	const char *format = pmu_file(pmu, textf("format/%s", name));

	for (size_t field = 0; field < CONFIG_FIELDS; field++) {
		uint64_t mask =
			strcmp(name, field_names[field]) ? format_bits(format, field) : UINT64_MAX;

		if (mask)
			return deposit(&configs->of[field], mask, value) ||
			       error_set(why, "the value of '%s' is too wide for the PMU", name);
	}
	return !value || error_set(why, "the PMU has no term '%s'", name);
}

bool pmu_encode_terms(const struct pmu *pmu, const char *terms, struct configs *configs,
		      struct error *why)
{
	BLOCK_ARENA(scratch);

	*configs = (struct configs){ 0 };
	for (char *rest = text_copy(terms), *term; (term = strsep(&rest, ","));) {
		uint64_t value = 1;

		if (!*term || strlen(term) >= MAX_TERM)
			return error_set(why, "expected terms such as event=0xc4,umask=0x11");
		const char *name = strsep(&term, "=");

		if (term && !term_value_parse(term, &value))
			return error_set(why, "the term '%s' needs a number", name);
		if (!set_term(pmu, name, value, configs, why))
			return false;
	}
	return true;
}

bool pmu_named_event(const struct pmu *pmu, const char *name, uint64_t *config)
{
	const char *terms = pmu_file(pmu, name);
	struct configs configs;

	if (!terms || strnlen(terms, MAX_SYSFS_TEXT) == MAX_SYSFS_TEXT ||
	    !pmu_encode_terms(pmu, terms, &configs, &(struct error){ 0 }) || configs.of[1] ||
	    configs.of[2] || configs.of[3])
		return false;
	*config = configs.of[0];
	return true;
}

void pmu_finish(struct pmu *pmu)
{
	for (size_t i = 0; i < pmu->sysfs.count; i++)
		if (text_starts(pmu->sysfs.items[i].name, "format/"))
			pmu->config_bits |= format_bits(pmu->sysfs.items[i].value, 0);
}

uint64_t pmu_dropped_bits(const struct pmu *pmu, enum arch arch, uint64_t config)
{
	if (!pmu || !pmu->config_bits || generic_name(config))
		return 0;
	return config & ~pmu->config_bits & ~arch_info[arch]->kernel_config_bits;
}

uint64_t pmu_user_access(const struct pmu *pmu)
{
	return format_bits(pmu_file(pmu, "format/rdpmc"), 1);
}
