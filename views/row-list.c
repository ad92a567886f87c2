#include "row-list.h"

#include "containers/containers.h"
#include "critical-path/path-outputs.h"
#include "unfolding.h"

#include <string.h>

struct WeftRowList {
    WeftTimeline *timeline;
    WeftRowChoices *choices;
    gboolean is_of_pins;
    WeftMatches *matches;
    gboolean hides_unmatched;
    GArray *order;      /* of rows, or NULL for the timeline's */
    GByteArray *wanted; /* a byte a row, or NULL for all */
    GArray *shown;      /* of rows */
    GArray *positions;  /* by row */
    guint n_idle;
};

static void
mark_with_ancestors(const WeftTimeline *timeline, GByteArray *marks, guint row)
{
    for (; row != WEFT_NO_ROW && !marks->data[row]; row = weft_timeline_get_row(timeline, row)->parent)
        marks->data[row] = TRUE;
}

/* Even a thread that only sleeps may be what a critical path is about. */
static gboolean
is_overlaid(const WeftTimeline *timeline, const WeftRow *row, WeftRange range)
{
    const WeftRow *over = weft_timeline_get_overlay_row(timeline, row);

    return over != NULL && weft_range_overlaps(weft_history_get_extent(over->history, over->attribute), range);
}

/* What was unfolded stays in sight, but for the threads that a path only passes through at other times. */
static gboolean
is_in_play(const WeftTimeline *timeline, const WeftRow *row, WeftRange range)
{
    const WeftOutput *lender = weft_row_get_lender(row, timeline);

    if (lender == &weft_critical_path_output &&
        !weft_row_is_lent(weft_timeline_get_row(timeline, row->parent), timeline))
        return TRUE;
    if (lender == &weft_critical_path_output)
        return row->history != NULL &&
               weft_range_overlaps(weft_history_get_extent(row->history, row->attribute), range);
    return lender != NULL ||
           (row->history != NULL && (weft_row_is_active(row, range) || is_overlaid(timeline, row, range)));
}

GByteArray *
weft_rows_dup_activity(const WeftTimeline *timeline, WeftRange range)
{
    GByteArray *activity = g_byte_array_new_take(g_malloc0(timeline->rows->len), timeline->rows->len);

    /* Children first: an active one spares its ancestors the query. */
    for (guint i = timeline->rows->len; i-- > 0;) {
        if (!activity->data[i] && is_in_play(timeline, weft_timeline_get_row(timeline, i), range))
            mark_with_ancestors(timeline, activity, i);
    }
    return activity;
}

GByteArray *
weft_rows_dup_wanted(const WeftTimeline *timeline, const WeftRowCriteria *criteria)
{
    gboolean wants_only_matches = criteria->matches != NULL && criteria->hides_unmatched;
    WeftRange range = criteria->hides_idle_rows ? criteria->visible : (WeftRange){G_MININT64, G_MAXINT64};

    if (!wants_only_matches && !criteria->hides_idle_rows)
        return NULL;

    GByteArray *wanted = wants_only_matches ? g_byte_array_new_take(g_malloc0(timeline->rows->len), timeline->rows->len)
                                            : weft_rows_dup_activity(timeline, range);

    for (guint i = timeline->rows->len; criteria->matches != NULL && i-- > 0;) {
        if (!wanted->data[i] && weft_matches_overlap(criteria->matches, i, range))
            mark_with_ancestors(timeline, wanted, i);
    }
    return wanted;
}

GArray *
weft_rows_search(const WeftTimeline *timeline, const char *text)
{
    g_autofree char *needle = g_strstrip(g_strdup(text));
    g_autoptr(GArray) exact = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GArray) partial = g_array_new(FALSE, FALSE, sizeof(guint));

    for (guint i = 0; i < timeline->rows->len && *needle != '\0'; i++) {
        const WeftRow *row = weft_timeline_get_row(timeline, i);

        if (row->thread == WEFT_NO_THREAD || weft_row_is_lent(row, timeline))
            continue;

        g_autofree char *id = weft_note_dup_host_id(row->note);

        if (g_str_equal(row->name, needle) || g_str_equal(id, needle))
            g_array_append_val(exact, i);
        else if (strcasestr(row->name, needle) != NULL)
            g_array_append_val(partial, i);
    }
    return g_array_ref(exact->len > 0 ? exact : partial);
}

