/* viewpoint.h: how a document is being looked at. Every widget follows it, and none talks to another.
 *
 * "changed" passes the WeftChange bits. "remark" passes a sentence on why a command did nothing. */
#pragma once

#include "document.h"
#include "layout.h"
#include "navigation/sieve.h"
#include "row-choices.h"

typedef struct {
    WeftViewModel model;
    int name_width;
    int row_height;
    gboolean hides_idle_rows;
    guint arrow_kinds; /* of WeftArrowKind */
    gboolean shows_sidebar;
    gboolean shows_drawer;
    gboolean has_tall_drawer;
    gboolean tables_follow_selection;
    gboolean hides_unmatched; /* rather than dimming it */
    const char *function;     /* whose callers and durations the drawer shows: interned, as in a WeftLead; or NULL */

    gboolean has_pointer;
    double pointer;      /* how far across the visible range it is, from 0 to 1 */
    WeftRange zoom_band; /* being dragged out; else empty */
    WeftCpuTurns lit;    /* whom the row of a table under the pointer is about */
} WeftViewState;

typedef enum {
    WEFT_CHANGE_SCENE = 1 << 0, /* comes with all the others */
    WEFT_CHANGE_VISIBLE = 1 << 1,
    WEFT_CHANGE_SELECTION = 1 << 2,
    WEFT_CHANGE_SUBJECT = 1 << 3,
    WEFT_CHANGE_THREADS = 1 << 4, /* the focused or the chosen ones */
    WEFT_CHANGE_OPTIONS = 1 << 5,
    WEFT_CHANGE_POINTER = 1 << 6,
    WEFT_CHANGE_TIME_FORMAT = 1 << 7,
    WEFT_CHANGE_ROWS = 1 << 8, /* the choices of some timeline */
    WEFT_CHANGE_FILTER = 1 << 9,
    WEFT_CHANGE_MATCHES = 1 << 10, /* what the filter has found, or whether the rest is hidden */
    WEFT_CHANGE_FUNCTION = 1 << 11,
    WEFT_CHANGE_LIT = 1 << 12,
} WeftChange;

#define WEFT_TYPE_VIEWPOINT (weft_viewpoint_get_type())
G_DECLARE_FINAL_TYPE(WeftViewpoint, weft_viewpoint, WEFT, VIEWPOINT, GObject)

/* @document has a scene. */
WeftViewpoint *weft_viewpoint_new(WeftDocument *document);

WeftDocument *weft_viewpoint_get_document(WeftViewpoint *self);
const WeftScene *weft_viewpoint_get_scene(WeftViewpoint *self);
const WeftViewState *weft_viewpoint_get_state(WeftViewpoint *self);
const WeftViewModel *weft_viewpoint_get_model(WeftViewpoint *self);

/* Views come and go with the XML files, so widgets know theirs by its id. NULL where the scene has none such. */
WeftTimeline *weft_viewpoint_find_timeline(WeftViewpoint *self, const char *id);
WeftChart *weft_viewpoint_find_chart(WeftViewpoint *self, const char *id);
const WeftVerdict *weft_viewpoint_find_verdict(WeftViewpoint *self, WeftOutputKind kind, const char *id);

/* The index in the scene of the view called @id, or G_MAXUINT. */
guint weft_viewpoint_locate_view(WeftViewpoint *self, const char *id);

/* A draft of the state. Committing it tells the widgets what differs. */
WeftViewState *weft_viewpoint_edit(WeftViewpoint *self);
void weft_viewpoint_commit(WeftViewpoint *self);

/* A text that is blank or does not parse is no filter. The getters then give "" and NULL. */
void weft_viewpoint_set_filter(WeftViewpoint *self, const char *text);
const char *weft_viewpoint_get_filter_text(WeftViewpoint *self);
WeftFilter *weft_viewpoint_get_filter(WeftViewpoint *self);
WeftSieve *weft_viewpoint_get_sieve(WeftViewpoint *self);

/* Of the timeline called @id, whether or not the scene has it. They are copied, and never NULL. */
void weft_viewpoint_set_row_choices(WeftViewpoint *self, const char *id, const WeftRowChoices *choices);
const WeftRowChoices *weft_viewpoint_get_row_choices(WeftViewpoint *self, const char *id);

/* What tables are about: the selected range if they follow it, and else the whole. */
WeftRange weft_viewpoint_get_table_range(WeftViewpoint *self);

void weft_viewpoint_remark(WeftViewpoint *self, const char *text);

/* For a widget of that size under the ruler. */
WeftStrip weft_viewpoint_get_strip(WeftViewpoint *self, int width, int height);

/* Calls @on_change (follower, changes) now, as for a new scene, and at each change while @follower lives. */
void weft_viewpoint_follow(WeftViewpoint *self, GCallback on_change, gpointer follower);
