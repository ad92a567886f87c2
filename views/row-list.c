#include "row-list.h"

#include <string.h>

struct WeftRowList {
    WeftTimeline *timeline;
    GHashTable *toggled; /* the keys of rows that are not as they started */
    GByteArray *wanted;  /* a byte a row, or NULL for all */
    GArray *shown;       /* of rows, rising */
    guint n_idle;
};

static void
mark_with_ancestors(const WeftTimeline *timeline, GByteArray *marks, guint row)
{
    for (; row != WEFT_NO_ROW && !marks->data[row]; row = weft_timeline_get_row(timeline, row)->parent)
        marks->data[row] = TRUE;
}

GByteArray *
weft_rows_dup_activity(const WeftTimeline *timeline, WeftRange range)
{
    GByteArray *activity = g_byte_array_new_take(g_malloc0(timeline->rows->len), timeline->rows->len);

    /* Children first: an active one spares its ancestors the query. */
    for (guint i = timeline->rows->len; i-- > 0;) {
        const WeftRow *row = weft_timeline_get_row(timeline, i);

        if (!activity->data[i] && row->history != NULL && weft_row_is_active(row, range))
            mark_with_ancestors(timeline, activity, i);
    }
    return activity;
}

GArray *
weft_rows_search(const WeftTimeline *timeline, const char *text)
{
    g_autofree char *needle = g_strstrip(g_strdup(text));
    g_autoptr(GArray) exact = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GArray) partial = g_array_new(FALSE, FALSE, sizeof(guint));

    for (guint i = 0; i < timeline->rows->len && *needle != '\0'; i++) {
        const WeftRow *row = weft_timeline_get_row(timeline, i);

        if (row->thread == WEFT_NO_THREAD)
            continue;
        if (g_str_equal(row->name, needle) || g_str_equal(row->note, needle))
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
    g_array_set_size(self->shown, 0);
    self->n_idle = 0;
    for (guint i = 0; i < self->timeline->rows->len; i++) {
        guint n_descendants = weft_timeline_get_row(self->timeline, i)->n_descendants;

        if (self->wanted != NULL && !self->wanted->data[i]) {
            self->n_idle += 1 + n_descendants;
            i += n_descendants;
            continue;
        }
        g_array_append_val(self->shown, i);
        if (weft_row_list_is_collapsed(self, i))
            i += n_descendants;
    }
}

WeftRowList *
weft_row_list_new(WeftTimeline *timeline)
{
    WeftRowList *self = g_new0(WeftRowList, 1);

    self->toggled = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    self->shown = g_array_new(FALSE, FALSE, sizeof(guint));
    self->timeline = weft_timeline_ref(timeline);
    rebuild(self);
    return self;
}

void
weft_row_list_free(WeftRowList *self)
{
    weft_timeline_unref(self->timeline);
    g_hash_table_unref(self->toggled);
    g_clear_pointer(&self->wanted, g_byte_array_unref);
    g_array_unref(self->shown);
    g_free(self);
}

void
weft_row_list_set_timeline(WeftRowList *self, WeftTimeline *timeline)
{
    WeftTimeline *old = self->timeline;

    self->timeline = weft_timeline_ref(timeline);
    weft_timeline_unref(old);
    weft_row_list_hide_idle(self, NULL, NULL, 0);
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

    return about->n_descendants > 0 && (!about->starts_collapsed) == g_hash_table_contains(self->toggled, &about->key);
}

static void
flip(WeftRowList *self, guint row)
{
    const guint64 *key = &weft_timeline_get_row(self->timeline, row)->key;

    if (!g_hash_table_remove(self->toggled, key))
        g_hash_table_add(self->toggled, g_memdup2(key, sizeof *key));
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
    for (guint row = 0; row < self->timeline->rows->len; row++) {
        if (weft_row_list_is_collapsed(self, row))
            flip(self, row);
    }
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
    guint low = 0;

    for (guint high = self->shown->len; high - low > 1;) {
        guint middle = low + (high - low) / 2;

        if (g_array_index(self->shown, guint, middle) <= row)
            low = middle;
        else
            high = middle;
    }
    return low;
}

gboolean
weft_row_list_shows(const WeftRowList *self, guint row)
{
    return row != WEFT_NO_ROW && weft_row_list_get_row(self, weft_row_list_locate(self, row)) == row;
}
