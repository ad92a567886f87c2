/* datum-codec.h: fits data into the 64 bits of a history's value, so that they are summarized as states are.
 *
 * Null is state 0. The first values that an attribute takes get a state each, which its palette explains, so an
 * enumeration costs a byte an interval and its pixels show true shares. Later values share WEFT_STATE_OTHER and are
 * packed into the detail. The few that do not fit there are boxed: the detail gives their place in a list of words. */
#pragma once

#include "attribute.h"
#include "block-file.h"
#include "block-writer.h"
#include "datum.h"

typedef struct WeftDatumEncoder WeftDatumEncoder;

WeftDatumEncoder *weft_datum_encoder_new(void);
void weft_datum_encoder_free(WeftDatumEncoder *self);

guint64 weft_datum_encoder_encode(WeftDatumEncoder *self, WeftAttribute attribute, WeftDatum datum);

/* Writes the blocks of boxes that have filled. */
gboolean weft_datum_encoder_flush(WeftDatumEncoder *self, WeftBlockWriter *out, GError **error);

/* Writes all that has not been flushed, and stays as it was. */
gboolean weft_datum_encoder_write_tail(WeftDatumEncoder *self, WeftBlockWriter *out, GError **error);

typedef struct {
    guint32 first; /* in the palettes' words */
    guint32 count;
} WeftDatumPalette;

typedef struct {
    const WeftDatumPalette *palettes; /* by attribute */
    gsize n_palettes;
    const guint64 *words; /* the origin of wide longs, then the palettes' packed data */
    GPtrArray *boxes;     /* of the blocks' words */
} WeftDatumDecoder;

/* Takes note of @block if the encoder wrote it. */
gboolean weft_datum_decoder_take_block(WeftDatumDecoder *self, const WeftBlock *block);
void weft_datum_decoder_clear(WeftDatumDecoder *self);

/* Null for a state that the attribute never had, and for WEFT_STATE_OTHER with no detail. */
WeftDatum weft_datum_decoder_decode(const WeftDatumDecoder *self, WeftAttribute attribute, guint64 value);
