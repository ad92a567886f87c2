#include "twins.h"

#include "event.h"
#include "kernel-class.h"
#include "units.h"

/* Tracers stamp one switch up to some hundred microseconds apart. */
#define TOLERANCE_NS 1000000
#define MIN_SWITCHES 8
#define MAX_SWITCHES 64
#define MAX_EVENTS 1000000

/* Further apart than this, two traces of one machine may well be of two boots. */
#define MAX_DISTANCE_NS (3600 * WEFT_NS_PER_S)

#define BEST_RANK 5u

typedef struct {
    gint64 time_ns;
    int cpu;
    guint64 from;
    guint64 to;
} Switch;

static WeftInput *
input_at(const GPtrArray *inputs, guint index)
{
    return inputs->pdata[index];
}

static gboolean
is_kernel_file(const WeftInput *input)
{
    return input->is_kernel && g_file_test(input->disk_path, G_FILE_TEST_IS_REGULAR);
}

gboolean
weft_inputs_may_have_twins(const GPtrArray *inputs)
{
    guint n_kernels = 0;
    gboolean has_file = FALSE;

    for (guint i = 0; i < inputs->len; i++) {
        n_kernels += input_at(inputs, i)->is_kernel != FALSE;
        has_file |= is_kernel_file(input_at(inputs, i));
    }
    return n_kernels > 1 && has_file;
}

/* The first @limit in @range. */
static GArray *
list_switches(const WeftStore *store, WeftRange range, guint limit)
{
    GArray *switches = g_array_new(FALSE, FALSE, sizeof(Switch));
    WeftKernelDialect dialect = weft_kernel_dialect_of(store);
    g_autoptr(GHashTable) meanings = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(WeftCursor) cursor = weft_cursor_new(store, weft_store_count_before(store, range.start_ns));
    WeftEvent event;

    for (guint i = 0; i < weft_store_get_n_classes(store); i++) {
        WeftKernelClass meaning = weft_kernel_class_make(weft_store_get_class(store, i), &dialect);

        if (meaning.meaning == WEFT_KERNEL_SWITCH)
            g_hash_table_insert(meanings, (gpointer)weft_store_get_class(store, i),
                                g_memdup2(&meaning, sizeof meaning));
    }
    for (guint i = 0;
         i < MAX_EVENTS && switches->len < limit && weft_cursor_next(cursor, &event) && event.time_ns < range.end_ns;
         i++) {
        const WeftKernelClass *meaning = g_hash_table_lookup(meanings, event.class);

        if (meaning == NULL)
            continue;

        WeftValue from = {meaning->fields[WEFT_ARG_TID], event.chunk, event.group, event.row};
        WeftValue to = {meaning->fields[WEFT_ARG_OTHER_TID], event.chunk, event.group, event.row};
        Switch one = {event.time_ns, event.cpu, weft_value_get_integer(&from), weft_value_get_integer(&to)};

        g_array_append_val(switches, one);
    }
    return switches;
}

static gboolean
has_switch(const GArray *switches, Switch wanted)
{
    for (guint i = 0; i < switches->len; i++) {
        const Switch *one = &g_array_index(switches, Switch, i);

        if (one->cpu == wanted.cpu && one->from == wanted.from && one->to == wanted.to &&
            ABS(one->time_ns - wanted.time_ns) <= TOLERANCE_NS)
            return TRUE;
    }
    return FALSE;
}

/* Whether @other has the switches of @own, once @offset_ns is added to its times. Tracers start a CPU at a time, so it
 * looks in the middle of the time that they share. */
static gboolean
have_same_switches(const WeftStore *own, const WeftStore *other, gint64 offset_ns)
{
    WeftRange range = weft_store_get_range(own), other_range = weft_store_get_range(other);
    WeftRange shared = {MAX(range.start_ns, other_range.start_ns + offset_ns),
                        MIN(range.end_ns, other_range.end_ns + offset_ns)};

    if (shared.end_ns <= shared.start_ns)
        return FALSE;
    shared.start_ns += shared.end_ns / 2 - shared.start_ns / 2;

    g_autoptr(GArray) wanted = list_switches(own, shared, MAX_SWITCHES);

    if (wanted->len < MIN_SWITCHES)
        return FALSE;

    WeftRange around = {g_array_index(wanted, Switch, 0).time_ns - offset_ns - TOLERANCE_NS,
                        g_array_index(wanted, Switch, wanted->len - 1).time_ns - offset_ns + TOLERANCE_NS};
    g_autoptr(GArray) offered = list_switches(other, around, G_MAXUINT);
    guint n_found = 0;

    for (guint i = 0; i < wanted->len; i++) {
        Switch one = g_array_index(wanted, Switch, i);

        one.time_ns -= offset_ns;
        n_found += has_switch(offered, one) != FALSE;
    }
    return 4 * n_found >= 3 * wanted->len;
}

