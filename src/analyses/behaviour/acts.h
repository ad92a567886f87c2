/* acts.h: what a call does to which resource, as one printable line: "read /etc/passwd", "connect 10.0.0.1:80". */
#pragma once

#include "event.h"

typedef enum {
    WEFT_ACT_READ, /* an open, which its flags may turn into the next */
    WEFT_ACT_WRITE,
    WEFT_ACT_DELETE,
    WEFT_ACT_CHANGE,
    WEFT_ACT_RUN,
    WEFT_ACT_CONNECT,
    WEFT_ACT_ACCEPT,
    WEFT_ACT_LISTEN,
    WEFT_ACT_USE, /* a privileged call, which is its own resource */
    WEFT_ACT_NONE,
} WeftVerb;

/* @call is a system call, or one of Tracee's hooks. */
WeftVerb weft_verb_of_call(const char *call);

/* Of the first word of @act. */
WeftVerb weft_verb_of_act(const char *act);

/* Replaces what @out holds. @flags are open's. */
void weft_act_spell(WeftVerb verb, const char *resource, gint64 flags, GString *out);

/* Likewise from the fields of @event. FALSE if they do not name the resource. */
gboolean weft_act_spell_event(WeftVerb verb, const WeftEvent *event, GString *out);

/* The text, which is not empty, of the first of @names (NULL-terminated) that @event has at any depth; or NULL. */
const char *weft_event_find_text(const WeftEvent *event, const char *const *names);

/* As weft_text_append_printable(), and also safe from editors that trim lines. */
void weft_text_append_as_word(GString *out, const char *text);
