#include "reading.h"

#include "event-text.h"

#include <unistd.h>

void
weft_write_file(const char *folder, const char *name, gconstpointer bytes, gsize size)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *parent = g_path_get_dirname(path);

    assert_int_equal(g_mkdir_with_parents(parent, 0700), 0);
    assert_true(
        g_file_set_contents_full(path, size > 0 ? bytes : "", (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}

void
weft_write_text(const char *folder, const char *name, const char *text)
{
    weft_write_file(folder, name, text, strlen(text));
}

GByteArray *
weft_parse_hex(const char *hex)
{
    GByteArray *bytes = g_byte_array_new();

    for (const char *at = hex; *at != '\0'; at++) {
        if (*at == '\'') {
            gsize length = strcspn(at + 1, "'");

            g_byte_array_append(bytes, (const guint8 *)at + 1, (guint)length);
            at += length + 1;
        } else if (*at != ' ') {
            guint8 byte = (guint8)(g_ascii_xdigit_value(at[0]) * 16 + g_ascii_xdigit_value(at[1]));

            g_byte_array_append(bytes, &byte, 1);
            at++;
        }
    }
    return bytes;
}

WeftScratch *
weft_make_trace(const char *metadata, const char *hex)
{
    WeftScratch *folder = weft_scratch_new();
    g_autoptr(GByteArray) stream = weft_parse_hex(hex);

    weft_write_text(folder, "metadata", metadata);
    weft_write_file(folder, "stream", stream->data, stream->len);
    return folder;
}

char *
weft_dup_json(const char *text)
{
    return g_strdelimit(g_strdelimit(g_strdup(text), "'", '"'), "|", '\x1e');
}

GPtrArray *
weft_find_sources(const char *path)
{
    g_autoptr(GError) error = NULL;
    GPtrArray *sources = weft_sources_find((const char *[]){path, NULL}, &error);

    g_assert_no_error(error);
    return sources;
}

WeftStore *
weft_read_source(const WeftSource *source, WeftReadOptions options, GError **error)
{
    if (source->error != NULL) {
        g_propagate_error(error, g_error_copy(source->error));
        return NULL;
    }

    int fd = weft_scratch_open_file();
    g_autoptr(WeftBlockWriter) out = weft_block_writer_new(fd, "store");
    gboolean is_read = weft_source_read(source, &options, out, error) && weft_block_writer_seal(out, error);
    g_autoptr(WeftBlockFile) file =
        is_read ? weft_block_file_extend(NULL, fd, weft_block_writer_get_size(out), error) : NULL;

    close(fd);
    return file != NULL ? weft_store_new(file, NULL, error) : NULL;
}

static WeftStore *
read_only_trace(const char *path, GError **error)
{
    g_autoptr(GPtrArray) sources = weft_sources_find((const char *[]){path, NULL}, error);

    if (sources == NULL)
        return NULL;
    assert_int_equal(sources->len, 1);
    return weft_read_source(sources->pdata[0], (WeftReadOptions){0}, error);
}

WeftStore *
weft_read_trace(const char *path)
{
    g_autoptr(GError) error = NULL;
    WeftStore *store = read_only_trace(path, &error);

    g_assert_no_error(error);
    return store;
}

static char *
dup_without_folders(const char *message)
{
    g_autoptr(GRegex) folders = g_regex_new("/[^ ]*/", 0, 0, NULL);

    return g_regex_replace_literal(folders, message, -1, 0, "", 0, NULL);
}

static void
append_event(GString *out, const WeftEvent *event)
{
    g_string_append_printf(out, "%" G_GINT64_FORMAT, event->time_ns);
    if (event->cpu != WEFT_NO_CPU)
        g_string_append_printf(out, "@%d", event->cpu);
    g_string_append_printf(out, " %s ", event->class->name);
    weft_event_append_text(event, out, 0);
    g_string_append_c(out, '\n');
}

char *
weft_dup_store_text(const WeftStore *store)
{
    g_autoptr(WeftCursor) cursor = weft_cursor_new(store, 0);
    GString *out = g_string_new(NULL);

    for (WeftEvent event; weft_cursor_next(cursor, &event);)
        append_event(out, &event);
    for (const char *const *warning = weft_store_get_warnings(store); *warning != NULL; warning++) {
        g_autofree char *text = dup_without_folders(*warning);

        g_string_append_printf(out, "! %s\n", text);
    }
    return g_string_free(out, FALSE);
}

char *
weft_dup_trace_text(const char *path)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(WeftStore) store = read_only_trace(path, &error);

    return store != NULL ? weft_dup_store_text(store) : dup_without_folders(error->message);
}

void
weft_assert_trace_text(const char *path, const char *expected)
{
    g_autofree char *text = weft_dup_trace_text(path);

    assert_string_equal(text, expected);
}

void
weft_assert_decodes(const char *metadata, const char *hex, const char *expected)
{
    g_autoptr(WeftScratch) folder = weft_make_trace(metadata, hex);

    weft_assert_trace_text(folder, expected);
}

void
weft_assert_refused(const char *metadata, const char *cause)
{
    g_autoptr(WeftScratch) folder = weft_make_trace(metadata, "");
    g_autofree char *text = weft_dup_trace_text(folder);

    if (!g_str_has_prefix(text, "metadata:") || !g_str_has_suffix(text, cause))
        fail_msg("\"%s\" is not about the metadata, or does not end in \"%s\"", text, cause);
}

GArray *
weft_dup_counted_losses(const WeftStore *store)
{
    GArray *counted = g_array_sized_new(FALSE, FALSE, sizeof(WeftLoss), 1);
    guint n_losses;
    const WeftLoss *losses = weft_store_get_losses(store, &n_losses);

    for (guint i = 0; i < n_losses; i++) {
        if (losses[i].n_events > 0 || losses[i].n_packets > 0)
            g_array_append_val(counted, losses[i]);
    }
    return counted;
}

void
weft_assert_same_events(const WeftStore *a, const WeftStore *b)
{
    g_autoptr(WeftCursor) cursor_a = weft_cursor_new(a, 0);
    g_autoptr(WeftCursor) cursor_b = weft_cursor_new(b, 0);
    g_autoptr(GString) text_a = g_string_new(NULL);
    g_autoptr(GString) text_b = g_string_new(NULL);
    g_autoptr(GArray) losses_a = weft_dup_counted_losses(a);
    g_autoptr(GArray) losses_b = weft_dup_counted_losses(b);

    assert_int_equal(weft_store_get_n_events(a), weft_store_get_n_events(b));
    for (WeftEvent event_a, event_b; weft_cursor_next(cursor_a, &event_a) && weft_cursor_next(cursor_b, &event_b);) {
        append_event(g_string_truncate(text_a, 0), &event_a);
        append_event(g_string_truncate(text_b, 0), &event_b);
        assert_string_equal(text_a->str, text_b->str);
    }
    assert_int_equal(losses_a->len, losses_b->len);
    assert_memory_equal(losses_a->data, losses_b->data, losses_a->len * sizeof(WeftLoss));
}

WeftLoss
weft_sum_losses(const WeftStore *store)
{
    guint n_losses;
    const WeftLoss *losses = weft_store_get_losses(store, &n_losses);
    WeftLoss sum = {0};

    for (guint i = 0; i < n_losses; i++) {
        sum.n_events += losses[i].n_events;
        sum.n_packets += losses[i].is_damage ? 0 : losses[i].n_packets;
    }
    return sum;
}
