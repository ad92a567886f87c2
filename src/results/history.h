/* history.h: a tree of attributes, each a run of intervals with no gaps. Immutable; borrowed from its results. */
#pragma once

#include "attribute.h"
#include "datum.h"

typedef struct WeftHistory WeftHistory;

/* Attributes are numbered from the root, parents before their children. */
guint32 weft_history_get_n_attributes(const WeftHistory *self);
WeftAttribute weft_history_get_parent(const WeftHistory *self, WeftAttribute attribute);
const char *weft_history_get_name(const WeftHistory *self, WeftAttribute attribute);

/* "threads/42/state" */
void weft_history_append_path(const WeftHistory *self, WeftAttribute attribute, GString *out);

/* The attribute with that path, else the root. It looks at every attribute. */
WeftAttribute weft_history_find_path(const WeftHistory *self, const char *path);

/* NULL for one that only holds others. */
const WeftAttributeType *weft_history_get_type(const WeftHistory *self, WeftAttribute attribute);

/* A value in words for programs: "syscall:read", "120", "bash". Not yet printable; see text.h. */
void weft_history_append_value(const WeftHistory *self, WeftAttribute attribute, guint64 value, GString *out);

/* What a value of an attribute that holds data stands for. */
WeftDatum weft_history_get_datum(const WeftHistory *self, WeftAttribute attribute, guint64 value);

/* From its first interval to its last; empty with none. */
WeftRange weft_history_get_extent(const WeftHistory *self, WeftAttribute attribute);

/* The whole interval that covers @time_ns. FALSE outside the extent. */
gboolean weft_history_get_at(const WeftHistory *self, WeftAttribute attribute, gint64 time_ns, WeftInterval *interval);

/* Exactly how long each state held in @range. The attribute has states. */
void weft_history_sum(const WeftHistory *self, WeftAttribute attribute, WeftRange range,
                      gint64 totals_ns[WEFT_MAX_STATES]);

/* Walks the whole intervals that overlap a range. */
typedef struct {
    const WeftHistory *history;
    guint32 run, end_run, index;
    gint64 end_ns;
} WeftIntervalIter;

void weft_interval_iter_init(WeftIntervalIter *self, const WeftHistory *history, WeftAttribute attribute,
                             WeftRange range);
gboolean weft_interval_iter_next(WeftIntervalIter *self, WeftInterval *interval);
