#include "jvm-reader.h"

#include "input-file.h"
#include "jvm-clock.h"
#include "jvm-import.h"
#include "jvm-message.h"
#include "units.h"

/* How much is looked at, from each end of a file. */
#define SAMPLE_SIZE (64u << 10)

/* How far the times of two files of one log may overlap. */
#define MAX_OVERLAP_NS (WEFT_NS_PER_S / 10)

/* What tells one run of a JVM from another. */
typedef struct {
    gint64 time_ns;
    gint64 uptime_ns;
    gint64 pid;
} Stamp;

typedef struct {
    char *path;
    char *stem; /* "gc.log" of "gc.log.3" */
    char *host;
    WeftJvmClock clock;
    Stamp first;
    Stamp last;
    gboolean starts_run;
    gboolean is_relative;
    gboolean is_plausible; /* more than its times says that a JVM wrote it */
    gboolean is_clear;     /* no other kind of file looks so */
    const char *complaint; /* it is a JVM's log that cannot be read */
} Part;

static void
part_clear(gpointer data)
{
    Part *part = data;

    g_free(part->path);
    g_free(part->stem);
    g_free(part->host);
}

static Stamp
stamp_of(WeftJvmClock clock, const WeftJvmLine *line)
{
    return (Stamp){weft_jvm_clock_read(clock, line), line->uptime_ns,
                   line->ids[1] != WEFT_JVM_ABSENT ? line->ids[0] : WEFT_JVM_ABSENT};
}

/* Other programs write "[time][info][topic]" too. */
static gboolean
is_from_jvm(const WeftJvmLine *line)
{
    static const char *const tags[] = {"gc", "safepoint", "jit,compilation", "os,thread", "class,load", NULL};
    WeftJvmEvent event;

    weft_jvm_message_parse(&(WeftJvmMemory){0}, line, &event);
    return event.type != WEFT_JVM_MESSAGE || weft_jvm_event_has(&event, WEFT_JVM_GC_ID) ||
           weft_jvm_line_get_collector(line).start != NULL ||
           (line->level.start != NULL &&
            (weft_jvm_text_is_one_of(line->tags, tags) || weft_jvm_text_starts_with(line->tags, "gc,")));
}

static void
note_first(Part *part, const WeftJvmLine *line)
{
    part->clock = weft_jvm_clock_choose(line);
    part->first = part->last = stamp_of(part->clock, line);
    part->host = g_strndup(line->host.start, weft_jvm_text_length(line->host));
    part->is_relative = part->clock != WEFT_JVM_CLOCK_MONOTONIC && line->wall_ns == WEFT_JVM_ABSENT;
}

static WeftLineReader *
open_sample(const guint8 *bytes, gsize size)
{
    return weft_line_reader_new(weft_text_input_new_for_bytes("", bytes, size), NULL);
}

static gboolean
read_head(Part *part, const guint8 *bytes, gsize size)
{
    g_autoptr(WeftLineReader) lines = open_sample(bytes, size);
    guint n_lines = 0, n_timed = 0, n_telling = 0, n_untimed = 0, n_old = 0;
    WeftJvmText text;
    WeftJvmLine line;

    for (WeftLine raw; weft_jvm_text_read_line(lines, &raw, &text); n_lines++) {
        gboolean is_decorated = weft_jvm_line_parse(&line, text);

        if (!weft_jvm_line_has_time(&line)) {
            n_untimed += (is_decorated || weft_jvm_text_starts_with(text, "GC(")) && is_from_jvm(&line);
            n_old += weft_jvm_text_take_through(&text, ": [GC", NULL) || weft_jvm_text_starts_with(text, "[GC ");
            continue;
        }
        if (n_timed++ == 0)
            note_first(part, &line);
        n_telling += is_from_jvm(&line) ? 1 : 0;
        part->starts_run |= weft_jvm_line_get_collector(&line).start != NULL;
        part->is_plausible |= line.level.start != NULL && line.tags.start != NULL;
    }
    part->is_plausible |= n_telling > 0;
    part->is_clear = n_telling > 0 && 2 * n_timed > n_lines;
    if (!part->is_plausible && n_untimed > 0)
        part->complaint = _("this JVM log has no times; add the decorators utctime and timenanos to -Xlog");
    else if (!part->is_plausible && n_old > 0)
        part->complaint = _("this is a GC log of Java 8 or older; Weft reads those that -Xlog writes since Java 9");
    part->is_plausible |= part->complaint != NULL;
    return part->is_plausible || n_timed > 0;
}

static void
read_tail(Part *part, const guint8 *bytes, gsize size)
{
    g_autoptr(WeftLineReader) lines = open_sample(bytes, size);
    WeftJvmText text;
    WeftJvmLine line;

    for (WeftLine raw; weft_jvm_text_read_line(lines, &raw, &text);) {
        if (weft_jvm_line_parse(&line, text) && weft_jvm_clock_read(part->clock, &line) != WEFT_JVM_ABSENT)
            part->last = stamp_of(part->clock, &line);
    }
}

static char *
dup_stem(const char *path)
{
    const char *dot = strrchr(path, '.');

    if (dot != NULL && dot[1] != '\0' && strspn(dot + 1, "0123456789") == strlen(dot + 1))
        return g_strndup(path, (gsize)(dot - path));
    return g_strdup(path);
}

