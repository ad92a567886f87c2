#include "cli.h"

#include "builtins.h"
#include "command-list.h"
#include "commands.h"
#include "completion.h"
#include "config.h"
#include "console.h"
#include "errors.h"
#include "filter-option.h"
#include "man-page.h"
#include "offerings.h"
#include "output-file.h"
#include "output-stream.h"
#include "usage.h"
#include "workspace-option.h"

#include <glib/gi18n.h>
#include <signal.h>
#include <stdio.h>

#define EXIT_BAD_INPUT 1
#define EXIT_BAD_USAGE 2
#define EXIT_DOES_NOT_HOLD 3

#define ALWAYS (WEFT_OPTION_BIT(HELP) | WEFT_OPTION_BIT(VERSION))
#define OPENING (WEFT_OPTION_BIT(XML) | WEFT_OPTION_BIT(ANY_TRACE) | WEFT_OPTION_BIT(SAMPLE))
#define READING                                                                                                        \
    (OPENING | WEFT_OPTION_BIT(FROM) | WEFT_OPTION_BIT(TO) | WEFT_OPTION_BIT(SET) | WEFT_OPTION_BIT(SHIFT) |           \
     WEFT_OPTION_BIT(ALIGN_STARTS))
#define PRINTING (WEFT_OPTION_BIT(FORMAT) | WEFT_OPTION_BIT(OUTPUT))
#define LISTING (READING | PRINTING | WEFT_OPTION_BIT(SORT) | WEFT_OPTION_BIT(LIMIT))
#define FILTERING (LISTING | WEFT_OPTION_BIT(FILTER))
#define NAMING (WEFT_OPTION_BIT(SYMBOLS) | WEFT_OPTION_BIT(SYSROOT))
#define STYLING                                                                                                        \
    (WEFT_OPTION_BIT(KEEP) | WEFT_OPTION_BIT(ROWS) | WEFT_OPTION_BIT(ARROWS) | WEFT_OPTION_BIT(MARK) |                 \
     WEFT_OPTION_BIT(NAME_WIDTH) | WEFT_OPTION_BIT(SCALE) | WEFT_OPTION_BIT(TIMES) | WEFT_OPTION_BIT(FILTER) |         \
     WEFT_OPTION_BIT(ONLY_MATCHES) | WEFT_OPTION_BIT(FORMAT))
#define DRAWING                                                                                                        \
    (READING | WEFT_OPTION_BIT(OUTPUT) | WEFT_OPTION_BIT(SIZE) | WEFT_OPTION_BIT(THEME) | WEFT_OPTION_BIT(THREAD) |    \
     WEFT_OPTION_BIT(ALL_ROWS) | NAMING)
#define RECORDING                                                                                                      \
    (WEFT_OPTION_BIT(PROFILE) | WEFT_OPTION_BIT(TRACER) | WEFT_OPTION_BIT(DURATION) | WEFT_OPTION_BIT(BUFFER) |        \
     WEFT_OPTION_BIT(PKEXEC) | WEFT_OPTION_BIT(DRY_RUN) | WEFT_OPTION_BIT(FILTER) | WEFT_OPTION_BIT(OUTPUT) |          \
     WEFT_OPTION_BIT(XML))

