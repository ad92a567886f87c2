#include "fixture.h"
#include "links-writer.h"
#include "testing.h"

#define N_LINKS 100000

static const WeftSchema no_types = {0};

static guint32
pick_node(GRand *random)
{
    return g_rand_int(random) % 20 * 100003;
}

static gboolean
matches(const WeftLink *link, WeftLinkQuery query, WeftRange range)
{
    return (query.end == WEFT_LINK_FROM ? link->from : link->to) == query.node && link->kind == query.kind &&
           weft_range_contains(range, link->time_ns);
}

static void
check_query(const WeftLinks *links, const WeftLink *all, WeftLinkQuery query, WeftRange range)
{
    g_autoptr(WeftPixelGrid) grid = weft_pixel_grid_new(range, 100);
    g_autoptr(GArray) merged = g_array_new(FALSE, FALSE, sizeof(WeftLink));
    g_autoptr(GArray) collected = g_array_new(FALSE, FALSE, sizeof(WeftLink));
    const WeftLink *last = weft_links_find_last(links, query, range);
    gboolean is_marked[100] = {0};
    gint64 last_ns = -1;
    guint n_in_range = 0, n_marked = 0;

    for (const WeftLink *link = all; link < all + N_LINKS; link++) {
        n_in_range += (guint)weft_range_contains(range, link->time_ns);
        if (matches(link, query, range)) {
            guint x = weft_pixel_grid_find_edge(grid, link->time_ns + 1) - 1;

            n_marked += !is_marked[x];
            is_marked[x] = TRUE;
            last_ns = MAX(last_ns, link->time_ns);
        }
    }
    weft_links_collect(links, range, collected);
    weft_links_collect_per_pixel(links, query, grid, merged);
    assert_int_equal(weft_links_count(links, range), n_in_range);
    assert_int_equal(collected->len, n_in_range);
    assert_int_equal(last != NULL ? last->time_ns : -1, last_ns);
    assert_int_equal(merged->len, n_marked);
    for (guint i = 0; i < merged->len; i++)
        assert_true(matches(&g_array_index(merged, WeftLink, i), query, range));
}

WEFT_TEST(queries_by_time_and_by_end_equal_brute_force)
{
    g_auto(Fixture) fixture = fixture_make(&no_types);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autofree WeftLink *all = g_new(WeftLink, N_LINKS);

    for (guint i = 0; i < N_LINKS; i++) {
        gint64 late_ns = i % 60 == 0 ? g_rand_int_range(random, 0, 100) : 0;

        all[i] = (WeftLink){100 + (gint64)i * 10 - late_ns, pick_node(random), pick_node(random), (guint8)(i % 3)};
        weft_links_writer_add(weft_results_writer_get_links(fixture.writer), all[i]);
        assert_true(weft_results_writer_flush(fixture.writer, NULL));
    }

    g_autoptr(WeftResults) results = weft_results_writer_finish(fixture.writer, NULL);

    for (guint i = 0; i < 200; i++) {
        gint64 start_ns = g_rand_int_range(random, -1000, N_LINKS * 10);
        WeftRange range = {start_ns, start_ns + (G_GINT64_CONSTANT(1) << i % 21)};

        check_query(weft_results_get_links(results), all, (WeftLinkQuery){i % 2, pick_node(random), i % 3}, range);
    }
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(queries_by_time_and_by_end_equal_brute_force),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
