#include "datum-codec.h"

#include "results-format.h"

#include <string.h>

#define TAG_BITS 3
#define TAG_MASK ((1u << TAG_BITS) - 1)
#define PAYLOAD_BITS (64 - WEFT_STATE_BITS - TAG_BITS)
#define BLOCK_BOXES (1u << 16)
#define PALETTE_SIZE (WEFT_STATE_OTHER - 1)

/* Most attributes take one or two values, so a palette starts small and moves once. */
#define SMALL_PALETTE_SIZE 2

typedef enum {
    TAG_INT = 1,
    TAG_LONG,
    TAG_STRING,
    TAG_FLOAT,
    TAG_NEAR_ORIGIN, /* a long by its distance from the first wide one, which suits times since the epoch */
    TAG_BOXED_LONG,
    TAG_BOXED_DOUBLE,
} Tag;

struct WeftDatumEncoder {
    GArray *palettes; /* of WeftDatumPalette */
    GArray *words;    /* of guint64 */
    GArray *contents; /* of gint64, in step with the words: the bits of each datum, since its box may be flushed */
    GArray *boxes;    /* of gint64: those not yet flushed */
    guint64 n_flushed_boxes;
};

WeftDatumEncoder *
weft_datum_encoder_new(void)
{
    WeftDatumEncoder *self = g_new0(WeftDatumEncoder, 1);

    self->palettes = g_array_new(FALSE, TRUE, sizeof(WeftDatumPalette));
    self->words = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(guint64)), 1);
    self->contents = g_array_new(FALSE, FALSE, sizeof(gint64));
    self->boxes = g_array_new(FALSE, FALSE, sizeof(gint64));
    return self;
}

void
weft_datum_encoder_free(WeftDatumEncoder *self)
{
    g_array_unref(self->palettes);
    g_array_unref(self->words);
    g_array_unref(self->contents);
    g_array_unref(self->boxes);
    g_free(self);
}

/* Moves the sign to the lowest bit, so that small numbers of either sign have few bits. */
static guint64
fold_sign(guint64 bits)
{
    return bits << 1 ^ (0 - (bits >> 63));
}

static guint64
unfold_sign(guint64 folded)
{
    return folded >> 1 ^ (0 - (folded & 1));
}

static guint64
box(WeftDatumEncoder *self, guint64 tag, gint64 bits)
{
    g_array_append_val(self->boxes, bits);
    return (self->n_flushed_boxes + self->boxes->len - 1) << TAG_BITS | tag;
}

static guint64
pack_wide_long(WeftDatumEncoder *self, gint64 integer)
{
    guint64 *origin = &g_array_index(self->words, guint64, 0);

    if (*origin == 0)
        *origin = (guint64)integer;

    guint64 distance = fold_sign((guint64)integer - *origin);

    return distance >> PAYLOAD_BITS == 0 ? distance << TAG_BITS | TAG_NEAR_ORIGIN : TAG_BOXED_LONG;
}

static guint64
pack_double(WeftDatum datum)
{
    float narrow = ABS(datum.real) <= G_MAXFLOAT ? (float)datum.real : 0;
    guint32 bits;

    if (!weft_datum_equal(weft_datum_double(narrow), datum))
        return TAG_BOXED_DOUBLE;
    memcpy(&bits, &narrow, sizeof bits);
    return (guint64)bits << TAG_BITS | TAG_FLOAT;
}

/* Only the tag, for a datum that needs a box. */
static inline guint64
pack(WeftDatumEncoder *self, WeftDatum datum)
{
    guint64 folded = fold_sign((guint64)datum.integer);

    switch (datum.kind) {
    case WEFT_DATUM_INT:
        return folded << TAG_BITS | TAG_INT;
    case WEFT_DATUM_LONG:
        return folded >> PAYLOAD_BITS == 0 ? folded << TAG_BITS | TAG_LONG : pack_wide_long(self, datum.integer);
    case WEFT_DATUM_DOUBLE:
        return pack_double(datum);
    default:
        return (guint64)datum.integer << TAG_BITS | TAG_STRING;
    }
}

static guint
add_to_palette(WeftDatumEncoder *self, WeftDatumPalette *palette, guint64 packed, gint64 bits)
{
    if (palette->count == 0 || palette->count == SMALL_PALETTE_SIZE) {
        guint32 first = self->words->len;

        g_array_set_size(self->words, first + (palette->count == 0 ? SMALL_PALETTE_SIZE : PALETTE_SIZE));
        memcpy(&g_array_index(self->words, guint64, first), &g_array_index(self->words, guint64, palette->first),
               palette->count * sizeof(guint64));
        g_array_set_size(self->contents, self->words->len);
        memcpy(&g_array_index(self->contents, gint64, first), &g_array_index(self->contents, gint64, palette->first),
               palette->count * sizeof(gint64));
        palette->first = first;
    }
    g_array_index(self->words, guint64, palette->first + palette->count) = packed;
    g_array_index(self->contents, gint64, palette->first + palette->count) = bits;
    return ++palette->count;
}

