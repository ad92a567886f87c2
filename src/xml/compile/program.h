/* program.h: an analysis with every name resolved, ready to be bound to any trace. Immutable; in its file's arena. */
#pragma once

#include "script/script.h"
#include "value.h"
#include "xml-file.h"

#define WEFT_XML_MAX_KEYS 3

typedef enum {
    WEFT_XML_SITE_OTHER,
    WEFT_XML_SITE_HANDLER,
    WEFT_XML_SITE_TRANSITION,
    WEFT_XML_SITE_TEST,
    WEFT_XML_SITE_FIELD,
    WEFT_XML_SITE_READ,
    WEFT_XML_SITE_STATE,
    WEFT_XML_SITE_IF,
    WEFT_XML_SITE_WRITE,
    WEFT_XML_SITE_ERASE, /* writes a null that is spelt out */
} WeftXmlSiteKind;

/* A place where a run counts things. Results refer to sites by number, so they outlive a change of layout. */
typedef struct {
    WeftXmlSiteKind kind;
    WeftXmlPlace place;
    const char *name;
} WeftXmlSite;

/* Picks events by name. */
typedef struct {
    guint index;
    WeftXmlPlace place;
    const char *text;
    GRegex *regex; /* NULL if the text is a plain name */
} WeftXmlSelector;

/* What evaluating something takes. Locations and mappings can nest, so @cost bounds the time and the stack. */
typedef struct {
    guint cost;
    gboolean scenario;
    gboolean pool;
} WeftXmlNeeds;

typedef struct WeftXmlExpr WeftXmlExpr;

typedef struct {
    guint index;
    guint site;
    WeftXmlNeeds needs;
    gboolean starts_at_scenario;
    const WeftXmlExpr **steps; /* each gives a name; NULL takes a slot of a pool */
    guint n_steps;
    guint n_constant_steps; /* at the start */
} WeftXmlPath;

typedef struct {
    guint index;
    WeftXmlNeeds needs;
    const WeftXmlExpr **keys;
    const WeftXmlExpr **results;
    guint n_entries;
    gboolean has_constant_keys;
} WeftXmlMapping;

typedef enum {
    WEFT_XML_EXPR_CONSTANT, /* null or a number */
    WEFT_XML_EXPR_STRING,
    WEFT_XML_EXPR_FIELD,
    WEFT_XML_EXPR_EVENT_NAME,
    WEFT_XML_EXPR_QUERY,
    WEFT_XML_EXPR_PEEK,
    WEFT_XML_EXPR_SCRIPT,
    WEFT_XML_EXPR_MAP,
    WEFT_XML_EXPR_CONVERT,
} WeftXmlExprKind;

struct WeftXmlExpr {
    WeftXmlExprKind kind;
    guint site;
    union {
        WeftXmlValue constant;
        guint string; /* in the program's strings */
        guint field;  /* in its fields */
        const WeftXmlPath *path;
        struct {
            const WeftXmlScript *script;
            const WeftXmlExpr **inputs;
            guint n_inputs;
            gboolean keeps_integers;
        };
        struct {
            const WeftXmlExpr *operand;
            const WeftXmlMapping *mapping;
            WeftXmlKind target;
        };
    };
    WeftXmlNeeds needs;
};

/* A comparison holds for a set of outcomes. */
typedef enum {
    WEFT_XML_LESS = 1,
    WEFT_XML_EQUAL = 2,
    WEFT_XML_GREATER = 4,
} WeftXmlOutcome;

typedef enum {
    WEFT_XML_COMPARE,
    WEFT_XML_ALL,
    WEFT_XML_ANY,
    WEFT_XML_NOT,
    WEFT_XML_TEST, /* counts how often its one operand holds */
    WEFT_XML_IN_RANGE,
    WEFT_XML_ELAPSED, /* compares the time since @left with @low_ns */
} WeftXmlConditionKind;

typedef struct WeftXmlCondition WeftXmlCondition;

struct WeftXmlCondition {
    WeftXmlConditionKind kind;
    guint site;
    guint outcomes;
    const WeftXmlExpr *left, *right;
    const WeftXmlCondition **operands;
    guint n_operands;
    gint64 low_ns, high_ns;
    WeftXmlNeeds needs;
};

