/* ctf-plan.h: how to decode one class of event, with every name resolved. Immutable. */
#pragma once

#include "ctf-cpu.h"
#include "ctf-schema.h"

typedef struct WeftCtfNode WeftCtfNode;

/* Values from @low to @low + @span, modulo 2^64, choose @option. */
typedef struct {
    guint64 low;
    guint64 span;
    guint option;
} WeftCtfChoice;

/* A type in one place where it is used. */
struct WeftCtfNode {
    const WeftCtfType *type;
    WeftCtfNode *parent;
    WeftCtfNode *children;
    guint n_children;
    guint roles;
    guint slot; /* where a walk keeps an integer's latest value */
    WeftCtfScope scope;
    gboolean is_big_endian;
    gboolean is_complete;
    const WeftCtfNode *source; /* of its length or tag */
    const WeftCtfChoice *choices;
    guint n_choices;
    const WeftField *field; /* or NULL if it is not stored */
};

/* A field of fixed size: a number, or text or an array of numbers with a fixed length. */
typedef struct {
    const WeftCtfNode *node;
    guint64 offset; /* in bits from the start of its step */
} WeftCtfLeaf;

/* Fields at fixed distances from an aligned start on a byte, then at most one whose size varies. */
typedef struct {
    guint64 align;
    guint64 bits; /* without the tail */
    const WeftCtfLeaf *leaves;
    guint n_leaves;
    const WeftCtfNode *tail; /* a string; or text or an array of numbers, with @length; or NULL */
    guint unit_bits;         /* of the tail: whole bytes */
    WeftCtfLeaf length;
} WeftCtfStep;

typedef struct {
    /* Most events are a few steps, and are decoded a column at a time. The others have none, and are walked. */
    const WeftCtfStep *steps;
    guint n_steps;
    guint fixed_weight; /* of what the steps hold besides their tails */
    gboolean is_padded; /* a step after the first is aligned to more than a byte */

    WeftCtfNode *scopes[WEFT_CTF_N_SCOPES]; /* NULL where there is none */
    guint n_slots;
    gboolean needs_headers; /* its fields are in, or depend on, the packet's start or the event's header */
    const char *problem;    /* why it cannot be decoded, or NULL */
    WeftEventClass class;
    const WeftField *cpu_field; /* NULL if the packet gives the CPU, or nothing does */
} WeftCtfPlan;

/* With no @event the plan ends after the event's header, and with no @channel after the packet's. */
const WeftCtfPlan *weft_ctf_plan_new(WeftArena *arena, const WeftCtfSchema *schema, const WeftCtfChannel *channel,
                                     const WeftCtfEvent *event);

/* Gives @self its steps, if it can do with them. */
void weft_ctf_plan_add_steps(WeftCtfPlan *self, WeftArena *arena);

/* One form of an event's header: an id and a time, at known distances from the header's start or from a second
 * alignment. */
typedef struct {
    gboolean is_usable;
    guint64 first_bits; /* before the second alignment */
    guint64 second_align;
    guint64 second_bits;
    gboolean is_id_second;
    guint64 id_offset;
    guint id_bits;
    guint64 time_offset; /* always from the second alignment */
    guint time_bits;
} WeftCtfHeaderForm;

/* Such as LTTng's, where the highest value of the short form's id announces the long form. */
typedef struct {
    guint64 align;
    gboolean is_big_endian;
    gboolean is_packed; /* its usable forms are whole bytes, and start on any byte */
    WeftCtfHeaderForm short_form;
    guint64 max_short_id;
    WeftCtfHeaderForm long_form; /* for the id after that */
} WeftCtfHeader;

WeftCtfHeader weft_ctf_plan_describe_header(const WeftCtfPlan *self);
