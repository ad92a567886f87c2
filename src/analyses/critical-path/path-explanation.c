/* "Explain this wait": the largest parts of a path as sentences, each of which leads to its evidence. */
#include "path-disks.h"
#include "path-outputs.h"
#include "path-tally.h"
#include "text.h"
#include "units.h"

#include <glib/gi18n.h>

#define MAX_TOLD_PARTS 4
#define LEAST_TOLD_SHARE 0.03
#define MAX_CHAIN 6

static const WeftTableColumn columns[] = {
    {"start_ns", N_("Start"), WEFT_COLUMN_TIME},
    {"end_ns", N_("End"), WEFT_COLUMN_TIME},
    {"text", N_("Explanation"), WEFT_COLUMN_TEXT},
};

/* Takes @text. @evidence may be NULL. */
static void
say(WeftTable *table, char *text, const WeftPathStep *evidence)
{
    WeftTableCell cells[] = {weft_table_null(), weft_table_null(), weft_table_text(text)};

    if (evidence != NULL) {
        cells[0] = weft_table_integer(evidence->range.start_ns);
        cells[1] = weft_table_integer(evidence->range.end_ns);
    }
    weft_table_append(table, cells);
    if (evidence != NULL)
        weft_table_set_lead(table, weft_path_step_get_lead(evidence));
    g_free(text);
}

/* "2.503 s (90.2%)" */
static char *
format_part(gint64 part_ns, gint64 total_ns)
{
    g_autofree char *duration = weft_format_duration(part_ns);
    g_autofree char *share = weft_format_share((double)part_ns / (double)total_ns);

    return g_strdup_printf("%s (%s)", duration, share);
}

static gboolean
is_own_work(const WeftPathQuestion *question, const WeftPathStep *step)
{
    if (step->state != WEFT_PATH_RUNNING)
        return FALSE;
    if (question->request != NULL)
        return weft_request_path_label(question->request, step).blocker == WEFT_NO_THREAD;
    return g_array_index(question->legs, WeftPathLeg, 0).thread == step->thread;
}

static char *
describe_whole(const WeftPathQuestion *question, const WeftPathTally *tally)
{
    g_autofree char *total = weft_format_duration(tally->total_ns);
    gint64 own_ns = 0;

    for (guint i = 0; i < tally->parts->len; i++) {
        const WeftPathPart *part = &g_array_index(tally->parts, WeftPathPart, i);

        if (is_own_work(question, &part->longest))
            own_ns += part->total_ns;
    }
    if (own_ns == 0 && question->request != NULL)
        return g_strdup_printf(_("%s took %s."), question->subject, total);
    if (own_ns == 0)
        return g_strdup_printf(_("%s did not run at all in these %s."), question->subject, total);

    g_autofree char *own = format_part(own_ns, tally->total_ns);

    if (question->request != NULL)
        return g_strdup_printf(_("%s took %s. Its spans, on whichever service, ran for %s."), question->subject, total,
                               own);
    return g_strdup_printf(_("Of these %s, %s itself ran for %s."), total, question->subject, own);
}

static char *
describe_state(WeftPathState state, const char *thread, const char *time)
{
    switch (state) {
    case WEFT_PATH_RUNNING:
        return g_strdup_printf(_("It waited for %s, which ran for %s."), thread, time);
    case WEFT_PATH_INTERRUPTED:
        return g_strdup_printf(_("%s was held up by interrupts for %s."), thread, time);
    case WEFT_PATH_PREEMPTED:
        return g_strdup_printf(_("%s was preempted for %s."), thread, time);
    case WEFT_PATH_WAITING:
        return g_strdup_printf(_("%s was awake but had no CPU for %s."), thread, time);
    case WEFT_PATH_TIMER:
        return g_strdup_printf(_("%s slept on a timer for %s."), thread, time);
    case WEFT_PATH_DISK:
        return g_strdup_printf(_("%s waited for a disk for %s."), thread, time);
    case WEFT_PATH_NETWORK:
        return g_strdup_printf(_("%s waited for the network for %s."), thread, time);
    case WEFT_PATH_INTERRUPT:
        return g_strdup_printf(_("%s waited for an interrupt for %s."), thread, time);
    default:
        return g_strdup_printf(_("The trace does not tell what kept %s for %s."), thread, time);
    }
}

/* Takes @sentence. */
static void
append(GString *text, char *sentence)
{
    g_string_append(g_string_append_c(text, ' '), sentence);
    g_free(sentence);
}

static void
append_typical(GString *text, const WeftPathInquiry *inquiry, const WeftPathPart *part)
{
    const WeftPathStep *step = &part->typical;
    g_autofree char *other = weft_path_inquiry_describe_thread(inquiry, step->other, step->range.end_ns - 1);
    g_autofree char *time = weft_format_duration(part->typical_ns);
    g_autofree char *call = weft_text_dup_printable(step->call);
    g_autofree char *handler = weft_text_dup_printable(step->handler);
    gboolean is_all = part->typical_ns == part->total_ns;

    if (step->other != WEFT_NO_THREAD && step->state == WEFT_PATH_NETWORK)
        append(text, g_strdup_printf(_("Packets from %s were on their way for %s."), other, time));
    else if (step->other != WEFT_NO_THREAD)
        append(text, g_strdup_printf(_("%s had the CPU for %s."), other, time));
    else if (*handler != '\0' && (step->state == WEFT_PATH_INTERRUPTED || step->state == WEFT_PATH_INTERRUPT))
        append(text, g_strdup_printf(_("The handler %s accounts for %s."), handler, time));
    else if (*call != '\0')
        append(text, is_all ? g_strdup_printf(_("It was in %s."), call)
                            : g_strdup_printf(_("It was in %s for %s."), call, time));
    if (step->is_under_futex && step->state != WEFT_PATH_TIMER)
        append(text, g_strdup(_("That kept a thread waiting on a futex.")));
}

