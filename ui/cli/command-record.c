#include "commands.h"

#include "console.h"
#include "event-needs.h"
#include "filter-number.h"
#include "offerings.h"
#include "output-stream.h"
#include "profiles.h"
#include "progress-report.h"
#include "query.h"
#include "recording.h"
#include "shell-word.h"
#include "text.h"
#include "units.h"
#include "usage.h"

#include <glib/gi18n.h>
#include <unistd.h>

static gboolean
read_quantity(const char *text, gint64 least, gint64 most, gint64 *quantity)
{
    WeftNumber number;

    if (!weft_number_parse(text, &number) || number.floor < least || number.floor > most)
        return FALSE;
    *quantity = (gint64)number.floor;
    return TRUE;
}

/* A bare number is seconds, as for sleep; "5m" would be read as millions. */
static gboolean
read_duration(const char *typed, gint64 *duration_ns)
{
    g_autofree char *text = g_strconcat(typed, typed[strspn(typed, G_CSET_DIGITS ".")] == '\0' ? "s" : "", NULL);

    return (g_str_has_suffix(text, "s") || g_str_has_suffix(text, "min") || g_str_has_suffix(text, "h")) &&
           read_quantity(text, WEFT_NS_PER_MS, G_MAXINT64, duration_ns);
}

static gboolean
read_request(const WeftInvocation *invocation, WeftRecordRequest *request, GError **error)
{
    static const char *const tracers[] = {"lttng", "trace-cmd", NULL};
    const char *tracer = weft_invocation_get(invocation, WEFT_OPTION_TRACER);
    const char *duration = weft_invocation_get(invocation, WEFT_OPTION_DURATION);
    const char *buffer = weft_invocation_get(invocation, WEFT_OPTION_BUFFER);
    gint64 buffer_bytes = 0;
    guint index = 0;

    if (tracer != NULL && !weft_usage_choose(_("tracer"), tracer, tracers, &index, error))
        return FALSE;
    if (duration != NULL && !read_duration(duration, &request->duration_ns))
        return weft_usage_fail(error, _("--duration takes a time such as 500ms, 10s or 2min, not “%s”"), duration);
    if (buffer != NULL && !read_quantity(buffer, WEFT_MIN_BUFFER_BYTES, WEFT_MAX_BUFFER_BYTES, &buffer_bytes))
        return weft_usage_fail(error, _("--buffer takes a size from 32KiB to 4GiB, not “%s”"), buffer);
    request->tracer = tracer != NULL ? WEFT_TRACER_LTTNG + index : WEFT_TRACER_ANY;
    request->buffer_bytes = (guint64)buffer_bytes;
    request->folder = weft_invocation_get(invocation, WEFT_OPTION_OUTPUT);
    request->command = (const char *const *)invocation->operands->pdata;
    if (request->folder != NULL ? *request->folder == '\0' : invocation->values[WEFT_OPTION_DRY_RUN] == NULL)
        return weft_usage_fail(error, _("where is the trace to go? Name a new folder with -o"));
    return TRUE;
}

static gboolean
print_plan(const WeftRecordRequest *request, GError **error)
{
    g_autoptr(WeftRecordPlan) plan = weft_record_plan_new(request, error);
    g_autofree char *text = plan != NULL ? weft_record_plan_dup_text(plan, request) : NULL;

    for (guint i = 0; plan != NULL && i < plan->notes->len; i++)
        weft_console_warn(plan->notes->pdata[i]);
    return plan != NULL && weft_output_write(NULL, text, error);
}

static void
announce(const WeftRecordPlan *plan)
{
    if (weft_progress_reports_are_wanted())
        weft_progress_report_send((WeftProgressReport){TRUE, 0});
    else if (isatty(STDERR_FILENO))
        g_printerr(_("weft: recording with %s; Ctrl+C stops it\n"), plan->wrapper != NULL ? "trace-cmd" : "LTTng");
}

static void
warn_of_losses(const WeftExperiment *experiment, const WeftRecordPlan *plan)
{
    guint64 n_lost = 0;
    gboolean has_losses = FALSE;

    for (guint i = 0; i < weft_experiment_get_n_traces(experiment); i++) {
        const WeftStore *store = weft_experiment_get_trace(experiment, i)->store;
        const char *overrun = weft_store_get_environment(store, "overrun");
        guint n_losses;
        const WeftLoss *losses = weft_store_get_losses(store, &n_losses);
        guint64 n_counted = 0;

        for (guint k = 0; k < n_losses; k++)
            n_counted += losses[k].n_events;

        /* ftrace counts only some of its losses where they happen, but all in its totals. */
        n_lost += MAX(n_counted, overrun != NULL ? g_ascii_strtoull(overrun, NULL, 10) : 0);
        has_losses |= n_losses > 0 || n_lost > 0;
    }

    g_autofree char *count = weft_format_count(n_lost);
    g_autofree char *loss = n_lost > 0
                                ? g_strdup_printf(ngettext("%s event was lost", "%s events were lost", n_lost), count)
                                : g_strdup(_("events were lost"));
    g_autofree char *message = g_strdup_printf(
        _("%s. Record less, with a filter or another profile, or enlarge the buffers (--buffer %uMiB)."), loss,
        (guint)(CLAMP(plan->buffer_bytes * 4, 4 << 20, WEFT_MAX_BUFFER_BYTES) >> 20));

    if (has_losses)
        weft_console_warn(message);
}

