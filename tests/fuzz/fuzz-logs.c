/* Every kind of log. An input is the log; then, each after a mark, settings one a line, and a custom parser. */
#include "file-sources.h"
#include "fuzzing.h"
#include "log-settings.h"
#include "logs/log-reader.h"

#include <sys/mman.h>
#include <unistd.h>

/* Takes it off the front of @rest. */
static GString *
take_part(GString *rest)
{
    GString *part = g_string_new_len(rest->str, (gssize)weft_fuzz_measure_part((guint8 *)rest->str, rest->len));

    g_string_erase(rest, 0, (gssize)MIN(part->len + strlen(WEFT_FUZZ_MARK), rest->len));
    return part;
}

static char *
write_file(const GString *text, int *fd)
{
    *fd = memfd_create("log", MFD_CLOEXEC);
    g_assert(write(*fd, text->str, text->len) == (gssize)text->len);
    return g_strdup_printf("/proc/self/fd/%d", *fd);
}

static gboolean
import(const guint8 *data, gsize size, const WeftReadOptions *options, WeftBlockWriter *out, GError **error)
{
    g_autoptr(GString) rest = g_string_new_len((const char *)data, (gssize)size);
    g_autoptr(GString) log = take_part(rest);
    g_autoptr(GString) typed = take_part(rest);
    int log_fd, parser_fd;
    g_autofree char *log_path = write_file(log, &log_fd);
    g_autofree char *parser_path = write_file(rest, &parser_fd);
    g_auto(GStrv) settings = g_environ_unsetenv(g_strsplit(typed->str, "\n", -1), WEFT_LOG_PARSER);

    if (rest->len > 0)
        settings = g_environ_setenv(settings, WEFT_LOG_PARSER, parser_path, TRUE);

    WeftSource *source = weft_file_source_new(log_path, (const char *const *)settings,
                                              (const WeftReader *[]){&weft_log_reader, NULL}, WEFT_RATING_GENERIC);
    gboolean is_read =
        source != NULL ? weft_log_reader.read(source, options, NULL, out, error) : weft_reader_fail(error, "no log");

    g_clear_pointer(&source, weft_source_free);
    close(log_fd);
    close(parser_fd);
    return is_read;
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    weft_fuzz_import(import, data, size);
    return 0;
}
