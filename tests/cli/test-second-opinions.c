/* Latencies and critical paths beside those of Trace Compass and lttng-analyses. docs/latency.md and
 * docs/critical-path.md explain each difference that is allowed here. */
#include "oracle.h"
#include "running.h"
#include "units.h"

typedef struct {
    WeftScratch *scratch;
    char *oracle;
    char *trace;
    gint64 origin_ns;
} Pair;

static gint64
to_integer(const char *text)
{
    return g_ascii_strtoll(text, NULL, 10);
}

/* FALSE without the corpus. */
static gboolean
pair_init(Pair *self, const char *name)
{
    g_autofree char *oracle = g_strconcat("oracle/", name, NULL);
    g_autofree char *trace = g_strdup_printf("recorded/%s/%s/kernel", name, name);

    *self = (Pair){.oracle = weft_corpus_dup_path(oracle)};
    if (self->oracle == NULL)
        return FALSE;
    self->scratch = enter_scratch();
    self->trace = weft_corpus_dup_path(trace);

    g_autofree char *first = steal_output(run("$WEFT events '%s' --limit 1 --format csv | tail -n 1", self->trace));

    self->origin_ns = to_integer(first);
    return TRUE;
}

static void
pair_clear(Pair *self)
{
    g_clear_pointer(&self->scratch, weft_scratch_free);
    g_free(self->oracle);
    g_free(self->trace);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pair, pair_clear)

/* Of GStrv. Takes @text. */
static GPtrArray *
split_rows(char *text, const char *separator)
{
    GPtrArray *rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);

    for (char *line = text, *end; (end = strchr(line, '\n')) != NULL; line = end + 1) {
        *end = '\0';
        g_ptr_array_add(rows, g_strsplit(line, separator, -1));
    }
    g_free(text);
    return rows;
}

static GPtrArray *
read_own(const Pair *self, const char *question, const char *columns)
{
    return split_rows(steal_output(run("$WEFT table %s '%s' --format csv 2>/dev/null | tail -n +2 | cut -d, -f%s",
                                       question, self->trace, columns)),
                      ",");
}

/* Our rows are an end and a length. */
static void
expect_same_segments(const Pair *self, const char *file, const char *question, const char *columns)
{
    g_autoptr(GPtrArray) theirs = split_rows(weft_oracle_read_rows(self->oracle, file), "\t");
    g_autoptr(GPtrArray) ours = read_own(self, question, columns);
    g_autoptr(GHashTable) spans = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    assert_int_equal(ours->len, theirs->len);
    assert_true(ours->len > 100);
    for (guint i = 0; i < ours->len; i++)
        g_hash_table_add(spans, g_strjoinv(" ", ours->pdata[i]));
    for (guint i = 0; i < theirs->len; i++) {
        char **row = theirs->pdata[i];
        g_autofree char *span = g_strdup_printf("%" G_GINT64_FORMAT " %s",
                                                self->origin_ns + to_integer(row[0]) + to_integer(row[1]), row[1]);

        if (!g_hash_table_contains(spans, span))
            fail_msg("%s/%s: no row ends at and lasts %s", self->oracle, file, span);
    }
}

WEFT_TEST(calls_and_waits_on_the_run_queue_equal_those_of_trace_compass)
{
    static const char *const names[] = {"rt-periodic", "disk-io", "startup", "tour"};

    for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
        g_auto(Pair) pair = {0};

        if (!pair_init(&pair, names[i]))
            skip();
        expect_same_segments(&pair, "syscalls.segments.tsv.zst", "syscalls --filter '!incomplete'", "2,3");
        expect_same_segments(&pair, "wakeup-latency.segments.tsv.zst", "sched-latency --filter '!incomplete'", "2,10");
    }
}

