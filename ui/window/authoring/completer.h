/* completer.h: offers suggestions in a source view, having gathered them on a worker. */
#pragma once

#include "catalog.h"

#include <gtksourceview/gtksource.h>

#define WEFT_TYPE_COMPLETER (weft_completer_get_type())
G_DECLARE_FINAL_TYPE(WeftCompleter, weft_completer, WEFT, COMPLETER, GObject)

WeftCompleter *weft_completer_new(void);

/* Where names of events, fields and analyses come from; or NULL. */
void weft_completer_set_experiment(WeftCompleter *self, WeftExperiment *experiment);
