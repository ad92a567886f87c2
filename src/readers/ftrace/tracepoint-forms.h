/* tracepoint-forms.h: how the events that analyses read are printed, by the kernel and by libtraceevent's plugins.
 *
 * A form is literal text with holes: {NAME:TYPE}. After "NAME=" the name may be left out, and a hole named "-"
 * is thrown away. The first form of an event is its record as `trace-cmd report -R` prints it, and gives the order of
 * the fields and the types that the other forms leave out. Any form may be followed by more NAME=VALUE. */
#pragma once

#include <glib.h>

typedef enum {
    WEFT_HOLE_SIGNED = 'd',
    WEFT_HOLE_UNSIGNED = 'u',
    WEFT_HOLE_HEXADECIMAL = 'x',
    WEFT_HOLE_TEXT = 's',     /* as little as lets the rest match */
    WEFT_HOLE_WORD = 'w',     /* likewise, with no space */
    WEFT_HOLE_FUNCTION = 'f', /* a symbol or an address, as text */
    WEFT_HOLE_DEVICE = 'v',   /* "8,0" */
    WEFT_HOLE_SOFTIRQ = 'q',
    WEFT_HOLE_HANDLED = 'h',
    WEFT_HOLE_FUTEX_OP = 'o',     /* "FUTEX_WAIT|FUTEX_PRIVATE_FLAG" */
    WEFT_HOLE_STATE = 'S',        /* the kernel's letters */
    WEFT_HOLE_PLUGIN_STATE = 'P', /* the plugin's */
    WEFT_HOLE_ARGUMENTS = 'a',    /* six hexadecimal numbers, or their bytes */
} WeftHoleType;

#define WEFT_MAX_FORMS 7

typedef struct {
    const char *names; /* with spaces between */
    const char *forms[WEFT_MAX_FORMS];
} WeftTracepointForms;

/* The events of the latency tracers, which the kernel prints without a name. Runs of blanks count as one. */
#define WEFT_NAMELESS_EVENTS "timerlat", "osnoise", "hwlat", "wakeup", "context_switch"

/* Ends with one that has no names. */
extern const WeftTracepointForms weft_tracepoint_forms[];
