#include "uftrace-reader.h"

#include "uftrace-records.h"
#include "units.h"

#define MAGIC "Ftrace!"
#define MAX_INFO_SIZE 65536
#define BIG_ENDIAN_MARK 2
#define HAS_RELATIVE_SYMBOLS (1u << 5)

/* The file "info": a header, and then lines of text. */
typedef struct {
    char magic[8];
    guint32 version;
    guint16 header_size;
    guint8 byte_order;
    guint8 word_size;
    guint8 features[8];
    guint8 unused[16];
    char text[MAX_INFO_SIZE + 1];
} Info;

static Info *
info_new(const char *path)
{
    Info *self = g_new0(Info, 1);

    weft_reader_peek(path, self, sizeof *self - 8);
    return self;
}

/* The rest of the line that starts with @key, or NULL. */
static char *
info_dup(const Info *self, const char *key)
{
    for (const char *at = self->text; *at != '\0'; at += strcspn(at, "\n"), at += *at != '\0') {
        if (g_str_has_prefix(at, key))
            return g_strchomp(g_strndup(at + strlen(key), strcspn(at + strlen(key), "\n")));
    }
    return NULL;
}

/* 0 unless @name is that of a thread's records. */
static gint32
parse_tid(const char *name)
{
    char *end = NULL;
    guint64 tid = g_ascii_isdigit(*name) ? g_ascii_strtoull(name, &end, 10) : 0;

    return tid != 0 && tid <= G_MAXINT32 && g_str_equal(end, ".dat") ? (gint32)tid : 0;
}

static WeftSource *
source_new(const WeftFolder *folder, const char *info_path, const Info *info)
{
    g_autoptr(GStrvBuilder) files = g_strv_builder_new();
    WeftSource *self = g_new0(WeftSource, 1);
    char *host = info_dup(info, "osinfo:hostname=");

    g_strv_builder_add(files, info_path);
    for (guint i = 0; i < folder->file_names->len; i++) {
        const char *name = folder->file_names->pdata[i];
        g_autofree char *path = g_build_filename(folder->path, name, NULL);

        if (g_str_has_suffix(name, ".dat") || g_str_has_suffix(name, ".sym") || g_str_has_suffix(name, ".map") ||
            g_str_equal(name, "task.txt"))
            g_strv_builder_add(files, path);
    }
    *self = (WeftSource){&weft_uftrace_reader, g_strdup(folder->path), g_strv_builder_end(files),
                         host != NULL ? host : g_strdup("")};
    return self;
}

static void
find_traces(const GPtrArray *folders, GPtrArray *sources)
{
    for (guint i = 0; i < folders->len; i++) {
        const WeftFolder *folder = folders->pdata[i];

        if (!g_ptr_array_find_with_equal_func(folder->file_names, "info", g_str_equal, NULL))
            continue;

        g_autofree char *path = g_build_filename(folder->path, "info", NULL);
        g_autofree Info *info = info_new(path);

        if (memcmp(info->magic, MAGIC, sizeof MAGIC) == 0)
            g_ptr_array_add(sources, source_new(folder, path, info));
    }
}

/* Returns what is to be added to its times. */
static gint64
describe(const Info *info, WeftEventSink *sink)
{
    g_autofree char *host = info_dup(info, "osinfo:hostname=");
    g_autofree char *command = info_dup(info, "cmdline:");
    g_autofree char *offset = info_dup(info, "utc_offset:");
    WeftTraceClock *clock = weft_event_sink_edit_clock(sink);
    gint64 offset_s = 0;

    if (host != NULL)
        weft_event_sink_set_host(sink, host);
    if (command != NULL)
        weft_event_sink_set_environment(sink, "command", command);
    clock->kind = WEFT_CLOCK_KIND_MONOTONIC;
    if (offset == NULL || !g_ascii_string_to_signed(offset, 10, 1, WEFT_MAX_TIME_NS / WEFT_NS_PER_S, &offset_s, NULL))
        return 0;
    clock->kind = WEFT_CLOCK_KIND_WALL;
    weft_trace_clock_relate(clock, offset_s * WEFT_NS_PER_S, WEFT_CLOCK_KIND_MONOTONIC, 0);
    return offset_s * WEFT_NS_PER_S;
}

static gboolean
read_trace(const WeftSource *source, const WeftReadOptions *options, G_GNUC_UNUSED const char *note,
           WeftBlockWriter *out, GError **error)
{
    g_autoptr(WeftEventSink) sink = weft_event_sink_new(options, out);
    g_autofree Info *info = info_new(source->files[0]);
    g_autofree char *folder = g_path_get_dirname(source->files[0]);
    gboolean is_big_endian = info->byte_order == BIG_ENDIAN_MARK;
    g_autoptr(WeftUftraceNames) names =
        weft_uftrace_names_new(folder, (info->features[is_big_endian ? 7 : 0] & HAS_RELATIVE_SYMBOLS) != 0, sink);
    g_autoptr(WeftUftraceRecords) records = weft_uftrace_records_new(sink, names, is_big_endian, describe(info, sink));
    guint n_files = g_strv_length(source->files);
    gboolean has_kernel = FALSE;

    for (guint i = 1; i < n_files; i++) {
        g_autofree char *name = g_path_get_basename(source->files[i]);
        g_autoptr(GError) cause = NULL;
        g_autoptr(WeftInputFile) file = parse_tid(name) != 0 ? weft_input_file_open(source->files[i], &cause) : NULL;

        if (file != NULL)
            weft_uftrace_records_write(records, file, parse_tid(name));
        if (cause != NULL)
            weft_event_sink_warn(sink, "%s", cause->message);
        has_kernel |= g_str_has_prefix(name, "kernel-cpu");
        weft_event_sink_report_progress(sink, (double)i / n_files);
    }
    if (has_kernel)
        weft_event_sink_warn(sink, _("%s: the calls in the kernel are left out"), source->path);
    return weft_event_sink_finish(sink, "uftrace", error);
}

const WeftReader weft_uftrace_reader = {"uftrace", find_traces, read_trace};
