#include "timeline.h"

#include "text.h"

#include <glib/gi18n.h>

WeftTimeline *
weft_timeline_new(const WeftTimelineClass *class, gsize size)
{
    WeftTimeline *self = g_atomic_rc_box_alloc0(size);

    self->class = class;
    self->rows = g_array_new(FALSE, FALSE, sizeof(WeftRow));
    self->keys = g_array_new(FALSE, FALSE, sizeof(WeftKey));
    self->texts = g_string_chunk_new(4096);
    self->thread_rows = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    self->translations = g_hash_table_new(g_str_hash, g_str_equal);
    return self;
}

static void
timeline_clear(gpointer data)
{
    WeftTimeline *self = data;

    self->class->clear(self);
    g_clear_pointer(&self->overlay, weft_timeline_unref);
    g_array_unref(self->rows);
    g_array_unref(self->keys);
    g_string_chunk_free(self->texts);
    g_hash_table_unref(self->thread_rows);
    g_hash_table_unref(self->translations);
}

WeftTimeline *
weft_timeline_ref(WeftTimeline *self)
{
    return g_atomic_rc_box_acquire(self);
}

void
weft_timeline_unref(WeftTimeline *self)
{
    g_atomic_rc_box_release_full(self, timeline_clear);
}

guint
weft_timeline_add_row(WeftTimeline *self, WeftRow row)
{
    guint index = self->rows->len;

    row.name = g_string_chunk_insert(self->texts, row.name);
    row.note = g_string_chunk_insert(self->texts, row.note != NULL ? row.note : "");
    row.depth = row.parent == WEFT_NO_ROW ? 0 : weft_timeline_get_row(self, row.parent)->depth + 1;
    row.n_descendants = 0;
    g_array_append_val(self->rows, row);
    if (row.thread != WEFT_NO_THREAD)
        g_hash_table_insert(self->thread_rows, g_memdup2(&row.thread, sizeof row.thread), GUINT_TO_POINTER(index + 1));
    return index;
}

void
weft_timeline_finish_rows(WeftTimeline *self)
{
    for (guint i = self->rows->len; i > 0; i--) {
        const WeftRow *row = weft_timeline_get_row(self, i - 1);

        if (row->parent != WEFT_NO_ROW)
            g_array_index(self->rows, WeftRow, row->parent).n_descendants += row->n_descendants + 1;
    }
}

static char *
dup_for_people(const WeftTimeline *self, const char *label)
{
    const char *translation = g_hash_table_lookup(self->translations, label);

    return weft_text_dup_printable(translation != NULL ? translation : label);
}

void
weft_timeline_add_key(WeftTimeline *self, const char *label, WeftSwatch swatch)
{
    g_autofree char *printable = dup_for_people(self, label);
    WeftKey key = {g_string_chunk_insert_const(self->texts, printable), swatch};

    for (guint i = 0; i < self->keys->len; i++) {
        if (g_array_index(self->keys, WeftKey, i).label == key.label)
            return;
    }
    if (swatch.opacity > 0)
        g_array_append_val(self->keys, key);
}

guint
weft_timeline_find_thread(const WeftTimeline *self, WeftThreadId thread)
{
    guint found = GPOINTER_TO_UINT(g_hash_table_lookup(self->thread_rows, &thread));

    return found == 0 ? WEFT_NO_ROW : found - 1;
}

void
weft_timeline_set_overlay(WeftTimeline *self, WeftTimeline *overlay)
{
    WeftRow *rows = (WeftRow *)self->rows->data;

    self->overlay = weft_timeline_ref(overlay);
    for (guint i = 0; i < self->rows->len; i++) {
        if (rows[i].parent != WEFT_NO_ROW && weft_timeline_get_overlay_row(self, &rows[i]) != NULL)
            rows[rows[i].parent].starts_collapsed = FALSE;
    }
}

const WeftRow *
weft_timeline_get_overlay_row(const WeftTimeline *self, const WeftRow *row)
{
    guint index = self->overlay != NULL ? weft_timeline_find_thread(self->overlay, row->thread) : WEFT_NO_ROW;

    return index != WEFT_NO_ROW ? weft_timeline_get_row(self->overlay, index) : NULL;
}

static gboolean
is_active(WeftLook look)
{
    return look != WEFT_LOOK_NONE && look != WEFT_LOOK_SLEEPING && look != WEFT_LOOK_UNKNOWN;
}

