#include "trace-clock.h"

#include "units.h"

/* A clock is kept in the store's environment, where users see it too. */
#define KIND_KEY "clock"

static const struct {
    const char *name;
    const char *offset_key;
} kinds[WEFT_N_CLOCK_KINDS] = {
    [WEFT_CLOCK_KIND_UNKNOWN] = {"unknown", "offset_to_unknown_ns"},
    [WEFT_CLOCK_KIND_UPTIME] = {"uptime", "offset_to_uptime_ns"},
    [WEFT_CLOCK_KIND_MONOTONIC] = {"monotonic", "offset_to_monotonic_ns"},
    [WEFT_CLOCK_KIND_BOOT] = {"boot", "offset_to_boot_ns"},
    [WEFT_CLOCK_KIND_WALL] = {"wall", "offset_to_wall_ns"},
};

void
weft_trace_clock_relate(WeftTraceClock *self, gint64 time_ns, WeftClockKind other, gint64 other_ns)
{
    gint64 offset_ns;

    if (self->has_offset[other] || __builtin_sub_overflow(other_ns, time_ns, &offset_ns) ||
        offset_ns > WEFT_MAX_TIME_NS || offset_ns < -WEFT_MAX_TIME_NS)
        return;
    self->has_offset[other] = TRUE;
    self->offsets_ns[other] = offset_ns;
}

WeftStoreWriter *
weft_trace_clock_start_store(const WeftTraceClock *clock, WeftBlockWriter *out, const WeftTraceInfo *info,
                             const char *const *environment, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    WeftTraceInfo own = *info;

    own.clock_id = "";
    own.clock_frequency_hz = WEFT_NS_PER_S;
    own.clock_offset_ns = 0;
    if (environment != NULL)
        g_strv_builder_addv(builder, (const char **)environment);
    g_strv_builder_add_many(builder, KIND_KEY, kinds[clock->kind].name, NULL);
    for (guint kind = 0; kind < WEFT_N_CLOCK_KINDS; kind++) {
        g_autofree char *offset = g_strdup_printf("%" G_GINT64_FORMAT, clock->offsets_ns[kind]);

        if (clock->has_offset[kind] && kind != clock->kind)
            g_strv_builder_add_many(builder, kinds[kind].offset_key, offset, NULL);
    }

    g_auto(GStrv) all = g_strv_builder_end(builder);

    return weft_store_writer_new(out, &own, (const char *const *)all, error);
}

/* LTTng and JVMs read the monotonic clock, and add what they take to be its distance from the epoch. */
static WeftTraceClock
infer_clock(const WeftStore *store)
{
    const WeftTraceInfo *info = weft_store_get_info(store);
    const char *tracer = weft_store_get_environment(store, "tracer_name");
    WeftTraceClock clock = {0};

    if (g_str_equal(info->clock_id, WEFT_CLOCK_UPTIME)) {
        clock.kind = WEFT_CLOCK_KIND_UPTIME;
    } else if (g_str_equal(info->clock_id, WEFT_CLOCK_MONOTONIC) ||
               (tracer != NULL && g_str_has_prefix(tracer, "lttng") && info->clock_frequency_hz == WEFT_NS_PER_S)) {
        clock.kind = info->clock_offset_ns != 0 ? WEFT_CLOCK_KIND_WALL : WEFT_CLOCK_KIND_MONOTONIC;
        weft_trace_clock_relate(&clock, info->clock_offset_ns, WEFT_CLOCK_KIND_MONOTONIC, 0);
    }
    return clock;
}

WeftTraceClock
weft_trace_clock_of_store(const WeftStore *store)
{
    const char *name = weft_store_get_environment(store, KIND_KEY);
    WeftTraceClock clock = {.is_stated = TRUE};

    if (name == NULL)
        return infer_clock(store);
    for (guint kind = 0; kind < WEFT_N_CLOCK_KINDS; kind++) {
        const char *offset = weft_store_get_environment(store, kinds[kind].offset_key);

        if (g_strcmp0(name, kinds[kind].name) == 0)
            clock.kind = kind;
        if (offset != NULL)
            weft_trace_clock_relate(&clock, 0, kind, g_ascii_strtoll(offset, NULL, 10));
    }
    return clock;
}
