/* loose-event.h: events whose fields are whatever each one has. Every name and list of fields becomes a class. */
#pragma once

#include "event-sink.h"

/* Text that need not be terminated. */
typedef struct {
    const char *start;
    gsize length;
} WeftSlice;

static inline WeftSlice
weft_slice_of(const char *text)
{
    return (WeftSlice){text, strlen(text)};
}

#define WEFT_SLICE_OF_LITERAL(literal) ((WeftSlice){"" literal, sizeof(literal) - 1})

static inline gboolean
weft_slice_is(WeftSlice self, const char *word)
{
    return self.length == strlen(word) && memcmp(self.start, word, strlen(word)) == 0;
}

/* Without the spaces and control characters at its ends. A leading escape stays: it belongs to what follows. */
static inline WeftSlice
weft_slice_trim(WeftSlice self)
{
    while (self.length > 0 && (guchar)self.start[self.length - 1] <= ' ')
        self.length--;
    for (; self.length > 0 && (guchar)*self.start <= ' ' && *self.start != '\x1b'; self.length--)
        self.start++;
    return self;
}

static inline WeftSlice
weft_slice_trim_between(const char *start, const char *end)
{
    return weft_slice_trim((WeftSlice){start, (gsize)(end - start)});
}

typedef struct WeftLooseEvent WeftLooseEvent;

/* One serves for all the events of @sink. Its classes belong to the sink. @path is borrowed, for a warning. */
WeftLooseEvent *weft_loose_event_new(WeftEventSink *sink, const char *path);
void weft_loose_event_free(WeftLooseEvent *self);

/* Fields go to the payload until this is called. It may be called again and again, but not inside a structure. */
void weft_loose_event_set_scope(WeftLooseEvent *self, WeftScope scope);

/* Names and text are copied. */
void weft_loose_event_add_signed(WeftLooseEvent *self, WeftSlice name, gint64 value);
void weft_loose_event_add_unsigned(WeftLooseEvent *self, WeftSlice name, guint64 value, guint base);
void weft_loose_event_add_boolean(WeftLooseEvent *self, WeftSlice name, gboolean value);
void weft_loose_event_add_float(WeftLooseEvent *self, WeftSlice name, double value);
void weft_loose_event_add_text(WeftLooseEvent *self, WeftSlice name, WeftSlice text);
void weft_loose_event_add_numbers(WeftLooseEvent *self, WeftSlice name, const guint64 *values, gsize count, guint base);
void weft_loose_event_add_texts(WeftLooseEvent *self, WeftSlice name, const WeftSlice *texts, gsize count);

/* An integer of the kind, base and labels of @type. Their address identifies the labels, which are copied when first
 * met, and so must not change. */
void weft_loose_event_add_labelled(WeftLooseEvent *self, WeftSlice name, guint64 value, const WeftField *type);

/* An integer, a hexadecimal number or a real if all of @text is one, and otherwise text. */
void weft_loose_event_add_guessed(WeftLooseEvent *self, WeftSlice name, WeftSlice text);

/* Likewise, where JSON says that it is a number: "1e5" is then no hash. An integer of over 64 bits stays text. */
void weft_loose_event_add_json_number(WeftLooseEvent *self, WeftSlice name, WeftSlice text);

/* The fields between these are the members of a structure. */
void weft_loose_event_open(WeftLooseEvent *self, WeftSlice name);
void weft_loose_event_close(WeftLooseEvent *self);

/* Each of these ends the event. Past some ten thousand classes, an event that would need another is named "other",
 * with its name and its fields as text, and the sink gets a warning. */
void weft_loose_event_write(WeftLooseEvent *self, WeftSlice name, gint64 time_ns, int cpu);
void weft_loose_event_discard(WeftLooseEvent *self);

/* Gives @field, which may be @type, a copy of the labels of @type. */
void weft_labels_copy_to(WeftField *field, const WeftField *type, WeftArena *arena);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftLooseEvent, weft_loose_event_free)
