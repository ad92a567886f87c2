#include "man-page.h"

#include "command-list.h"
#include "config.h"
#include "output-stream.h"
#include "profiles.h"

static const char introduction[] =
    ".TH WEFT 1 \"\" \"Weft " WEFT_VERSION "\" \"User Commands\"\n"
    ".nh\n.ad l\n"
    ".SH NAME\nweft \\- see what every thread and CPU was doing in a Linux trace\n"
    ".SH SYNOPSIS\n.B weft\n[\\fITRACE\\fR...] [\\fIOPTION\\fR...]\n.br\n"
    ".B weft\n\\fICOMMAND\\fR [\\fIOPERAND\\fR...] [\\fIOPTION\\fR...]\n"
    ".SH DESCRIPTION\n"
    "Weft reads the traces of LTTng, ftrace, perf, Perfetto, Chrome and uftrace, and logs. Without a command it opens "
    "its window. The commands need no display, and print or draw all that the window shows.\n.PP\n"
    "A \\fITRACE\\fR is a file, any folder at or above a trace, an archive, a workspace (\\fINAME\\fB.weft\\fR) or an "
    "LTTng live session (\\fBnet://\\fIHOST\\fB/host/\\fITARGET\\fB/\\fISESSION\\fR). Several make one "
    "experiment.\n.PP\n"
    "A \\fITIME\\fR is an offset from the start (+1.5s) or the end (\\-200ms), a time of day (14:03:07.25), a date and "
    "time (2026\\-03\\-01T14:03:07.25Z), or nanoseconds.\n";

static const char conclusion[] =
    ".SH EXIT STATUS\n"
    ".TP\n.B 0\nSuccess, also with warnings.\n"
    ".TP\n.B 1\nBad input.\n"
    ".TP\n.B 2\nBad usage.\n"
    ".TP\n.B 3\nWhat was asserted does not hold.\n"
    ".SH ENVIRONMENT\n"
    ".TP\n.B WEFT_CACHE_DIR\nThe cache, in place of \\fI$XDG_CACHE_HOME/weft\\fR. It may be removed at any time.\n"
    ".TP\n.B WEFT_CACHE_LIMIT\nHow large the cache may grow, as 20GiB.\n"
    ".SH SEE ALSO\n"
    ".BR lttng (1),\n.BR trace\\-cmd (1),\n.BR perf (1),\n.BR babeltrace2 (1)\n.PP\n"
    "The manual is in Weft's folder of documentation, as a rule \\fI/usr/share/doc/weft\\fR.\n";

/* A line of text, with nothing in it that roff would take for its own or set as another character. */
G_GNUC_PRINTF(3, 4)
static void
add_line(GString *page, const char *font, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    g_string_append_printf(page, "\\&\\f%s", font);
    for (const char *at = text; *at != '\0'; at = g_utf8_next_char(at)) {
        if (*at == '-')
            g_string_append(page, "\\-");
        else if (strchr("\\'`~^", *at) != NULL)
            g_string_append_printf(page, "\\[%s]",
                                   *at == '\\'   ? "rs"
                                   : *at == '\'' ? "aq"
                                   : *at == '`'  ? "ga"
                                   : *at == '~'  ? "ti"
                                                 : "ha");
        else if ((guchar)*at > 0x7f)
            g_string_append_printf(page, "\\[u%04X]", g_utf8_get_char(at));
        else
            g_string_append_c(page, *at);
    }
    g_string_append(page, "\\fR\n");
}

static void
add_option(GString *page, WeftOption option, const char *description)
{
    const WeftOptionInfo *info = weft_option_get_info(option);

    g_string_append(page, ".TP\n");
    add_line(page, "B", "%s%s%s %s", info->short_name != NULL ? info->short_name : "",
             info->short_name != NULL ? ", " : "", info->name, info->value_name != NULL ? info->value_name : "");
    add_line(page, "R", "%c%s.", g_ascii_toupper(*description), description + 1);
}

static void
add_options_of(GString *page, const WeftSubcommand *command)
{
    g_autoptr(GString) names = g_string_new("Options:");

    for (WeftOption option = 0; option < WEFT_N_OPTIONS; option++) {
        if ((command->options >> option & 1) != 0)
            g_string_append_printf(names, " %s", weft_option_get_info(option)->name);
    }
    g_string_append(page, ".PP\n");
    add_line(page, "R", "%s", names->str);
    for (WeftOption option = 0; option < WEFT_N_OPTIONS; option++) {
        const char *own = weft_subcommand_describe_option(command, option);

        if (own != weft_option_get_info(option)->description)
            add_option(page, option, own);
    }
}

gboolean
weft_man_page_print(GError **error)
{
    g_autoptr(GString) page = g_string_new(introduction);
    guint n_commands;
    const WeftSubcommand *commands = weft_subcommands_get(&n_commands);

    g_string_append(page, ".SH COMMANDS\n.SS\nweft [TRACE...]\nThe window.\n");
    add_options_of(page, weft_subcommands_get_window());
    for (const WeftSubcommand *command = commands; command < commands + n_commands; command++) {
        g_string_append(page, ".SS\n");
        add_line(page, "B", "weft %s %s", command->name, command->operands);
        add_line(page, "R", "%s. For example:", command->summary);
        g_string_append(page, ".IP \"\" 4\n");
        add_line(page, "R", "weft %s %s", command->name, command->example);
        add_options_of(page, command);
    }
    g_string_append(page, ".SH OPTIONS\n");
    for (WeftOption option = 0; option < WEFT_N_OPTIONS; option++)
        add_option(page, option, weft_option_get_info(option)->description);
    g_string_append(page, ".SH PROFILES\nFor \\fBweft record \\-\\-profile\\fR. The first is the default.\n");
    for (const WeftProfile *profile = weft_profiles; profile->name != NULL; profile++) {
        g_string_append(page, ".TP\n");
        add_line(page, "B", "%s", profile->name);
        add_line(page, "R", "%s", profile->description);
    }
    g_string_append(page, conclusion);
    return weft_output_write(NULL, page->str, error);
}
