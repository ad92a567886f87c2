/* The streams of a real session, with their metadata rewritten as CTF 2. */
#include "ctf-metadata.h"
#include "lttng-ctf2.h"
#include "programs.h"
#include "reading.h"
#include "samples.h"

#include <unistd.h>

#define PACKET_SIZE 4096
#define HEADER_SIZE 44

static void
cut_into_packets(GString *text)
{
    g_autoptr(GString) packets = g_string_new(NULL);

    for (gsize at = 0; at < text->len; at += PACKET_SIZE - HEADER_SIZE) {
        guint32 size = (guint32)MIN(text->len - at, PACKET_SIZE - HEADER_SIZE);
        guint32 packet[PACKET_SIZE / 4] = {0x75d11d57, [6] = (HEADER_SIZE + size) * 8,
                                           PACKET_SIZE * 8, [10] = HEADER_SIZE * 8};

        ((guint8 *)packet)[35] = 2;
        memcpy(packet + HEADER_SIZE / 4, text->str + at, size);
        g_string_append_len(packets, (const char *)packet, sizeof packet);
    }
    g_string_append_len(g_string_truncate(text, 0), packets->str, (gssize)packets->len);
}

/* The kernel's metadata goes in packets, and the other stays plain. */
static WeftScratch *
rewrite(const GPtrArray *sources)
{
    WeftScratch *folder = weft_scratch_new();

    for (guint i = 0; i < sources->len; i++) {
        const WeftSource *source = sources->pdata[i];
        g_autofree char *trace = g_build_filename(folder, source->is_kernel ? "kernel" : "ust", NULL);
        g_autoptr(WeftCtfSchema) schema = weft_ctf_metadata_load(source->files[0], NULL);
        g_autoptr(GString) metadata = weft_write_lttng_ctf2(schema);

        if (source->is_kernel)
            cut_into_packets(metadata);
        weft_write_file(trace, "metadata", metadata->str, metadata->len);
        for (GStrv file = source->files + 1; *file != NULL; file++) {
            g_autofree char *link = g_build_filename(trace, strrchr(*file, '/'), NULL);

            assert_int_equal(symlink(*file, link), 0);
        }
    }
    return folder;
}

WEFT_TEST(the_events_and_the_host_are_the_same)
{
    g_autofree char *path = weft_sample_dup_path("tour/tour");
    g_autoptr(GPtrArray) old_sources = weft_find_sources(path);
    g_autoptr(WeftScratch) folder = rewrite(old_sources);
    g_autoptr(GPtrArray) new_sources = weft_find_sources(folder);

    assert_int_equal(new_sources->len, 2);
    for (guint i = 0; i < new_sources->len; i++) {
        const WeftSource *old_source = old_sources->pdata[i];
        const WeftSource *new_source = new_sources->pdata[i];
        g_autoptr(WeftStore) old = weft_read_source(old_source, (WeftReadOptions){0}, NULL);
        g_autoptr(WeftStore) new = weft_read_source(new_source, (WeftReadOptions){0}, NULL);

        assert_non_null(new);
        assert_string_equal(weft_store_get_info(new)->format, "ctf-2");
        assert_string_equal(new_source->host_id, old_source->host_id);
        assert_null(weft_store_get_warnings(new)[0]);
        weft_assert_same_events(old, new);
    }
}

static char *
dup_output(const char *command, const char *name, const char *trace)
{
    g_autoptr(WeftScratch) cache = weft_scratch_new();
    g_autofree char *weft = weft_programs_dup_command(NULL);
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "WEFT_CACHE_DIR", cache, TRUE);
    const char *argv[] = {weft, command, name, trace, "--format", "csv", NULL};
    char *output = NULL;
    int status = -1;

    assert_true(g_spawn_sync(NULL, (char **)argv, environment, 0, NULL, NULL, &output, NULL, &status, NULL));
    assert_int_equal(status, 0);
    return output;
}

WEFT_TEST(the_kernel_results_are_the_same)
{
    static const char *const commands[][2] = {{"table", "threads"}, {"table", "cpus"}, {"states", "kernel"}};
    g_autofree char *path = weft_sample_dup_path("tour/tour");
    g_autoptr(GPtrArray) sources = weft_find_sources(path);
    g_autoptr(WeftScratch) folder = rewrite(sources);

    for (guint i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_autofree char *old = dup_output(commands[i][0], commands[i][1], path);
        g_autofree char *new = dup_output(commands[i][0], commands[i][1], folder);

        assert_true(strlen(old) > 150);
        assert_string_equal(old, new);
    }
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_events_and_the_host_are_the_same),
        cmocka_unit_test(the_kernel_results_are_the_same),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
