/* ctf-walk.h: decodes any plan, a field at a time, checking every bound. */
#pragma once

#include "ctf-bits.h"
#include "ctf-plan.h"
#include "string-pool.h"
#include "value-list.h"

/* The most values and bytes of text in one event, and the most array elements in it that take no room. */
#define WEFT_CTF_MAX_EVENT_WEIGHT (16u << 20)
#define WEFT_CTF_MAX_EMPTY_VALUES 65536u

/* Fields that take no room, and those of a packet that each event repeats, let a small file stand for endless work.
 * So a stream starts with this much credit, earns some for each bit, and spends the weight of what is walked. */
#define WEFT_CTF_FIRST_CREDIT (1 << 20)
#define WEFT_CTF_CREDIT_A_BIT 32

typedef enum {
    WEFT_CTF_FINE,
    WEFT_CTF_OVERRUN,
    WEFT_CTF_NO_OPTION,
    WEFT_CTF_TOO_LARGE,
    WEFT_CTF_TOO_WIDE,
} WeftCtfOutcome;

/* Starts zeroed. */
typedef struct {
    const guint8 *data; /* of the packet, from which alignment counts */
    guint64 bit;
    guint64 end_bit;
    guint64 clock;  /* in cycles; fields with the role of a time advance it */
    guint64 weight; /* of what was walked since weft_ctf_walker_start() */
    guint64 empty_weight;
    guint roles; /* those that were met, with the latest value and width of each; for the UUID, its first bit */
    guint64 role_values[WEFT_CTF_N_ROLES];
    guint role_bits[WEFT_CTF_N_ROLES];
    WeftValueList slots;
    WeftValueList *lists; /* where values go, one a column; NULL to only pass over them */
    WeftStringPool *strings;
} WeftCtfWalker;

void weft_ctf_walker_clear(WeftCtfWalker *self);

/* Moves to @bit, and forgets the roles and the weight. */
void weft_ctf_walker_start(WeftCtfWalker *self, const guint8 *data, guint64 bit, guint64 end_bit);

/* Walks the scopes from @first to @last of @plan, which has no problem. */
WeftCtfOutcome weft_ctf_walk(WeftCtfWalker *self, const WeftCtfPlan *plan, WeftCtfScope first, WeftCtfScope last);

/* Walks a whole event, which starts at @bit: with its header if the plan needs headers, else after it. */
WeftCtfOutcome weft_ctf_walk_event(WeftCtfWalker *self, const WeftCtfPlan *plan, const guint8 *data, guint64 bit,
                                   guint64 end_bit);

static inline gboolean
weft_ctf_walker_has(const WeftCtfWalker *self, WeftCtfRole role)
{
    return (self->roles & WEFT_CTF_ROLE_BIT(role)) != 0;
}

static inline guint64
weft_ctf_walker_get(const WeftCtfWalker *self, WeftCtfRole role, guint64 otherwise)
{
    return weft_ctf_walker_has(self, role) ? self->role_values[role] : otherwise;
}

/* After a packet's context that gives its end. */
static inline guint64
weft_ctf_walker_get_end_clock(const WeftCtfWalker *self)
{
    return weft_ctf_advance_clock(self->clock, self->role_values[WEFT_CTF_ROLE_END_TIME],
                                  self->role_bits[WEFT_CTF_ROLE_END_TIME]);
}

/* The value that a column holds for the integer or float at @bit. */
guint64 weft_ctf_node_read(const WeftCtfNode *node, const guint8 *data, guint64 bit);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftCtfWalker, weft_ctf_walker_clear)