static void
probe(const char *path, GArray *parts)
{
    g_autoptr(WeftInputFile) file = weft_input_file_open(path, NULL);

    if (file == NULL)
        return;

    const guint8 *start = file->data, *end = start + file->size;
    Part part = {0};

    /* logrotate's copytruncate leaves a hole where the old lines were. */
    while (start < end && *start == '\0' && end[-1] == '\n')
        start++;

    gsize sample_size = MIN((gsize)(end - start), SAMPLE_SIZE);

    if (memmem(start, MIN(sample_size, 64), "\0\0", 2) != NULL || !read_head(&part, start, sample_size)) {
        part_clear(&part);
        return;
    }
    read_tail(&part, end - sample_size, sample_size);
    part.path = g_strdup(path);
    part.stem = dup_stem(path);
    g_array_append_val(parts, part);
}

static int
compare_parts(gconstpointer a, gconstpointer b)
{
    const Part *left = a;
    const Part *right = b;
    int order = strcmp(left->stem, right->stem);

    return order != 0 ? order : WEFT_COMPARE(left->first.time_ns, right->first.time_ns);
}

/* With no other uptime beside it, uptimenanos passes for timenanos in a file that starts late. */
static gboolean
has_same_clock(const Part *earlier, const Part *later)
{
    return earlier->clock == later->clock ||
           (earlier->clock == WEFT_JVM_CLOCK_UPTIME_NANOS && later->clock == WEFT_JVM_CLOCK_MONOTONIC &&
            later->first.uptime_ns == WEFT_JVM_ABSENT);
}

/* A JVM that starts renames the last one's log as it does its own full ones, and the numbers wrap around. So only
 * the content says which files are one log, and in what order. */
static gboolean
continues(const Part *earlier, const Part *later)
{
    return g_str_equal(earlier->stem, later->stem) && earlier->complaint == NULL && later->complaint == NULL &&
           !later->starts_run && has_same_clock(earlier, later) && earlier->last.pid == later->first.pid &&
           later->first.time_ns >= earlier->last.time_ns - MAX_OVERLAP_NS &&
           later->first.time_ns >= earlier->first.time_ns + (earlier->last.time_ns - earlier->first.time_ns) / 2 &&
           later->first.uptime_ns >= earlier->last.uptime_ns - MAX_OVERLAP_NS;
}

/* Adds @part to the log that ends nearest before it, or starts a log. */
static void
join(GPtrArray *logs, Part *part)
{
    GPtrArray *best = NULL;

    for (guint i = 0; i < logs->len; i++) {
        GPtrArray *log = logs->pdata[i];
        const Part *last = log->pdata[log->len - 1];

        if (continues(last, part) &&
            (best == NULL || last->last.time_ns > ((Part *)best->pdata[best->len - 1])->last.time_ns))
            best = log;
    }
    if (best == NULL) {
        best = g_ptr_array_new();
        g_ptr_array_add(logs, best);
    }
    g_ptr_array_add(best, part);
}

static gboolean
is_plausible(const GPtrArray *log)
{
    for (guint i = 0; i < log->len; i++) {
        if (((const Part *)log->pdata[i])->is_plausible)
            return TRUE;
    }
    return FALSE;
}

static WeftSource *
source_new(const GPtrArray *log)
{
    const Part *oldest = log->pdata[0], *newest = log->pdata[log->len - 1];
    WeftSource *source = g_new(WeftSource, 1);

    *source = (WeftSource){&weft_jvm_log_reader,
                           g_strdup(newest->path),
                           g_new0(char *, log->len + 1),
                           g_strdup(newest->host != NULL ? newest->host : ""),
                           .is_log = TRUE,
                           .is_relative = oldest->is_relative,
                           .must_be_named = TRUE};
    for (guint i = 0; i < log->len; i++) {
        const Part *part = log->pdata[i];

        source->files[i] = g_strdup(part->path);
        source->must_be_named &= !part->is_clear;
    }
    if (newest->complaint != NULL)
        weft_reader_fail(&source->error, "%s: %s", newest->path, newest->complaint);
    return source;
}

static void
find_in_folder(const WeftFolder *folder, GPtrArray *sources)
{
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(Part));
    g_autoptr(GPtrArray) logs = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);

    g_array_set_clear_func(parts, part_clear);
    for (guint i = 0; i < folder->file_names->len; i++) {
        g_autofree char *path = g_build_filename(folder->path, folder->file_names->pdata[i], NULL);

        if (!g_str_has_suffix(path, ".idx"))
            probe(path, parts);
    }
    g_array_sort(parts, compare_parts);
    for (guint i = 0; i < parts->len; i++)
        join(logs, &g_array_index(parts, Part, i));
    for (guint i = 0; i < logs->len; i++) {
        if (is_plausible(logs->pdata[i]))
            g_ptr_array_add(sources, source_new(logs->pdata[i]));
    }
}

/* The files of a CTF trace, and their indexes, can be thousands; none is opened. */
static void
find(const GPtrArray *folders, GPtrArray *sources)
{
    for (guint i = 0; i < folders->len; i++) {
        const WeftFolder *folder = folders->pdata[i];

        if (!g_ptr_array_find_with_equal_func(folder->file_names, "metadata", g_str_equal, NULL))
            find_in_folder(folder, sources);
    }
}

const WeftReader weft_jvm_log_reader = {"jvm-log", find, weft_jvm_import};
