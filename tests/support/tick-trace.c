#include "tick-trace.h"

#include <errno.h>
#include <unistd.h>

#define TICKS_PER_PACKET 8192

static char *
dup_metadata(const WeftTickTrace *self)
{
    GString *text = g_string_new("/* CTF 1.8 */\n"
                                 "typealias integer { size = 64; align = 8; } := u64;\n"
                                 "trace { major = 1; minor = 8; byte_order = le; };\n");

    g_string_append_printf(text, "env { domain = \"%s\"; tracer_name = \"%s\";", self->is_kernel ? "kernel" : "ust",
                           self->is_kernel ? "lttng-modules" : "lttng-ust");
    if (self->host != NULL)
        g_string_append_printf(text, " hostname = \"%s\";", self->host);
    g_string_append_printf(text, " };\nclock { name = \"monotonic\"; offset = %" G_GINT64_FORMAT ";", self->offset_ns);
    if (self->boot_id != NULL)
        g_string_append_printf(text, " uuid = \"%s\";", self->boot_id);
    g_string_append(text, " };\n"
                          "typealias integer { size = 64; align = 8; map = clock.monotonic.value; } := time;\n"
                          "stream {\n"
                          "    packet.context := struct {\n"
                          "        time timestamp_begin; time timestamp_end; u64 content_size; u64 packet_size;\n"
                          "    };\n"
                          "    event.header := struct { time timestamp; };\n"
                          "};\n"
                          "event { name = \"tick\"; fields := struct { u64 n; }; };\n");
    return g_string_free(text, FALSE);
}

static void
write_file(const char *folder, const char *name, const char *data, gssize size)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(GError) error = NULL;

    /* Without flags it neither syncs nor truncates. */
    if (truncate(path, 0) != 0)
        g_assert_cmpint(errno, ==, ENOENT);
    g_file_set_contents_full(path, data, size, G_FILE_SET_CONTENTS_NONE, 0644, &error);
    g_assert_no_error(error);
}

char *
weft_tick_trace_write(const WeftTickTrace *self, const char *parent, const char *name)
{
    char *folder = g_build_filename(parent, name, NULL);
    g_autofree char *metadata = dup_metadata(self);
    g_autofree guint64 *words =
        g_new(guint64, 2 * (gsize)self->n_ticks + 4 * ((gsize)self->n_ticks / TICKS_PER_PACKET + 1));
    guint64 *next = words;

    for (guint64 n = 0; n < self->n_ticks; n++) {
        guint64 time_ns = self->start_ns + n * self->step_ns;

        if (n % TICKS_PER_PACKET == 0) {
            guint64 n_here = MIN(TICKS_PER_PACKET, self->n_ticks - n);

            *next++ = GUINT64_TO_LE(time_ns);
            *next++ = GUINT64_TO_LE(time_ns + (n_here - 1) * self->step_ns);
            *next++ = GUINT64_TO_LE(64 * (4 + 2 * n_here));
            *next++ = GUINT64_TO_LE(64 * (4 + 2 * n_here));
        }
        *next++ = GUINT64_TO_LE(time_ns);
        *next++ = GUINT64_TO_LE(n);
    }
    g_mkdir_with_parents(folder, 0755);
    write_file(folder, "metadata", metadata, -1);
    write_file(folder, "stream", (const char *)words, (next - words) * (gssize)sizeof *words);
    return folder;
}
