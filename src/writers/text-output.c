#include "text-output.h"

#include "event-text.h"
#include "writer.h"

#include <errno.h>

#define BATCH_SIZE (256 << 10)

WeftTextOutput
weft_text_output_open(const char *path)
{
    FILE *file = path != NULL ? fopen(path, "we") : stdout;
    int failure = file == NULL ? errno : 0;

    return (WeftTextOutput){g_string_sized_new(BATCH_SIZE), file, failure};
}

static void
write_text(WeftTextOutput *self)
{
    if (self->failure == 0 && fwrite(self->text->str, 1, self->text->len, self->file) != self->text->len)
        self->failure = errno;
    g_string_truncate(self->text, 0);
}

gboolean
weft_text_output_drain(WeftTextOutput *self)
{
    if (self->text->len >= BATCH_SIZE)
        write_text(self);
    return self->failure == 0;
}

gboolean
weft_text_output_close(WeftTextOutput *self, GError **error)
{
    write_text(self);
    if (self->file != NULL && (self->file == stdout ? fflush(stdout) : fclose(self->file)) != 0 && self->failure == 0)
        self->failure = errno;
    g_string_free(self->text, TRUE);
    return self->failure == 0 || self->failure == EPIPE || weft_writer_fail(error, g_strerror(self->failure));
}

void
weft_text_output_add_number(WeftTextOutput *self, const char *before, gint64 number)
{
    weft_json_append_integer(g_string_append(self->text, before), number);
}

void
weft_text_output_add_string(WeftTextOutput *self, const char *before, const char *text)
{
    weft_json_append_string(g_string_append(self->text, before), text);
}
