/*
 * Reads $QEMU_PMU, which has one statement on each line:
 *
 *     FIRST-LAST VERB WORD... # comment
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include <math.h>
#include "qemu/cutils.h"
#include "qemu/host-utils.h"
#include "qemu/units.h"
#include "pmu/description.h"

#define MAX_COUNTERS 31
#define MAX_WEIGHT 65536
#define MAX_BYTES 15
#define MAX_SBI_EVENT 0x1ffff /* of the general and the cache events */

/* The marks get their names as the description first uses them. */
static const char *class_names[PMU_CLASSES] = {
    [PMU_ALL] = "all",
    [PMU_BACKWARD] = "backward",
    [PMU_FORWARD] = "forward",
    [PMU_NOT_TAKEN] = "not-taken",
    [PMU_JUMP] = "jump",
    [PMU_INDIRECT_JUMP] = "indirect-jump",
    [PMU_CALL] = "call",
    [PMU_INDIRECT_CALL] = "indirect-call",
    [PMU_RETURN] = "return",
    [PMU_FAR] = "far",
    [PMU_COMPARE_AND_BRANCH] = "compare-and-branch",
    [PMU_SYSTEM_CALL] = "system-call",
    [PMU_CPUID] = "cpuid",
    [PMU_ISB] = "isb",
    [PMU_SYSTEM] = "system",
    [PMU_MULTIPLY] = "multiply",
    [PMU_DIVIDE] = "divide",
    [PMU_INTERRUPT] = "interrupt",
    [PMU_FAULT] = "fault",
    [PMU_VMRUN] = "vmrun",
    [PMU_L1_LOAD_MISS] = "l1-load-miss",
    [PMU_L1_STORE_MISS] = "l1-store-miss",
    [PMU_L2_LOAD_MISS] = "l2-load-miss",
    [PMU_L2_STORE_MISS] = "l2-store-miss",
    [PMU_L3_LOAD_MISS] = "l3-load-miss",
    [PMU_L3_STORE_MISS] = "l3-store-miss",
    [PMU_TLB_LOAD_MISS] = "tlb-load-miss",
    [PMU_TLB_STORE_MISS] = "tlb-store-miss",
    [PMU_MISPREDICT] = "mispredict",
    [PMU_LOAD] = "load",
    [PMU_STORE] = "store",
    [PMU_READ_MODIFY_WRITE] = "read-modify-write",
    [PMU_LOCKED] = "locked",
    [PMU_LOAD_EXCLUSIVE] = "load-exclusive",
    [PMU_STORE_EXCLUSIVE] = "store-exclusive",
    [PMU_VECTOR_LOAD] = "vector-load",
    [PMU_VECTOR_STORE] = "vector-store",
    [PMU_SCALAR_FP] = "scalar-fp",
    [PMU_SIMD] = "simd",
    [PMU_SINGLE] = "single",
    [PMU_DOUBLE] = "double",
    [PMU_SINGLE_128] = "single-128",
    [PMU_DOUBLE_128] = "double-128",
    [PMU_SINGLE_256] = "single-256",
    [PMU_DOUBLE_256] = "double-256",
    [PMU_FMA] = "fma",
    [PMU_ADD_LANES] = "add-lanes",
    [PMU_MULTIPLY_LANES] = "multiply-lanes",
    [PMU_DIVIDE_LANES] = "divide-lanes",
    [PMU_FMA_LANES] = "fma-lanes",
};

/* A class bytes-... has a length, and a class bits-... has a mask. */
typedef struct Mark {
    uint8_t bytes[MAX_BYTES];
    size_t length;
    uint32_t bits, mask;
} Mark;

static Mark marks[PMU_MARKS];
static PMUCore cores[PMU_MAX_CPUS];
static uint64_t cache_sizes[PMU_LEVELS];
static bool described;
static const char *statement; /* the one being read */

/* This runs before main(), which is too early for error_report(). */
static G_NORETURN G_GNUC_PRINTF(1, 2) void refuse(const char *format, ...)
{
    va_list arguments;

    fprintf(stderr, "QEMU_PMU: '%s': ", statement);
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    exit(1);
}

static uint64_t number(const char *word, uint64_t maximum)
{
    uint64_t value;

    if (*word == '-' || qemu_strtou64(word, NULL, 0, &value) ||
        value > maximum) {
        refuse("'%s' is not a number from 0 to %" PRIu64, word, maximum);
    }
    return value;
}

