#include "clock-fit.h"

#include <math.h>

#define MAX_DRIFT 0.5
#define PLAUSIBLE_DRIFT 1e-3 /* twice what NTP will correct */
#define N_HALVINGS 80

/* Outliers may be one in a hundred, and one from twenty messages on. Looking for them reads so many at most. */
#define ALLOWED_OUTLIERS(n_messages) (((n_messages) + 80) / 100)
#define MAX_SEARCHED_MESSAGES 100000000
#define MIN_ROUNDS 4
#define MAX_ROUNDS 256

/* The host's messages give ceilings for the line, and the other's give floors. */
enum {
    CEILING,
    FLOOR,
    N_SIDES,
};

/* Times count from one message, where they are small enough for doubles. */
typedef struct {
    const GArray *hulls[N_SIDES];
    gint64 own_ns;
    gint64 other_ns;
} Plane;

/* When the host's clock read @x, the other had gained at most @gain, or at least. */
typedef struct {
    double x;
    double gain;
} Point;

/* Where a line of some drift first touches a side. */
typedef struct {
    guint index;
    double x;
    double intercept;
} Touch;

static Plane
make_plane(const GArray *sent, const GArray *received)
{
    if (sent != NULL && sent->len > 0)
        return (Plane){{sent, received}, weft_hull_get(sent, 0).sent_ns, weft_hull_get(sent, 0).received_ns};
    return (Plane){{sent, received}, weft_hull_get(received, 0).received_ns, weft_hull_get(received, 0).sent_ns};
}

static Point
get_point(const Plane *self, guint side, guint index)
{
    WeftMessageTimes message = weft_hull_get(self->hulls[side], index);
    gint64 x = (side == CEILING ? message.sent_ns : message.received_ns) - self->own_ns;
    gint64 y = (side == CEILING ? message.received_ns : message.sent_ns) - self->other_ns;

    return (Point){(double)x, (double)((__int128)y - x)};
}

static Touch
touch(const Plane *self, guint side, double drift)
{
    Touch first = {0};

    for (guint i = 0; i < self->hulls[side]->len; i++) {
        Point point = get_point(self, side, i);
        double intercept = point.gain - drift * point.x;

        if (i == 0 || (side == CEILING ? intercept < first.intercept : intercept > first.intercept))
            first = (Touch){i, point.x, intercept};
    }
    return first;
}

/* How much room a line of @drift has between the sides. It is concave, so the drifts with room form one interval. */
static double
measure_room(const Plane *self, double drift)
{
    return touch(self, CEILING, drift).intercept - touch(self, FLOOR, drift).intercept;
}

/* Two drifts, with the one that has most room between them. */
static void
bracket_roomiest(const Plane *self, double drifts[2])
{
    drifts[0] = -MAX_DRIFT;
    drifts[1] = MAX_DRIFT;
    for (guint i = 0; i < N_HALVINGS; i++) {
        double middle = (drifts[0] + drifts[1]) / 2;
        double slope = touch(self, FLOOR, middle).x - touch(self, CEILING, middle).x;

        drifts[slope < 0 || (slope == 0 && middle > 0)] = middle;
    }
}

static double
find_roomiest(const Plane *self)
{
    double drifts[2];

    bracket_roomiest(self, drifts);
    return drifts[0];
}

/* Rounding must not make a line that passes exactly through its messages look impossible. */
static gboolean
has_room(const Plane *self, double drift)
{
    return measure_room(self, drift) > -1e-3;
}

/* The last drift with room on the way from @inside to @outside. */
static double
find_limit(const Plane *self, double inside, double outside)
{
    for (guint i = 0; i < N_HALVINGS; i++) {
        double middle = (inside + outside) / 2;

        *(measure_room(self, middle) >= 0 ? &inside : &outside) = middle;
    }
    return inside;
}

static WeftClockMap
make_map(const Plane *self, double drift, double intercept)
{
    return weft_clock_map_make(self->own_ns, weft_time_clamp((__int128)round(intercept) + self->other_ns), drift);
}