static const WeftSubcommand commands[] = {
    {"info", "TRACE...", N_("Hosts, range, event count and losses"), "--sample", LISTING, weft_command_info},
    {"list", "TRACE...", N_("The views and tables on offer"), "--sample", LISTING, weft_command_list},
    {"events", "TRACE...", N_("Events in time order"), "--sample --from +1.5s --limit 20",
     FILTERING | NAMING | WEFT_OPTION_BIT(COUNT), weft_command_events},
    {"table", "NAME TRACE...", N_("A table, exact for any range"), "threads --sample --sort -running_ns --limit 10",
     FILTERING | NAMING | WEFT_OPTION_BIT(EACH), weft_command_table},
    {"sql", "QUERY TRACE...", N_("Query events, states and tables in SQL"), "'SELECT * FROM tables' --sample",
     LISTING | NAMING | WEFT_OPTION_BIT(EACH), weft_command_sql},
    {"compare", "TABLE BEFORE [AFTER]", N_("A table or flame graph of two traces or ranges"),
     "threads --sample --before +0s..+1s --after +1s..+2s",
     FILTERING | NAMING | WEFT_OPTION_BIT(BEFORE) | WEFT_OPTION_BIT(AFTER) | WEFT_OPTION_BIT(SIZE) |
         WEFT_OPTION_BIT(THEME) | WEFT_OPTION_BIT(SCALE) | WEFT_OPTION_BIT(TRACE),
     weft_command_compare},
    {"assert", "TABLE TRACE... --that EXPR", N_("Fail unless every row of a table matches"),
     "sched-latency --sample --that 'duration < 10ms'", FILTERING | NAMING | WEFT_OPTION_BIT(THAT),
     weft_command_assert},
    {"states", "ANALYSIS TRACE...", N_("The intervals that an analysis found"),
     "kernel --sample --path 'cpus/0/*' --at +1s",
     FILTERING | WEFT_OPTION_BIT(PATH) | WEFT_OPTION_BIT(AT) | WEFT_OPTION_BIT(WHY), weft_command_states},
    {"render", "VIEW[,VIEW...] TRACE... -o FILE", N_("Views as a PNG, SVG or PDF picture"),
     "resources,control-flow --sample -o tour.png",
     DRAWING | STYLING | WEFT_OPTION_BIT(UNFOLD_STACK) | WEFT_OPTION_BIT(UNFOLD_PATH), weft_command_render},
    {"report", "TRACE... -o FILE", N_("Findings and their evidence as one HTML page"), "--sample -o report.html",
     READING | NAMING | WEFT_OPTION_BIT(OUTPUT), weft_command_report},
    {"export", "TRACE... -o PATH", N_("Events as ctf, chrome-json, jsonl or sqlite"),
     "--sample --from +1s --to +1.2s --format ctf -o excerpt",
     READING | PRINTING | NAMING | WEFT_OPTION_BIT(FILTER) | WEFT_OPTION_BIT(FORCE), weft_command_export},
    {"record", "-o FOLDER [-- COMMAND...]", N_("A new trace, by LTTng or trace-cmd"),
     "--profile io -o build-trace -- make", RECORDING, weft_command_record},
    {"baseline", "TRACE... -o FILE", N_("Learn what programs normally do"), "--sample -o tour.baseline",
     READING | WEFT_OPTION_BIT(OUTPUT), weft_command_baseline},
    {"check", "FILE.xml...", N_("What is wrong with XML analyses"), "mine.xml --trace ~/lttng-traces/run",
     OPENING | WEFT_OPTION_BIT(TRACE) | WEFT_OPTION_BIT(SET) | WEFT_OPTION_BIT(OUTPUT), weft_command_check},
    {"bookmarks", "NAME.weft", N_("A workspace's bookmarks and notes"), "run.weft --format csv",
     PRINTING | WEFT_OPTION_BIT(SORT) | WEFT_OPTION_BIT(LIMIT), weft_command_bookmarks},
    {"cache", "info|clear", N_("Show or empty the cache"), "info", PRINTING, weft_command_cache},
};

static const WeftSubcommand window = {.options = OPENING | NAMING, .run = weft_command_window};

const WeftSubcommand *
weft_subcommands_get(guint *count)
{
    *count = G_N_ELEMENTS(commands);
    return commands;
}

const WeftSubcommand *
weft_subcommands_get_window(void)
{
    return &window;
}

