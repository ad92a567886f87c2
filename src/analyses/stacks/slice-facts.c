#include "slice-facts.h"

#include "event-text.h"
#include "slice-events.h"
#include "text.h"

#include <glib/gi18n.h>

/* Slices of no length put off those that follow, a nanosecond each. */
#define MAX_DELAY_NS 100
#define MAX_EVENTS 2000
#define MAX_ARGUMENTS 16
#define MAX_TEXT_LENGTH 200

typedef struct {
    const WeftTrace *trace;
    const WeftStackThreadRecord *thread;
    const char *name;
    gint64 duration_ns;
} Search;

static gboolean
matches(const Search *self, const WeftSliceEvent *event, guint kinds)
{
    gint32 tid = weft_slice_event_get_id(event, WEFT_SLICE_FIELD_TID);
    gint32 pid = weft_slice_event_get_id(event, WEFT_SLICE_FIELD_PID);
    const char *name = weft_slice_event_get_text(event, WEFT_SLICE_FIELD_NAME);
    gboolean is_end = event->kind == WEFT_SLICE_EVENT_END || event->kind == WEFT_SLICE_EVENT_ASYNC_END;

    return (kinds >> event->kind & 1) != 0 && (g_str_equal(name, self->name) || (is_end && *name == '\0')) &&
           (self->thread->tid == WEFT_UNKNOWN_ID || tid == self->thread->tid) &&
           (pid == WEFT_UNKNOWN_ID || pid == (gint32)self->thread->process) &&
           (event->kind != WEFT_SLICE_EVENT_COMPLETE ||
            ABS(weft_slice_event_get(event, WEFT_SLICE_FIELD_DURATION) / 2 - self->duration_ns / 2) <= MAX_DELAY_NS);
}

/* The latest event of @kinds that suits, at or just before @time_ns. Of several at that time, none can be told from the
 * others, and so none is found. */
static gboolean
find_event(const Search *self, guint kinds, gint64 time_ns, WeftSliceEvent *found)
{
    guint64 end = weft_trace_count_before(self->trace, time_ns + 1);
    guint64 first = MAX(weft_trace_count_before(self->trace, time_ns - MAX_DELAY_NS), end - MIN(end, MAX_EVENTS));
    g_autoptr(WeftCursor) cursor = weft_cursor_new(self->trace->store, first);
    guint n_found = 0;
    WeftEvent event;
    WeftSliceEvent read;

    for (guint64 i = first; i < end && weft_cursor_next(cursor, &event); i++) {
        weft_slice_event_init(&read, &event);
        if (!matches(self, &read, kinds))
            continue;
        n_found = n_found > 0 && found->time_ns == read.time_ns ? n_found + 1 : 1;
        *found = read;
    }
    return n_found == 1;
}

static void
add_value(GArray *facts, const char *title, const WeftValue *value, gboolean is_named)
{
    g_autoptr(GString) text = g_string_new(is_named ? value->field->name : "");

    g_string_append(text, is_named ? " = " : "");
    if (value->field->kind == WEFT_FIELD_STRING)
        g_string_append_len(text, weft_value_get_string(value),
                            (gssize)strnlen(weft_value_get_string(value), MAX_TEXT_LENGTH + 1));
    else
        weft_value_append_text(value, text, MAX_TEXT_LENGTH);
    if (text->len > MAX_TEXT_LENGTH)
        g_string_append(g_string_truncate(text, MAX_TEXT_LENGTH), "…");
    if (text->len > 0)
        weft_facts_add(facts, (WeftFact){title, weft_text_dup_printable(text->str)});
}

/* A structure takes a line for each member. */
static void
add_field(GArray *facts, const char *title, const WeftSliceEvent *event, WeftSliceField field)
{
    WeftValue value = weft_slice_event_get_value(event, field);

    if (value.field != NULL && value.field->kind != WEFT_FIELD_STRUCT)
        add_value(facts, title, &value, FALSE);
    for (guint i = 0; value.field != NULL && value.field->kind == WEFT_FIELD_STRUCT &&
                      i < MIN(value.field->n_children, MAX_ARGUMENTS);
         i++) {
        WeftValue member = weft_value_get_child(&value, i);

        add_value(facts, i == 0 ? title : "", &member, TRUE);
    }
}

void
weft_slice_facts_add(GArray *facts, const WeftStackSet *set, const WeftStackPart *part,
                     const WeftStackThreadRecord *thread, WeftInterval frame)
{
    gboolean is_track = (thread->roles & WEFT_STACK_OF_TRACK) != 0;
    gboolean is_instant = (thread->roles & WEFT_STACK_OF_INSTANTS) != 0;
    Search search = {weft_experiment_get_trace(set->experiment, part->trace), thread,
                     part->functions[weft_frame_get_function(frame.value)]->name, weft_range_length(frame.range)};
    guint starts = is_instant ? 1u << (is_track ? WEFT_SLICE_EVENT_ASYNC_INSTANT : WEFT_SLICE_EVENT_INSTANT)
                   : is_track ? 1u << WEFT_SLICE_EVENT_ASYNC_BEGIN
                              : 1u << WEFT_SLICE_EVENT_BEGIN | 1u << WEFT_SLICE_EVENT_COMPLETE;
    WeftSliceEvent event = {WEFT_SLICE_EVENT_OTHER};

    if (!find_event(&search, starts, frame.range.start_ns, &event))
        return;
    add_field(facts, _("Category"), &event, WEFT_SLICE_FIELD_CATEGORY);
    add_field(facts, _("Arguments"), &event, WEFT_SLICE_FIELD_ARGS);
    if (!is_instant && event.kind != WEFT_SLICE_EVENT_COMPLETE &&
        find_event(&search, 1u << (is_track ? WEFT_SLICE_EVENT_ASYNC_END : WEFT_SLICE_EVENT_END), frame.range.end_ns,
                   &event))
        add_field(facts, _("At its end"), &event, WEFT_SLICE_FIELD_ARGS);
}
