#include "clock-plan.h"
#include "testing.h"
#include "units.h"

#include <math.h>

#define MAX_HOSTS 6
#define MAX_MESSAGES 200
#define EPOCH_NS (G_GINT64_CONSTANT(1800000000) * WEFT_NS_PER_S)

/* Hosts whose true clocks are known, and their messages. */
typedef struct {
    guint n_hosts;
    gint64 length_ns;
    WeftClockMap truths[MAX_HOSTS]; /* from true time to each one's own */
    WeftHostClock hosts[MAX_HOSTS];
    GArray *channels;
    guint n_lists;
    WeftMessageTimes lists[MAX_HOSTS * MAX_HOSTS][MAX_MESSAGES];
    WeftBlock blocks[MAX_HOSTS * MAX_HOSTS];
} World;

static void
world_free(World *self)
{
    for (guint i = 0; i < self->n_hosts; i++)
        weft_clock_fit_clear(&self->hosts[i].fit);
    g_array_unref(self->channels);
    g_free(self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(World, world_free)

static World *
world_new(GRand *dice, guint n_hosts, gint64 length_ns)
{
    static const char *const names[MAX_HOSTS] = {"a", "b", "c", "d", "e", "f"};
    World *self = g_new0(World, 1);

    self->n_hosts = n_hosts;
    self->length_ns = length_ns;
    self->channels = weft_channels_new();
    for (guint i = 0; i < n_hosts; i++) {
        const WeftClockMap *truth = &self->truths[i];
        gint64 offset_ns = (gint64)(g_rand_double_range(dice, -1, 1) * pow(10, g_rand_int_range(dice, 3, 18)));

        self->truths[i] = weft_clock_map_make(EPOCH_NS, EPOCH_NS + offset_ns, g_rand_double_range(dice, -2e-4, 2e-4));
        self->hosts[i] = (WeftHostClock){
            names[i], {weft_clock_map_apply(truth, EPOCH_NS), weft_clock_map_apply(truth, EPOCH_NS + length_ns)}};
    }
    return self;
}

/* One in each of @count equal stretches, taking from @least_ns to a hundred times that. */
static WeftMessageTimes *
draw_messages(World *self, GRand *dice, guint sender, guint receiver, guint count, gint64 least_ns)
{
    WeftMessageTimes *list = self->lists[self->n_lists];

    for (guint i = 0; i < count; i++) {
        gint64 sent_ns = EPOCH_NS + (gint64)((i + g_rand_double(dice)) * (double)self->length_ns / count);
        gint64 delay_ns = (gint64)((double)least_ns * pow(100, g_rand_double(dice)));

        list[i] = (WeftMessageTimes){weft_clock_map_apply(&self->truths[sender], sent_ns),
                                     weft_clock_map_apply(&self->truths[receiver], sent_ns + delay_ns)};
    }
    return list;
}

static void
add_channel(World *self, guint sender, guint receiver, const WeftMessageTimes *list, guint count)
{
    WeftBlock *block = &self->blocks[self->n_lists++];
    WeftChannel channel = {sender, receiver, {block, sizeof *list, count}, .hull = weft_hull_new()};

    block->data = (const guint8 *)list;
    for (guint i = 0; i < count; i++)
        weft_hull_add(channel.hull, list[i]);
    g_array_append_val(self->channels, channel);
}

static void
send_messages(World *self, GRand *dice, guint sender, guint receiver, guint count, gint64 least_ns)
{
    add_channel(self, sender, receiver, draw_messages(self, dice, sender, receiver, count, least_ns), count);
}

/* Each way has a speed of its own. */
static void
talk(World *self, GRand *dice, guint one, guint other)
{
    for (guint way = 0; way < 2; way++)
        send_messages(self, dice, way ? one : other, way ? other : one, (guint)g_rand_int_range(dice, 3, 60),
                      g_rand_int_range(dice, 100, 300000));
}

static gint64
measure_error(const World *self, guint host, gint64 true_ns)
{
    const WeftHostClock *clock = &self->hosts[host];

    return ABS(weft_clock_map_apply(&clock->map, weft_clock_map_apply(&self->truths[host], true_ns)) -
               weft_clock_map_apply(&self->truths[clock->reference], true_ns));
}

static guint
count_inversions(const World *self)
{
    guint count = 0;

    for (guint i = 0; i < self->channels->len; i++) {
        const WeftChannel *channel = &g_array_index(self->channels, WeftChannel, i);

        for (guint64 k = 0; k < channel->messages.count; k++)
            count += weft_message_get_delay(*(const WeftMessageTimes *)weft_record_list_get(&channel->messages, k),
                                            &self->hosts[channel->sender].map, &self->hosts[channel->receiver].map) < 0;
    }
    return count;
}

static GArray *
make_hull(const WeftMessageTimes *messages, guint count)
{
    GArray *hull = weft_hull_new();

    for (guint i = 0; i < count; i++)
        weft_hull_add(hull, messages[i]);
    return hull;
}

WEFT_TEST(the_line_is_the_mean_of_the_two_extreme_ones)
{
    g_autoptr(GArray) sent = make_hull((WeftMessageTimes[]){{0, 102}, {50, 160}, {100, 202}}, 3);
    g_autoptr(GArray) received = make_hull((WeftMessageTimes[]){{98, 0}, {198, 100}}, 2);
    g_auto(WeftClockFit) fit = weft_clock_fit_make(sent, received);
    gint64 within_ns[] = {50, 50}, beyond_ns[] = {200, 200};

    assert_int_equal(sent->len, 2);
    assert_int_equal(fit.kind, WEFT_FIT_EXACT);
    assert_int_equal(weft_clock_map_apply(&fit.map, 0), 100);
    assert_int_equal(weft_clock_map_apply(&fit.map, 1000), 1100);
    assert_true(weft_clock_fit_map_bounds(&fit, within_ns) && weft_clock_fit_map_bounds(&fit, beyond_ns));
    assert_memory_equal(within_ns, ((gint64[]){148, 152}), sizeof within_ns);
    assert_memory_equal(beyond_ns, ((gint64[]){294, 306}), sizeof beyond_ns);
}

WEFT_TEST(one_round_trip_tells_only_the_offset)
{
    g_autoptr(GArray) sent = make_hull((WeftMessageTimes[]){{1000, 6010}}, 1);
    g_autoptr(GArray) received = make_hull((WeftMessageTimes[]){{6020, 1030}}, 1);
    g_auto(WeftClockFit) fit = weft_clock_fit_make(sent, received);

    assert_int_equal(fit.kind, WEFT_FIT_OFFSET_ONLY);
    assert_int_equal(fit.map.drift, 0);
    assert_int_equal(weft_clock_map_apply(&fit.map, 0), 5000);
}

/* Trees and cycles, from a second to a day long, with offsets of up to years. */
WEFT_TEST(any_network_is_causal_and_within_its_accuracy)
{
    for (guint seed = 0; seed < 150; seed++) {
        g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
        gint64 length_ns = (gint64)(pow(86400, g_rand_double(dice)) * 1e9);
        g_autoptr(World) world = world_new(dice, (guint)g_rand_int_range(dice, 2, MAX_HOSTS + 1), length_ns);

        for (guint host = 1; host < world->n_hosts; host++) {
            guint parent = g_rand_int(dice) % host;

            for (guint other = 0; other < host; other++) {
                if (other == parent || g_rand_int(dice) % 4 == 0)
                    talk(world, dice, host, other);
            }
        }
        weft_clock_plan_solve(world->hosts, world->n_hosts, world->channels, seed % 2 == 0 ? 0 : WEFT_ANY_HOST);
        if (count_inversions(world) > 0)
            fail_msg("seed %u: %u inversions", seed, count_inversions(world));
        for (guint host = 0; host < world->n_hosts; host++) {
            assert_int_equal(world->hosts[host].reference, seed % 2 == 0 ? 0 : world->hosts[0].reference);
            assert_int_equal(world->hosts[host].n_inversions, 0);
            for (gint64 part = 0; part <= 4; part++) {
                if (measure_error(world, host, EPOCH_NS + length_ns / 4 * part) > world->hosts[host].accuracy_ns)
                    fail_msg("seed %u: host %u is further off than it says", seed, host);
            }
        }
    }
}

WEFT_TEST(a_sure_detour_beats_a_vague_direct_way)
{
    g_autoptr(GRand) dice = g_rand_new_with_seed(1);
    g_autoptr(World) world = world_new(dice, 3, 10 * WEFT_NS_PER_S);

    for (guint from = 0; from < 3; from++) {
        for (guint to = 0; to < 3; to++) {
            if (from != to)
                send_messages(world, dice, from, to, 50, from + to == 2 ? WEFT_NS_PER_MS : WEFT_NS_PER_US);
        }
    }
    weft_clock_plan_solve(world->hosts, 3, world->channels, 0);
    assert_int_equal(world->hosts[2].neighbour, 1);
    assert_in_range(world->hosts[2].accuracy_ns, 1, 20 * WEFT_NS_PER_US);
}

WEFT_TEST(a_false_match_is_left_out_and_counted)
{
    g_autoptr(GRand) dice = g_rand_new_with_seed(2);
    g_autoptr(World) world = world_new(dice, 2, 10 * WEFT_NS_PER_S);
    WeftMessageTimes *list = draw_messages(world, dice, 0, 1, 100, 10 * WEFT_NS_PER_US);

    list[40].received_ns -= 200 * WEFT_NS_PER_MS;
    add_channel(world, 0, 1, list, 100);
    send_messages(world, dice, 1, 0, 100, 10 * WEFT_NS_PER_US);
    weft_clock_plan_solve(world->hosts, 2, world->channels, 0);
    assert_int_equal(world->hosts[1].kind, WEFT_FIT_APPROXIMATE);
    assert_int_equal(world->hosts[1].n_inversions, 1);
    assert_in_range(measure_error(world, 1, EPOCH_NS), 0, 20 * WEFT_NS_PER_US);
}

WEFT_TEST(a_stepped_clock_claims_no_accuracy)
{
    g_autoptr(GRand) dice = g_rand_new_with_seed(3);
    g_autoptr(World) world = world_new(dice, 2, 10 * WEFT_NS_PER_S);

    for (guint sender = 0; sender < 2; sender++) {
        WeftMessageTimes *list = draw_messages(world, dice, sender, !sender, 100, WEFT_NS_PER_US);

        for (guint i = 50; i < 100; i++)
            *(sender == 1 ? &list[i].sent_ns : &list[i].received_ns) += 30 * WEFT_NS_PER_MS;
        add_channel(world, sender, !sender, list, 100);
    }
    weft_clock_plan_solve(world->hosts, 2, world->channels, 0);
    assert_int_equal(world->hosts[1].kind, WEFT_FIT_APPROXIMATE);
    assert_int_equal(world->hosts[1].accuracy_ns, WEFT_NO_ACCURACY);
    assert_int_equal(world->hosts[1].n_inversions, count_inversions(world));
    assert_in_range(world->hosts[1].worst_inversion_ns, 1, 15 * WEFT_NS_PER_MS);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_line_is_the_mean_of_the_two_extreme_ones),
        cmocka_unit_test(one_round_trip_tells_only_the_offset),
        cmocka_unit_test(any_network_is_causal_and_within_its_accuracy),
        cmocka_unit_test(a_sure_detour_beats_a_vague_direct_way),
        cmocka_unit_test(a_false_match_is_left_out_and_counted),
        cmocka_unit_test(a_stepped_clock_claims_no_accuracy),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
