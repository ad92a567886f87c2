/* One step past each limit of docs/limits.md, `weft` says which it is, within a cap on memory and on processor time.
 * Those of CTF, XML and filters have their own tests. */
#include "dat-writer.h"
#include "reading.h"
#include "running.h"

#include <zstd.h>

#define CAP_MIB "768"
#define CAP_S "20"

/* The sanitizers reserve terabytes, so they have to keep the cap themselves. */
#ifdef __SANITIZE_ADDRESS__
#define CAP_MEMORY                                                                                                     \
    "export ASAN_OPTIONS=handle_sigill=1:quarantine_size_mb=16:hard_rss_limit_mb=" CAP_MIB                             \
    ":max_allocation_size_mb=" CAP_MIB
#elif defined __SANITIZE_THREAD__
#define CAP_MEMORY "export TSAN_OPTIONS=\"$TSAN_OPTIONS:max_allocation_size_mb=" CAP_MIB "\""
#else
#define CAP_MEMORY "ulimit -d $((" CAP_MIB " * 1024))"
#endif

/* `repeat N TEXT` repeats a text, and `count N FORMAT` numbers it. */
#define TOOLS "repeat() { yes \"$2\" | head -n $1 | tr -d '\\n'; }; count() { seq -s '' -f \"$2\" $1 | tr -d '\\n'; }"

/* @recipe makes the files. With @status 0, what is within the limit is still read. */
static void
expect(const char *recipe, const char *arguments, int status, const char *part)
{
    g_autoptr(Outcome) outcome =
        run(TOOLS "; %s; " CAP_MEMORY "; ulimit -t " CAP_S "; $WEFT %s >output", recipe, arguments);

    expect_part(outcome->err, part);
    assert_null(strstr(outcome->err, "the import"));
    assert_int_equal(outcome->status, status);
}

WEFT_TEST(json_that_is_too_deep_or_too_large_is_named)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    expect("(printf '[{\"ph\":\"i\",\"ts\":1,\"args\":'; repeat 1000000 '[') >a", "info a", 1,
           "a: line 1, column 281: values are nested more than 256 deep");
    expect("(printf '[{\"ph\":\"i\",\"ts\":1,\"args\":['; repeat 4200000 0,; echo ']}]') >b", "info b", 1,
           "a value has more than 4 million parts");
    expect("(printf '{\"ts\":1.5'; count 5000 ',\"c%g\":1'; echo '}') >c", "info c", 0,
           "c: line 1: it has more than 4,096 values; the rest are left out");
}

WEFT_TEST(text_that_is_too_long_is_cut_with_a_warning)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autoptr(Outcome) outcome = NULL;

    expect("(printf 'ts=1.5 event='; repeat 300 e; printf ' text='; head -c 17000000 /dev/zero | tr '\\0' x) >a",
           "info a", 0, "a: line 1: longer than 16 MiB, and cut there");
    outcome = run("$WEFT info a");
    expect_part(outcome->err, "a: values longer than 1 MiB are cut there");
    expect_part(outcome->err, "a: names of events and fields are cut after 250 bytes");
    expect("(count 5000 'c%g,'; echo; repeat 5000 1,; echo) >b", "info b", 1, "has at most 4,096 columns");
    expect("repeat 500000 '<!-- a -->' >parser; echo '1 go' >c", "info c --set parser=parser", 1,
           "a custom parser must be smaller than 4 MiB");
}

/* At a million steps for each line, it would take minutes. */
WEFT_TEST(a_pattern_that_runs_away_on_every_line_still_ends)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    expect("(echo '1.5 ab'; yes \"2.5 $(repeat 40 a)cb\" | head -n 20000) >a",
           "info a --set 'pattern=^(?<time>\\S+) (a|aa)+b'", 0, "and 19995 more: the pattern takes too many steps");
}

WEFT_TEST(archives_are_bounded_in_size_and_in_depth)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    expect("yes | head -c 50000000 | zstd -q >part; for i in $(seq 200); do cat part; done >a.zst; "
           "export WEFT_CACHE_LIMIT=20M",
           "info a.zst", 1, "a.zst unpacks to more than the 20.0");
    expect("mkdir b && (cd b && echo 'a;b 1' >0 && for i in 1 2 3 4 5; do tar --remove-files -cf $i $((i - 1)); done)",
           "info b", 1, "is inside 3 other archives");
    expect("true", "info b/5/4/3/2/1", 1, "nested more than 4 deep");
}

static GByteArray *
make_dat(const char *command_lines)
{
    g_autoptr(WeftDatWriter) writer = weft_dat_writer_new((WeftDatLayout){7, FALSE, 8, "zstd"});

    weft_dat_writer_declare(writer, "test/tick", "int n", "\"n=%d\", REC->n");
    weft_dat_writer_record(writer, 0, 1000, 1, "tick", "1");
    return weft_dat_writer_finish(writer, "", "", command_lines);
}

