/* The corpus's EXPECTED.md has a row for each trace that other people wrote: "| `PATH` | FACTS |". */
#include "event.h"
#include "json-value.h"
#include "reading.h"
#include "referee.h"
#include "samples.h"

#include <stdio.h>

typedef struct {
    guint64 n_events;
    WeftRange range;
    WeftLoss lost;
} Sum;

/* The number in the last match of @pattern, whose groups are its digits; or 0. */
static guint64
find_number(const char *facts, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    guint64 number = 0;

    for (g_regex_match(regex, facts, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *digits = g_match_info_expand_references(match, "\\1\\2", NULL);

        number = g_ascii_strtoull(digits, NULL, 10);
    }
    return number;
}

static Sum
read_all(const char *path, gboolean is_refereed)
{
    g_autoptr(GPtrArray) sources = weft_find_sources(path);
    Sum sum = {.range = {G_MAXINT64, G_MININT64}};

    for (guint i = 0; i < sources->len; i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(WeftStore) store = weft_read_source(sources->pdata[i], (WeftReadOptions){"ctf"}, &error);

        g_assert_no_error(error);
        if (is_refereed)
            weft_assert_agrees_with_babeltrace(sources->pdata[i], store);
        sum.n_events += weft_store_get_n_events(store);
        sum.lost.n_events += weft_sum_losses(store).n_events;
        sum.lost.n_packets += weft_sum_losses(store).n_packets;
        if (weft_store_get_n_events(store) > 0)
            sum.range = (WeftRange){MIN(sum.range.start_ns, weft_store_get_range(store).start_ns),
                                    MAX(sum.range.end_ns, weft_store_get_range(store).end_ns)};
    }
    return sum;
}

static void
check_row(const char *kind, const char *name, const char *facts)
{
    g_autofree char *relative = g_build_filename("public", kind, name, NULL);
    g_autofree char *path = weft_corpus_dup_path(relative);
    gboolean is_refereed = g_str_equal(kind, "ctf") && !g_str_has_prefix(facts, "babeltrace2");
    Sum sum = read_all(path, is_refereed);
    guint64 first_ns = find_number(facts, "(\\d+)\\.(\\d{9}) \\.\\.");
    guint64 last_ns = find_number(facts, "\\.\\. (\\d+)\\.(\\d{9})");
    gboolean has_times = strstr(facts, " .. ") != NULL;

    if (sum.n_events != find_number(facts, "(\\d+) events?\\b") ||
        sum.lost.n_events != find_number(facts, "(\\d+) discarded(?! packets)") ||
        sum.lost.n_packets != find_number(facts, "(\\d+) discarded packets") ||
        (has_times && (guint64)weft_range_length(sum.range) != last_ns + 1 - first_ns) ||
        (has_times && strstr(facts, "overflow artefact") == NULL && (guint64)sum.range.start_ns != first_ns))
        fail_msg("%s is not: %s", name, facts);
}

/* Its events but for those of "samples", which the facts leave out; times are of those that are not metadata. */
static Sum
read_entries(const char *path)
{
    g_autoptr(WeftStore) store = weft_read_trace(path);
    g_autoptr(WeftCursor) cursor = weft_cursor_new(store, 0);
    Sum sum = {.range = {G_MAXINT64, G_MININT64}};

    for (WeftEvent event; weft_cursor_next(cursor, &event);) {
        if (weft_event_class_find_field(event.class, WEFT_SCOPE_CONTEXT, "call_chain") != NULL &&
            weft_event_class_find_field(event.class, WEFT_SCOPE_PAYLOAD, "name") == NULL)
            continue;
        sum.n_events++;
        if (!g_str_has_prefix(event.class->name, "metadata:"))
            sum.range = (WeftRange){MIN(sum.range.start_ns, event.time_ns), event.time_ns + 1};
    }
    return sum;
}

static gint64
parse_microseconds(const char *text)
{
    gint64 time_ns = 0;

    assert_true(weft_json_to_scaled(&(WeftJson){.text = text}, 3, &time_ns));
    return time_ns;
}

static void
check_chrome_row(const char *kind, const char *name, const char *facts)
{
    g_autofree char *relative = g_build_filename("public", kind, name, NULL);
    g_autofree char *packed = weft_corpus_dup_path(relative);
    g_autoptr(WeftScratch) scratch = weft_scratch_new();
    g_autofree char *text = NULL;
    char first[32] = "", last[32] = "";

    assert_true(g_spawn_sync(NULL, (char *[]){(char *)"gzip", (char *)"-dcf", packed, NULL}, NULL, G_SPAWN_SEARCH_PATH,
                             NULL, NULL, &text, NULL, NULL, NULL));
    weft_write_text(scratch, "trace", text);

    Sum sum = read_entries(scratch);

    if (strstr(facts, ", ts ") != NULL)
        assert_int_equal(sscanf(strstr(facts, ", ts "), ", ts %31[0-9.] .. %31[0-9.]", first, last), 2);
    if (sum.n_events != find_number(facts, "^(\\d+) entr") - find_number(facts, "none:(\\d+)") ||
        (*first != '\0' &&
         (sum.range.start_ns != parse_microseconds(first) || sum.range.end_ns != parse_microseconds(last) + 1)))
        fail_msg("%s is not: %s", name, facts);
}

static void
check_uftrace_row(const char *kind, const char *name, const char *facts)
{
    g_autofree char *relative = g_build_filename("public", kind, name, NULL);
    g_autofree char *path = weft_corpus_dup_path(relative);
    Sum sum = read_entries(path);

    assert_int_equal(sum.n_events, find_number(facts, "(\\d+) entries") + find_number(facts, "(\\d+) exits") +
                                       find_number(facts, "(\\d+) 16-byte records"));
    if (strstr(facts, " .. ") != NULL) {
        assert_int_equal(sum.range.start_ns, find_number(facts, "(\\d+)\\.(\\d{9}) \\.\\."));
        assert_int_equal(sum.range.end_ns - 1, find_number(facts, "\\.\\. (\\d+)\\.(\\d{9})"));
    }
}

static void
check_folded_row(const char *kind, const char *name, const char *facts)
{
    if (!g_str_has_prefix(name, "folded/"))
        return;

    g_autofree char *relative = g_build_filename("public", kind, name, NULL);
    g_autofree char *path = weft_corpus_dup_path(relative);
    g_autoptr(WeftStore) store = weft_read_trace(path);
    g_autoptr(WeftCursor) cursor = weft_cursor_new(store, 0);
    guint64 total = 0;

    for (WeftEvent event; weft_cursor_next(cursor, &event);) {
        const WeftField *weight = weft_event_class_find_field(event.class, WEFT_SCOPE_CONTEXT, "weight");

        total += weft_value_get_integer(&(WeftValue){weight, event.chunk, event.group, event.row});
    }
    if (weft_store_get_n_events(store) != find_number(facts, "(\\d+) stack") ||
        total != find_number(facts, "total weight (\\d+)") ||
        (*weft_store_get_warnings(store) != NULL) != (strstr(facts, "without a weight") != NULL))
        fail_msg("%s is not: %s", name, facts);
}

static void
check_section(const char *kind, guint n_expected_rows,
              void (*check)(const char *kind, const char *name, const char *facts))
{
    char *path = weft_corpus_dup_path("public/EXPECTED.md");

    if (path == NULL)
        skip();

    g_autofree char *text = NULL;
    g_autofree char *heading = g_strconcat("## ", kind, NULL);
    gboolean is_inside = FALSE;
    guint n_rows = 0;

    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    g_free(path);
    for (char *rest = text, *line; (line = strsep(&rest, "\n")) != NULL;) {
        is_inside = g_str_has_prefix(line, "## ") ? g_str_equal(line, heading) : is_inside;
        if (is_inside && g_str_has_prefix(line, "| `")) {
            g_auto(GStrv) cells = g_strsplit(line + strlen("| `"), "` | ", 2);

            check(kind, cells[0], cells[1]);
            n_rows++;
        }
    }
    assert_true(n_rows >= n_expected_rows);
}

WEFT_TEST(ctf_traces_have_their_expected_facts_and_agree_with_babeltrace_where_it_reads_them)
{
    check_section("ctf", 94, check_row);
}

WEFT_TEST(ctf_2_traces_have_their_expected_facts)
{
    check_section("ctf2", 8, check_row);
}

WEFT_TEST(chrome_traces_uftrace_recordings_and_folded_stacks_have_their_expected_facts)
{
    check_section("chrome-json", 63, check_chrome_row);
    check_section("uftrace", 3, check_uftrace_row);
    check_section("perf", 17, check_folded_row);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ctf_traces_have_their_expected_facts_and_agree_with_babeltrace_where_it_reads_them),
        cmocka_unit_test(ctf_2_traces_have_their_expected_facts),
        cmocka_unit_test(chrome_traces_uftrace_recordings_and_folded_stacks_have_their_expected_facts),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