const char *
weft_subcommand_describe_option(const WeftSubcommand *command, WeftOption option)
{
    if (command->run == weft_command_export && option == WEFT_OPTION_FORMAT)
        return N_("ctf, chrome-json, jsonl or sqlite; else told by the suffix of -o");
    if (command->run == weft_command_compare && option == WEFT_OPTION_TRACE)
        return N_("one more trace for a side, as after:TRACE; repeatable");
    if (command->run == weft_command_compare && option == WEFT_OPTION_SET)
        return N_("a setting, such as measure=count; before:tid=42 is for one side; repeatable");
    if (command->run == weft_command_record && option == WEFT_OPTION_FILTER)
        return N_("record only events that match, as far as the tracer can; repeatable");
    if (command->run == weft_command_record && option == WEFT_OPTION_OUTPUT)
        return N_("the folder for the trace, which is new or empty");
    return weft_option_get_info(option)->description;
}

static void
append_options(GString *help, const WeftSubcommand *command, guint64 options)
{
    g_string_append(help, _("\nOptions:\n"));
    for (WeftOption option = 0; option < WEFT_N_OPTIONS; option++) {
        const WeftOptionInfo *info = weft_option_get_info(option);
        g_autofree char *form =
            g_strconcat(info->short_name != NULL ? info->short_name : "", info->short_name != NULL ? ", " : "",
                        info->name, " ", info->value_name, NULL);

        if ((options >> option & 1) != 0)
            g_string_append_printf(help, "  %-19s %s\n", form, _(weft_subcommand_describe_option(command, option)));
    }
    if ((options & WEFT_OPTION_BIT(FROM)) != 0)
        g_string_append(help,
                        _("\nA TRACE is a folder at or above a trace, or a workspace. Several make one experiment.\n"
                          "A TIME is an offset from the start (+1.5s) or the end (-200ms), a time of day\n"
                          "(14:03:07.25), a date and time (2026-03-01T14:03:07.25Z), or nanoseconds.\n"));
}

static gboolean
print_help(const WeftSubcommand *command, GError **error)
{
    g_autoptr(GString) help = g_string_new(NULL);

    if (command != &window) {
        if (command->run == weft_command_record)
            g_string_printf(help, _("Usage: weft %s [OPTION...] %s\n\n%s.\n"), command->name, command->operands,
                            _(command->summary));
        else
            g_string_printf(help, _("Usage: weft %s %s [OPTION...]\n\n%s.\n"), command->name, command->operands,
                            _(command->summary));
        append_options(help, command, command->options | WEFT_OPTION_BIT(HELP));
        if (command->run == weft_command_record)
            weft_command_record_append_profiles(help);
        g_string_append_printf(help, _("\nExample:\n  weft %s %s\n"), command->name, command->example);
        return weft_output_write(NULL, help->str, error);
    }
    g_string_append(help, _("Weft shows what every thread and CPU was doing in a Linux trace.\n\nUsage:\n"));
    g_string_append_printf(help, "  weft %-39s %s\n", "[TRACE...]", _("Open the window"));
    for (gsize i = 0; i < G_N_ELEMENTS(commands); i++)
        g_string_append_printf(help, "  weft %-6s %-*s %s\n", commands[i].name,
                               38 - MAX((int)strlen(commands[i].name), 6), commands[i].operands,
                               _(commands[i].summary));
    append_options(help, command, LISTING | ALWAYS);
    g_string_append(help, _("\n“weft COMMAND --help” shows all of a command's options.\n"));
    return weft_output_write(NULL, help->str, error);
}

static gboolean
is_table(const char *name)
{
    g_autoptr(WeftCatalog) catalog = weft_builtins_new_catalog();

    return weft_catalog_find_table(catalog, name) != NULL;
}

