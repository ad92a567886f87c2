#include "trace-warnings.h"

#include "alignment.h"

#include <glib/gi18n.h>

void
weft_trace_add_warnings(const WeftTrace *trace, GPtrArray *warnings)
{
    guint64 n_events;
    guint64 n_packets;

    for (const char *const *warning = weft_store_get_warnings(trace->store); *warning != NULL; warning++)
        g_ptr_array_add(warnings, g_strdup(*warning));
    weft_trace_count_losses(trace, (WeftRange){G_MININT64, G_MAXINT64}, &n_events, &n_packets);

    g_autofree char *events = weft_format_count(n_events);
    g_autofree char *packets = weft_format_count(n_packets);

    if (n_events > 0)
        g_ptr_array_add(warnings,
                        g_strdup_printf(ngettext("%s: the tracer lost %s event; larger buffers would help",
                                                 "%s: the tracer lost %s events; larger buffers would help", n_events),
                                        trace->path, events));
    if (n_packets > 0)
        g_ptr_array_add(warnings, g_strdup_printf(ngettext("%s: %s packet of events is missing",
                                                           "%s: %s packets of events are missing", n_packets),
                                                  trace->path, packets));
}

static void
warn_of_own_clocks(const WeftExperiment *self, GPtrArray *warnings)
{
    char *of_strays = weft_experiment_dup_stray_warning(self);

    if (of_strays != NULL)
        g_ptr_array_add(warnings, of_strays);
    for (guint i = 0; weft_experiment_get_n_traces(self) > 1 && i < weft_experiment_get_n_traces(self); i++) {
        const WeftTrace *trace = weft_experiment_get_trace(self, i);
        const WeftTraceInfo *info = weft_store_get_info(trace->store);

        if (trace->user_shift_ns != 0)
            continue;
        if (g_str_equal(info->clock_id, WEFT_CLOCK_UPTIME))
            g_ptr_array_add(warnings, g_strdup_printf(_("%s: its times count from its program's start, so they "
                                                        "are not lined up with the other traces"),
                                                      trace->path));
        else if (g_str_equal(info->clock_id, WEFT_CLOCK_MONOTONIC) &&
                 weft_experiment_get_range(self).end_ns >= WEFT_EARLIEST_WALL_CLOCK_NS &&
                 info->clock_offset_ns + trace->shift_ns == 0)
            g_ptr_array_add(warnings, g_strdup_printf(_("%s: its times count from boot, and no kernel trace of "
                                                        "its host says when that was"),
                                                      trace->path));
    }
}

static gboolean
overlaps_another(const WeftRange *ranges, guint n_ranges, guint index)
{
    for (guint i = 0; i < n_ranges; i++) {
        if (i != index && !weft_range_is_empty(ranges[i]) && weft_range_overlaps(ranges[i], ranges[index]))
            return TRUE;
    }
    return FALSE;
}

static void
warn_of_hosts_apart(const WeftExperiment *self, GPtrArray *warnings)
{
    guint n_hosts = weft_experiment_get_n_hosts(self);
    g_autofree WeftRange *ranges = g_new0(WeftRange, n_hosts + 1);
    guint n_timed = 0;

    for (guint i = 0; i < weft_experiment_get_n_traces(self); i++) {
        const WeftTrace *trace = weft_experiment_get_trace(self, i);

        if (!weft_store_is_complete(trace->store))
            return;
        if (*weft_experiment_get_host(self, trace->host)->name != '\0')
            ranges[trace->host] = weft_range_unite(ranges[trace->host], weft_trace_get_range(trace));
    }
    for (guint i = 0; i < n_hosts; i++)
        n_timed += !weft_range_is_empty(ranges[i]);
    for (guint i = 0; n_timed > 1 && i < n_hosts; i++) {
        if (!weft_range_is_empty(ranges[i]) && !overlaps_another(ranges, n_hosts, i)) {
            g_ptr_array_add(
                warnings,
                g_strdup_printf(
                    _("the traces of %s overlap no other host's in time; the hosts' clocks are not synchronized"),
                    weft_experiment_get_host(self, i)->name));
            return;
        }
    }
}

void
weft_experiment_add_clock_warnings(const WeftExperiment *self, GPtrArray *warnings)
{
    warn_of_own_clocks(self, warnings);
    warn_of_hosts_apart(self, warnings);
}
