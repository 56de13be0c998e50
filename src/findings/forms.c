#include <string.h>

#include "findings/forms.h"
#include "results/words.h"

#define MOST_MNEMONICS 3
#define MOST_LISTED 6

void forms_add(struct forms *forms, const struct probe *form)
{
	for_each_in(known, forms->all, forms->count)
		if (*known == form)
			return;
	if (forms->count == MAX_WRONG_FORMS)
		return;

	size_t i = forms->count++;

	for (; i && probe_instructions(forms->all[i - 1]) > probe_instructions(form); i--)
		forms->all[i] = forms->all[i - 1];
	forms->all[i] = form;
}

/* Of a fused pair, the branch. A report may hold any text, so this takes few characters. */
static const char *mnemonic_of(const char *name, char separator)
{
	static const char letters[] = "abcdefghijklmnopqrstuvwxyz0123456789.";
	static const char *const prefixes[] = { "lock ", "rep ", "repe ", "repne ", "notrack " };

	name = strrchr(name, ';') ? strrchr(name, ';') + 1 : name;
	name += strspn(name, " ");
	name += *name == '{' && strstr(name, "} ") ? strstr(name, "} ") + 2 - name : 0;

	int first = (int)strspn(name, letters);

	if (!text_starts_with_any(name, prefixes, ARRAY_SIZE(prefixes)))
		return textf("%.*s", first, name);
	return textf("%.*s%c%.*s", first, name, separator, (int)strspn(name + first + 1, letters),
		     name + first + 1);
}

/* Only those of the shortest forms, since a longer one may be wrong by what it sets up. */
static size_t find_mnemonics(const struct forms *forms, char separator, const char **found)
{
	size_t count = 0;

	for_each_in(form, forms->all, forms->count) {
		const char *mnemonic = mnemonic_of((*form)->name, separator);

		if (probe_instructions(*form) == probe_instructions(forms->all[0]) &&
		    text_index(mnemonic, found, count) < 0)
			found[count++] = mnemonic;
	}
	return count;
}

const char *forms_words(const struct forms *forms)
{
	const char *mnemonics[MAX_WRONG_FORMS];
	size_t count = find_mnemonics(forms, ' ', mnemonics);

	if (forms->count == 1)
		return textf("on %s", probe_words(forms->all[0]));
	return textf("on forms of %s%s", text_list(mnemonics, count, (1 << MOST_MNEMONICS) - 1),
		     count > MOST_MNEMONICS ? " and more" : "");
}

const char *forms_where(const struct forms *forms)
{
	const char *mnemonics[MAX_WRONG_FORMS], *where = "";
	size_t count = find_mnemonics(forms, '-', mnemonics);

	for_each_in(mnemonic, mnemonics, count)
		TEXT_ADD(where, " ", "instruction=%s", *mnemonic);
	return where;
}

const char *forms_list(const struct forms *forms)
{
	const char *list = NULL;

	for (size_t i = 0; i < forms->count && i < MOST_LISTED; i++)
		list = text_join(list, ", ", probe_words(forms->all[i]));
	return forms->count > MOST_LISTED
		       ? textf("%s and at least %zu more", list, forms->count - MOST_LISTED)
		       : list;
}