static double real_number(const char *word)
{
    double value;

    if (qemu_strtod_finite(word, NULL, &value)) {
        refuse("'%s' is not a number", word);
    }
    return value;
}

/* Rounds up, so that a weight of 0.02 strikes at the 50th time exactly. */
static int64_t weight(double value)
{
    if (fabs(value) > MAX_WEIGHT) {
        refuse("a weight is beyond %d", MAX_WEIGHT);
    }
    return ceil(ldexp(value, PMU_FRACTION_BITS));
}

static Mark mark_named(const char *name)
{
    Mark mark = { };
    const char *digits;

    if (g_regex_match_simple("^bytes-([[:xdigit:]]{2}){1," stringify(MAX_BYTES)
                             "}$", name, 0, 0)) {
        for (digits = strchr(name, '-') + 1; *digits; digits += 2) {
            sscanf(digits, "%2hhx", &mark.bytes[mark.length++]);
        }
    } else if (g_regex_match_simple("^bits-[[:xdigit:]]{8}/[[:xdigit:]]{8}$",
                                    name, 0, 0)) {
        sscanf(name, "bits-%x/%x", &mark.bits, &mark.mask);
        if (!mark.mask || (mark.bits & ~mark.mask)) {
            refuse("the mask of '%s' is 0, or lacks bits of its value", name);
        }
    } else {
        refuse("there is no class '%s'", name);
    }
    return mark;
}

static PMUClass class_named(const char *name)
{
    Mark mark;

    for (PMUClass class = 0; class < PMU_CLASSES; class++) {
        if (!g_strcmp0(class_names[class], name)) {
            return class;
        }
    }
    mark = mark_named(name);
    for (int i = 0; i < PMU_MARKS; i++) {
        if (!class_names[PMU_FIRST_MARK + i]) {
            class_names[PMU_FIRST_MARK + i] = g_strdup(name);
            marks[i] = mark;
            return PMU_FIRST_MARK + i;
        }
    }
    refuse("there are more than %d classes of bytes or bits", PMU_MARKS);
}

static PMUEvent *add_event(const PMUCore *core, uint64_t code)
{
    PMUEvent *event = g_new(PMUEvent, 1);

    *event = (PMUEvent) { .code = code, .counters = UINT64_MAX };
    g_hash_table_insert(core->events, &event->code, event);
    return event;
}

static PMUEvent *find_or_add_event(PMUCore *core, uint64_t code)
{
    return pmu_event(core, code) ?: add_event(core, code);
}

static PMUEvent *existing_event(PMUCore *core, const char *word)
{
    PMUEvent *event = pmu_event(core, number(word, UINT64_MAX));

    if (!event) {
        refuse("CPU %td has no event %s", core - cores, word);
    }
    return event;
}

static void read_event(PMUCore *core, char **words)
{
    PMUEvent *event = find_or_add_event(core, number(*words, UINT64_MAX));

    while (*++words) {
        g_auto(GStrv) pair = g_strsplit(*words, "=", 2);

        event->weights[class_named(pair[0])] =
            weight(pair[1] ? real_number(pair[1]) : 1);
    }
}

static void read_scale(PMUCore *core, char **words)
{
    PMUEvent *event = existing_event(core, words[0]);
    double factor = ldexp(real_number(words[1]), -PMU_FRACTION_BITS);

    for (PMUClass class = 0; class < PMU_CLASSES; class++) {
        event->weights[class] = weight(event->weights[class] * factor);
    }
}

static void read_only(PMUCore *core, char **words)
{
    existing_event(core, words[0])->counters = number(words[1], UINT64_MAX);
}

static void read_remove(PMUCore *core, char **words)
{
    g_hash_table_remove(core->events, &existing_event(core, *words)->code);
}

static void read_swap(PMUCore *core, char **words)
{
    PMUEvent *one = existing_event(core, words[0]);
    PMUEvent *other = existing_event(core, words[1]);

    for (PMUClass class = 0; class < PMU_CLASSES; class++) {
        int64_t kept = one->weights[class];

        one->weights[class] = other->weights[class];
        other->weights[class] = kept;
    }
}

/* Gives each unit mask of several bits the sum of what its bits count. */
static void read_combine(PMUCore *core, char **words)
{
    uint64_t select = number(*words, UINT64_MAX);

    for (uint64_t mask = 1; mask < 256; mask++) {
        int64_t sum[PMU_CLASSES] = { 0 };

        for (uint64_t bit = 1; bit <= mask; bit <<= 1) {
            PMUEvent *part = pmu_event(core, select | bit << 8);

            for (int i = 0; part && (mask & bit) && i < PMU_CLASSES; i++) {
                sum[i] += part->weights[i];
            }
        }
        memcpy(find_or_add_event(core, select | mask << 8)->weights,
               sum, sizeof(sum));
    }
}

