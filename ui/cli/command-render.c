#include "commands.h"

#include "console.h"
#include "query.h"
#include "render.h"
#include "usage.h"

#include <glib/gi18n.h>

#define DEFAULT_WIDTH_PX 1600
#define MIN_WIDTH_PX 200
#define MIN_HEIGHT_PX 100
#define MAX_SIDE_PX 16384

static gboolean
read_size(const char *text, WeftRenderRequest *request, GError **error)
{
    if (text == NULL)
        return TRUE;

    g_auto(GStrv) sides = g_strsplit_set(text, "xX", 2);
    guint64 width_px = 0;
    guint64 height_px = 0;

    if (sides[0] == NULL || !g_ascii_string_to_unsigned(sides[0], 10, MIN_WIDTH_PX, MAX_SIDE_PX, &width_px, NULL) ||
        (sides[1] != NULL && !g_ascii_string_to_unsigned(sides[1], 10, MIN_HEIGHT_PX, MAX_SIDE_PX, &height_px, NULL)))
        return weft_usage_fail(error, _("--size needs WIDTHxHEIGHT, from %dx%d to %dx%d, not “%s”"), MIN_WIDTH_PX,
                               MIN_HEIGHT_PX, MAX_SIDE_PX, MAX_SIDE_PX, text);
    request->width_px = (guint)width_px;
    request->height_px = (guint)height_px;
    return TRUE;
}

static gboolean
read_theme(const char *text, WeftRenderRequest *request, GError **error)
{
    guint index = 0;

    if (text != NULL && !weft_usage_choose(_("theme"), text, (const char *[]){"light", "dark", NULL}, &index, error))
        return FALSE;
    request->is_dark = index == 1;
    return TRUE;
}

static gboolean
check_path(const char *path, GError **error)
{
    const char *dot = path != NULL ? strrchr(path, '.') : NULL;
    g_autofree char *end = g_ascii_strdown(dot != NULL ? dot : "", -1);

    return g_strv_contains((const char *[]){".png", ".svg", ".pdf", NULL}, end) ||
           weft_usage_fail(error, _("render needs -o FILE, where FILE ends in .png, .svg or .pdf"));
}

static gboolean
read_views(const WeftCatalog *catalog, const char *text, GPtrArray *views, GError **error)
{
    g_auto(GStrv) names = g_strsplit(text != NULL ? text : "", ",", -1);

    for (guint i = 0; i == 0 || names[i] != NULL; i++) {
        const WeftOutput *view =
            weft_query_choose_output(catalog, names[i] != NULL ? g_strstrip(names[i]) : NULL, FALSE, error);

        if (view == NULL)
            return FALSE;
        g_ptr_array_add(views, (gpointer)view);
    }
    return TRUE;
}

gboolean
weft_command_render(WeftInvocation *invocation, GError **error)
{
    g_autoptr(GPtrArray) views = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    const char *path = weft_invocation_get(invocation, WEFT_OPTION_OUTPUT);
    WeftRenderRequest request = {
        .width_px = DEFAULT_WIDTH_PX,
        .shows_idle_rows = invocation->values[WEFT_OPTION_ALL_ROWS] != NULL,
        .threads = weft_invocation_get_all(invocation, WEFT_OPTION_THREAD),
    };

    if (!read_views(invocation->catalog, weft_invocation_shift(invocation), views, error) || !check_path(path, error) ||
        !read_size(weft_invocation_get(invocation, WEFT_OPTION_SIZE), &request, error) ||
        !read_theme(weft_invocation_get(invocation, WEFT_OPTION_THEME), &request, error))
        return FALSE;

    g_autoptr(WeftQuery) query = weft_query_new_for_outputs(invocation, (const WeftOutput *const *)views->pdata, error);

    if (query == NULL)
        return FALSE;
    if (weft_range_is_empty(query->range))
        return weft_usage_fail(error, _("the range is empty, so there is nothing to draw"));
    request.views = (const WeftOutput *const *)views->pdata;
    request.range = query->range;

    gboolean is_drawn = weft_render_to_file(query->experiment, &request, path, warnings, error);

    for (guint i = 0; i < warnings->len; i++)
        weft_console_warn(warnings->pdata[i]);
    return is_drawn;
}