static void
append_rival(GString *text, const WeftRequestPath *path, const WeftPathStep *step)
{
    guint32 index = weft_request_path_label(path, step).rival;

    if (index == WEFT_NO_SPAN)
        return;

    const WeftSpan *rival = weft_request_set_get_span(path->set, index);
    g_autofree char *span = weft_span_describe(rival);
    g_autofree char *id = weft_text_dup_printable(weft_request_set_get_trace_id(path->set, rival->request));

    append(text, g_strdup_printf(_("That was work on %s for another request, %s."), span, id));
}

static char *
describe_part(const WeftPathInquiry *inquiry, const WeftPathPart *part, gint64 total_ns)
{
    const WeftPathStep *longest = &part->longest;
    g_autofree char *thread = weft_path_inquiry_describe_thread(inquiry, longest->thread, longest->range.end_ns - 1);
    g_autofree char *time = format_part(part->total_ns, total_ns);
    g_autofree char *first = weft_path_inquiry_get_opaque(inquiry, longest->thread) != NULL
                                 ? g_strdup_printf(_("The span %s itself took %s."), thread, time)
                                 : describe_state(longest->state, thread, time);
    GString *text = g_string_new(first);

    append_typical(text, inquiry, part);
    weft_path_step_tell_of_disk(longest, inquiry, text);
    if (inquiry->question->request != NULL && longest->state != WEFT_PATH_INTERRUPTED)
        append_rival(text, inquiry->question->request, &part->typical);
    return g_string_free(text, FALSE);
}

/* How a step of another thread comes to be on the path. Two threads need no telling. */
static void
say_chain(WeftTable *table, WeftPathInquiry *inquiry, const WeftPathStep *step)
{
    gint64 time_ns = step->range.start_ns + weft_range_length(step->range) / 2;
    g_autoptr(GArray) chain = weft_path_walk_dup_chain(inquiry->walk, inquiry->question->legs, time_ns);
    g_autoptr(GString) names = g_string_new(NULL);

    for (guint i = 0; i < chain->len; i++) {
        gboolean is_left_out = i >= MAX_CHAIN - 1 && i + 1 < chain->len;

        if (is_left_out && i >= MAX_CHAIN)
            continue;

        g_autofree char *name =
            weft_path_inquiry_describe_thread(inquiry, g_array_index(chain, WeftThreadId, i), time_ns);

        g_string_append_printf(names, "%s%s", i > 0 ? " → " : "", is_left_out ? "…" : name);
    }
    if (chain->len > 2)
        say(table, g_strdup_printf(_("Meanwhile each of these waited for the next: %s."), names->str), step);
}

static void
say_parts(WeftTable *table, WeftPathInquiry *inquiry, const WeftPathTally *tally)
{
    guint n_told = 0;
    gint64 rest_ns = 0;

    for (guint i = 0; i < tally->parts->len; i++) {
        const WeftPathPart *part = &g_array_index(tally->parts, WeftPathPart, i);

        if (is_own_work(inquiry->question, &part->longest))
            continue;
        if (n_told == MAX_TOLD_PARTS ||
            (n_told > 0 && (double)part->total_ns < LEAST_TOLD_SHARE * (double)tally->total_ns)) {
            rest_ns += part->total_ns;
            continue;
        }
        say(table, describe_part(inquiry, part, tally->total_ns), &part->longest);
        if (n_told++ == 0)
            say_chain(table, inquiry, &part->longest);
    }
    if ((double)rest_ns >= LEAST_TOLD_SHARE * (double)tally->total_ns) {
        g_autofree char *rest = format_part(rest_ns, tally->total_ns);

        say(table, g_strdup_printf(_("Smaller parts make up the other %s."), rest), NULL);
    }
}

/* A span that is on no thread is told as a part. */
static void
say_slowest_span(WeftTable *table, WeftPathInquiry *inquiry, gint64 total_ns)
{
    const WeftRequestPath *path = inquiry->question->request;
    g_autoptr(GArray) parts = weft_request_path_dup_parts(path, inquiry->walk, inquiry->range);
    const WeftRequestPart *first = &g_array_index(parts, WeftRequestPart, 0);
    gint64 span_ns = 0;

    if (first->label.span == WEFT_NO_SPAN || weft_path_inquiry_get_opaque(inquiry, first->longest.thread) != NULL)
        return;
    for (const WeftRequestPart *part = first; part < first + parts->len; part++)
        span_ns += part->label.span == first->label.span ? part->total_ns : 0;

    g_autofree char *span = weft_span_describe(weft_request_set_get_span(path->set, first->label.span));
    g_autofree char *time = format_part(span_ns, total_ns);

    say(table, g_strdup_printf(_("The span %s itself took %s."), span, time), &first->longest);
}

WeftTable *
weft_path_build_explanation(const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    g_autoptr(WeftPathInquiry) inquiry = weft_path_inquiry_new(output, experiment, range);
    g_auto(WeftPathTally) tally = weft_path_tally_take(inquiry, TRUE);
    WeftTable *table = weft_table_new(columns, G_N_ELEMENTS(columns));

    if (tally.total_ns > 0) {
        say(table, describe_whole(inquiry->question, &tally), NULL);
        if (inquiry->question->request != NULL)
            say_slowest_span(table, inquiry, tally.total_ns);
        say_parts(table, inquiry, &tally);
    }
    return table;
}