guint
weft_rows_find_key(const WeftTimeline *timeline, guint64 key)
{
    for (guint i = 0; i < timeline->rows->len; i++) {
        if (weft_timeline_get_row(timeline, i)->key == key)
            return i;
    }
    return WEFT_NO_ROW;
}

static void
rebuild(WeftRowList *self)
{
    guint n_passed = 0; /* descendants yet to come of a row that is folded or not shown */

    g_array_set_size(self->shown, 0);
    g_array_set_size(self->positions, self->timeline->rows->len);
    self->n_idle = 0;
    for (guint i = 0; i < self->timeline->rows->len; i++) {
        guint index = self->order != NULL ? g_array_index(self->order, guint, i) : i;
        const WeftRow *row = weft_timeline_get_row(self->timeline, index);

        if (self->is_of_pins) {
            if (weft_row_keys_have(self->choices->pinned, row->key))
                g_array_append_val(self->shown, index);
        } else if (n_passed > 0) {
            n_passed--;
        } else if (weft_row_keys_have(self->choices->hidden, row->key)) {
            n_passed = row->n_descendants;
        } else if (self->wanted != NULL && !self->wanted->data[index]) {
            self->n_idle += weft_row_list_hides_unmatched(self) ? 0 : 1 + row->n_descendants;
            n_passed = row->n_descendants;
        } else {
            g_array_append_val(self->shown, index);
            n_passed = weft_row_list_is_collapsed(self, index) ? row->n_descendants : 0;
        }
        g_array_index(self->positions, guint, index) = MAX(self->shown->len, 1) - 1;
    }
}

WeftRowList *
weft_row_list_new(WeftTimeline *timeline)
{
    WeftRowList *self = g_new0(WeftRowList, 1);

    self->choices = weft_row_choices_new();
    self->shown = g_array_new(FALSE, FALSE, sizeof(guint));
    self->positions = g_array_new(FALSE, FALSE, sizeof(guint));
    self->timeline = weft_timeline_ref(timeline);
    rebuild(self);
    return self;
}

void
weft_row_list_free(WeftRowList *self)
{
    weft_timeline_unref(self->timeline);
    weft_row_choices_free(self->choices);
    g_clear_pointer(&self->matches, weft_matches_unref);
    g_clear_pointer(&self->order, g_array_unref);
    g_clear_pointer(&self->wanted, g_byte_array_unref);
    g_array_unref(self->shown);
    g_array_unref(self->positions);
    g_free(self);
}

void
weft_row_list_set_timeline(WeftRowList *self, WeftTimeline *timeline)
{
    WeftTimeline *old = self->timeline;

    self->timeline = weft_timeline_ref(timeline);
    weft_timeline_unref(old);
    g_clear_pointer(&self->matches, weft_matches_unref);
    g_clear_pointer(&self->order, g_array_unref);
    weft_row_list_hide_idle(self, NULL, NULL, 0);
}

void
weft_row_list_set_choices(WeftRowList *self, const WeftRowChoices *choices)
{
    WeftRowChoices *copy = weft_row_choices_copy(choices);

    weft_row_choices_free(self->choices);
    self->choices = copy;
    rebuild(self);
}

const WeftRowChoices *
weft_row_list_get_choices(const WeftRowList *self)
{
    return self->choices;
}

void
weft_row_list_set_order(WeftRowList *self, GArray *order)
{
    g_return_if_fail(order == NULL || order->len == self->timeline->rows->len);

    g_clear_pointer(&self->order, g_array_unref);
    self->order = order != NULL ? g_array_ref(order) : NULL;
    rebuild(self);
}

void
weft_row_list_keep_to_pins(WeftRowList *self)
{
    self->is_of_pins = TRUE;
    rebuild(self);
}

gboolean
weft_row_list_is_of_pins(const WeftRowList *self)
{
    return self->is_of_pins;
}

void
weft_row_list_set_matches(WeftRowList *self, WeftMatches *matches, gboolean hides_unmatched)
{
    matches =
        matches != NULL && weft_matches_get_timeline(matches) == self->timeline ? weft_matches_ref(matches) : NULL;
    g_clear_pointer(&self->matches, weft_matches_unref);
    self->matches = matches;
    self->hides_unmatched = hides_unmatched;
}

WeftMatches *
weft_row_list_get_matches(const WeftRowList *self)
{
    return self->matches;
}

