/* invocation.h: what was typed, taken apart. Options may stand anywhere; after "--" there are only operands. */
#pragma once

#include "catalog.h"
#include "live-set.h"

typedef enum {
    WEFT_OPTION_COUNT,
    WEFT_OPTION_EACH,
    WEFT_OPTION_PATH,
    WEFT_OPTION_AT,
    WEFT_OPTION_WHY,
    WEFT_OPTION_TRACE,
    WEFT_OPTION_SIZE,
    WEFT_OPTION_THEME,
    WEFT_OPTION_THREAD,
    WEFT_OPTION_KEEP,
    WEFT_OPTION_ALL_ROWS,
    WEFT_OPTION_UNFOLD_STACK,
    WEFT_OPTION_UNFOLD_PATH,
    WEFT_OPTION_ROWS,
    WEFT_OPTION_ARROWS,
    WEFT_OPTION_MARK,
    WEFT_OPTION_NAME_WIDTH,
    WEFT_OPTION_SCALE,
    WEFT_OPTION_TIMES,
    WEFT_OPTION_ONLY_MATCHES,
    WEFT_OPTION_PROFILE,
    WEFT_OPTION_TRACER,
    WEFT_OPTION_DURATION,
    WEFT_OPTION_BUFFER,
    WEFT_OPTION_PKEXEC,
    WEFT_OPTION_DRY_RUN,
    WEFT_OPTION_FROM,
    WEFT_OPTION_TO,
    WEFT_OPTION_BEFORE,
    WEFT_OPTION_AFTER,
    WEFT_OPTION_FILTER,
    WEFT_OPTION_THAT,
    WEFT_OPTION_SORT,
    WEFT_OPTION_LIMIT,
    WEFT_OPTION_FORMAT,
    WEFT_OPTION_OUTPUT,
    WEFT_OPTION_FORCE,
    WEFT_OPTION_SET,
    WEFT_OPTION_SHIFT,
    WEFT_OPTION_ALIGN_STARTS,
    WEFT_OPTION_SYMBOLS,
    WEFT_OPTION_SYSROOT,
    WEFT_OPTION_XML,
    WEFT_OPTION_ANY_TRACE,
    WEFT_OPTION_SAMPLE,
    WEFT_OPTION_HELP,
    WEFT_OPTION_VERSION,
    WEFT_N_OPTIONS,
} WeftOption;

/* For sets of options. */
#define WEFT_OPTION_BIT(name) (G_GUINT64_CONSTANT(1) << WEFT_OPTION_##name)

typedef struct {
    const char *name;        /* "--from" */
    const char *short_name;  /* "-o", or NULL */
    const char *value_name;  /* NULL if it takes no value */
    const char *description; /* not yet translated */
} WeftOptionInfo;

const WeftOptionInfo *weft_option_get_info(WeftOption option);

/* Its texts are borrowed from the arguments, and its arrays are NULL-terminated. */
typedef struct {
    GPtrArray *operands;
    GPtrArray *values[WEFT_N_OPTIONS]; /* NULL for an option that was not given */
    WeftCatalog *catalog;              /* what is on offer, once the command is known */
    WeftLiveSet *live;                 /* the live sessions that its loads have received */
    const char *topic;                 /* what its warnings begin with, if it is one of several; or NULL */
} WeftInvocation;

WeftInvocation *weft_invocation_new(const char *const *arguments, GError **error);
void weft_invocation_free(WeftInvocation *self);

void weft_invocation_add(WeftInvocation *self, WeftOption option, const char *value);

/* The last value of @option ("" if it takes none), or NULL if it was not given. */
const char *weft_invocation_get(const WeftInvocation *self, WeftOption option);

/* Every value of @option, or NULL. */
const char *const *weft_invocation_get_all(const WeftInvocation *self, WeftOption option);

/* Removes and returns the first operand; NULL if there is none. */
const char *weft_invocation_shift(WeftInvocation *self);

/* @message, beginning with its topic. */
char *weft_invocation_dup_message(const WeftInvocation *self, const char *message);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftInvocation, weft_invocation_free)
