#include "perfetto-clocks.h"

#include "reader.h"

/* How many snapshots may lie between a clock and the trace's. */
#define MAX_HOPS 8

enum {
    SNAPSHOT_CLOCK = 1,
    SNAPSHOT_PRIMARY = 2,
};

typedef struct {
    guint64 ticks;
    guint64 time_ns;
} Point;

typedef struct {
    guint64 unit_ns;
    GArray *points;
    guint n_sorted;
} Clock;

struct WeftPerfettoClocks {
    guint32 primary;
    gboolean has_snapshots;
    GPtrArray *snapshots; /* the GBytes of those that are not yet settled */
    GHashTable *clocks;   /* those of the whole trace, by id */
    gint64 start_ns;
};

static void
clock_free(gpointer clock)
{
    g_array_unref(((Clock *)clock)->points);
    g_free(clock);
}

WeftPerfettoClocks *
weft_perfetto_clocks_new(void)
{
    WeftPerfettoClocks self = {.snapshots = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref),
                               .clocks = g_hash_table_new_full(NULL, NULL, NULL, clock_free),
                               .start_ns = G_MININT64};

    return g_memdup2(&self, sizeof self);
}

void
weft_perfetto_clocks_free(WeftPerfettoClocks *self)
{
    g_ptr_array_unref(self->snapshots);
    g_hash_table_unref(self->clocks);
    g_free(self);
}

static gboolean
is_own(guint64 id)
{
    return id >= 64 && id < 128;
}

static gboolean
next_reading(WeftProto *snapshot, WeftPerfettoOwnClock *reading)
{
    enum {
        ID = 1,
        TIMESTAMP,
        IS_INCREMENTAL,
        UNIT
    };
    WeftProtoField clock, fields[UNIT + 1];

    if (!weft_proto_find(snapshot, SNAPSHOT_CLOCK, &clock))
        return FALSE;
    WEFT_PROTO_SPREAD(clock.bytes, fields);
    *reading = (WeftPerfettoOwnClock){(guint32)fields[ID].value, fields[IS_INCREMENTAL].value != 0,
                                      MAX(fields[UNIT].value, 1), fields[TIMESTAMP].value};
    return TRUE;
}

void
weft_perfetto_clocks_add(WeftPerfettoClocks *self, WeftProto snapshot)
{
    WeftProto rest = snapshot;
    guint n_shared = 0;

    if (self->primary == 0)
        self->primary = (guint32)weft_proto_get(snapshot, SNAPSHOT_PRIMARY).value;
    for (WeftPerfettoOwnClock reading; next_reading(&rest, &reading);)
        n_shared += !is_own(reading.id);
    self->has_snapshots |= n_shared > 1;
    if (n_shared > 1)
        g_ptr_array_add(self->snapshots, g_bytes_new(snapshot.at, weft_proto_get_size(snapshot)));
}

static gboolean
convert_shared(const WeftPerfettoClocks *self, guint64 id, guint64 ticks, guint64 *time_ns)
{
    const Clock *clock =
        id != self->primary && id != 0 ? g_hash_table_lookup(self->clocks, GSIZE_TO_POINTER(id)) : NULL;
    guint low = 0;

    *time_ns = ticks;
    if (clock == NULL || clock->n_sorted == 0)
        return id == self->primary || id == 0;
    for (guint high = clock->n_sorted; high - low > 1;) {
        guint middle = low + (high - low) / 2;

        if (g_array_index(clock->points, Point, middle).ticks <= ticks)
            low = middle;
        else
            high = middle;
    }

    Point point = g_array_index(clock->points, Point, low);

    *time_ns = point.time_ns + (ticks - point.ticks) * clock->unit_ns;
    return TRUE;
}

static WeftPerfettoOwnClock *
find_own(GArray *own, guint64 id)
{
    for (guint i = 0; own != NULL && i < own->len; i++) {
        if (g_array_index(own, WeftPerfettoOwnClock, i).id == id)
            return &g_array_index(own, WeftPerfettoOwnClock, i);
    }
    return NULL;
}

/* When @snapshot was taken: by the trace's clock if that is in it, else by any that is known. */
static gboolean
find_time(const WeftPerfettoClocks *self, GArray *own, WeftProto snapshot, guint64 *time_ns)
{
    gboolean is_found = FALSE, is_shared = FALSE;

    for (WeftPerfettoOwnClock reading; next_reading(&snapshot, &reading);) {
        const WeftPerfettoOwnClock *known = is_shared ? NULL : find_own(own, reading.id);
        guint64 converted_ns = 0;

        if (reading.id == self->primary) {
            *time_ns = reading.ticks * reading.unit_ns;
            return TRUE;
        }
        if (known != NULL) {
            *time_ns = reading.ticks * reading.unit_ns + known->offset_ns;
            is_found = TRUE;
        } else if (!is_shared && !is_own(reading.id)) {
            is_shared = convert_shared(self, reading.id, reading.ticks, &converted_ns);
            *time_ns = is_shared || !is_found ? converted_ns : *time_ns;
            is_found |= is_shared;
        }
    }
    return is_found;
}