static gboolean
are_near(const WeftStore *own, const WeftStore *other, gint64 offset_ns)
{
    WeftRange range = weft_store_get_range(own), other_range = weft_store_get_range(other);

    return range.start_ns - MAX_DISTANCE_NS < other_range.end_ns + offset_ns &&
           range.end_ns + MAX_DISTANCE_NS > other_range.start_ns + offset_ns;
}

/* Sets @kind to the clock that @input turns out to be on. */
static gboolean
is_twin(const WeftInput *input, const WeftInput *other, WeftClockKind *kind)
{
    const char *name = weft_store_get_info(input->own_store)->host_name;
    const char *other_name = weft_store_get_info(other->own_store)->host_name;

    if (*name != '\0' && *other_name != '\0' && !g_str_equal(name, other_name))
        return FALSE;
    for (*kind = 0; *kind < WEFT_N_CLOCK_KINDS; ++*kind) {
        gint64 offset_ns = *kind != other->clock.kind ? other->clock.offsets_ns[*kind] : 0;
        gboolean is_said = *kind == input->clock.kind && *kind >= WEFT_CLOCK_KIND_MONOTONIC;

        if ((*kind != other->clock.kind && !other->clock.has_offset[*kind]) ||
            (!is_said && input->clock.kind != WEFT_CLOCK_KIND_UNKNOWN && *kind != WEFT_CLOCK_KIND_UNKNOWN))
            continue;
        if ((is_said && *name != '\0' && *other_name != '\0' &&
             are_near(input->own_store, other->own_store, offset_ns)) ||
            have_same_switches(input->own_store, other->own_store, offset_ns))
            return TRUE;
    }
    return FALSE;
}

/* What was already one host with @input goes along: the traces and logs that name the same, or like it name none. */
static void
join(const GPtrArray *inputs, const WeftInput *input, const WeftInput *twin, WeftClockKind kind)
{
    g_autofree char *old_id = g_strdup(input->host_id);
    g_autofree char *new_id = g_strdup(twin->host_id);

    for (guint i = 0; i < inputs->len; i++) {
        WeftInput *fellow = input_at(inputs, i);

        if (!g_str_equal(fellow->host_id, old_id))
            continue;
        g_free(fellow->host_id);
        fellow->host_id = g_strdup(new_id);
        if (fellow->is_kernel && fellow->own_store != NULL && fellow->clock.kind == WEFT_CLOCK_KIND_UNKNOWN &&
            are_near(fellow->own_store, input->own_store, 0))
            fellow->clock.kind = kind;
    }
}

/* How well it tells its host and its clock; 0 for what is no kernel trace. */
static guint
rank(const WeftInput *input)
{
    if (!input->is_kernel || input->own_store == NULL)
        return 0;
    return !is_kernel_file(input)
               ? BEST_RANK
               : (*input->host_id != '\0' ? 3u : 1u) + (input->clock.kind != WEFT_CLOCK_KIND_UNKNOWN ? 1u : 0u);
}

void
weft_inputs_join_twins(const GPtrArray *inputs)
{
    if (!weft_inputs_may_have_twins(inputs))
        return;

    g_autofree guint *ranks = g_new(guint, inputs->len);
    g_autofree gboolean *have_joined = g_new0(gboolean, inputs->len);

    for (guint i = 0; i < inputs->len; i++)
        ranks[i] = rank(input_at(inputs, i));
    for (guint best = BEST_RANK; best > 1; best--) {
        for (guint k = 0; k < inputs->len; k++) {
            for (guint i = 0; ranks[k] == best && i < inputs->len; i++) {
                WeftClockKind kind;

                if (have_joined[i] || ranks[i] == 0 || ranks[i] >= best ||
                    !is_twin(input_at(inputs, i), input_at(inputs, k), &kind))
                    continue;
                join(inputs, input_at(inputs, i), input_at(inputs, k), kind);
                have_joined[i] = TRUE;
            }
        }
    }
}