gboolean
weft_row_is_active(const WeftRow *self, WeftRange range)
{
    if (self->history == NULL)
        return FALSE;

    const WeftAttributeType *type = weft_history_get_type(self->history, self->attribute);
    gint64 totals_ns[WEFT_MAX_STATES];

    weft_history_sum(self->history, self->attribute, range, totals_ns);
    if (self->style != WEFT_ROW_STATES)
        return weft_sum_states(totals_ns, (1u << WEFT_MAX_STATES) - 2) > 0;
    for (guint state = 0; state < type->n_states; state++) {
        if (totals_ns[state] > 0 && is_active(type->states[state].look))
            return TRUE;
    }
    return FALSE;
}

WeftCaption
weft_timeline_get_caption(const WeftTimeline *self, const WeftRow *row, WeftInterval interval)
{
    if (row->style != WEFT_ROW_STATES)
        return (WeftCaption){"", .thread = row->thread};
    return self->class->get_caption(self, row, interval);
}

const WeftState *
weft_row_get_state(const WeftRow *self, guint64 value)
{
    static const WeftState of_values[] = {{"none", "", WEFT_LOOK_NONE}, {"value", "", WEFT_LOOK_HOLDER}};
    const WeftAttributeType *type = weft_history_get_type(self->history, self->attribute);

    if (self->style != WEFT_ROW_STATES)
        return &of_values[value != WEFT_STATE_NONE || type->summary == WEFT_SUMMARY_NONE];
    return &type->states[weft_state_of(value) < type->n_states ? weft_state_of(value) : WEFT_STATE_NONE];
}

char *
weft_timeline_dup_value_text(G_GNUC_UNUSED const WeftTimeline *self, const WeftRow *row, WeftInterval interval)
{
    GString *text = g_string_new(NULL);

    weft_history_append_value(row->history, row->attribute, interval.value, text);
    return g_string_free(text, FALSE);
}

char *
weft_timeline_dup_label(const WeftTimeline *self, const WeftRow *row, WeftInterval interval)
{
    if (row->style != WEFT_ROW_STATES) {
        g_autofree char *label = self->class->dup_label(self, row, interval);

        return dup_for_people(self, label);
    }

    const WeftState *state = weft_row_get_state(row, interval.value);
    const char *caption = state->look == WEFT_LOOK_HOLDER ? weft_timeline_get_caption(self, row, interval).text : "";

    return weft_text_dup_printable(*caption != '\0' || *state->label == '\0' ? caption : _(state->label));
}

static void
fact_clear(gpointer data)
{
    g_free(((WeftFact *)data)->text);
}

GArray *
weft_facts_new(void)
{
    GArray *facts = g_array_new(FALSE, FALSE, sizeof(WeftFact));

    g_array_set_clear_func(facts, fact_clear);
    return facts;
}

void
weft_facts_add(GArray *facts, WeftFact fact)
{
    g_array_append_val(facts, fact);
}

void
weft_facts_add_datum(GArray *facts, const char *path, WeftDatumKind kind, const char *text)
{
    static const char *const kinds[] = {"null", "int", "long", "double", "string"};
    g_autofree char *printable = weft_text_dup_printable(text);

    weft_facts_add(facts, (WeftFact){_("Attribute"), weft_text_dup_printable(path)});
    weft_facts_add(facts, (WeftFact){_("Value"), g_strdup_printf("%s (%s)", printable, kinds[kind])});
}

GArray *
weft_timeline_dup_facts(const WeftTimeline *self, const WeftRow *row, WeftInterval interval)
{
    GArray *facts = weft_facts_new();

    if (row->history != NULL)
        self->class->add_facts(self, row, interval, facts);
    return facts;
}

GArray *
weft_timeline_dup_arrows(const WeftTimeline *self, const WeftPixelGrid *grid, WeftThreadId thread, guint limit)
{
    GArray *arrows = g_array_new(FALSE, FALSE, sizeof(WeftArrow));

    if (self->class->add_arrows != NULL)
        self->class->add_arrows(self, grid, thread, limit, arrows);
    return arrows;
}

WeftThreadId
weft_timeline_get_running_thread(const WeftTimeline *self, guint host, int cpu, gint64 time_ns)
{
    if (self->class->get_running_thread == NULL)
        return WEFT_NO_THREAD;
    return self->class->get_running_thread(self, host, cpu, time_ns);
}