static void read_cpuid(PMUCore *core, char **words)
{
    PMULeaf leaf = {
        .leaf = number(words[0], UINT32_MAX),
        .every_subleaf = !strcmp(words[1], "*"),
    };

    if (!leaf.every_subleaf) {
        leaf.subleaf = number(words[1], UINT32_MAX);
    }
    for (int i = 0; i < ARRAY_SIZE(leaf.registers); i++) {
        leaf.registers[i] = number(words[2 + i], UINT32_MAX);
    }
    g_array_append_val(core->leaves, leaf);
}

static void read_map(PMUCore *core, char **words)
{
    PMUMapping mapping = {
        number(words[0], MAX_SBI_EVENT), number(words[1], UINT64_MAX)
    };

    for (int i = core->mappings->len - 1; i >= 0; i--) {
        if (g_array_index(core->mappings, PMUMapping, i).index ==
            mapping.index) {
            g_array_remove_index(core->mappings, i);
        }
    }
    if (mapping.code) {
        g_array_append_val(core->mappings, mapping);
    }
}

static void read_raw(PMUCore *core, char **words)
{
    PMURange range = {
        number(words[0], UINT64_MAX), number(words[1], UINT64_MAX)
    };

    g_array_append_val(core->ranges, range);
}

static void read_unmap(PMUCore *core, char **words)
{
    g_array_set_size(core->mappings, 0);
    g_array_set_size(core->ranges, 0);
}

/* The CPUs share translated code, so they must have the same registers. */
static void read_apple(PMUCore *core, char **words)
{
    for (int cpu = 0; cpu < PMU_MAX_CPUS; cpu++) {
        cores[cpu].apple = true;
    }
}

static void read_spe(PMUCore *core, char **words)
{
    for (int cpu = 0; cpu < PMU_MAX_CPUS; cpu++) {
        cores[cpu].spe = true;
    }
}

static void read_brbe(PMUCore *core, char **words)
{
    for (int cpu = 0; cpu < PMU_MAX_CPUS; cpu++) {
        cores[cpu].brbe = true;
    }
}

/* The limits are those of AMD's CPUID, which counts the L3 in 512 KiB. */
static void read_caches(PMUCore *core, char **words)
{
    static const uint64_t least[] = { 1, 1, 512 };
    static const uint64_t most[] = { 128, 32768, 65536 };

    for (int level = 0; level < PMU_LEVELS; level++) {
        uint64_t size = number(words[level], most[level]);

        if (size < least[level] || (size & (size - 1))) {
            refuse("'%s' is not a power of two from %" PRIu64 " on",
                   words[level], least[level]);
        }
        cache_sizes[level] = size * KiB;
    }
}

/* A verb either has a function, or sets the field of its name to a number. */
typedef struct Verb {
    const char *name;
    unsigned words;
    bool more_words;
    void (*read)(PMUCore *core, char **words);
    size_t field;
    uint64_t maximum;
} Verb;

