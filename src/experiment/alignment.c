#include "alignment.h"

#include "paths.h"

#include <glib/gi18n.h>

/* What one trace knows of its host's clocks holds for another only this near it; further off, that is another boot. */
#define MAX_LENDING_DISTANCE_NS (3600 * WEFT_NS_PER_S)

static const WeftInput *
input_at(const GPtrArray *inputs, guint index)
{
    return inputs->pdata[index];
}

static WeftRange
get_own_range(const WeftInput *input)
{
    WeftRange expected = weft_store_get_info(input->own_store)->expected;

    return weft_store_is_complete(input->own_store) || weft_range_is_empty(expected)
               ? weft_store_get_range(input->own_store)
               : expected;
}

static gboolean
is_on_wall_clock(const WeftInput *input)
{
    return input->own_store != NULL && get_own_range(input).start_ns >= WEFT_EARLIEST_WALL_CLOCK_NS;
}

/* CTF traces and JVM logs follow each other as they are read; see weft_input_find_shift(). */
static gboolean
can_move(const WeftInput *input)
{
    return input->own_store != NULL && input->clock.is_stated && !is_on_wall_clock(input);
}

static gboolean
find_offset(const WeftTraceClock *clock, WeftClockKind kind, gint64 *offset_ns)
{
    *offset_ns = kind != clock->kind ? clock->offsets_ns[kind] : 0;
    return kind >= WEFT_CLOCK_KIND_MONOTONIC && (kind == clock->kind || clock->has_offset[kind]);
}

static gboolean
may_share_host(const WeftInput *a, const WeftInput *b)
{
    const char *name = weft_store_get_info(a->own_store)->host_name;

    return g_str_equal(a->host_id, b->host_id) || *a->host_id == '\0' || *b->host_id == '\0' ||
           (*name != '\0' && g_str_equal(name, weft_store_get_info(b->own_store)->host_name));
}

/* By way of any clock that both know. */
static gboolean
borrow_shift(const WeftInput *input, const WeftInput *lender, WeftClockKind goal, gint64 *shift_ns)
{
    gint64 to_common_ns, lender_to_common_ns, lender_to_goal_ns;

    if (lender->own_store == NULL || !may_share_host(input, lender) ||
        !find_offset(&lender->clock, goal, &lender_to_goal_ns))
        return FALSE;
    for (WeftClockKind common = 0; common < WEFT_N_CLOCK_KINDS; common++) {
        if (!find_offset(&input->clock, common, &to_common_ns) ||
            !find_offset(&lender->clock, common, &lender_to_common_ns))
            continue;

        WeftRange own = get_own_range(input), other = get_own_range(lender);
        gint64 to_lender_ns = to_common_ns - lender_to_common_ns;

        if (ABS(to_lender_ns) <= WEFT_MAX_TIME_NS &&
            own.start_ns + to_lender_ns < other.end_ns + MAX_LENDING_DISTANCE_NS &&
            own.end_ns + to_lender_ns > other.start_ns - MAX_LENDING_DISTANCE_NS) {
            *shift_ns = to_lender_ns + lender_to_goal_ns;
            return TRUE;
        }
    }
    return FALSE;
}

/* Each measurement of an offset has its error, so all of a host use that of the first trace that has one. */
static gboolean
find_shift(const GPtrArray *inputs, const WeftInput *input, WeftClockKind goal, gint64 *shift_ns)
{
    for (guint i = 0; i < inputs->len; i++) {
        if (borrow_shift(input, input_at(inputs, i), goal, shift_ns))
            return TRUE;
    }
    *shift_ns = 0;
    return FALSE;
}

/* Returns whether every trace that knows any clock has reached @goal. */
static gboolean
aim_at(const GPtrArray *inputs, WeftClockKind goal, gint64 *shifts_ns)
{
    gboolean have_all_reached = TRUE;

    for (guint i = 0; i < inputs->len; i++) {
        const WeftInput *input = input_at(inputs, i);

        if (can_move(input) && !find_shift(inputs, input, goal, &shifts_ns[i]))
            have_all_reached &= input->clock.kind < WEFT_CLOCK_KIND_MONOTONIC;
    }
    return have_all_reached;
}

