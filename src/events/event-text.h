/* event-text.h: fields as text. Those outside the payload are named "context.NAME" and "packet.NAME". */
#pragma once

#include "event.h"

const char *weft_scope_get_prefix(WeftScope scope);

/* Printable and on one line, with the tracer's base and labels: 42, 0x7f00, "cat", TASK_RUNNING (0), [1, 2], {a=1}.
 * Stops with an ellipsis after about @max_bytes; 0 is no limit. */
void weft_value_append_text(const WeftValue *self, GString *out, gsize max_bytes);

/* Every field, as name=value, name=value. */
void weft_event_append_text(const WeftEvent *self, GString *out, gsize max_bytes);

/* Every field, as one JSON object. Integers are numbers, labelled or not; a variant is an object with one member,
 * or its option's value where that has no name, or null. What JSON has no number for is the string "NaN", "Infinity" or
 * "-Infinity". */
void weft_event_append_json(const WeftEvent *self, GString *out);
void weft_value_append_json(const WeftValue *value, GString *out);

/* An option that has no name, such as the value of an optional field, stands for its variant. */
WeftValue weft_value_unwrap(WeftValue value);

void weft_json_append_integer(GString *out, gint64 number);

/* @text as a quoted JSON string that is also safe on a terminal. Bytes that are not UTF-8 become U+FFFD. */
void weft_json_append_string(GString *out, const char *text);
