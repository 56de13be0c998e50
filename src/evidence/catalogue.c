#include "evidence/catalogue.h"

#include <sys/mman.h>

#include "evidence/parts.h"

#define MAX_FORMS 8192
#define MAX_FORM_MIX (1 << 18)

struct batch {
	struct probe probe;
	char name[184];
};

static const char *const flag_names[] = { "undefined-branches", "undefined-memory",
					  "undefined-float", "contended", "atomic" };
_Static_assert(UNDEFINED_BRANCHES == 1 && UNDEFINED_MEMORY == 2 && UNDEFINED_FLOAT == 4 &&
		       CONTENDED == 8 && ATOMIC == 16,
	       "flag_names");

static enum part part_of(const struct form *form)
{
	if (form->flags & UNDEFINED_BRANCHES)
		return PART_UNDEFINED_BRANCHES;
	if (form->flags & (ATOMIC | CONTENDED))
		return PART_ATOMIC;
	if (form->flags & UNDEFINED_MEMORY)
		return form->flags & UNDEFINED_FLOAT ? PART_UNDEFINED_BOTH : PART_UNDEFINED_MEMORY;
	return form->flags & UNDEFINED_FLOAT ? PART_UNDEFINED_FLOAT : PART_DEFINED;
}

static void unmap(void *batches)
{
	munmap(batches, MAX_BATCHES * sizeof(struct batch));
}

/* In each part, forms of one instruction come first: they name a fault most plainly. */
static size_t group_of(const struct form *form)
{
	return 2 * (size_t)part_of(form) + (form->counts[CLASS_PLAIN] > 1);
}

struct catalogue *catalogue_create(enum arch arch, const struct capabilities *capabilities)
{
	struct catalogue *catalogue = arena_array(1, sizeof(*catalogue));
	uint32_t next[2 * PART_COUNT + 1] = { 0 };
	/* Shared, so that a traced child sees the batches that are added after its fork. */
	void *batches = mmap(NULL, MAX_BATCHES * sizeof(struct batch), PROT_READ | PROT_WRITE,
			     MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

	catalogue->batches = arena_own(must(batches == MAP_FAILED ? NULL : batches), unmap);
	catalogue->arch = arch;
	pthread_mutex_init(&catalogue->lock, NULL);
	for_each_form(form, arch)
		next[group_of(form) + 1] += form_can_run(form, capabilities);
	for (size_t group = 1; group < ARRAY_SIZE(next); group++)
		next[group] += next[group - 1];
	for (size_t part = 0; part <= PART_COUNT; part++)
		catalogue->starts[part] = next[2 * part];
	NEW_ARRAY(catalogue->forms, catalogue->starts[PART_COUNT]);
	NEW_ARRAY(catalogue->code, catalogue->starts[PART_COUNT]);
	for_each_form(form, arch) {
		if (form_can_run(form, capabilities)) {
			catalogue->code[next[group_of(form)]] = form_code(form);
			catalogue->forms[next[group_of(form)]++] = form;
		}
	}
	return catalogue;
}

static void describe(struct batch *batch, const struct catalogue *catalogue, uint32_t first,
		     uint32_t count)
{
	const struct form **forms = catalogue->forms + first;

	batch->probe = forms_probe(catalogue->arch, forms, count);
	batch->probe.subroutines = catalogue->code + first;
	batch->probe.first = first;
	if (count == 1)
		return;
	snprintf(batch->name, sizeof(batch->name), "the %u forms from `%.70s` to `%.70s`",
		 (uint16_t)count, form_name(forms[0]), form_name(forms[count - 1]));
	batch->probe.name = batch->name;
}

/* Halving gives each range of n forms under 2n batches, and there are only a few such ranges. */
const struct probe *catalogue_batch(struct catalogue *catalogue, uint32_t first, uint32_t count)
{
	struct batch *batch = catalogue->batches;

	pthread_mutex_lock(&catalogue->lock);
	while (batch->probe.count && (batch->probe.first != first || batch->probe.count != count))
		batch++;
	if (!batch->probe.count) {
		must(++catalogue->batch_count < MAX_BATCHES ? batch : NULL);
		describe(batch, catalogue, first, count);
	}
	pthread_mutex_unlock(&catalogue->lock);
	return &batch->probe;
}

static int compare_batches(const void *left, const void *right)
{
	const struct probe *a = left, *b = right;

	return a->first != b->first ? COMPARE(a->first, b->first) : COMPARE(a->count, b->count);
}

json_t *batches_write(const struct catalogue *catalogue)
{
	json_t *array = json_array();
	BLOCK_ARENA(scratch);
	struct probe *sorted = arena_array(catalogue->batch_count, sizeof(*sorted));

	for (size_t i = 0; i < catalogue->batch_count; i++)
		sorted[i] = catalogue->batches[i].probe;
	SORT(sorted, catalogue->batch_count, compare_batches);
	for_each_in(probe, sorted, catalogue->batch_count)
		JSON_APPEND(array, { "name", json_string(probe->name) },
			    { "first", json_integer(probe->first) },
			    { "count", json_integer(probe->count) },
			    { "flags", json_chosen(flag_names, probe->flags) },
			    { "each", mix_write(probe->mix.each) },
			    { "once", mix_write(probe->mix.once) });
	return array;
}

struct catalogue *batches_read(struct field field)
{
	struct catalogue *catalogue = arena_array(1, sizeof(*catalogue));

	NEW_ARRAY(catalogue->batches, field_length(field, MAX_BATCHES));
	for_each_field(row, field, MAX_BATCHES) {
		struct probe *probe = &catalogue->batches[catalogue->batch_count++].probe;

		probe->name = field_text(field_of(&row, "name"));
		probe->first = (uint32_t)field_integer(field_of(&row, "first"), 0, MAX_FORMS);
		probe->count = (uint32_t)field_integer(field_of(&row, "count"), 1, MAX_FORMS);
		probe->flags = field_choices(field_of(&row, "flags"), "flag", flag_names,
					     ARRAY_SIZE(flag_names));
		mix_read(&row, MAX_FORM_MIX, &probe->mix);
		if (row.index && compare_batches(&catalogue->batches[row.index - 1], probe) >= 0)
			field_fail(row, "expected the batches in the order of first and count");
	}
	return catalogue;
}

const struct probe *batch_read(struct field field, const struct catalogue *catalogue)
{
	struct probe key = { .first = (uint32_t)field_integer(field_at(&field, 0), 0, MAX_FORMS),
			     .count = (uint32_t)field_integer(field_at(&field, 1), 1, MAX_FORMS) };
	const struct probe *found = bsearch(&key, catalogue->batches, catalogue->batch_count,
					    sizeof(struct batch), compare_batches);

	if (!found)
		field_fail(field, "expected the first and count of one of this report's batches");
	return found;
}