#define NUMBER(name, most) \
    { #name, 1, .field = offsetof(PMUCore, name), .maximum = most }

static const Verb verbs[] = {
    { "event", 1, .read = read_event, .more_words = true },
    { "scale", 2, .read = read_scale },
    { "only", 2, .read = read_only },
    { "remove", 1, .read = read_remove },
    { "swap", 2, .read = read_swap },
    { "combine", 1, .read = read_combine },
    { "cpuid", 6, .read = read_cpuid },
    { "map", 2, .read = read_map },
    { "raw", 2, .read = read_raw },
    { "unmap", 0, .read = read_unmap },
    { "apple", 0, .read = read_apple },
    { "spe", 0, .read = read_spe },
    { "brbe", 0, .read = read_brbe },
    { "caches", PMU_LEVELS, .read = read_caches },
    NUMBER(tlb, UINT16_MAX),
    NUMBER(counters, MAX_COUNTERS),
    NUMBER(midr, UINT32_MAX),
    NUMBER(mvendorid, UINT32_MAX),
    NUMBER(marchid, UINT64_MAX),
    NUMBER(mimpid, UINT64_MAX),
    NUMBER(merge, UINT8_MAX),
    NUMBER(width, 64),
    NUMBER(masks, 1),
    NUMBER(delay, UINT32_MAX),
    NUMBER(skid, UINT32_MAX),
    NUMBER(lose, UINT64_MAX),
    NUMBER(misread, UINT64_MAX),
    NUMBER(dead, UINT64_MAX),
    NUMBER(leak, UINT64_MAX),
    NUMBER(narrow, UINT64_MAX),
    NUMBER(mute, UINT64_MAX),
    NUMBER(pebs, 4),
    NUMBER(lbr, 32),
    NUMBER(ibs, 1),
    NUMBER(metrics, 1),
    NUMBER(slip, UINT32_MAX),
    NUMBER(drop, UINT64_MAX),
    NUMBER(garble, UINT64_MAX),
};

static const Verb *verb_named(const char *name)
{
    for (int i = 0; i < ARRAY_SIZE(verbs); i++) {
        if (!strcmp(verbs[i].name, name)) {
            return &verbs[i];
        }
    }
    refuse("there is no statement '%s'", name);
}

static void read_statement(void)
{
    g_auto(GStrv) words = g_regex_split_simple("\\s+", statement, 0, 0);
    g_auto(GStrv) range = g_strsplit(words[0], "-", 2);
    uint64_t first, last;
    const Verb *verb;
    unsigned given;

    if (!range[1] || !words[1]) {
        refuse("expected FIRST-LAST and a statement");
    }
    last = number(range[1], PMU_MAX_CPUS - 1);
    first = number(range[0], last);
    verb = verb_named(words[1]);
    given = g_strv_length(words + 2);
    if (given < verb->words || (given > verb->words && !verb->more_words)) {
        refuse("wrong number of words after '%s'", verb->name);
    }
    for (PMUCore *core = &cores[first]; core <= &cores[last]; core++) {
        if (verb->read) {
            verb->read(core, words + 2);
        } else {
            *(uint64_t *)((char *)core + verb->field) =
                number(words[2], verb->maximum);
        }
    }
}

static void __attribute__((constructor)) read_description(void)
{
    g_auto(GStrv) lines = g_strsplit(getenv("QEMU_PMU") ?: "", "\n", 0);

    for (int cpu = 0; cpu < PMU_MAX_CPUS; cpu++) {
        cores[cpu].events =
            g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, g_free);
        cores[cpu].leaves = g_array_new(false, false, sizeof(PMULeaf));
        cores[cpu].ranges = g_array_new(false, false, sizeof(PMURange));
        cores[cpu].mappings = g_array_new(false, false, sizeof(PMUMapping));
    }
    for (char **line = lines; *line; line++) {
        (*line)[strcspn(*line, "#")] = '\0';
        statement = g_strstrip(*line);
        if (*statement) {
            read_statement();
            described = true;
        }
    }
}

bool pmu_described(void)
{
    return described;
}

/* CPUs beyond those that a description can name are like the last of them. */
const PMUCore *pmu_core(int cpu_index)
{
    return &cores[MIN(cpu_index, PMU_MAX_CPUS - 1)];
}

uint64_t pmu_cache_size(int level)
{
    return cache_sizes[level];
}

void pmu_note_bytes(PMUInstruction *insn, const uint8_t *code, size_t length)
{
    for (int i = 0; i < PMU_MARKS; i++) {
        insn->adds[PMU_FIRST_MARK + i] =
            marks[i].length && marks[i].length <= length &&
            !memcmp(code, marks[i].bytes, marks[i].length);
    }
}

void pmu_note_bits(PMUInstruction *insn, uint32_t encoding)
{
    for (int i = 0; i < PMU_MARKS; i++) {
        insn->adds[PMU_FIRST_MARK + i] |=
            marks[i].mask && (encoding & marks[i].mask) == marks[i].bits;
    }
}

/* There are too many masks to make them all, so each is made on first use. */
static PMUEvent *add_mask(const PMUCore *core, uint64_t code)
{
    PMUEvent *sum = add_event(core, code);

    for (uint64_t bit = 1 << 8; bit; bit <<= 1) {
        PMUEvent *part = pmu_event(core, (code & 0xff) | bit);

        for (int i = 0; part && (code & bit) && i < PMU_CLASSES; i++) {
            sum->weights[i] += part->weights[i];
        }
    }
    return sum;
}

PMUEvent *pmu_event(const PMUCore *core, uint64_t code)
{
    PMUEvent *event = g_hash_table_lookup(core->events, &code);

    if (!event && core->masks && ctpop64(code >> 8) > 1) {
        return add_mask(core, code);
    }
    return event;
}
