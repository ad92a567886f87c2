#include "picture-options.h"

#include "console.h"
#include "paths.h"
#include "time-format.h"
#include "usage.h"

#include <glib/gi18n.h>

#define DEFAULT_WIDTH_PX 1600
#define MIN_WIDTH_PX WEFT_MIN_PICTURE_WIDTH
#define MIN_HEIGHT_PX 100
#define MAX_SIDE_PX WEFT_MAX_PICTURE_SIDE
#define MIN_NAME_WIDTH_PX 40

static const char *const formats[] = {"png", "svg", "pdf", NULL};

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
    return (request->format == NULL || weft_usage_choose(_("format"), request->format, formats, &index, error)) &&
           read_number(invocation, WEFT_OPTION_SCALE, 1, WEFT_MAX_PICTURE_SCALE, &request->scale, error) &&
           read_number(invocation, WEFT_OPTION_NAME_WIDTH, MIN_NAME_WIDTH_PX, MAX_SIDE_PX, &request->name_width_px,
                       error);
}

gboolean
weft_picture_options_are_given(const WeftInvocation *invocation)
{
    const char *format = weft_invocation_get(invocation, WEFT_OPTION_FORMAT);
    const char *path = weft_invocation_get(invocation, WEFT_OPTION_OUTPUT);
    g_autofree char *end = weft_path_dup_ending(path);

    return g_strv_contains(formats, format != NULL ? format : end);
}

gboolean
weft_picture_options_read(WeftInvocation *invocation, WeftRenderRequest *request, GError **error)
{
    *request = (WeftRenderRequest){
        .width_px = DEFAULT_WIDTH_PX,
        .shows_idle_rows = invocation->values[WEFT_OPTION_ALL_ROWS] != NULL,
        .threads = weft_invocation_get_all(invocation, WEFT_OPTION_THREAD),
    };
    if (!read_style(invocation, request, error))
        return FALSE;
    if (invocation->values[WEFT_OPTION_OUTPUT] == NULL || !weft_picture_options_are_given(invocation))
        return weft_usage_fail(error, _("a picture needs -o FILE, where FILE ends in .png, .svg or .pdf"));
    g_clear_pointer(&invocation->values[WEFT_OPTION_FORMAT], g_ptr_array_unref);
    return read_size(weft_invocation_get(invocation, WEFT_OPTION_SIZE), request, error) &&
           read_theme(weft_invocation_get(invocation, WEFT_OPTION_THEME), request, error);
}

gboolean
weft_picture_options_draw(const WeftInvocation *invocation, WeftExperiment *experiment,
                          const WeftRenderRequest *request, GError **error)
{
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    gboolean is_drawn =
        weft_render_to_file(experiment, request, weft_invocation_get(invocation, WEFT_OPTION_OUTPUT), warnings, error);

    for (guint i = 0; i < warnings->len; i++)
        weft_console_warn(warnings->pdata[i]);
    return is_drawn;
}
