#include "jvm-file.h"

#include "units.h"

WeftInputFile *
weft_jvm_file_open(const char *path, GError **error)
{
    g_autoptr(WeftInputFile) file = weft_input_file_open(path, error);

    if (file == NULL || file->size < 4 ||
        (memcmp(file->data, "\xff\xfe[\0", 4) != 0 && memcmp(file->data, "\xfe\xff\0[", 4) != 0))
        return g_steal_pointer(&file);

    gsize n_read;
    gsize size;
    g_autofree char *text =
        g_convert((const char *)file->data, (gssize)file->size, "UTF-8", "UTF-16", &n_read, &size, NULL);

    return text != NULL ? weft_input_file_new_for_bytes(path, (const guint8 *)text, size) : g_steal_pointer(&file);
}

WeftJvmText
weft_jvm_file_get_text(const WeftInputFile *file)
{
    WeftJvmText text = {(const char *)file->data, (const char *)file->data + file->size};

    weft_jvm_text_take(&text, "\xef\xbb\xbf");
    return text;
}

static const char *
find_line_end(WeftJvmText text)
{
    const char *at = text.start;

    while (at < text.end && ((guchar)*at > '\r' || (*at != '\n' && *at != '\r' && *at != '\0')))
        at++;
    return at;
}

gboolean
weft_jvm_take_line(WeftJvmText *text, WeftJvmText *line)
{
    while (text->start < text->end) {
        *line = (WeftJvmText){text->start, find_line_end(*text)};
        text->start = line->end < text->end ? line->end + 1 : text->end;
        weft_jvm_text_take(line, "\xef\xbb\xbf");
        if (weft_jvm_text_length(weft_jvm_text_trim(*line)) > 0)
            return TRUE;
    }
    return FALSE;
}

guint64
weft_jvm_file_find_line(const WeftInputFile *file, const char *at)
{
    guint64 number = 1;

    for (const char *c = (const char *)file->data; c < at; c++)
        number += c[0] == '\n' || (c[0] == '\r' && c[1] != '\n');
    return number;
}

WeftJvmClock
weft_jvm_clock_choose(const WeftJvmLine *first)
{
    if (first->nanos == WEFT_JVM_ABSENT)
        return first->wall_ns != WEFT_JVM_ABSENT ? WEFT_JVM_CLOCK_WALL : WEFT_JVM_CLOCK_UPTIME;

    /* Nanoseconds are the JVM's own if they equal its uptime; failing that, if no machine boots so fast. */
    gboolean is_uptime = first->uptime_ns != WEFT_JVM_ABSENT ? ABS(first->nanos - first->uptime_ns) < WEFT_NS_PER_S / 10
                                                             : first->nanos < 2 * WEFT_NS_PER_S;

    return is_uptime ? WEFT_JVM_CLOCK_UPTIME_NANOS : WEFT_JVM_CLOCK_MONOTONIC;
}

gint64
weft_jvm_clock_read(WeftJvmClock clock, const WeftJvmLine *line)
{
    return clock == WEFT_JVM_CLOCK_WALL     ? line->wall_ns
           : clock == WEFT_JVM_CLOCK_UPTIME ? line->uptime_ns
                                            : line->nanos;
}
