#include "commands.h"

#include "console.h"
#include "query.h"
#include "render.h"
#include "time-format.h"
#include "usage.h"

#include <glib/gi18n.h>

#define DEFAULT_WIDTH_PX 1600
#define MIN_WIDTH_PX WEFT_MIN_PICTURE_WIDTH
#define MIN_HEIGHT_PX 100
#define MAX_SIDE_PX WEFT_MAX_PICTURE_SIDE
#define MIN_NAME_WIDTH_PX 40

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

/* Leaves @number alone if the option was not given. */
static gboolean
read_number(const WeftInvocation *invocation, WeftOption option, guint least, guint most, guint *number, GError **error)
{
    const char *text = weft_invocation_get(invocation, option);
    guint64 value = *number;

    if (text != NULL && !g_ascii_string_to_unsigned(text, 10, least, most, &value, NULL))
        return weft_usage_fail(error, _("%s needs a number from %u to %u, not “%s”"),
                               weft_option_get_info(option)->name, least, most, text);
    *number = (guint)value;
    return TRUE;
}

static gboolean
read_style(const WeftInvocation *invocation, WeftRenderRequest *request, GError **error)
{
    static const guint toggled[] = {0, WEFT_ARROW_WAKE_UP | WEFT_ARROW_FORK | WEFT_ARROW_HAND_OVER,
                                    WEFT_ARROW_HAND_OVER, WEFT_ARROW_WAKE_UP | WEFT_ARROW_FORK};
    const char *arrows = weft_invocation_get(invocation, WEFT_OPTION_ARROWS);
    const char *times = weft_invocation_get(invocation, WEFT_OPTION_TIMES);
    guint index = 0, time_format = WEFT_TIMES_RELATIVE;

    if (arrows != NULL &&
        !weft_usage_choose(_("kind of arrow"), arrows, (const char *[]){"wake-ups", "hand-overs", "all", "none", NULL},
                           &index, error))
        return FALSE;
    if (times != NULL && !weft_usage_choose(_("kind of time"), times, weft_time_format_names, &time_format, error))
        return FALSE;
    request->toggled_arrows = toggled[index];
    request->time_format = time_format;
    request->hides_unmatched = invocation->values[WEFT_OPTION_ONLY_MATCHES] != NULL;
    request->kept_threads = weft_invocation_get_all(invocation, WEFT_OPTION_KEEP);
    request->rows = weft_invocation_get_all(invocation, WEFT_OPTION_ROWS);
    request->format = weft_invocation_get(invocation, WEFT_OPTION_FORMAT);
    return (request->format == NULL || weft_usage_choose(_("format"), request->format,
                                                         (const char *[]){"png", "svg", "pdf", NULL}, &index, error)) &&
           read_number(invocation, WEFT_OPTION_SCALE, 1, WEFT_MAX_PICTURE_SCALE, &request->scale, error) &&
           read_number(invocation, WEFT_OPTION_NAME_WIDTH, MIN_NAME_WIDTH_PX, MAX_SIDE_PX, &request->name_width_px,
                       error);
}

static gboolean
read_mark(const char *text, WeftRange whole, WeftRenderRequest *request, GError **error)
{
    if (text == NULL)
        return TRUE;

    const char *dots = strstr(text, "..");
    g_autofree char *start = g_strndup(text, dots != NULL ? (gsize)(dots - text) : strlen(text));

    request->has_mark = weft_time_parse(start, whole, &request->mark.start_ns, error) &&
                        weft_time_parse(dots != NULL ? dots + 2 : text, whole, &request->mark.end_ns, error);
    if (!request->has_mark)
        g_prefix_error(error, "--mark: ");
    return request->has_mark;
}

static gboolean
check_path(const char *path, const WeftRenderRequest *request, GError **error)
{
    if (path != NULL && request->format != NULL)
        return TRUE;

    const char *dot = path != NULL ? strrchr(path, '.') : NULL;
    g_autofree char *end = g_ascii_strdown(dot != NULL ? dot : "", -1);

    return g_strv_contains((const char *[]){".png", ".svg", ".pdf", NULL}, end) ||
           weft_usage_fail(error, _("render needs -o FILE, where FILE ends in .png, .svg or .pdf"));
}

static gboolean
read_views(const WeftInvocation *invocation, const char *text, GPtrArray *views, GError **error)
{
    g_auto(GStrv) names = g_strsplit(text != NULL ? text : "", ",", -1);

    for (guint i = 0; i == 0 || names[i] != NULL; i++) {
        const WeftOutput *view =
            weft_query_choose_output(invocation->catalog, names[i] != NULL ? g_strstrip(names[i]) : NULL, FALSE, error);

        view = weft_query_apply_settings(invocation, view, error);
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

    if (!read_views(invocation, weft_invocation_shift(invocation), views, error) ||
        !read_style(invocation, &request, error) || !check_path(path, &request, error) ||
        !read_size(weft_invocation_get(invocation, WEFT_OPTION_SIZE), &request, error) ||
        !read_theme(weft_invocation_get(invocation, WEFT_OPTION_THEME), &request, error))
        return FALSE;

    /* It is not one of those for rows, which a query would take it for. */
    g_autoptr(GPtrArray) format = g_steal_pointer(&invocation->values[WEFT_OPTION_FORMAT]);
    g_autoptr(WeftQuery) query = weft_query_new_for_outputs(invocation, (const WeftOutput *const *)views->pdata, error);

    if (query == NULL || !read_mark(weft_invocation_get(invocation, WEFT_OPTION_MARK),
                                    weft_experiment_get_range(query->experiment), &request, error))
        return FALSE;
    if (weft_range_is_empty(query->range))
        return weft_usage_fail(error, _("the range is empty, so there is nothing to draw"));
    request.views = (const WeftOutput *const *)views->pdata;
    request.range = query->range;
    request.filter = *weft_filter_get_text(query->filter) != '\0' ? query->filter : NULL;

    gboolean is_drawn = weft_render_to_file(query->experiment, &request, path, warnings, error);

    for (guint i = 0; i < warnings->len; i++)
        weft_console_warn(warnings->pdata[i]);
    return is_drawn;
}