/* Takes the command's name from the operands. A bare word that is no file is taken for a mistyped command. */
static const WeftSubcommand *
choose_command(WeftInvocation *invocation, GError **error)
{
    const char *first = invocation->operands->len > 0 ? invocation->operands->pdata[0] : NULL;
    const char *names[G_N_ELEMENTS(commands) + 1] = {NULL};
    guint index;

    for (gsize i = 0; i < G_N_ELEMENTS(commands); i++)
        names[i] = commands[i].name;
    if (first == NULL ||
        (!g_strv_contains(names, first) && (strpbrk(first, "/.") != NULL || g_file_test(first, G_FILE_TEST_EXISTS))))
        return &window;
    if (!g_strv_contains(names, first) && is_table(first)) {
        weft_usage_fail(error, _("“%s” is a table; try “weft table %s TRACE”"), first, first);
        return NULL;
    }
    if (!weft_usage_choose(_("trace or command"), weft_invocation_shift(invocation), names, &index, error))
        return NULL;
    return &commands[index];
}

static gboolean
check_options(const WeftSubcommand *command, const WeftInvocation *invocation, GError **error)
{
    for (WeftOption option = 0; option < WEFT_N_OPTIONS; option++) {
        const char *name = weft_option_get_info(option)->name;

        if (invocation->values[option] == NULL || (command->options >> option & 1) != 0)
            continue;
        if (command == &window)
            return weft_usage_fail(error, _("%s goes with a command; see “weft --help”"), name);
        return weft_usage_fail(error, _("“weft %s” has no option %s; see “weft %s --help”"), command->name, name,
                               command->name);
    }
    return TRUE;
}

/* Commands that show nothing of XML files do not take the time to read them, but one that is given is still checked. */
static gboolean
gather_offerings(const WeftSubcommand *command, WeftInvocation *invocation, GError **error)
{
    gboolean shows_xml =
        command->run != weft_command_info && command->run != weft_command_events && command->run != weft_command_export;

    if ((command->options & WEFT_OPTION_BIT(FROM)) == 0)
        return TRUE;
    if (shows_xml && !weft_workspace_option_expand(invocation, error))
        return FALSE;
    if (shows_xml || invocation->values[WEFT_OPTION_XML] != NULL)
        return weft_offerings_gather(invocation, error);
    invocation->catalog = weft_builtins_new_catalog();
    return TRUE;
}

static gboolean
run(const char *const *arguments, GError **error)
{
    if (g_strcmp0(arguments[0], "__complete") == 0)
        return weft_completion_print(arguments + 1, error);
    if (g_strcmp0(arguments[0], "__man-page") == 0)
        return weft_man_page_print(error);

    gboolean wants_help = g_strcmp0(arguments[0], "help") == 0;
    g_autoptr(WeftInvocation) invocation = weft_invocation_new(arguments + wants_help, error);
    const WeftSubcommand *command = invocation != NULL ? choose_command(invocation, error) : NULL;

    if (command == NULL)
        return FALSE;
    if (wants_help || invocation->values[WEFT_OPTION_HELP] != NULL)
        return print_help(command, error);
    if (invocation->values[WEFT_OPTION_VERSION] != NULL)
        return weft_output_write(NULL, "weft " WEFT_VERSION "\n", error);

    for (guint i = 0; i < invocation->operands->len; i++) {
        if (!weft_output_file_check_spares(weft_invocation_get(invocation, WEFT_OPTION_OUTPUT),
                                           invocation->operands->pdata[i], FALSE, error))
            return FALSE;
    }
    return check_options(command, invocation, error) && gather_offerings(command, invocation, error) &&
           command->run(invocation, error);
}

int
weft_cli_run(const char *const *arguments)
{
    g_autoptr(GError) error = NULL;

    /* Both show as failed writes instead, which can be told apart and explained. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);

    if (run(arguments, &error))
        return EXIT_SUCCESS;
    if (error->domain == WEFT_FILTER_OPTION_ERROR) {
        fprintf(stderr, "weft: %s\n", error->message);
        return EXIT_BAD_USAGE;
    }
    weft_console_fail(error->message);
    if (error->domain == WEFT_ASSERTION_ERROR)
        return EXIT_DOES_NOT_HOLD;
    return g_error_matches(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE) ? EXIT_BAD_USAGE : EXIT_BAD_INPUT;
}
