/* stack-schema.h: what the call-stack analysis writes. A thread has an attribute for each level of its stack, whose
 * intervals are frames. Every frame lies within one of the level before.
 *
 * With a kernel trace, a level also has the system calls of the frames before it, to be drawn as leaves. They are not
 * calls of the program: whoever counts frames passes over them. */
#pragma once

#include "kernel/kernel-schema.h"
#include "links.h"

typedef enum {
    WEFT_STACK_TYPE_LEVEL,
    WEFT_STACK_TYPE_CYCLES, /* that a thread has spent so far */
} WeftStackType;

#define WEFT_STATE_FRAME (WEFT_STATE_NONE + 1)
#define WEFT_STATE_LEAF (WEFT_STATE_NONE + 2) /* its detail is as a frame's, with a function named for the call */

typedef enum {
    WEFT_FRAME_NO_ENTRY = 1 << 0, /* it was not seen to begin here */
    WEFT_FRAME_NO_EXIT = 1 << 1,
    WEFT_FRAME_CONTINUED = 1 << 2, /* the rest of a call whose caller, of another source, returned first */
    WEFT_FRAME_ODD = 1 << 3,       /* alternates, so that a history does not join two calls that touch */
} WeftFrameFlags;

#define WEFT_FRAME_FLAG_BITS 4

static inline guint64
weft_frame_value(guint32 function, guint flags)
{
    return weft_state_value(WEFT_STATE_FRAME, (guint64)function << WEFT_FRAME_FLAG_BITS | flags);
}

static inline guint32
weft_frame_get_function(guint64 value)
{
    return (guint32)(weft_detail_of(value) >> WEFT_FRAME_FLAG_BITS);
}

static inline guint
weft_frame_get_flags(guint64 value)
{
    return (guint)(weft_detail_of(value) & ((1u << WEFT_FRAME_FLAG_BITS) - 1));
}

typedef enum {
    WEFT_STACK_RECORDS_THREADS,
    WEFT_STACK_RECORDS_LEVELS,    /* of WeftAttribute: each thread's, outermost first */
    WEFT_STACK_RECORDS_FUNCTIONS, /* the first stands for none */
    WEFT_STACK_RECORDS_MODULES,   /* likewise */
    WEFT_STACK_RECORDS_REPORT,    /* just one */
} WeftStackRecords;

typedef enum {
    WEFT_STACK_OF_TRACK = 1 << 0,    /* its slices are async: a process's, and no thread's */
    WEFT_STACK_OF_INSTANTS = 1 << 1, /* its frames last a nanosecond, and are no calls */
} WeftStackRoles;

/* One thread until it ends or runs exec, or one more lane for slices that do not nest. Texts are numbers in the
 * results' strings. */
typedef struct {
    gint64 process; /* its pid, under its PID namespace in the upper half; or WEFT_UNKNOWN_ID */
    gint32 tid;     /* WEFT_UNKNOWN_ID for a stack of an XML analysis that names no thread */
    guint32 name;
    WeftThreadNumber kernel_thread; /* or WEFT_NOBODY */
    WeftAttribute folder;
    guint32 first_level;
    guint32 n_levels;
    guint32 roles;
    WeftAttribute group;  /* the folder of the first lane of its thread or track */
    WeftAttribute cycles; /* or the root */
    guint32 process_name; /* or 0 */
} WeftStackThreadRecord;

static inline gint64
weft_stack_process_of_pid(gint32 pid)
{
    return pid == WEFT_UNKNOWN_ID ? WEFT_UNKNOWN_ID : (gint64)(guint32)pid;
}

/* A link is a step of a flow from one stack's folder to another's, at the time that it arrives. */
static inline WeftLink
weft_flow_link_make(WeftAttribute from, WeftAttribute to, WeftRange flight)
{
    guint64 delay_ns = MIN((guint64)weft_range_length(flight), (G_GUINT64_CONSTANT(1) << 48) - 1);

    return (WeftLink){flight.end_ns, from, to, .cpu = (guint16)(delay_ns >> 32), .detail = (guint32)delay_ns};
}

static inline gint64
weft_flow_link_get_delay(const WeftLink *self)
{
    return (gint64)self->cpu << 32 | self->detail;
}

/* An address, or else a name that the trace gave. Several may prove to be one function. */
typedef struct {
    guint64 address;
    gint64 process;
    union {
        guint32 module;  /* of an address */
        guint32 library; /* a text, of a name */
    };
    guint32 name;
    guint32 file;
    guint32 line;
} WeftFunctionRecord;

/* The size of a module whose trace gives none. It has the addresses up to the next, or to the end of its file. */
#define WEFT_MODULE_UNMEASURED 1

/* As a WeftModule. */
typedef struct {
    guint64 base;
    guint64 size;
    guint32 path;
    guint32 build_id;
    guint32 debug_link;
    guint32 debug_link_crc;
    guint64 is_pic;
} WeftModuleRecord;

typedef struct {
    guint64 n_without_thread;  /* entries and exits that were left out */
    guint64 n_without_process; /* events of mappings, likewise */
    guint64 n_without_begin;   /* ends of slices, likewise */
    guint64 n_without_room;    /* slices that were too deep, or too many at once */
    gint64 longest_flow_ns;
} WeftStackReport;
