/* perfetto-arguments.h: the arguments of a track event, as the JSON tree that Chrome would have written. */
#pragma once

#include "perfetto-import.h"

typedef struct WeftPerfettoArguments WeftPerfettoArguments;

WeftPerfettoArguments *weft_perfetto_arguments_new(WeftPerfettoImport *import);
void weft_perfetto_arguments_free(WeftPerfettoArguments *self);

/* Starts again with an empty object, and returns it. All that was added or kept is gone. */
const WeftJson *weft_perfetto_arguments_restart(WeftPerfettoArguments *self);

/* Adds what is in a @field of a TrackEvent. FALSE if it is of no kind that Weft knows. */
gboolean weft_perfetto_arguments_add(WeftPerfettoArguments *self, const WeftProtoField *field);

/* A terminated copy, for any text of the event. */
const char *weft_perfetto_arguments_keep(WeftPerfettoArguments *self, WeftProto text);
