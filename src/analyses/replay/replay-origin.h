/* replay-origin.h: where replayed events come from: their process, their class, and what their trace records. */
#pragma once

#include "replay.h"

typedef struct {
    gint32 pid;   /* 0 until it has been looked up; the thread's tid where the trace does not tell */
    guint32 name; /* interned: the last that its first thread has */
} WeftReplayProcess;

/* @event is one that @thread recorded, or NULL. The first gives 0 where the trace does not tell. */
gint32 weft_replay_find_pid(const WeftReplay *self, const WeftReplayThread *thread, const WeftReplayEvent *event);
WeftReplayProcess weft_replay_find_process(WeftReplay *self, WeftReplayThread *thread, const WeftReplayEvent *event);

/* Of an entry or an exit, interned. One that only has a number is "syscall_42". */
guint32 weft_replay_name_call(WeftReplay *self, const WeftReplayEvent *event);

/* Whatever its subsystem and perf's modifiers: "kmem:mm_page_alloc" is "mm_page_alloc", and "faults:u" is "faults". */
gboolean weft_event_class_is_among(const WeftEventClass *class, const char *const *names);

/* Whether the present trace has such a class. */
gboolean weft_replay_has_class(const WeftReplay *self, const char *const *names);

/* Likewise; a NULL @subject stands for any. */
gboolean weft_replay_has_meaning(const WeftReplay *self, WeftKernelMeaning meaning, const char *subject);

/* An analysis may note what its traces lack, a bit each, and later warn with the sentence at that bit's place in
 * @sentences, which is NULL-terminated and not yet translated. */
#define WEFT_REPLAY_LACKS 1
void weft_replay_set_lacks(WeftReplay *self, guint64 lacks);
void weft_replay_warn_of_lacks(const WeftResults *results, const char *const *sentences, GPtrArray *warnings);

static inline const WeftEventClass *
weft_replay_get_class(const WeftReplay *self, const WeftReplayEvent *event)
{
    return weft_store_get_class(self->store, self->chunk->group_list[event->group].class_index);
}

/* @field is of the event's class. It lasts for the present chunk. */
static inline WeftColumn
weft_replay_bind(const WeftReplay *self, const WeftReplayEvent *event, const WeftField *field)
{
    return weft_chunk_get_column(self->chunk, &self->chunk->group_list[event->group], field->column);
}
