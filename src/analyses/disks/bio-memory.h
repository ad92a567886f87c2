/* bio-memory.h: who submitted the latest bios, by where they start.
 *
 * Many bios never become a request of their own, and no event need say so. So it has a fixed size, and forgets the
 * oldest. */
#pragma once

#include <glib.h>

#define WEFT_BIO_SET_BITS 10
#define WEFT_BIO_WAYS 4

typedef struct {
    gint64 time_ns;
    gint32 tid;   /* or 0 */
    guint32 comm; /* interned, or 0 */
    guint32 call; /* likewise */
} WeftSubmission;

typedef struct {
    guint64 sector;
    guint32 device;
    guint8 is_known;
    guint8 is_remapped; /* it has yet to be queued here, perhaps by another thread */
    guint8 has_request;
    WeftSubmission submission;
} WeftBio;

/* It starts as zeros. */
typedef struct {
    WeftBio sets[1 << WEFT_BIO_SET_BITS][WEFT_BIO_WAYS];
} WeftBioMemory;

static inline guint
weft_sector_hash(guint32 device, guint64 sector, guint n_bits)
{
    return (guint)(((sector >> 3) + sector % 8 * 8191 + ((guint64)device << 32)) * 0x9e3779b97f4a7c15u >>
                   (64 - n_bits));
}

/* NULL if none is known there. */
static inline WeftBio *
weft_bio_memory_find(WeftBioMemory *self, guint32 device, guint64 sector)
{
    WeftBio *set = self->sets[weft_sector_hash(device, sector, WEFT_BIO_SET_BITS)];

    for (WeftBio *bio = set; bio < set + WEFT_BIO_WAYS; bio++) {
        if (bio->sector == sector && bio->device == device && bio->is_known)
            return bio;
    }
    return NULL;
}

static inline WeftBio *
weft_bio_memory_put(WeftBioMemory *self, guint32 device, guint64 sector, WeftSubmission submission)
{
    WeftBio *set = self->sets[weft_sector_hash(device, sector, WEFT_BIO_SET_BITS)], *chosen = set;

    for (WeftBio *bio = set; bio < set + WEFT_BIO_WAYS; bio++) {
        if (bio->sector == sector && bio->device == device && bio->is_known) {
            chosen = bio;
            break;
        }
        if (chosen->is_known && (!bio->is_known || bio->submission.time_ns < chosen->submission.time_ns))
            chosen = bio;
    }
    *chosen = (WeftBio){sector, device, TRUE, .submission = submission};
    return chosen;
}
