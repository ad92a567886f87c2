#include "invocation.h"

#include "nearest.h"
#include "usage.h"

#include <glib/gi18n.h>

static const WeftOptionInfo options[WEFT_N_OPTIONS] = {
    [WEFT_OPTION_COUNT] = {"--count", NULL, NULL, N_("print only how many events there are")},
    [WEFT_OPTION_EACH] = {"--each", NULL, NULL, N_("take each TRACE by itself, and name it in a column")},
    [WEFT_OPTION_PATH] = {"--path", NULL, "GLOB", N_("only attributes that match, as 'threads/*/state'; repeatable")},
    [WEFT_OPTION_AT] = {"--at", NULL, "TIME", N_("only the intervals that cover TIME")},
    [WEFT_OPTION_WHY] = {"--why", NULL, NULL, N_("with --at: also the event and the XML line that set each")},
    [WEFT_OPTION_TRACE] = {"--trace", NULL, "TRACE",
                           N_("also run on TRACE, and say what fired and what did not; repeatable")},
    [WEFT_OPTION_SIZE] = {"--size", NULL, "WxH", N_("in pixels; W alone leaves the height to the rows")},
    [WEFT_OPTION_THEME] = {"--theme", NULL, "THEME", N_("light (the default) or dark")},
    [WEFT_OPTION_THREAD] = {"--thread", NULL, "NAME|TID", N_("chart this thread and draw its arrows; repeatable")},
    [WEFT_OPTION_KEEP] = {"--keep", NULL, "NAME|TID", N_("only chart this thread; repeatable")},
    [WEFT_OPTION_UNFOLD_STACK] = {"--unfold-stack", NULL, "NAME|TID", N_("its call stack beneath its row; repeatable")},
    [WEFT_OPTION_UNFOLD_PATH] = {"--unfold-path", NULL, NULL, N_("the critical path beneath its thread's row")},
    [WEFT_OPTION_ROWS] = {"--rows", NULL, "VIEW=LIST", N_("just these rows, as resources=1-4,9; repeatable")},
    [WEFT_OPTION_ARROWS] = {"--arrows", NULL, "KIND", N_("wake-ups (the default), hand-overs, all or none")},
    [WEFT_OPTION_MARK] = {"--mark", NULL, "TIME[..TIME]", N_("mark an instant or a range")},
    [WEFT_OPTION_NAME_WIDTH] = {"--name-width", NULL, "W", N_("the room for names, in pixels")},
    [WEFT_OPTION_SCALE] = {"--scale", NULL, "N", N_("give a PNG N times the pixels each way, up to 4")},
    [WEFT_OPTION_TIMES] = {"--times", NULL, "KIND", N_("relative (the default), absolute, utc or local")},
    [WEFT_OPTION_ONLY_MATCHES] = {"--only-matches", NULL, NULL, N_("hide what --filter would dim")},
    [WEFT_OPTION_ALL_ROWS] = {"--all-rows", NULL, NULL, N_("also draw threads that are idle throughout")},
    [WEFT_OPTION_PROFILE] = {"--profile", NULL, "NAME", N_("what to record for: a profile, view or table; repeatable")},
    [WEFT_OPTION_TRACER] = {"--tracer", NULL, "TRACER",
                            N_("for the kernel: lttng or trace-cmd; else the first that works")},
    [WEFT_OPTION_DURATION] = {"--duration", NULL, "TIME", N_("stop after this long, as 10s")},
    [WEFT_OPTION_BUFFER] = {"--buffer", NULL, "SIZE", N_("the tracer's buffer for each CPU, as 64MiB")},
    [WEFT_OPTION_PKEXEC] = {"--pkexec", NULL, NULL, N_("ask for the password, and run only the tracer as root")},
    [WEFT_OPTION_DRY_RUN] = {"--dry-run", NULL, NULL, N_("print the tracer's commands, and run nothing")},
    [WEFT_OPTION_FROM] = {"--from", NULL, "TIME", N_("start here, not at the first event")},
    [WEFT_OPTION_TO] = {"--to", NULL, "TIME", N_("stop just before here, not after the last event")},
    [WEFT_OPTION_BEFORE] = {"--before", NULL, "FROM..TO", N_("the range of the first side, as +0s..+1s")},
    [WEFT_OPTION_AFTER] = {"--after", NULL, "FROM..TO", N_("the range of the second; either end may be left out")},
    [WEFT_OPTION_FILTER] = {"--filter", NULL, "EXPR", N_("only rows that match, as 'tid == 42'; repeatable")},
    [WEFT_OPTION_THAT] = {"--that", NULL, "EXPR", N_("what every row must match, as 'duration < 1ms'; repeatable")},
    [WEFT_OPTION_SORT] = {"--sort", NULL, "COLUMN", N_("sort rising; -COLUMN or COLUMN:desc sorts falling")},
    [WEFT_OPTION_LIMIT] = {"--limit", NULL, "N", N_("print at most N rows")},
    [WEFT_OPTION_FORMAT] = {"--format", NULL, "FORMAT",
                            N_("text (the default), csv, json or folded; to draw, png, svg or pdf")},
    [WEFT_OPTION_OUTPUT] = {"--output", "-o", "FILE", N_("write to FILE")},
    [WEFT_OPTION_FORCE] = {"--force", NULL, NULL, N_("replace the file, or the exported folder, that is there")},
    [WEFT_OPTION_SET] = {"--set", NULL, "KEY=VALUE", N_("a setting, such as threads=1; repeatable")},
    [WEFT_OPTION_SHIFT] = {"--shift", NULL, "TRACE=TIME", N_("move a trace's clock, as db=-1.5ms; repeatable")},
    [WEFT_OPTION_ALIGN_STARTS] = {"--align-starts", NULL, NULL, N_("make traces on unrelated clocks start together")},
    [WEFT_OPTION_SYMBOLS] = {"--symbols", NULL, "PATH",
                             N_("a binary, a list of symbols or a folder of them; repeatable")},
    [WEFT_OPTION_SYSROOT] = {"--sysroot", NULL, "FOLDER", N_("a copy of the traced machine's root, for its binaries")},
    [WEFT_OPTION_XML] = {"--xml", NULL, "FILE", N_("also offer the analyses and views of FILE; repeatable")},
    [WEFT_OPTION_ANY_TRACE] = {"--any-trace", NULL, NULL, N_("run those on traces of any type, whatever they name")},
    [WEFT_OPTION_SAMPLE] = {"--sample", NULL, NULL, N_("open the sample trace that comes with Weft")},
    [WEFT_OPTION_HELP] = {"--help", "-h", NULL, N_("show this help")},
    [WEFT_OPTION_VERSION] = {"--version", NULL, NULL, N_("show the version")},
};