static gboolean
add_points(WeftPerfettoClocks *self, GBytes *bytes)
{
    const guint8 *data = g_bytes_get_data(bytes, NULL);
    WeftProto snapshot = {data, data + g_bytes_get_size(bytes)};
    guint64 time_ns = 0;

    if (!find_time(self, NULL, snapshot, &time_ns))
        return FALSE;
    if (self->start_ns == G_MININT64 || (gint64)time_ns < self->start_ns)
        self->start_ns = (gint64)time_ns;
    for (WeftPerfettoOwnClock reading; next_reading(&snapshot, &reading);) {
        Clock *clock = g_hash_table_lookup(self->clocks, GUINT_TO_POINTER(reading.id));

        if (is_own(reading.id))
            continue;
        if (clock == NULL) {
            clock = g_memdup2(&(Clock){reading.unit_ns, g_array_new(FALSE, FALSE, sizeof(Point))}, sizeof *clock);
            g_hash_table_insert(self->clocks, GUINT_TO_POINTER(reading.id), clock);
        }
        g_array_append_vals(clock->points, &(Point){reading.ticks, time_ns}, 1);
    }
    return TRUE;
}

static int
compare_points(gconstpointer a, gconstpointer b)
{
    return WEFT_COMPARE(((const Point *)a)->ticks, ((const Point *)b)->ticks);
}

static void
describe(const WeftPerfettoClocks *self, WeftTraceClock *description)
{
    static const WeftClockKind kinds[] = {[WEFT_PERFETTO_REALTIME] = WEFT_CLOCK_KIND_WALL,
                                          [WEFT_PERFETTO_MONOTONIC] = WEFT_CLOCK_KIND_MONOTONIC,
                                          [WEFT_PERFETTO_BOOTTIME] = WEFT_CLOCK_KIND_BOOT};

    if (self->has_snapshots && self->primary < G_N_ELEMENTS(kinds))
        description->kind = kinds[self->primary];
    for (guint id = 0; id < G_N_ELEMENTS(kinds); id++) {
        const Clock *clock = g_hash_table_lookup(self->clocks, GUINT_TO_POINTER(id));
        const Point *first = clock != NULL ? &g_array_index(clock->points, Point, 0) : NULL;

        if (first != NULL && id != self->primary && kinds[id] != WEFT_CLOCK_KIND_UNKNOWN &&
            MAX(first->time_ns, first->ticks) <= WEFT_MAX_TIME_NS)
            weft_trace_clock_relate(description, (gint64)first->time_ns, kinds[id], (gint64)first->ticks);
    }
}

void
weft_perfetto_clocks_settle(WeftPerfettoClocks *self, WeftTraceClock *description)
{
    self->primary = self->primary != 0 ? self->primary : WEFT_PERFETTO_BOOTTIME;
    for (guint hop = 0; hop < MAX_HOPS && self->snapshots->len > 0; hop++) {
        GHashTableIter iter;

        for (guint i = self->snapshots->len; i-- > 0;) {
            if (add_points(self, self->snapshots->pdata[i]))
                g_ptr_array_remove_index_fast(self->snapshots, i);
        }
        g_hash_table_iter_init(&iter, self->clocks);
        for (Clock *clock; g_hash_table_iter_next(&iter, NULL, (gpointer *)&clock);) {
            g_array_sort(clock->points, compare_points);
            clock->n_sorted = clock->points->len;
        }
    }
    describe(self, description);
}

gint64
weft_perfetto_clocks_get_start(const WeftPerfettoClocks *self)
{
    return self->start_ns;
}

void
weft_perfetto_clocks_define(const WeftPerfettoClocks *self, GArray *own, WeftProto snapshot)
{
    guint64 time_ns = 0;

    find_time(self, own, snapshot, &time_ns);
    for (WeftPerfettoOwnClock reading; next_reading(&snapshot, &reading);) {
        WeftPerfettoOwnClock *known = find_own(own, reading.id);

        reading.offset_ns = time_ns != 0 ? time_ns - reading.ticks * reading.unit_ns : 0;
        if (known != NULL)
            *known = reading;
        else if (is_own(reading.id))
            g_array_append_val(own, reading);
    }
}

gboolean
weft_perfetto_clocks_convert(const WeftPerfettoClocks *self, GArray *own, guint64 clock_id, guint64 ticks,
                             gint64 *time_ns)
{
    WeftPerfettoOwnClock *clock = is_own(clock_id) ? find_own(own, clock_id) : NULL;
    guint64 converted_ns = 0;
    gboolean is_known = TRUE;

    if (clock != NULL) {
        clock->ticks = clock->is_incremental ? clock->ticks + ticks : ticks;
        converted_ns = clock->ticks * clock->unit_ns + clock->offset_ns;
    } else {
        is_known = convert_shared(self, clock_id, ticks, &converted_ns) || (!self->has_snapshots && !is_own(clock_id));
    }
    *time_ns = CLAMP((gint64)converted_ns, -WEFT_MAX_TIME_NS, WEFT_MAX_TIME_NS);
    return is_known;
}
