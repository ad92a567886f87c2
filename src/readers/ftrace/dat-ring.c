#include "dat-ring.h"

#include "range.h"

#include <glib/gi18n.h>

#define TIME_SIZE 8
#define DELTA_BITS 27
#define LENGTH_MASK ((1u << 27) - 1)
#define HAS_LOSS (1u << 31)
#define HAS_LOSS_COUNT (1u << 30)
#define ABSOLUTE_MASK ((G_GUINT64_CONSTANT(1) << 59) - 1)

/* trace-cmd's chunks are ten pages, and one of every stream is held at a time. */
#define MAX_CHUNK_SIZE (64u << 20)
#define MAX_HELD_SIZE (512u << 20)

/* Plain pages are taken this many at a time, and then given back. */
#define PAGES_AT_A_TIME 256

/* Smaller types are the length of a record, in words. */
enum {
    TYPE_LONG_RECORD,
    TYPE_PADDING = 29,
    TYPE_TIME_EXTENSION,
    TYPE_ABSOLUTE_TIME,
};

static guint64
load(const WeftDatRing *self, const guint8 *at, guint size)
{
    return weft_dat_load(at, size, self->file->is_big_endian);
}

guint64
weft_dat_ring_get_place(const WeftDatRing *self, const guint8 *at)
{
    return self->stream.is_compressed ? self->place : (guint64)(at - self->file->input->data);
}

static gboolean
note_damage(WeftDatRing *self, const char *cause, const guint8 *at)
{
    if (self->damage == NULL) {
        self->damage = cause;
        self->damage_place = at != NULL ? weft_dat_ring_get_place(self, at) : self->place;
    }
    return FALSE;
}

static gboolean
has_bytes(const WeftDatRing *self, guint64 size)
{
    return self->offset <= self->file->input->size && size <= self->file->input->size - self->offset;
}

static gboolean
note_cut(WeftDatRing *self)
{
    self->place = self->file->input->size;
    self->n_chunks = self->stream.size = 0;
    return note_damage(self, _("the file is cut short"), NULL);
}

void
weft_dat_ring_init(WeftDatRing *self, const WeftDatFile *file, const WeftDatStream *stream)
{
    *self = (WeftDatRing){.file = file, .stream = *stream, .offset = stream->offset, .place = stream->offset};
    if (stream->is_compressed && (has_bytes(self, 4) || note_cut(self))) {
        self->n_chunks = load(self, file->input->data + self->offset, 4);
        self->offset += 4;
    }
}

void
weft_dat_ring_clear(WeftDatRing *self)
{
    g_clear_pointer(&self->chunk, g_free);
}

/* Moves past the next chunk. */
static gboolean
take_chunk(WeftDatRing *self, WeftSlice *packed, gsize *size)
{
    const guint8 *data = self->file->input->data;

    if (!has_bytes(self, 8) || !has_bytes(self, 8 + load(self, data + self->offset, 4)))
        return note_cut(self);
    *packed = (WeftSlice){(const char *)data + self->offset + 8, load(self, data + self->offset, 4)};
    *size = load(self, data + self->offset + 4, 4);
    self->place = self->offset;
    self->offset += 8 + packed->length;
    self->n_chunks--;
    return TRUE;
}

static gboolean
load_chunk(WeftDatRing *self)
{
    WeftSlice packed;
    gsize size = 0, max_size = MIN(MAX_CHUNK_SIZE, MAX_HELD_SIZE / self->file->streams->len);

    while (self->n_chunks > 0 && take_chunk(self, &packed, &size)) {
        if (size > max_size) {
            note_damage(self, _("a compressed chunk is larger than its CPU's share of memory"), NULL);
            continue;
        }
        self->chunk = g_realloc(self->chunk, size + WEFT_INPUT_SLACK);
        if (weft_dat_file_unpack(self->file, packed, self->chunk, size)) {
            self->pages = self->chunk;
            self->pages_end = self->chunk + size;
            return TRUE;
        }
        note_damage(self, _("this cannot be decompressed"), NULL);
    }
    return FALSE;
}

static gboolean
load_plain_pages(WeftDatRing *self)
{
    guint64 n_taken = self->offset - self->stream.offset;

    if (n_taken >= self->stream.size)
        return FALSE;
    if (!has_bytes(self, 1))
        return note_cut(self);

    guint64 size = MIN(self->stream.size - n_taken, (guint64)PAGES_AT_A_TIME * self->stream.page_size);

    self->place = self->offset;
    self->pages = self->file->input->data + self->offset;
    self->pages_end = self->pages + MIN(size, self->file->input->size - self->offset);
    self->offset += (guint64)(self->pages_end - self->pages);
    return TRUE;
}

