/* module.h: a program or library in a process, as the trace describes it. */
#pragma once

#include <glib.h>

typedef struct {
    const char *path;       /* on the traced machine */
    const char *build_id;   /* in lower-case hexadecimal, or NULL */
    const char *debug_link; /* the name of its debug file, or NULL */
    guint32 debug_link_crc;
    gboolean is_pic; /* FALSE only for an executable that is linked at a fixed address */
    guint64 base;    /* where its first loadable segment landed */
    guint64 size;    /* or 0 if not known */
    gint64 pid;
} WeftModule;