static double
find_middle(const Plane *self, double drift)
{
    return (touch(self, CEILING, drift).intercept + touch(self, FLOOR, drift).intercept) / 2;
}

static void
add_limit(WeftClockFit *self, const Plane *plane, guint side, double drift)
{
    WeftClockMap limit = make_map(plane, drift, touch(plane, side, drift).intercept);

    g_array_append_val(self->limits, limit);
}

/* The two extreme lines cross amid the messages, where the hulls' edges are the bounds. */
static void
add_limits(WeftClockFit *self, const Plane *plane, double least, double most)
{
    for (guint side = 0; side < N_SIDES; side++) {
        add_limit(self, plane, side, least);
        add_limit(self, plane, side, most);
        for (guint i = 1; i < plane->hulls[side]->len; i++) {
            Point left = get_point(plane, side, i - 1), right = get_point(plane, side, i);
            double drift = right.x > left.x ? (right.gain - left.gain) / (right.x - left.x) : least;

            if (drift > least && drift < most)
                add_limit(self, plane, side, drift);
        }
    }
}

static void
fit_between(WeftClockFit *self, const Plane *plane, double roomiest)
{
    gboolean has_least = !has_room(plane, -MAX_DRIFT), has_most = !has_room(plane, MAX_DRIFT);
    double least = has_least ? find_limit(plane, roomiest, -MAX_DRIFT) : -MAX_DRIFT;
    double most = has_most ? find_limit(plane, roomiest, MAX_DRIFT) : MAX_DRIFT;
    double mean = (least + most) / 2, calmest = CLAMP(0, least, most);

    if (has_least && has_most && (fabs(mean) <= PLAUSIBLE_DRIFT || calmest != 0)) {
        self->kind = WEFT_FIT_EXACT;
        self->map = make_map(plane, mean, (find_middle(plane, least) + find_middle(plane, most)) / 2);
    } else {
        self->kind = WEFT_FIT_OFFSET_ONLY;
        self->map = make_map(plane, calmest, find_middle(plane, calmest));
    }
    add_limits(self, plane, has_least ? least : calmest - PLAUSIBLE_DRIFT, has_most ? most : calmest + PLAUSIBLE_DRIFT);
}

/* The smallest shift that restores causality. */
static WeftClockMap
fit_one_side(const GArray *hull, guint side)
{
    gint64 least_ns = 0;

    for (guint i = 0; i < hull->len; i++)
        least_ns = MIN(least_ns, weft_hull_get(hull, i).received_ns - weft_hull_get(hull, i).sent_ns);
    return (WeftClockMap){.offset_ns = side == CEILING ? least_ns : -least_ns};
}

WeftClockFit
weft_clock_fit_make(const GArray *sent, const GArray *received)
{
    WeftClockFit self = {WEFT_FIT_NONE, .limits = g_array_new(FALSE, FALSE, sizeof(WeftClockMap))};
    gboolean has_sent = sent != NULL && sent->len > 0, has_received = received != NULL && received->len > 0;

    if (has_sent != has_received) {
        self.kind = WEFT_FIT_ONE_SIDED;
        self.map = has_sent ? fit_one_side(sent, CEILING) : fit_one_side(received, FLOOR);
    }
    if (!has_sent || !has_received)
        return self;

    Plane plane = make_plane(sent, received);
    double roomiest = find_roomiest(&plane);

    if (has_room(&plane, roomiest)) {
        fit_between(&self, &plane, roomiest);
    } else {
        self.kind = WEFT_FIT_APPROXIMATE;
        self.map = make_map(&plane, roomiest, find_middle(&plane, roomiest));
    }
    return self;
}

void
weft_clock_fit_clear(WeftClockFit *self)
{
    g_clear_pointer(&self->limits, g_array_unref);
}

