#include "reader.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

void
weft_source_free(WeftSource *self)
{
    g_free(self->path);
    g_strfreev(self->files);
    g_free(self->host_id);
    g_free(self->host_name);
    g_strfreev(self->settings);
    g_clear_error(&self->error);
    g_free(self);
}

gboolean
weft_reader_fail(GError **error, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(WEFT_ERROR, WEFT_ERROR_BAD_INPUT, format, arguments));
    va_end(arguments);
    return FALSE;
}

void
weft_reader_report_progress(const WeftReadOptions *options, double fraction)
{
    if (options->on_progress != NULL)
        options->on_progress(CLAMP(fraction, 0, 1), options->user_data);
}

gsize
weft_reader_peek(const char *path, gpointer bytes, gsize size)
{
    int fd = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;

    if (fd < 0)
        return 0;

    gssize n_read = TEMP_FAILURE_RETRY(read(fd, bytes, size));

    close(fd);
    return (gsize)MAX(n_read, 0);
}

const char *
weft_reader_format_digits(char *buffer, guint64 number)
{
    g_snprintf(buffer, WEFT_DIGITS_SIZE, "%" G_GUINT64_FORMAT, number);
    return buffer;
}
