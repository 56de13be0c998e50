#include "probes/form.h"

#include <string.h>

#include "probes/window.h"

struct loop {
	int8_t around_form[FEATURE_COUNT], each[FEATURE_COUNT], once[FEATURE_COUNT];
};

#define DECLARE(id, name)                                                                          \
	extern const struct form name##_forms[];                                                   \
	extern const struct loop name##_forms_loop;
#define CATALOGUE(id, name) { name##_forms, &name##_forms_loop },

ARCHITECTURES(DECLARE)

static const struct {
	const struct form *forms;
	const struct loop *loop;
} catalogues[ARCH_COUNT] = { ARCHITECTURES(CATALOGUE) };

const struct form *form_catalogue(enum arch arch)
{
	return catalogues[arch].forms;
}

const struct form *form_find(enum arch arch, const char *name)
{
	for_each_form(form, arch)
		if (!strcmp(form_name(form), name))
			return form;
	return NULL;
}

static const char *follow(const int32_t *offset)
{
	return (const char *)offset + *offset;
}

const char *form_name(const struct form *form)
{
	return follow(&form->name);
}

const char *form_text(const struct form *form)
{
	return strchr(form_name(form), 0) + 1;
}

const char *form_code(const struct form *form)
{
	return follow(&form->code);
}

bool form_can_run(const struct form *form, const struct capabilities *capabilities)
{
	for (size_t i = 0; i < MAX_NEEDS && form->needs[i]; i++)
		if (!(capabilities->words[form->needs[i] / 32] >> form->needs[i] % 32 & 1))
			return false;
	return true;
}

struct mix forms_mix(enum arch arch, const struct form *const *forms, size_t count)
{
	const struct loop *loop = catalogues[arch].loop;
	struct mix mix;

	for_each_feature(feature) {
		mix.each[feature] =
			loop->each[feature] + (int32_t)count * loop->around_form[feature];
		mix.once[feature] = (int32_t)loop->once[feature];
	}
	for (size_t i = 0; i < count; i++)
		for_each_feature(feature)
			mix.each[feature] += forms[i]->counts[feature];
	return mix;
}

struct probe forms_probe(enum arch arch, const struct form *const *forms, uint32_t count)
{
	struct probe probe = { .name = form_name(forms[0]),
			       .code = forms_loop,
			       .end = forms_end,
			       .mix = forms_mix(arch, forms, count),
			       .forms = forms,
			       .count = count,
			       .flags = forms[0]->flags };

	for (size_t i = 1; i < count; i++)
		probe.flags &= forms[i]->flags;
	return probe;
}
