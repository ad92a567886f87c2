/* ctf-head.h: what a written trace says of its clock and its surroundings. */
#pragma once

#include "babeltrace-library.h"
#include "cut-events.h"

/* The time of the clock's first cycle. It is the same for the traces of a host, so that none is shifted when read. */
gint64 weft_ctf_choose_origin(const WeftExcerpt *excerpt, guint trace);

bt_clock_class *weft_ctf_make_clock(const WeftBabeltrace *bt, bt_self_component *component, const WeftStore *store,
                                    gint64 origin_ns);

void weft_ctf_set_environment(const WeftBabeltrace *bt, bt_trace *written, const WeftExcerpt *excerpt, guint trace,
                              const WeftCut *cut);