guint64
weft_datum_encoder_encode(WeftDatumEncoder *self, WeftAttribute attribute, WeftDatum datum)
{
    if (datum.kind == WEFT_DATUM_NULL)
        return WEFT_STATE_NONE;
    if (G_UNLIKELY(attribute >= self->palettes->len))
        g_array_set_size(self->palettes, attribute + 1);

    guint64 packed = pack(self, datum);
    WeftDatumPalette *palette = &g_array_index(self->palettes, WeftDatumPalette, attribute);
    const guint64 *words = &g_array_index(self->words, guint64, palette->first);
    gboolean needs_box = packed == TAG_BOXED_LONG || packed == TAG_BOXED_DOUBLE;

    for (guint i = 0; i < palette->count; i++) {
        if (needs_box ? (words[i] & TAG_MASK) == packed &&
                            g_array_index(self->contents, gint64, palette->first + i) == datum.integer
                      : words[i] == packed)
            return i + 1;
    }
    if (needs_box)
        packed = box(self, packed, datum.integer);
    if (palette->count == PALETTE_SIZE)
        return weft_state_value(WEFT_STATE_OTHER, packed);
    return add_to_palette(self, palette, packed, datum.integer);
}

static gboolean
write_boxes(WeftDatumEncoder *self, guint n_boxes, WeftBlockWriter *out, GError **error)
{
    for (guint first = 0; first < n_boxes; first += BLOCK_BOXES) {
        if (!weft_block_writer_append(out, WEFT_RESULTS_BLOCK_BOXES,
                                      (const guint8 *)&g_array_index(self->boxes, gint64, first),
                                      MIN(n_boxes - first, BLOCK_BOXES) * sizeof(gint64), error))
            return FALSE;
    }
    return TRUE;
}

gboolean
weft_datum_encoder_flush(WeftDatumEncoder *self, WeftBlockWriter *out, GError **error)
{
    guint n_boxes = self->boxes->len - self->boxes->len % BLOCK_BOXES;

    if (n_boxes == 0)
        return TRUE;
    if (!write_boxes(self, n_boxes, out, error))
        return FALSE;
    g_array_remove_range(self->boxes, 0, n_boxes);
    self->n_flushed_boxes += n_boxes;
    return TRUE;
}

gboolean
weft_datum_encoder_write_tail(WeftDatumEncoder *self, WeftBlockWriter *out, GError **error)
{
    return self->palettes->len == 0 ||
           (write_boxes(self, self->boxes->len, out, error) &&
            weft_block_writer_append(out, WEFT_RESULTS_BLOCK_PALETTES, (const guint8 *)self->palettes->data,
                                     self->palettes->len * sizeof(WeftDatumPalette), error) &&
            weft_block_writer_append(out, WEFT_RESULTS_BLOCK_PALETTE_WORDS, (const guint8 *)self->words->data,
                                     self->words->len * sizeof(guint64), error));
}

gboolean
weft_datum_decoder_take_block(WeftDatumDecoder *self, const WeftBlock *block)
{
    switch (block->kind) {
    case WEFT_RESULTS_BLOCK_PALETTES:
        self->palettes = (const WeftDatumPalette *)block->data;
        self->n_palettes = block->size / sizeof(WeftDatumPalette);
        return TRUE;
    case WEFT_RESULTS_BLOCK_PALETTE_WORDS:
        self->words = (const guint64 *)block->data;
        return TRUE;
    case WEFT_RESULTS_BLOCK_BOXES:
        self->boxes = self->boxes != NULL ? self->boxes : g_ptr_array_new();
        g_ptr_array_add(self->boxes, (gpointer)block->data);
        return TRUE;
    default:
        return FALSE;
    }
}

void
weft_datum_decoder_clear(WeftDatumDecoder *self)
{
    g_clear_pointer(&self->boxes, g_ptr_array_unref);
}

static WeftDatum
unbox(const WeftDatumDecoder *self, WeftDatumKind kind, guint64 place)
{
    const gint64 *block = self->boxes->pdata[place / BLOCK_BOXES];

    return (WeftDatum){.kind = kind, .integer = block[place % BLOCK_BOXES]};
}

static WeftDatum
unpack(const WeftDatumDecoder *self, guint64 packed)
{
    guint64 payload = packed >> TAG_BITS;
    guint32 float_bits = (guint32)payload;
    float narrow;

    switch (packed & TAG_MASK) {
    case TAG_INT:
        return weft_datum_int((gint32)unfold_sign(payload));
    case TAG_LONG:
        return weft_datum_long((gint64)unfold_sign(payload));
    case TAG_STRING:
        return weft_datum_string((guint32)payload);
    case TAG_FLOAT:
        memcpy(&narrow, &float_bits, sizeof narrow);
        return weft_datum_double(narrow);
    case TAG_NEAR_ORIGIN:
        return weft_datum_long((gint64)(self->words[0] + unfold_sign(payload)));
    case TAG_BOXED_LONG:
        return unbox(self, WEFT_DATUM_LONG, payload);
    case TAG_BOXED_DOUBLE:
        return unbox(self, WEFT_DATUM_DOUBLE, payload);
    default:
        return weft_datum_null();
    }
}

WeftDatum
weft_datum_decoder_decode(const WeftDatumDecoder *self, WeftAttribute attribute, guint64 value)
{
    guint state = weft_state_of(value);

    if (state == WEFT_STATE_OTHER)
        return unpack(self, weft_detail_of(value));
    if (state == WEFT_STATE_NONE || attribute >= self->n_palettes || state > self->palettes[attribute].count)
        return weft_datum_null();
    return unpack(self, self->words[self->palettes[attribute].first + state - 1]);
}
