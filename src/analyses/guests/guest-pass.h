/* guest-pass.h: what the parts of the pass over a host's KVM events share.
 *
 * A page-table root is read at each entry, so it is the one that the stretch of guest code before ended with. Every
 * stretch is therefore settled late: at the next entry, or when its process turns up on another vCPU. */
#pragma once

#include "guest-schema.h"
#include "history-writer.h"
#include "replay/replay-origin.h"

#define WEFT_N_VECTORS 256
#define WEFT_MAX_GUEST_CHAIN 8
#define WEFT_MAX_STRAY_INTERRUPTS 32
#define WEFT_MAX_COMPLETIONS 64

typedef struct WeftGuestActor WeftGuestActor;
typedef struct WeftGuestCpu WeftGuestCpu;

/* One run of a process, from one of its waits to the next. */
typedef struct {
    const WeftGuestActor *actor;
    guint64 serial;
} WeftGuestRun;

typedef struct {
    guint64 root;
    const WeftGuestActor *launcher;
    gint32 vm; /* the pid of its process on the host */
    gboolean is_nested;
} WeftGuestKey;

/* A process, as far as it is on one vCPU at a time. */
struct WeftGuestActor {
    WeftGuestKey key;
    WeftGuestActor *twin; /* the next with that key */
    guint32 number;
    WeftAttribute state;
    WeftGuestCpu *cpu; /* that it has, or had last */
    guint64 n_runs;    /* in which it surely ran */
    gint64 left_ns;    /* the end of its last run */
    gboolean was_interrupted;

    /* The runs that led to its last by waking one another, the latest first. */
    WeftGuestRun chain[WEFT_MAX_GUEST_CHAIN];
};

typedef struct {
    WeftGuestState cause; /* WEFT_STATE_NONE if there is no interrupt */
    guint8 vector;
    gint64 time_ns;
    WeftGuestCpu *sender;
    WeftThreadNumber raiser;
} WeftGuestInterrupt;

typedef enum {
    WEFT_GUEST_EXIT_OTHER,
    WEFT_GUEST_EXIT_HALT,
    WEFT_GUEST_EXIT_LAUNCH,
    WEFT_GUEST_EXIT_WORK, /* which an idle guest does not cause */
} WeftGuestExit;

typedef struct {
    gint64 time_ns;
    WeftGuestState state;
} WeftGuestMark;

struct WeftGuestCpu {
    guint32 index;
    WeftGuestVcpuRecord record;
    gint32 vm;

    /* The last stretch of guest code. Its end is its start until it has one. */
    WeftRange stretch;
    WeftGuestKey key;
    WeftGuestExit exit;
    gboolean has_entered, has_exited, is_settled, has_sent;

    /* For the next entry. */
    guint64 next_root;
    gboolean enters_nested;
    WeftGuestInterrupt arrived;

    WeftGuestActor *holder; /* NULL while it is idle, or may be */
    WeftGuestActor *last_holder, *last_sender, *launcher;
    gint64 halted_ns;
    GArray *marks; /* of WeftGuestMark: what it did since, that nobody has been given yet */

    WeftGuestInterrupt cause; /* that it may still be handling */
    gint64 since_cause_ns;    /* in guest code */
    WeftGuestInterrupt accepted[WEFT_N_VECTORS];
    guint8 devices[WEFT_N_VECTORS]; /* the WeftGuestState that each was found to stand for */
};

/* One that was accepted by a vCPU that could not be told. */
typedef struct {
    WeftGuestInterrupt interrupt;
    gint32 vm; /* or 0 */
    gint64 target;
} WeftStrayInterrupt;

typedef struct {
    WeftReplayThread base;
    WeftGuestCpu *cpu;
    gboolean is_sending;
} WeftGuestThread;

typedef struct {
    WeftReplay base;
    WeftHistoryWriter *history;
    GPtrArray *cpus, *actors;
    GArray *records; /* of WeftGuestProcessRecord */
    GHashTable *actors_by_key, *cpus_by_number;
    WeftStrayInterrupt strays[WEFT_MAX_STRAY_INTERRUPTS];
    guint n_strays;
    struct {
        gint64 time_ns;
        guint cpu;
    } completions[WEFT_MAX_COMPLETIONS]; /* the last of the host's block requests */
    guint n_completions;

    guint64 root_mask;
    gboolean assumes_replies;
    gboolean is_timer[WEFT_N_VECTORS];
    char *bad_vector;
    gboolean has_roots, has_injections, has_acceptances, can_follow_nested, has_launches;
} WeftGuestPass;

/* How cpus_by_number finds one. */
static inline gpointer
weft_guest_cpu_key(gint32 vm, gint64 number)
{
    return GSIZE_TO_POINTER((gsize)vm << 32 | (guint32)number);
}

/* guest-runs.c: who has a vCPU, and why it had waited. */

GHashTable *weft_guest_actor_table_new(void);
void weft_guest_cpu_enter(WeftGuestPass *pass, WeftGuestCpu *self, gint64 time_ns);
void weft_guest_cpu_end(WeftGuestPass *pass, WeftGuestCpu *self, gint64 end_ns);

/* guest-interrupts.c: where an interrupt came from. The first field is the vector, and the second the target. */

void weft_guest_handle_completion(WeftReplay *replay, const WeftReplayEvent *event);
void weft_guest_handle_ipi(WeftReplay *replay, const WeftReplayEvent *event);
void weft_guest_handle_acceptance(WeftReplay *replay, const WeftReplayEvent *event);

/* Either field is the vector. */
void weft_guest_handle_injection(WeftReplay *replay, const WeftReplayEvent *event);

/* guest-analysis.c */

/* The vCPU whose thread recorded @event, which only a vCPU can; NULL if the thread is not known. */
WeftGuestCpu *weft_guest_pass_ensure_cpu(WeftGuestPass *self, const WeftReplayEvent *event);
