#include "narration.h"

#include "units.h"

#include <glib/gi18n.h>

static char *
dup_place(const char *text, guint64 position, guint64 n_rows)
{
    g_autofree char *number = weft_format_count(position + 1);
    g_autofree char *count = weft_format_count(n_rows);

    return g_strdup_printf(_("%s, row %s of %s"), text, number, count);
}

/* Only then is its name spoken, and so worth a query. */
static gboolean
has_focus(WeftNarrator *narrator)
{
    return gtk_widget_is_focus(gtk_widget_get_parent(GTK_WIDGET(narrator)));
}

void
weft_narrate_timeline(WeftNarrator *narrator, const WeftScene *scene, guint view, const WeftTimelineFrame *frame)
{
    const WeftTimeline *timeline = weft_row_list_get_timeline(frame->rows);
    g_autoptr(WeftDescription) selection =
        has_focus(narrator) ? weft_describe_selection(frame->strip.model, scene) : NULL;
    g_autofree char *current = NULL;
    guint first, end, n_rows = weft_row_list_get_length(frame->rows);

    weft_timeline_frame_get_positions(frame, &first, &end);
    for (guint position = first; position < end; position++) {
        guint index = weft_row_list_get_row(frame->rows, position);
        const WeftRow *row = weft_timeline_get_row(timeline, index);
        g_autofree char *label = weft_row_dup_label(row);

        weft_narrator_add_row(narrator, &(WeftSpokenRow){label, (int)position * frame->row_height - frame->scroll,
                                                         frame->row_height, position, n_rows, row->depth + 1,
                                                         index == frame->current_row, row->n_descendants > 0,
                                                         weft_row_list_is_collapsed(frame->rows, index)});
    }
    if (weft_row_list_shows(frame->rows, frame->current_row)) {
        g_autofree char *label = weft_row_dup_label(weft_timeline_get_row(timeline, frame->current_row));
        g_autofree char *folded = g_strdup_printf(_("%s, folded"), label);

        current = dup_place(weft_row_list_is_collapsed(frame->rows, frame->current_row) ? folded : label,
                            weft_row_list_locate(frame->rows, frame->current_row), n_rows);
    }
    weft_narrator_say(narrator,
                      weft_row_list_is_of_pins(frame->rows) ? _("Pinned Rows") : _(scene->views[view].output->title),
                      current, selection);
}

void
weft_narrate_chart(WeftNarrator *narrator, const WeftView *view, const WeftViewModel *model)
{
    WeftRange range = model->has_selection ? model->selection : model->visible;

    range.end_ns = MAX(range.end_ns, range.start_ns + 1);

    g_autoptr(WeftDescription) values =
        has_focus(narrator) ? weft_describe_chart(model, view->chart, &(WeftChartFilter){0}, range) : NULL;

    weft_narrator_say(narrator, _(view->output->title), NULL, values);
}

void
weft_narrate_grid(WeftNarrator *narrator, const WeftGridFrame *frame, guint64 n_rows, const char *placeholder)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autofree char *count = weft_format_count(n_rows);
    g_autofree char *title = g_strdup_printf(ngettext("Table of %s row", "Table of %s rows", n_rows), count);
    g_autofree char *current = NULL;

    for (guint i = 0; frame->n_columns > 0 && i < frame->cells->len / frame->n_columns; i++) {
        guint64 row = frame->first_row + i;

        g_string_truncate(text, 0);
        for (guint column = 0; column < frame->n_columns; column++) {
            const char *cell = frame->cells->pdata[i * frame->n_columns + column];

            if (*cell != '\0')
                g_string_append_printf(text, "%s%s %s", text->len > 0 ? ", " : "", frame->columns[column].title, cell);
        }
        weft_narrator_add_row(
            narrator, &(WeftSpokenRow){text->str, WEFT_GRID_HEADER_HEIGHT + (int)i * WEFT_GRID_ROW_HEIGHT,
                                       WEFT_GRID_ROW_HEIGHT, row, n_rows, .is_selected = row == frame->current_row});
        if (row == frame->current_row)
            current = dup_place(text->str, row, n_rows);
    }
    weft_narrator_say(narrator, title, n_rows > 0 ? current : placeholder, NULL);
}