/* Whether a comparison tells less from greater. */
static inline gboolean
weft_xml_condition_orders(const WeftXmlCondition *self)
{
    return ((self->outcomes & WEFT_XML_LESS) != 0) != ((self->outcomes & WEFT_XML_GREATER) != 0);
}

typedef struct {
    guint name; /* in the program's strings */
    const WeftXmlExpr *value;
} WeftXmlNamedValue;

typedef struct {
    const WeftXmlExpr *name;
    const WeftXmlExpr *begin, *end, *duration; /* each may be NULL */
    const WeftXmlNamedValue *fields;
    guint n_fields;
} WeftXmlSegment;

typedef enum {
    WEFT_XML_WRITE,
    WEFT_XML_UPDATE,
    WEFT_XML_PUSH,
    WEFT_XML_POP,
    WEFT_XML_POP_ALL,
    WEFT_XML_IF,
    WEFT_XML_BLOCK,
    WEFT_XML_EMIT,
} WeftXmlChangeKind;

typedef struct WeftXmlChange WeftXmlChange;

struct WeftXmlChange {
    WeftXmlChangeKind kind;
    guint site;
    guint64 cost;
    union {
        struct {
            const WeftXmlPath *path;
            const WeftXmlExpr *value;
            const WeftXmlExpr *time; /* or NULL */
            gboolean increments;
            gboolean erases; /* its value is a null that is spelt out */
            gboolean deletes;
        };
        struct {
            const WeftXmlCondition *condition;
            const WeftXmlChange *then, *otherwise; /* each may be NULL */
        };
        struct {
            const WeftXmlChange **changes;
            guint n_changes;
        };
        const WeftXmlSegment *segment;
    };
};

typedef struct {
    guint site;
    const WeftXmlSelector *selector;
    const WeftXmlChange *block;
} WeftXmlHandler;

/* "The scenario's attribute at @stored equals @probe", which is the same for all scenarios. */
typedef struct {
    const WeftXmlExpr *stored;
    const WeftXmlExpr *probe;
    gboolean is_stored_left;
} WeftXmlKey;

/* What a condition demands, in a form that finds the few scenarios for which it can hold. */
typedef struct {
    const WeftXmlCondition **gates; /* the same for all scenarios */
    guint n_gates;
    WeftXmlKey keys[WEFT_XML_MAX_KEYS];
    guint n_keys;
    const WeftXmlCondition *timeout; /* a `more` on elapsed time, used if there is no key; or NULL */
} WeftXmlSieve;

/* Also a precondition, which has only the first two. */
typedef struct {
    const WeftXmlSelector *selector;   /* NULL for every event */
    const WeftXmlCondition *condition; /* or NULL */
    guint site;
    guint target;
    guint sieve;                  /* among its state's */
    const WeftXmlChange *actions; /* or NULL */
    gboolean saves_fields;
    gboolean clears_fields;
} WeftXmlTransition;

/* One with no transitions is final. */
typedef struct {
    guint site;
    guint name;
    const WeftXmlChange *on_entry, *on_exit; /* each may be NULL */
    WeftXmlTransition *transitions;
    guint n_transitions;
    WeftXmlSieve *sieves;
    guint n_sieves;
} WeftXmlState;

typedef struct {
    guint site;
    guint name;
    gboolean is_multiple;
    gboolean is_consuming;
    WeftXmlTransition *preconditions;
    guint n_preconditions;
    WeftXmlState *states;
    guint n_states;
    guint start;
} WeftXmlFsm;

struct WeftXmlProgram {
    const WeftXmlSite *sites; /* the first is the analysis itself */
    guint n_sites;
    const char *const *strings;
    guint n_strings;
    const char *const *fields;
    guint n_fields;
    const WeftXmlSelector *const *selectors;
    guint n_selectors;
    guint n_paths;
    guint n_mappings;
    gboolean makes_segments;

    const WeftXmlHandler *handlers;
    guint n_handlers;

    const WeftXmlFsm *fsms; /* those that run */
    guint n_fsms;
    const WeftXmlNamedValue *stored_fields;
    guint n_stored_fields;
};

gboolean weft_xml_selector_matches(const WeftXmlSelector *self, const char *name);