/* Each lack is told once, by the first output that has it. Those that a filter may explain share one warning. */
static void
warn_of_lacks(const WeftExperiment *experiment, const WeftRecordRequest *request)
{
    g_autoptr(GPtrArray) told = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) ids = g_string_new(NULL);
    gboolean is_filtered = *weft_filter_get_text(request->filter) != '\0';

    for (guint i = 0; i < request->events->outputs->len; i++) {
        const WeftOutput *output = request->events->outputs->pdata[i];
        g_autoptr(GError) lack = NULL;
        guint n_told = told->len;

        if (weft_output_check(output, experiment, &lack))
            continue;

        g_autofree char *gist = weft_event_needs_dup_gist(lack->message);
        g_autofree char *message = g_strdup_printf(_("no events came for %s. %s"), output->id, gist);

        weft_strings_add_once(told, gist);
        if (told->len > n_told && is_filtered)
            g_string_append_printf(ids, "%s%s", ids->len > 0 ? ", " : "", output->id);
        else if (told->len > n_told)
            weft_console_warn(message);
    }

    g_autofree char *message = g_strdup_printf(_("with this filter, no events came for: %s"), ids->str);

    if (ids->len > 0)
        weft_console_warn(message);
}

/* Reading the trace tells what no tracer does, and leaves it in the cache for the window. */
static gboolean
review(WeftInvocation *invocation, const WeftRecordRequest *request, const WeftRecordPlan *plan, GError **error)
{
    g_autofree char *of_user_space = g_build_filename(request->folder, "ust", NULL);
    g_autoptr(GError) cause = NULL;

    /* LTTng makes it even if no program comes. */
    rmdir(of_user_space);

    g_autoptr(GDir) folder = g_dir_open(request->folder, 0, &cause);

    /* It may be where only root can go, which Weft no longer is. */
    if (folder == NULL) {
        g_prefix_error(&cause, _("the trace is recorded, but was not checked: "));
        weft_console_warn(cause->message);
        return TRUE;
    }
    if (g_dir_read_name(folder) == NULL) {
        g_set_error_literal(error, WEFT_ERROR, WEFT_ERROR_BAD_INPUT,
                            _("nothing was recorded, since no program with LTTng’s tracepoints ran. One that is "
                              "linked statically, or is setuid, cannot be given any."));
        return FALSE;
    }
    g_ptr_array_set_size(invocation->operands, 0);
    g_ptr_array_add(invocation->operands, (gpointer)request->folder);

    g_autoptr(WeftExperiment) experiment = weft_query_load(invocation, NULL, error);

    if (experiment == NULL) {
        g_prefix_error(error, _("the recording has ended, but cannot be read: "));
        return FALSE;
    }
    warn_of_losses(experiment, plan);
    warn_of_lacks(experiment, request);

    guint64 n_events = weft_experiment_get_n_events(experiment);
    g_autofree char *count = weft_format_count(n_events);
    g_autofree char *length = weft_format_duration(weft_range_length(weft_experiment_get_range(experiment)));
    g_autoptr(GString) path = g_string_new(NULL);

    weft_shell_word_append(path, request->folder);
    g_printerr(ngettext("weft: recorded %s event in %s. To see it: weft %s\n",
                        "weft: recorded %s events in %s. To see them: weft %s\n", n_events),
               count, length, path->str);
    return TRUE;
}

void
weft_command_record_append_profiles(GString *help)
{
    g_string_append(help, _("\nProfiles; the first is the default, and any view or table is one too:\n"));
    for (const WeftProfile *profile = weft_profiles; profile->name != NULL; profile++)
        g_string_append_printf(help, "  %-19s %s\n", profile->name, _(profile->description));
}

gboolean
weft_command_record(WeftInvocation *invocation, GError **error)
{
    g_autoptr(WeftInvoker) invoker = weft_invoker_find();
    WeftRecordRequest request = {NULL};

    if (invoker != NULL)
        weft_invoker_adopt_home(invoker);
    if (!read_request(invocation, &request, error) || !weft_offerings_gather(invocation, error))
        return FALSE;

    g_autoptr(WeftEventSet) events =
        weft_event_set_new(invocation->catalog, weft_invocation_get_all(invocation, WEFT_OPTION_PROFILE), error);
    g_autoptr(WeftFilter) filter = events != NULL ? weft_filter_option_read(invocation, (WeftRange){0}, error) : NULL;

    if (filter == NULL)
        return FALSE;
    request.events = events;
    request.filter = filter;
    if (invocation->values[WEFT_OPTION_DRY_RUN] != NULL)
        return print_plan(&request, error);
    if (invoker != NULL && invocation->operands->len > 0 && isatty(STDERR_FILENO))
        g_printerr(_("weft: only the tracer is root; the command runs as %s\n"), invoker->name);

    WeftRecordOptions options = {invoker, invocation->values[WEFT_OPTION_PKEXEC] != NULL, weft_console_warn, announce};
    g_autoptr(WeftRecordPlan) plan = weft_record(&request, &options, error);

    return plan != NULL && review(invocation, &request, plan, error);
}