/* Each compressed part follows its two sizes. Makes the one at @magic claim @size. */
static void
write_claim(const char *name, GByteArray *bytes, guint8 *magic, guint32 size)
{
    guint32 little = GUINT32_TO_LE(size);

    memcpy(magic - sizeof little, &little, sizeof little);
    weft_write_file(".", name, bytes->data, bytes->len);
}

WEFT_TEST(a_small_trace_dat_cannot_claim_much_memory)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autofree char *lines = g_strnfill(3000000, '\n');
    g_autoptr(GByteArray) listy = make_dat(lines);
    g_autoptr(GByteArray) header = make_dat("");

    weft_write_file(".", "a", listy->data, listy->len);
    expect("true", "info a", 1, "more than 2 million lines");
    write_claim("b", header, memmem(header->data, header->len, "\x28\xb5\x2f\xfd", 4), 200u << 20);
    expect("true", "info b", 1, "the file's header is larger than 128 MiB");
}

static void
put(GByteArray *bytes, guint64 number, guint size)
{
    number = GUINT64_TO_LE(number);
    g_byte_array_append(bytes, (const guint8 *)&number, size);
}

/* 1,000 CPUs share one chunk of 60 MiB, which would be 60 GiB if each held it. */
WEFT_TEST(the_cpus_of_a_trace_dat_share_one_budget)
{
    static const char start[] = "\x17\x08\x44tracing7\0\0\x08\0\x10\0\0zstd\0";
    const guint n_cpus = 1000, chunk_size = 60u << 20, data_place = sizeof start + 8;
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autoptr(GByteArray) bytes = g_byte_array_append(g_byte_array_new(), (const guint8 *)start, sizeof start);
    g_autofree guint8 *chunk = g_malloc0(chunk_size);
    guint8 packed[8192];

    /* A page with one record, so that its ring keeps the chunk. */
    chunk[8] = 8;
    chunk[16] = 1;

    guint packed_size = (guint)ZSTD_compress(packed, sizeof packed, chunk, chunk_size, 1);
    const guint64 numbers[][2] =
        {
            {data_place + 28 + packed_size, 8}, /* where the options are */
            {3, 2},
            {1, 2},
            {0, 4},
            {0, 8},
            {1, 4},
            {packed_size, 4},
            {chunk_size, 4}, /* compressed data, one chunk */
        },
                  options[][2] = {
                      {0, 4},
                      {0, 4},
                      {6 + 18 + 20 * n_cpus + 14, 8}, /* their section */
                      {3, 2},
                      {18 + 20 * n_cpus, 4},
                      {data_place, 8},
                      {0, 2},
                      {4096, 4},
                      {n_cpus, 4}, /* a buffer with no name or clock */
                  };

    for (guint i = 0; i < G_N_ELEMENTS(numbers); i++)
        put(bytes, numbers[i][0], (guint)numbers[i][1]);
    g_byte_array_append(bytes, packed, packed_size);
    for (guint i = 0; i < G_N_ELEMENTS(options); i++)
        put(bytes, options[i][0], (guint)options[i][1]);
    for (guint cpu = 0; cpu < n_cpus; cpu++) {
        put(bytes, cpu, 4);
        put(bytes, data_place + 16, 8);
        put(bytes, packed_size, 8);
    }
    put(bytes, 8 << 16, 6);
    put(bytes, 0, 8);
    weft_write_file(".", "a", bytes->data, bytes->len);
    expect("true", "info a", 0, "a compressed chunk is larger than its CPU's share of memory");
}

WEFT_TEST(the_users_own_files_are_bounded)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    expect("truncate -s 1T a.weft", "info a.weft", 1, "a workspace is a plain file of at most 16 MiB");
    expect("truncate -s 1T a.xml", "check a.xml 2>&1 | tee /dev/stderr", 0, "4 MiB");
}

WEFT_TEST(stacks_that_are_too_deep_lose_only_their_innermost_calls)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    expect("(echo [; count 5000 '{\"ph\":\"B\",\"ts\":%g,\"pid\":1,\"tid\":1,\"name\":\"f\"},') >a",
           "table functions a", 0, "some slices (904) are left out");
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(json_that_is_too_deep_or_too_large_is_named),
        cmocka_unit_test(text_that_is_too_long_is_cut_with_a_warning),
        cmocka_unit_test(a_pattern_that_runs_away_on_every_line_still_ends),
        cmocka_unit_test(archives_are_bounded_in_size_and_in_depth),
        cmocka_unit_test(a_small_trace_dat_cannot_claim_much_memory),
        cmocka_unit_test(the_cpus_of_a_trace_dat_share_one_budget),
        cmocka_unit_test(the_users_own_files_are_bounded),
        cmocka_unit_test(stacks_that_are_too_deep_lose_only_their_innermost_calls),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
