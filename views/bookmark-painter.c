#include "bookmark-painter.h"

#include "fonts.h"

#include <glib/gi18n.h>

#define FLAG_COLOUR 0xf8e45c
#define MIN_FLAG_WIDTH 7
#define MAX_FLAG_WIDTH 240
#define PADDING 5
#define MARK_HEIGHT 8

static gboolean
touches(WeftRange bookmark, WeftRange range)
{
    return bookmark.end_ns >= range.start_ns && bookmark.start_ns <= range.end_ns;
}

/* From the right, so that each name is cut where the next flag stands. */
GArray *
weft_bookmarks_dup_flags(const WeftNode *bookmarks, const WeftStrip *strip, WeftFonts *fonts)
{
    GArray *flags = g_array_new(FALSE, TRUE, sizeof(WeftBox));
    WeftBox plot = weft_strip_get_plot(strip);
    int limit = strip->box.x + strip->box.width;

    g_array_set_size(flags, weft_node_count(bookmarks));
    for (guint i = flags->len; i-- > 0;) {
        const WeftNode *bookmark = weft_node_at(bookmarks, i);
        WeftRange range = weft_node_get_range(bookmark);

        if (!touches(range, strip->model->visible))
            continue;

        const char *name = weft_node_get_text(bookmark, "name", "");
        int x = MAX(weft_strip_get_x(strip, range.start_ns), plot.x), room = MIN(limit - x - 1, MAX_FLAG_WIDTH);
        int wanted = room > MIN_FLAG_WIDTH ? weft_fonts_measure(fonts, WEFT_FONT_SMALL, name) + 2 * PADDING : 0;

        g_array_index(flags, WeftBox, i) =
            (WeftBox){x, plot.y + 1, MAX(MIN(wanted, room), MIN_FLAG_WIDTH), plot.height - 3};
        limit = x;
    }
    return flags;
}

static void
paint_spans(WeftCanvas *canvas, const WeftStrip *strip, const WeftNode *bookmarks)
{
    WeftBox plot = weft_strip_get_plot(strip);

    for (guint i = 0; i < weft_node_count(bookmarks); i++) {
        WeftRange range = weft_node_get_range(weft_node_at(bookmarks, i));

        if (weft_range_is_empty(range) || !touches(range, strip->model->visible))
            continue;

        int left = weft_strip_get_x(strip, range.start_ns), right = weft_strip_get_x(strip, range.end_ns);
        WeftBox span = weft_box_intersect((WeftBox){left, plot.y + 1, right - left, plot.height - 1}, plot);

        weft_canvas_tint(canvas, span, FLAG_COLOUR, 70);
        weft_canvas_fill(canvas, (WeftBox){span.x, plot.y + plot.height - 2, span.width, 2}, WEFT_BOOKMARK_COLOUR);
        weft_canvas_fill(canvas, (WeftBox){right, span.y, 1, span.height}, WEFT_BOOKMARK_COLOUR);
    }
}

void
weft_paint_bookmarks(WeftCanvas *canvas, const WeftStrip *strip, const WeftNode *bookmarks)
{
    g_autoptr(GArray) flags = weft_bookmarks_dup_flags(bookmarks, strip, canvas->fonts);
    g_autofree char *count = g_strdup_printf(ngettext("%u bookmark", "%u bookmarks", flags->len), flags->len);
    WeftBox box = strip->box, plot = weft_strip_get_plot(strip);

    weft_canvas_draw_text(canvas, (WeftBox){box.x + 2, box.y, strip->name_width - WEFT_MARGIN - 2, box.height},
                          (WeftTextStyle){WEFT_FONT_SMALL, canvas->palette->dim_text, 1}, count);
    weft_canvas_fill(canvas, (WeftBox){plot.x - 1, box.y, 1, box.height}, canvas->palette->border);
    weft_canvas_clip(canvas, (WeftBox){plot.x, plot.y, plot.width + WEFT_GUTTER_WIDTH, plot.height});
    paint_spans(canvas, strip, bookmarks);
    for (guint i = 0; i < flags->len; i++) {
        const WeftNode *bookmark = weft_node_at(bookmarks, i);
        WeftBox flag = g_array_index(flags, WeftBox, i);
        int pole = weft_strip_get_x(strip, weft_node_get_range(bookmark).start_ns);

        if (flag.width == 0)
            continue;
        weft_canvas_fill_rounded(canvas, flag, 2, FLAG_COLOUR);
        weft_canvas_fill(canvas, (WeftBox){pole, flag.y, 1, box.height}, WEFT_BOOKMARK_COLOUR);
        if (flag.width > 2 * PADDING)
            weft_canvas_draw_text(canvas, (WeftBox){flag.x + PADDING, flag.y, flag.width - PADDING - 2, flag.height},
                                  (WeftTextStyle){WEFT_FONT_SMALL, weft_colour_get_ink(FLAG_COLOUR)},
                                  weft_node_get_text(bookmark, "name", ""));
    }
    weft_canvas_unclip(canvas);
}

void
weft_paint_overview_bookmarks(WeftCanvas *canvas, const WeftStrip *strip, const WeftNode *bookmarks)
{
    WeftBox plot = weft_strip_get_plot(strip);
    WeftRange extent = strip->model->extent;

    for (guint i = 0; i < weft_node_count(bookmarks); i++) {
        WeftRange range = weft_node_get_range(weft_node_at(bookmarks, i));

        if (!touches(range, extent))
            continue;

        int left = plot.x + (int)weft_time_to_x(extent, plot.width, MAX(range.start_ns, extent.start_ns));
        int right = plot.x + (int)weft_time_to_x(extent, plot.width, MIN(range.end_ns, extent.end_ns));

        weft_canvas_fill(canvas, (WeftBox){left, plot.y, MAX(right - left, 5), 4}, WEFT_BOOKMARK_COLOUR);
        weft_canvas_fill(canvas, (WeftBox){left, plot.y, 1, MARK_HEIGHT}, WEFT_BOOKMARK_COLOUR);
    }
}
