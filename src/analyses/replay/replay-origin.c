#include "replay-origin.h"

#include "kernel/placement.h"

#include <glib/gi18n.h>

gint32
weft_replay_find_pid(const WeftReplay *self, const WeftReplayThread *thread, const WeftReplayEvent *event)
{
    gint64 told = event != NULL ? weft_replay_event_get(event, WEFT_ARG_RECORDER_PID) : WEFT_ARG_ABSENT;

    if (thread->number != WEFT_NOBODY && self->kernel.threads[thread->number].pid > 0)
        return self->kernel.threads[thread->number].pid;
    return told > 0 && told <= G_MAXINT32 ? (gint32)told : 0;
}

WeftReplayProcess
weft_replay_find_process(WeftReplay *self, WeftReplayThread *thread, const WeftReplayEvent *event)
{
    const WeftKernelResults *kernel = &self->kernel;
    gint32 pid = weft_replay_find_pid(self, thread, event);
    WeftReplayProcess process = {pid != 0 ? pid : thread->tid, (guint32)thread->name.value};

    if (thread->number != WEFT_NOBODY)
        process.name = weft_replay_intern(
            self,
            weft_strings_get(kernel->strings, kernel->threads[weft_kernel_get_leader(kernel, thread->number)].name));
    return process;
}

guint32
weft_replay_name_call(WeftReplay *self, const WeftReplayEvent *event)
{
    gint64 number = weft_replay_event_get(event, WEFT_ARG_NUMBER);
    char name[32];

    if (G_LIKELY(event->subject != 0))
        return event->subject;
    g_snprintf(name, sizeof name, number >= 0 && number <= G_MAXUINT16 ? "syscall_%d" : "unknown", (int)number);
    return weft_replay_intern(self, name);
}

gboolean
weft_replay_has_class(const WeftReplay *self, const char *const *names)
{
    for (guint i = 0; i < weft_store_get_n_classes(self->store); i++) {
        if (weft_event_class_is_among(weft_store_get_class(self->store, i), names))
            return TRUE;
    }
    return FALSE;
}

gboolean
weft_replay_has_meaning(const WeftReplay *self, WeftKernelMeaning meaning, const char *subject)
{
    WeftKernelDialect dialect = weft_kernel_dialect_of(self->store);

    for (guint i = 0; i < weft_store_get_n_classes(self->store); i++) {
        WeftKernelClass class = weft_kernel_class_make(weft_store_get_class(self->store, i), &dialect);

        if (class.meaning == meaning && (subject == NULL || g_str_equal(class.subject, subject)))
            return TRUE;
    }
    return FALSE;
}

gboolean
weft_event_class_is_among(const WeftEventClass *class, const char *const *names)
{
    const char *colon = strchr(class->name, ':');

    for (; *names != NULL; names++) {
        gsize length = strlen(*names);

        if (g_str_equal(*names, colon != NULL ? colon + 1 : class->name) ||
            (strncmp(*names, class->name, length) == 0 && (class->name[length] == ':' || class->name[length] == '/')))
            return TRUE;
    }
    return FALSE;
}

void
weft_replay_set_lacks(WeftReplay *self, guint64 lacks)
{
    weft_results_writer_set_records(self->out, WEFT_REPLAY_LACKS, (const guint8 *)&lacks, sizeof lacks);
}

void
weft_replay_warn_of_lacks(const WeftResults *results, const char *const *sentences, GPtrArray *warnings)
{
    gsize size = 0;
    const guint64 *lacks = (const guint64 *)weft_results_get_records(results, WEFT_REPLAY_LACKS, &size);

    for (guint i = 0; size == sizeof *lacks && sentences[i] != NULL; i++) {
        if ((*lacks >> i & 1) != 0)
            g_ptr_array_add(warnings, g_strdup(_(sentences[i])));
    }
}