/* The figures are those of lttng-analyses 0.6.1: count, minimum and maximum. */
WEFT_TEST(statistics_equal_those_of_lttng_analyses)
{
    g_autofree char *path = weft_corpus_dup_path("public/ctf/lttng-ref/16-cores-rt");

    if (path == NULL)
        skip();

    g_autoptr(WeftScratch) scratch = enter_scratch();

    expect_output(
        run("$WEFT table sched-latency-stats '%s' --set by=incomplete --format csv | tail -n +2 | cut -d, -f3,5,9",
            path),
        "15986,1822,4688028\n");
    expect_output(
        run("$WEFT table irqs-stats '%s' --filter 'irq == 28' --format csv | tail -n +2 | cut -d, -f1,2,4,8", path),
        "0000:00:1f.2,293,185,670\n");
    expect_output(
        run("$WEFT table syscalls-stats '%s' --filter 'name == ioctl && tid == 13040' --format csv | tail -n +2 | "
            "cut -d, -f2,4,8",
            path),
        "585,235,5868\n");
}

/* How long the two paths of @tid are on different threads. */
static gint64
measure_difference(const Pair *self, const char *tid)
{
    g_autofree char *question = g_strconcat("critical-path --set tid=", tid, NULL);
    g_autoptr(GPtrArray) theirs = split_rows(weft_oracle_read_rows(self->oracle, "critical-path.tsv.zst"), "\t");
    g_autoptr(GPtrArray) ours = read_own(self, question, "1,2,4");
    gint64 compared_ns = 0, different_ns = 0;

    for (guint i = 0; i < theirs->len; i++) {
        char **row = theirs->pdata[i];
        gint64 start_ns = self->origin_ns + to_integer(row[2]);
        WeftRange span = {start_ns, start_ns + to_integer(row[3])};

        for (guint j = 0; g_str_equal(row[0], tid) && g_str_equal(row[1], "span") && j < ours->len; j++) {
            char **step = ours->pdata[j];
            gint64 shared_ns =
                weft_range_length(weft_range_intersect(span, (WeftRange){to_integer(step[0]), to_integer(step[1])}));

            compared_ns += shared_ns;
            different_ns += g_str_equal(row[4], step[2]) ? 0 : shared_ns;
        }
    }
    assert_true(compared_ns > 100 * WEFT_NS_PER_MS);
    return different_ns;
}

WEFT_TEST(critical_paths_run_through_the_same_threads_as_in_trace_compass)
{
    static const struct {
        const char *name;
        const char *tid;
        gint64 min_us, max_us;
    } cases[] = {
        {"startup", "260", 0, 100},     {"startup", "240", 770000, 790000}, /* the background sleep */
        {"disk-io", "188", 0, 100},     {"tour", "350", 0, 100},
        {"rt-periodic", "214", 0, 100}, {"rt-periodic", "208", 25000, 35000}, /* the local socket */
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Pair) pair = {0};

        if (!pair_init(&pair, cases[i].name))
            skip();
        assert_in_range(measure_difference(&pair, cases[i].tid) / WEFT_NS_PER_US, cases[i].min_us, cases[i].max_us);
    }
}

/* The POST of truth.txt, on the client's clock. Trace Compass too puts 316 ms of it on PostgreSQL's disk. */
WEFT_TEST(a_request_is_followed_through_three_hosts_to_the_disk_and_back)
{
    g_autofree char *path = weft_sample_dup_path("three-tier");
    g_autoptr(WeftScratch) scratch = enter_scratch();
    const char *post = "--set host=client --set tid=178 --set reference=client --from 1798185990013557253 "
                       "--to 1798185990689889253 --format csv";

    expect_output(
        run("$WEFT table critical-path-summary '%s' %s --limit 1 | tail -n 1 | cut -d, -f1-5 | cut -c-24", path, post),
        "db,168,postgres,disk,315\n");
    expect_output(run("$WEFT table critical-path '%s' %s | tail -n +2 | cut -d, -f3 | uniq | tr '\\n' ' ' | "
                      "grep -cE '^client (web client )*web db (web db )*web (client web )*client $'",
                      path, post),
                  "1\n");
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(calls_and_waits_on_the_run_queue_equal_those_of_trace_compass),
        cmocka_unit_test(statistics_equal_those_of_lttng_analyses),
        cmocka_unit_test(critical_paths_run_through_the_same_threads_as_in_trace_compass),
        cmocka_unit_test(a_request_is_followed_through_three_hosts_to_the_disk_and_back),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