static gboolean
load_pages(WeftDatRing *self)
{
    const WeftInputFile *input = self->file->input;

    if (has_bytes(self, 0) && self->place < self->offset)
        weft_input_file_release(input, input->data + self->place, input->data + self->offset);
    self->pages = self->pages_end = self->at = self->end = NULL;
    return self->stream.is_compressed ? load_chunk(self) : load_plain_pages(self);
}

static void
enter_page(WeftDatRing *self)
{
    const guint8 *page = self->pages;
    gsize size = MIN(self->stream.page_size, (gsize)(self->pages_end - page));
    guint long_size = self->file->long_size;
    gsize header_size = TIME_SIZE + long_size;

    self->pages += size;
    self->at = self->end = NULL;
    if (size < header_size)
        return;

    guint64 commit = load(self, page + TIME_SIZE, long_size);
    gsize length = commit & LENGTH_MASK;

    if (length > self->stream.page_size - header_size) {
        note_damage(self, _("a page says that it holds more than it can"), page);
        return;
    }
    if (load(self, page, TIME_SIZE) == 0 && length == 0 && self->count > 0)
        note_damage(self, _("there are zeros in place of a page"), page);
    if ((commit & HAS_LOSS_COUNT) != 0 && header_size + length + long_size <= size)
        self->n_lost += load(self, page + header_size + length, long_size);
    self->follows_loss |= (commit & HAS_LOSS) != 0;
    self->count = load(self, page, TIME_SIZE);
    self->at = page + header_size;
    self->end = self->at + MIN(length, size - header_size);
}

static gint64
convert(const WeftDatFile *file, guint64 count)
{
    unsigned __int128 time_ns =
        file->multiplier != 0 ? (unsigned __int128)count * file->multiplier >> file->shift : count;

    return MIN((gint64)MIN(time_ns, WEFT_MAX_TIME_NS) + file->offset_ns, WEFT_MAX_TIME_NS);
}

/* Moves past one entry, and returns whether that is a record. */
static inline gboolean
take_entry(WeftDatRing *self)
{
    const guint8 *at = self->at;
    guint32 header = (guint32)load(self, at, 4);
    guint type = self->file->is_big_endian ? header >> DELTA_BITS : header & 31;
    guint32 delta = self->file->is_big_endian ? header & LENGTH_MASK : header >> 5;
    guint64 word = load(self, at + 4, 4);
    guint64 size = type == TYPE_LONG_RECORD || type == TYPE_PADDING ? (word + 3) & ~(guint64)3
                   : type > TYPE_PADDING                            ? 4
                                                                    : 4 * type;

    if (G_UNLIKELY(4 + size > (gsize)(self->end - at) || size == 0 || (type == TYPE_PADDING && delta == 0))) {
        gboolean is_cut = self->end == self->file->input->data + self->file->input->size &&
                          self->offset - self->stream.offset < self->stream.size;

        self->at = self->end;
        return type != TYPE_PADDING && !is_cut && note_damage(self, _("a record overruns its page"), at);
    }

    /* The processor does not look past the end of a page by itself. */
    __builtin_prefetch(at + self->stream.page_size);
    self->at += 4 + size;
    if (G_UNLIKELY(type == TYPE_ABSOLUTE_TIME))
        self->count = (self->count & ~ABSOLUTE_MASK) | word << DELTA_BITS | delta;
    else
        self->count += delta + (type == TYPE_TIME_EXTENSION ? word << DELTA_BITS : 0);
    self->data = at + (type == TYPE_LONG_RECORD ? 8 : 4);
    self->size = (gsize)(self->at - self->data);
    return type < TYPE_PADDING;
}

/* Goes on to a page that has entries. */
G_NO_INLINE static gboolean
turn_page(WeftDatRing *self)
{
    while (self->at == self->end) {
        if (self->pages != self->pages_end)
            enter_page(self);
        else if (!load_pages(self))
            return FALSE;
    }
    return TRUE;
}

gboolean
weft_dat_ring_next(WeftDatRing *self)
{
    do {
        if (G_UNLIKELY(self->at == self->end) && !turn_page(self))
            return FALSE;
    } while (G_UNLIKELY(!take_entry(self)));
    self->time_ns = convert(self->file, self->count);
    return TRUE;
}

gint64
weft_dat_ring_find_last_time(const WeftDatFile *file, const WeftDatStream *stream)
{
    WeftDatRing ring;
    WeftSlice packed;
    gsize size = 0;
    gint64 last_ns = G_MININT64;

    weft_dat_ring_init(&ring, file, stream);
    while (ring.n_chunks > 1 && take_chunk(&ring, &packed, &size))
        weft_input_file_release(file->input, file->input->data + ring.place, file->input->data + ring.offset);
    if (!stream->is_compressed && has_bytes(&ring, stream->size))
        ring.place = ring.offset += (stream->size - 1) / stream->page_size * stream->page_size;
    while (weft_dat_ring_next(&ring))
        last_ns = ring.time_ns;
    weft_dat_ring_clear(&ring);
    return last_ns;
}
