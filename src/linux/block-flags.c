#include "block-flags.h"

enum {
    BIT_WRITE = 1,
    BIT_DISCARD = 2,
    BIT_READ = 4,
    BIT_AHEAD = 8,
    BIT_BARRIER = 16,
    BIT_SYNC = 32,
    BIT_META = 64,
    BIT_FLUSH = 256,
    BIT_FUA = 512,
    BIT_PREFLUSH = 1024,
};

static WeftBlockKind
make_kind(WeftBlockOperation operation, guint flags, guint64 n_sectors)
{
    gboolean is_empty_write = n_sectors == 0 && operation == WEFT_BLOCK_WRITE;

    if (n_sectors == 0)
        operation = is_empty_write || (flags & WEFT_BLOCK_PREFLUSH) != 0 ? WEFT_BLOCK_FLUSH : WEFT_BLOCK_OTHER;
    return (WeftBlockKind){(guint8)operation, (guint8)flags, (guint8)is_empty_write};
}

WeftBlockKind
weft_block_kind_of_bits(guint64 bits, guint64 n_sectors, const WeftKernelDialect *dialect)
{
    /* LTTng 2.2 made room for barriers. */
    if (dialect->tracer_version < WEFT_VERSION_OF(2, 2, 0))
        bits = bits % BIT_BARRIER | bits / BIT_BARRIER * BIT_SYNC;

    WeftBlockOperation operation = (bits & BIT_DISCARD) != 0 ? WEFT_BLOCK_DISCARD
                                   : (bits & BIT_WRITE) != 0 ? WEFT_BLOCK_WRITE
                                   : (bits & BIT_READ) != 0  ? WEFT_BLOCK_READ
                                                             : WEFT_BLOCK_OTHER;
    guint flags = ((bits & BIT_SYNC) != 0 ? WEFT_BLOCK_SYNC : 0) | ((bits & BIT_AHEAD) != 0 ? WEFT_BLOCK_AHEAD : 0) |
                  ((bits & BIT_META) != 0 ? WEFT_BLOCK_META : 0) | ((bits & BIT_FUA) != 0 ? WEFT_BLOCK_FUA : 0) |
                  ((bits & (BIT_FLUSH | BIT_PREFLUSH)) != 0 ? WEFT_BLOCK_PREFLUSH : 0);

    return make_kind(operation, flags, n_sectors);
}

/* An F is a flush before the operation, or the operation itself, or after that a forced unit access. */
WeftBlockKind
weft_block_kind_of_letters(const char *letters, guint64 n_sectors)
{
    guint flags = *letters == 'F' ? WEFT_BLOCK_PREFLUSH : 0;

    letters += flags != 0;

    WeftBlockOperation operation = *letters == 'R'   ? WEFT_BLOCK_READ
                                   : *letters == 'W' ? WEFT_BLOCK_WRITE
                                   : *letters == 'D' ? WEFT_BLOCK_DISCARD
                                                     : WEFT_BLOCK_OTHER;

    for (letters += *letters == 'F'; *letters != '\0'; letters++)
        flags |= *letters == 'S'   ? WEFT_BLOCK_SYNC
                 : *letters == 'A' ? WEFT_BLOCK_AHEAD
                 : *letters == 'M' ? WEFT_BLOCK_META
                 : *letters == 'F' ? WEFT_BLOCK_FUA
                                   : 0;
    return make_kind(operation, flags, n_sectors);
}

char *
weft_block_flags_describe(guint flags)
{
    static const char *const names[] = {"sync", "ahead", "meta", "preflush", "fua"};
    GString *text = g_string_new(NULL);

    for (guint i = 0; i < G_N_ELEMENTS(names); i++) {
        if ((flags >> i & 1) != 0)
            g_string_append_printf(text, text->len > 0 ? "|%s" : "%s", names[i]);
    }
    return g_string_free(text, FALSE);
}