/* Traces keep the times that their files have, unless that would keep them apart. */
gint64 *
weft_inputs_dup_clock_shifts(const GPtrArray *inputs)
{
    gint64 *shifts_ns = g_new0(gint64, inputs->len + 1);
    const WeftInput *first = NULL;
    gboolean has_wall_clock = FALSE, has_one_host = TRUE, has_others = FALSE;

    for (guint i = 0; i < inputs->len; i++) {
        const WeftInput *input = input_at(inputs, i);

        has_wall_clock |= is_on_wall_clock(input);
        if (!can_move(input))
            continue;
        has_others |= first != NULL;
        first = first != NULL ? first : input;
        has_one_host &= may_share_host(first, input);
    }
    if (has_wall_clock) {
        aim_at(inputs, WEFT_CLOCK_KIND_WALL, shifts_ns);
    } else if (has_others && !(has_one_host && aim_at(inputs, first->clock.kind, shifts_ns)) &&
               !aim_at(inputs, WEFT_CLOCK_KIND_WALL, shifts_ns)) {
        memset(shifts_ns, 0, inputs->len * sizeof *shifts_ns);
    }
    return shifts_ns;
}

static gboolean
is_timed(const WeftTrace *trace)
{
    return weft_store_get_info(trace->store)->has_clock && weft_store_get_n_events(trace->store) > 0;
}

static gboolean
is_dated(const WeftTrace *trace)
{
    return weft_trace_get_range(trace).start_ns - trace->user_shift_ns >= WEFT_EARLIEST_WALL_CLOCK_NS;
}

static gboolean
share_clock(const WeftExperiment *self, const WeftTrace *a, const WeftTrace *b)
{
    if (is_dated(a) || is_dated(b))
        return is_dated(a) && is_dated(b) &&
               (a->host == b->host || *weft_experiment_get_host(self, a->host)->name == '\0' ||
                *weft_experiment_get_host(self, b->host)->name == '\0');

    const char *id = weft_store_get_info(a->store)->clock_id;
    WeftTraceClock clock = weft_trace_clock_of_store(a->store);
    WeftClockKind kind = weft_trace_clock_of_store(b->store).kind;
    gint64 offset_ns;

    return a->host == b->host &&
           (find_offset(&clock, kind, &offset_ns) || (*id != '\0' && kind != WEFT_CLOCK_KIND_UPTIME &&
                                                      g_str_equal(id, weft_store_get_info(b->store)->clock_id)));
}

/* Moves from @rest to @group its first trace, and all that share a clock or some time with any in the group. Returns
 * when the group starts. */
static gint64
take_group(const WeftExperiment *self, GArray *rest, GArray *group)
{
    guint first = group->len;
    gint64 start_ns = G_MAXINT64;

    g_array_append_vals(group, rest->data, 1);
    g_array_remove_index(rest, 0);
    for (guint i = first; i < group->len; i++) {
        const WeftTrace *member = weft_experiment_get_trace(self, g_array_index(group, WeftStray, i).trace);

        start_ns = MIN(start_ns, weft_trace_get_range(member).start_ns);
        for (guint k = rest->len; k-- > 0;) {
            const WeftTrace *other = weft_experiment_get_trace(self, g_array_index(rest, WeftStray, k).trace);

            if (weft_range_overlaps(weft_trace_get_range(member), weft_trace_get_range(other)) ||
                share_clock(self, member, other)) {
                g_array_append_val(group, g_array_index(rest, WeftStray, k));
                g_array_remove_index(rest, k);
            }
        }
    }
    return start_ns;
}

GArray *
weft_experiment_dup_strays(const WeftExperiment *self)
{
    GArray *strays = g_array_new(FALSE, FALSE, sizeof(WeftStray));
    g_autoptr(GArray) rest = g_array_new(FALSE, FALSE, sizeof(WeftStray));

    for (guint i = 0; i < weft_experiment_get_n_traces(self); i++) {
        const WeftTrace *trace = weft_experiment_get_trace(self, i);

        if (!weft_store_is_complete(trace->store))
            return strays;
        if (is_timed(trace))
            g_array_append_vals(rest, &(WeftStray){i, trace->user_shift_ns}, 1);
    }

    gint64 start_ns = rest->len > 0 ? take_group(self, rest, strays) : 0;

    for (g_array_set_size(strays, 0); rest->len > 0;) {
        guint first = strays->len;
        gint64 distance_ns = start_ns - take_group(self, rest, strays);

        for (guint i = first; i < strays->len; i++)
            g_array_index(strays, WeftStray, i).shift_ns += CLAMP(distance_ns, -WEFT_MAX_TIME_NS, WEFT_MAX_TIME_NS);
    }
    return strays;
}