gboolean
weft_row_list_hides_unmatched(const WeftRowList *self)
{
    return self->matches != NULL && self->hides_unmatched;
}

WeftTimeline *
weft_row_list_get_timeline(const WeftRowList *self)
{
    return self->timeline;
}

void
weft_row_list_hide_idle(WeftRowList *self, GByteArray *activity, const guint *kept, guint n_kept)
{
    g_return_if_fail(activity == NULL || activity->len == self->timeline->rows->len);

    g_clear_pointer(&self->wanted, g_byte_array_unref);
    if (activity != NULL) {
        self->wanted = g_byte_array_new_take(g_memdup2(activity->data, activity->len), activity->len);
        for (guint i = 0; i < n_kept; i++)
            mark_with_ancestors(self->timeline, self->wanted, kept[i]);
    }
    rebuild(self);
}

guint
weft_row_list_get_n_idle(const WeftRowList *self)
{
    return self->n_idle;
}

gboolean
weft_row_list_is_collapsed(const WeftRowList *self, guint row)
{
    const WeftRow *about = weft_timeline_get_row(self->timeline, row);

    return about->n_descendants > 0 && !self->is_of_pins &&
           (!about->starts_collapsed) == weft_row_keys_have(self->choices->toggled, about->key);
}

void
weft_row_list_unhide(WeftRowList *self, guint row)
{
    for (; row != WEFT_NO_ROW; row = weft_timeline_get_row(self->timeline, row)->parent)
        weft_row_keys_set(self->choices->hidden, weft_timeline_get_row(self->timeline, row)->key, FALSE);
    rebuild(self);
}

static void
flip(WeftRowList *self, guint row)
{
    guint64 key = weft_timeline_get_row(self->timeline, row)->key;

    weft_row_keys_set(self->choices->toggled, key, !weft_row_keys_have(self->choices->toggled, key));
}

void
weft_row_list_toggle(WeftRowList *self, guint row)
{
    flip(self, row);
    rebuild(self);
}

void
weft_row_list_expand_to(WeftRowList *self, guint row)
{
    while ((row = weft_timeline_get_row(self->timeline, row)->parent) != WEFT_NO_ROW) {
        if (weft_row_list_is_collapsed(self, row))
            flip(self, row);
    }
    rebuild(self);
}

void
weft_row_list_expand_all(WeftRowList *self)
{
    weft_row_choices_fold_all(self->choices, self->timeline, FALSE);
    rebuild(self);
}

guint
weft_row_list_get_length(const WeftRowList *self)
{
    return self->shown->len;
}

guint
weft_row_list_get_row(const WeftRowList *self, guint position)
{
    return position < self->shown->len ? g_array_index(self->shown, guint, position) : WEFT_NO_ROW;
}

guint
weft_row_list_locate(const WeftRowList *self, guint row)
{
    return row < self->positions->len ? g_array_index(self->positions, guint, row) : MAX(self->shown->len, 1) - 1;
}

gboolean
weft_row_list_shows(const WeftRowList *self, guint row)
{
    return row != WEFT_NO_ROW && weft_row_list_get_row(self, weft_row_list_locate(self, row)) == row;
}

void
weft_row_list_show_only(WeftRowList *self, const GArray *rows)
{
    guint n_rows = self->timeline->rows->len;
    g_autofree guint8 *is_open = g_malloc0(n_rows + 1);
    guint *positions = (guint *)self->positions->data;

    for (guint row = 0; row < n_rows; row++)
        positions[row] = G_MAXUINT;
    g_array_append_vals(g_array_set_size(self->shown, 0), rows->data, rows->len);
    for (guint i = 0; i < rows->len; i++) {
        guint row = g_array_index(rows, guint, i), parent = weft_timeline_get_row(self->timeline, row)->parent;

        positions[row] = i;
        is_open[parent != WEFT_NO_ROW ? parent : n_rows] = TRUE;
    }
    for (guint row = 0; row < n_rows; row++) {
        guint parent = weft_timeline_get_row(self->timeline, row)->parent;

        if (positions[row] == G_MAXUINT)
            positions[row] = parent != WEFT_NO_ROW ? positions[parent] : 0;
        else if (weft_timeline_get_row(self->timeline, row)->n_descendants > 0 &&
                 weft_row_list_is_collapsed(self, row) == is_open[row])
            flip(self, row);
    }
}
