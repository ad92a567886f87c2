/* roster.h: a cluster's nodes, what their peers call them, and when they fall silent. */
#pragma once

#include "cluster-records.h"

typedef struct WeftRoster WeftRoster;

/* It borrows @words. */
WeftRoster *weft_roster_new(WeftStringPool *words, gint64 silence_ns);
void weft_roster_free(WeftRoster *self);

/* Of WeftNodeRecord. It grows. */
GArray *weft_roster_get_nodes(const WeftRoster *self);

/* The node that recorded @step, or WEFT_CLIENTS. */
guint32 weft_roster_enrol(WeftRoster *self, const WeftClusterStep *step);

/* One request suggests that @peer means @node. The majority wins. */
void weft_roster_vote(WeftRoster *self, WeftWord peer, guint32 node);

/* The traced node that @peer means; WEFT_CLIENTS if that is not known. */
guint32 weft_roster_resolve(const WeftRoster *self, WeftWord peer);

/* Likewise, but it makes an untraced node for a peer that is no other. */
guint32 weft_roster_ensure(WeftRoster *self, WeftWord peer);

/* Whether some peer is known to mean @node. */
gboolean weft_roster_has_alias(const WeftRoster *self, guint32 node);

/* Takes each step, in order of time, and sets its node. */
void weft_roster_watch(WeftRoster *self, WeftClusterStep *step);

/* @node took up something that it never answered, and last worked on it at @time_ns. */
void weft_roster_note_debt(WeftRoster *self, guint32 node, gint64 time_ns);

/* After the last step. Of WeftSilence, which are yet to be judged; those of a node are in order of time. */
GArray *weft_roster_dup_silences(WeftRoster *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftRoster, weft_roster_free)
