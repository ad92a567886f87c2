#include "text-input.h"

#include "errors.h"
#include "text-mark.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define REPLACEMENT_CHARACTER 0xfffd

typedef enum {
    UNDECIDED,
    PLAIN,
    UTF16_LITTLE,
    UTF16_BIG,
} Encoding;

struct WeftTextInput {
    char *path;
    int fd; /* or -1, and then it is @decoder or @bytes */
    WeftTextDecoder *decoder;
    const guint8 *bytes;
    guint64 size; /* 0 if not known */
    guint64 position;
    GError *error;
    Encoding encoding;
    gsize n_held; /* read, but not yet given */
    guint8 held[16384];
};

static WeftTextInput *
input_new(const char *path, int fd, const guint8 *bytes, guint64 size)
{
    WeftTextInput *self = g_new0(WeftTextInput, 1);

    self->path = g_strdup(path);
    self->fd = fd;
    self->bytes = bytes;
    self->size = size;
    return self;
}

WeftTextInput *
weft_text_input_new_for_fd(const char *path, int fd)
{
    struct stat status;

    return input_new(path, fd, NULL, fstat(fd, &status) == 0 && S_ISREG(status.st_mode) ? (guint64)status.st_size : 0);
}

WeftTextInput *
weft_text_input_new_for_bytes(const char *path, const guint8 *bytes, gsize size)
{
    return input_new(path, -1, bytes, size);
}

WeftTextInput *
weft_text_input_new_for_decoder(const char *path, WeftTextDecoder *decoder)
{
    WeftTextInput *self = input_new(path, -1, NULL, 0);

    self->decoder = decoder;
    return self;
}

WeftTextInput *
weft_text_input_open(const char *path, GError **error)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);

    if (fd < 0) {
        weft_error_set_from_errno(error, errno, path);
        return NULL;
    }
    return weft_text_input_new_for_fd(path, fd);
}

void
weft_text_input_free(WeftTextInput *self)
{
    if (self->fd >= 0)
        close(self->fd);
    if (self->decoder != NULL)
        self->decoder->free(self->decoder);
    g_clear_error(&self->error);
    g_free(self->path);
    g_free(self);
}

static gsize
read_raw(WeftTextInput *self, guint8 *buffer, gsize size)
{
    if (self->error != NULL)
        return 0;
    if (self->decoder != NULL)
        return self->decoder->read(self->decoder, buffer, size, &self->error);
    if (self->fd >= 0) {
        gssize n_read = TEMP_FAILURE_RETRY(read(self->fd, buffer, size));

        if (n_read < 0)
            weft_error_set_from_errno(&self->error, errno, self->path);
        size = (gsize)MAX(n_read, 0);
    } else {
        size = MIN(size, self->size - self->position);
        if (size > 0)
            memcpy(buffer, self->bytes + self->position, size);
    }
    self->position += size;
    return size;
}

/* Holds at least four bytes, unless the input ends first, and at most @limit. */
static void
hold_some(WeftTextInput *self, gsize limit)
{
    for (gsize n_read = 1; self->n_held < 4 && n_read > 0; self->n_held += n_read)
        n_read = read_raw(self, self->held + self->n_held, limit - self->n_held);
}

static void
drop_held(WeftTextInput *self, gsize count)
{
    self->n_held -= count;
    memmove(self->held, self->held + count, self->n_held);
}

static void
decide_encoding(WeftTextInput *self)
{
    const guint8 *start = self->held;

    hold_some(self, 4);
    self->encoding = PLAIN;
    if (memcmp(start, WEFT_UTF8_MARK, 3) == 0) {
        drop_held(self, 3);
    } else if (weft_text_find_utf16_mark((const char *)start, 2) != NULL) {
        self->encoding = start[0] == 0xff ? UTF16_LITTLE : UTF16_BIG;
        drop_held(self, 2);
    } else if (self->n_held == 4 && (start[0] == 0) != (start[1] == 0) && (start[0] == 0) == (start[2] == 0) &&
               (start[1] == 0) == (start[3] == 0)) {
        self->encoding = start[1] == 0 ? UTF16_LITTLE : UTF16_BIG;
    }
}

static gunichar
get_unit(const WeftTextInput *self, gsize offset)
{
    gsize high = self->encoding == UTF16_LITTLE;

    return (gunichar)self->held[offset + high] << 8 | self->held[offset + 1 - high];
}

static gsize
read_utf16(WeftTextInput *self, char *buffer, gsize size)
{
    gsize length = 0, used = 0;

    hold_some(self, sizeof self->held);

    /* Half of a pair waits for its other half, unless it is the last. */
    gsize needed = self->n_held >= 4 ? 4 : 2;

    while (used + needed <= self->n_held && length + 4 <= size) {
        gunichar character = get_unit(self, used);

        used += 2;
        if (character >> 10 == 0x36 && used + 2 <= self->n_held && get_unit(self, used) >> 10 == 0x37) {
            character = 0x10000 + ((character & 0x3ff) << 10 | (get_unit(self, used) & 0x3ff));
            used += 2;
        }
        if (character < 0x80)
            buffer[length++] = (char)character;
        else
            length +=
                (gsize)g_unichar_to_utf8(character >> 11 == 0x1b ? REPLACEMENT_CHARACTER : character, buffer + length);
    }
    drop_held(self, used);
    return length;
}

gsize
weft_text_input_read(WeftTextInput *self, char *buffer, gsize size)
{
    if (self->encoding == UNDECIDED)
        decide_encoding(self);
    if (self->encoding != PLAIN)
        return read_utf16(self, buffer, size);

    gsize n_held = self->n_held;

    memcpy(buffer, self->held, n_held);
    self->n_held = 0;
    return n_held + read_raw(self, (guint8 *)buffer + n_held, size - n_held);
}

const char *
weft_text_input_get_path(const WeftTextInput *self)
{
    return self->path;
}

double
weft_text_input_get_fraction(const WeftTextInput *self)
{
    if (self->decoder != NULL)
        return self->decoder->fraction;
    return self->size > 0 ? MIN((double)self->position / (double)self->size, 1) : 0;
}

const GError *
weft_text_input_get_error(const WeftTextInput *self)
{
    return self->error;
}
