#include "flame-panel.h"

#include "flame-painter.h"
#include "output-settings.h"

#include <glib/gi18n.h>

#define PADDING 4
#define MIN_ROW_HEIGHT 13
#define MAX_LEVELS 100000 /* more than any picture holds */

static WeftFlameLayout
lay_out(const WeftView *view, WeftBox box)
{
    WeftFlameLayout layout = {
        view->flames,
        NULL,
        {box.x + WEFT_MARGIN, box.y + PADDING, box.width - 2 * WEFT_MARGIN, MAX(box.height - 2 * PADDING, 0)}};
    int share = layout.box.height / (int)weft_flame_layout_count_levels(&layout);

    layout.row_height = CLAMP(share, MIN_ROW_HEIGHT, WEFT_ROW_HEIGHT);
    return layout;
}

static WeftFlameMatches *
dup_matches(const WeftView *view)
{
    return weft_flame_matches_new(view->flames, weft_output_get_setting(view->output, &weft_search_parameter));
}

int
weft_flame_panel_get_height(const WeftView *view, int width)
{
    WeftFlameLayout layout = lay_out(view, (WeftBox){.width = width});

    return (int)MIN(weft_flame_layout_count_levels(&layout), MAX_LEVELS) * WEFT_ROW_HEIGHT + 2 * PADDING;
}

static void
append_part(GString *caption, const char *part)
{
    if (part != NULL)
        g_string_append_printf(caption, "%s%s", caption->len > 0 ? "  ·  " : "", part);
}

char *
weft_view_dup_caption(const WeftView *view)
{
    GString *caption = g_string_new(NULL);
    g_autoptr(WeftFlameMatches) matches = view->flames != NULL ? dup_matches(view) : NULL;
    g_autofree char *outcome = matches != NULL ? weft_flame_matches_describe(matches, view->flames) : NULL;

    for (const WeftOutputParameter *const *each = view->output->parameters; each != NULL && *each != NULL; each++) {
        const char *value = weft_output_get_setting(view->output, *each);
        g_autofree char *pair = g_strdup_printf("%s: %s", (*each)->base.key, value);

        if ((*each)->titles != NULL)
            append_part(caption, _((*each)->titles[weft_output_get_choice(view->output, *each)]));
        else if (*value != '\0')
            append_part(caption, pair);
    }
    append_part(caption, view->flames != NULL ? weft_flame_graph_get_legend(view->flames) : NULL);
    append_part(caption, outcome);
    append_part(caption, view->flames != NULL ? view->flames->caveat : NULL);
    return g_string_free(caption, FALSE);
}

char *
weft_flame_panel_dup_warning(const WeftView *view, int width, int height)
{
    WeftFlameLayout layout = lay_out(view, (WeftBox){0, 0, width, height});
    guint n_levels = weft_flame_layout_count_levels(&layout),
          n_fitting = (guint)(layout.box.height / layout.row_height);

    return n_fitting < n_levels ? g_strdup_printf(_("%s: only %u of %u levels fit; ask for a taller picture, or start "
                                                    "further in with --set function=NAME"),
                                                  view->output->id, n_fitting, n_levels)
                                : NULL;
}

void
weft_paint_flame_panel(WeftCanvas *canvas, WeftBox box, const WeftView *view)
{
    g_autoptr(WeftFlameMatches) matches = dup_matches(view);
    WeftFlameLayout layout = lay_out(view, box);

    layout.matches = matches;
    weft_paint_flames(canvas, &layout);
}
