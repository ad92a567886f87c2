/* attribute.h: what the values of a state history mean. */
#pragma once

#include "range.h"
#include "string-pool.h"

typedef struct WeftResults WeftResults;
typedef guint32 WeftAttribute;

#define WEFT_ATTRIBUTE_ROOT 0u

typedef struct {
    WeftRange range;
    guint64 value;
} WeftInterval;

/* In an attribute with states, a value is one of up to 16 states and a detail: which call, which thread. */
#define WEFT_STATE_BITS 4
#define WEFT_MAX_STATES (1 << WEFT_STATE_BITS)
#define WEFT_STATE_NONE 0

/* In an attribute that holds data, every value but the first few that it took; see datum-codec.h. */
#define WEFT_STATE_OTHER (WEFT_MAX_STATES - 1)

static inline guint64
weft_state_value(guint state, guint64 detail)
{
    return detail << WEFT_STATE_BITS | state;
}

static inline guint
weft_state_of(guint64 value)
{
    return (guint)(value & (WEFT_MAX_STATES - 1));
}

static inline guint64
weft_detail_of(guint64 value)
{
    return value >> WEFT_STATE_BITS;
}

/* The time in @totals_ns of the states that @states has a bit for. */
static inline gint64
weft_sum_states(const gint64 totals_ns[WEFT_MAX_STATES], guint states)
{
    gint64 sum_ns = 0;

    for (; states != 0; states &= states - 1)
        sum_ns += totals_ns[__builtin_ctz(states)];
    return sum_ns;
}

/* What a state is like. The painters turn that into a colour and a shape. */
typedef enum {
    WEFT_LOOK_NONE,
    WEFT_LOOK_USER,
    WEFT_LOOK_KERNEL,
    WEFT_LOOK_RUNNING, /* on a CPU, in a mode that the trace does not tell */
    WEFT_LOOK_GUEST,
    WEFT_LOOK_IRQ,
    WEFT_LOOK_SOFTIRQ,
    WEFT_LOOK_PREEMPTED,
    WEFT_LOOK_WAITING,
    WEFT_LOOK_UNINTERRUPTIBLE,
    WEFT_LOOK_SLEEPING,
    WEFT_LOOK_UNKNOWN,
    WEFT_LOOK_HOLDER, /* coloured by who holds it */
    WEFT_N_LOOKS,
} WeftLook;

/* The states that are due to a guest share a look, and are often on one screen, so patterns tell them apart. */
typedef enum {
    WEFT_GUEST_PATTERN_PLAIN,
    WEFT_GUEST_PATTERN_NESTED,
    WEFT_GUEST_PATTERN_UNTRACED,
    WEFT_GUEST_PATTERN_STOLEN,
} WeftGuestPattern;

typedef struct {
    const char *id;    /* for programs */
    const char *label; /* for people; not yet translated */
    WeftLook look;
    WeftGuestPattern pattern; /* only with WEFT_LOOK_GUEST */
} WeftState;

/* What is kept beside the intervals, so that a range costs the same however many it holds. */
typedef enum {
    WEFT_SUMMARY_NONE,
    WEFT_SUMMARY_STATES, /* time in each state */
    WEFT_SUMMARY_HOLDER, /* that, and the longest interval with a detail */
} WeftSummary;

typedef enum {
    WEFT_VALUE_STATE,
    WEFT_VALUE_INTEGER, /* signed */
    WEFT_VALUE_STRING,  /* a number in the results' strings */
    WEFT_VALUE_DATUM,   /* see weft_history_get_datum() */
} WeftValueKind;

typedef struct {
    WeftValueKind value_kind;
    WeftSummary summary;
    const WeftState *states; /* from WEFT_STATE_NONE on */
    guint n_states;

    /* Appends what a detail other than 0 stands for, in words for programs. NULL if details are not used. */
    void (*append_detail)(guint64 value, const WeftResults *results, GString *out);
} WeftAttributeType;

/* The type of attributes that hold data. It is in no schema, and its states have no descriptions. */
extern const WeftAttributeType weft_datum_type;

/* The attribute types that an analysis uses. A file refers to them by index. */
typedef struct {
    const WeftAttributeType *types;
    guint n_types;
} WeftSchema;