gboolean
weft_clock_fit_map_bounds(const WeftClockFit *self, gint64 bounds_ns[2])
{
    gint64 earliest_ns = G_MAXINT64, latest_ns = G_MININT64;

    for (guint i = 0; i < self->limits->len; i++) {
        const WeftClockMap *limit = &g_array_index(self->limits, WeftClockMap, i);

        earliest_ns = MIN(earliest_ns, weft_clock_map_apply(limit, bounds_ns[0]));
        latest_ns = MAX(latest_ns, weft_clock_map_apply(limit, bounds_ns[1]));
    }
    bounds_ns[0] = earliest_ns;
    bounds_ns[1] = latest_ns;
    return self->limits->len > 0;
}

static gboolean
can_fit(GArray *const hulls[N_SIDES])
{
    if (hulls[CEILING]->len == 0 || hulls[FLOOR]->len == 0)
        return TRUE;

    Plane plane = make_plane(hulls[CEILING], hulls[FLOOR]);

    return has_room(&plane, find_roomiest(&plane));
}

/* Keeps @list in order of sending. Returns the place. */
static guint
insert(GArray *list, WeftMessageTimes message)
{
    guint place = list->len;

    while (place > 0 && weft_hull_get(list, place - 1).sent_ns > message.sent_ns)
        place--;
    g_array_insert_val(list, place, message);
    return place;
}

/* Three messages hold the best line where it is, and at least one of them is wrong. */
static void
add_suspects(GArray *const hulls[N_SIDES], GArray *const suspects[N_SIDES])
{
    Plane plane = make_plane(hulls[CEILING], hulls[FLOOR]);
    double drifts[2];

    bracket_roomiest(&plane, drifts);
    for (guint side = 0; side < N_SIDES; side++) {
        guint first = touch(&plane, side, drifts[0]).index, second = touch(&plane, side, drifts[1]).index;

        insert(suspects[side], weft_hull_get(hulls[side], first));
        if (second != first)
            insert(suspects[side], weft_hull_get(hulls[side], second));
    }
}

/* Takes back those that a line can suit after all. A fit minds only which points there are, and not their shape. */
static void
clear_suspects(GArray *const hulls[N_SIDES], GArray *const suspects[N_SIDES])
{
    for (guint side = 0; side < N_SIDES; side++) {
        for (guint i = suspects[side]->len; i-- > 0;) {
            guint place = insert(hulls[side], weft_hull_get(suspects[side], i));

            if (can_fit(hulls))
                g_array_remove_index(suspects[side], i);
            else
                g_array_remove_index(hulls[side], place);
        }
    }
}

void
weft_clock_fit_drop_outliers(WeftChannel *there, WeftChannel *back)
{
    GArray *const hulls[N_SIDES] = {there->hull, back->hull};
    guint64 n_messages = there->messages.count + back->messages.count, n_allowed = ALLOWED_OUTLIERS(n_messages);

    if (n_allowed == 0 || can_fit(hulls))
        return;

    g_autoptr(GArray) ceilings = weft_hull_new();
    g_autoptr(GArray) floors = weft_hull_new();
    GArray *const suspects[N_SIDES] = {ceilings, floors};
    guint64 n_rounds = MIN(n_allowed, CLAMP(MAX_SEARCHED_MESSAGES / n_messages, MIN_ROUNDS, MAX_ROUNDS));

    for (; n_rounds > 0 && !can_fit(hulls); n_rounds--) {
        add_suspects(hulls, suspects);
        weft_channel_leave_out(there, ceilings);
        weft_channel_leave_out(back, floors);
    }

    gboolean is_mended = can_fit(hulls);

    if (is_mended)
        clear_suspects(hulls, suspects);
    if (!is_mended || ceilings->len + floors->len > n_allowed) {
        g_array_set_size(ceilings, 0);
        g_array_set_size(floors, 0);
    }
    weft_channel_leave_out(there, ceilings);
    weft_channel_leave_out(back, floors);
}