const WeftOptionInfo *
weft_option_get_info(WeftOption option)
{
    return &options[option];
}

/* Sets @value to what is attached to the option, as in --limit=5 and -oFILE, or to NULL. */
static gboolean
find_option(const char *argument, WeftOption *option, const char **value, GError **error)
{
    gboolean is_long = argument[1] == '-';
    gsize length = is_long ? strcspn(argument, "=") : 2;
    g_autofree char *name = g_strndup(argument, length);
    const char *names[WEFT_N_OPTIONS + 1] = {NULL};

    *value = argument[length] != '\0' ? argument + length + is_long : NULL;
    for (*option = 0; *option < WEFT_N_OPTIONS; ++*option) {
        names[*option] = options[*option].name;
        if (g_strcmp0(name, is_long ? options[*option].name : options[*option].short_name) == 0)
            return TRUE;
    }

    const char *typed = is_long ? name : argument;
    const char *nearest = weft_find_nearest(typed, names);

    if (nearest != NULL)
        return weft_usage_fail(error, _("there is no option %s; did you mean %s?"), typed, nearest);
    return weft_usage_fail(error, _("there is no option %s; see “weft --help”"), typed);
}

void
weft_invocation_add(WeftInvocation *self, WeftOption option, const char *value)
{
    if (self->values[option] == NULL)
        self->values[option] = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    g_ptr_array_add(self->values[option], (char *)value);
}

/* Moves @at past the option's value, if that is an argument of its own. */
static gboolean
add_option(WeftInvocation *self, const char *const **at, GError **error)
{
    WeftOption option;
    const char *value;

    if (!find_option(**at, &option, &value, error))
        return FALSE;

    const WeftOptionInfo *info = &options[option];

    if (info->value_name == NULL && value != NULL)
        return weft_usage_fail(error, _("%s takes no value"), info->name);
    if (value == NULL)
        value = info->value_name != NULL ? *++*at : "";
    if (value == NULL)
        return weft_usage_fail(error, _("%s needs a value: %s"), info->name, info->value_name);
    weft_invocation_add(self, option, value);
    return TRUE;
}

WeftInvocation *
weft_invocation_new(const char *const *arguments, GError **error)
{
    g_autoptr(WeftInvocation) self = g_new0(WeftInvocation, 1);
    gboolean takes_options = TRUE;

    self->operands = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    self->live = weft_live_set_new(NULL, NULL);
    for (const char *const *at = arguments; *at != NULL; at++) {
        /* A query may start with a comment. */
        if (!takes_options || (*at)[0] != '-' || (*at)[1] == '\0' || g_str_has_prefix(*at, "-- "))
            g_ptr_array_add(self->operands, (char *)*at);
        else if (g_str_equal(*at, "--"))
            takes_options = FALSE;
        else if (!add_option(self, &at, error))
            return NULL;
    }
    return g_steal_pointer(&self);
}

void
weft_invocation_free(WeftInvocation *self)
{
    for (WeftOption option = 0; option < WEFT_N_OPTIONS; option++)
        g_clear_pointer(&self->values[option], g_ptr_array_unref);
    g_clear_pointer(&self->catalog, weft_catalog_unref);
    weft_live_set_unref(self->live);
    g_ptr_array_unref(self->operands);
    g_free(self);
}

const char *
weft_invocation_get(const WeftInvocation *self, WeftOption option)
{
    const GPtrArray *values = self->values[option];

    return values != NULL ? values->pdata[values->len - 1] : NULL;
}

const char *const *
weft_invocation_get_all(const WeftInvocation *self, WeftOption option)
{
    return self->values[option] != NULL ? (const char *const *)self->values[option]->pdata : NULL;
}

const char *
weft_invocation_shift(WeftInvocation *self)
{
    return self->operands->len > 0 ? g_ptr_array_steal_index(self->operands, 0) : NULL;
}

char *
weft_invocation_dup_message(const WeftInvocation *self, const char *message)
{
    gboolean lacks_topic = self->topic != NULL && !g_str_has_prefix(message, self->topic);

    return g_strconcat(lacks_topic ? self->topic : "", message, NULL);
}