/* Hosts whose dates differ, and JVM logs, get warnings that say more. */
char *
weft_experiment_dup_stray_warning(const WeftExperiment *self)
{
    g_autoptr(GArray) strays = weft_experiment_dup_strays(self);
    const WeftTrace *named = NULL;
    guint count = 0;

    for (guint i = 0; i < strays->len; i++) {
        const WeftTrace *trace = weft_experiment_get_trace(self, g_array_index(strays, WeftStray, i).trace);
        WeftTraceClock clock = weft_trace_clock_of_store(trace->store);

        if (trace->user_shift_ns == 0 && !(is_dated(trace) && is_dated(weft_experiment_get_trace(self, 0))) &&
            (clock.is_stated || clock.kind == WEFT_CLOCK_KIND_UNKNOWN || is_dated(trace)) && count++ == 0)
            named = trace;
    }
    if (count <= 1)
        return named != NULL ? g_strdup_printf(_("%s does not overlap the other traces in time, and the files do not "
                                                 "say how their clocks relate"),
                                               named->path)
                             : NULL;
    return g_strdup_printf(ngettext("%s and %u more trace do not overlap the others in time, and the files do not say "
                                    "how their clocks relate",
                                    "%s and %u more traces do not overlap the others in time, and the files do not say "
                                    "how their clocks relate",
                                    count - 1),
                           named->path, count - 1);
}

/* A log cannot name its boot. It is taken to be its host's, unless its own dates say otherwise. */
static gboolean
read_same_counter(const WeftInput *input, const WeftInput *kernel)
{
    const WeftTraceInfo *own = weft_store_get_info(input->store);
    const WeftTraceInfo *info = weft_store_get_info(kernel->store);

    if (!g_str_equal(own->clock_id, WEFT_CLOCK_MONOTONIC))
        return g_str_equal(info->clock_id, own->clock_id);
    return *info->clock_id != '\0' && g_str_equal(input->host_id, kernel->host_id) &&
           (own->clock_offset_ns == 0 || (info->clock_offset_ns > own->clock_offset_ns - WEFT_NS_PER_S &&
                                          info->clock_offset_ns < own->clock_offset_ns + WEFT_NS_PER_S));
}

/* LTTng measures the distance from its clock to the epoch once a trace, with some error. Traces that read the same
 * counter line up exactly if they share one measurement: that of the kernel trace of the same session, if any. */
gint64
weft_input_find_shift(const WeftInput *input, const GPtrArray *inputs)
{
    const WeftTraceInfo *own = weft_store_get_info(input->store);
    WeftRange range = weft_store_get_range(input->store);
    gint64 shift_ns = 0;
    guint best = 0;

    for (guint i = 0; !input->is_kernel && *own->clock_id != '\0' && i < inputs->len; i++) {
        const WeftInput *kernel = inputs->pdata[i];

        if (!kernel->is_kernel || kernel->store == NULL)
            continue;

        const WeftTraceInfo *info = weft_store_get_info(kernel->store);
        guint closeness = 1 + weft_paths_count_common_folders(input->real_path, kernel->real_path);
        gint64 distance_ns;

        if (closeness > best && read_same_counter(input, kernel) &&
            info->clock_frequency_hz == own->clock_frequency_hz &&
            !__builtin_sub_overflow(info->clock_offset_ns, own->clock_offset_ns, &distance_ns) &&
            distance_ns <= MIN(WEFT_MAX_TIME_NS - range.end_ns, WEFT_MAX_TIME_NS) &&
            distance_ns >= MAX(-WEFT_MAX_TIME_NS - range.start_ns, -WEFT_MAX_TIME_NS)) {
            best = closeness;
            shift_ns = distance_ns;
        }
    }
    return shift_ns;
}
