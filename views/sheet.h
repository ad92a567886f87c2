/* sheet.h: a scene laid out as one picture: each view under its heading, and a ruler over those with time. */
#pragma once

#include "layout.h"
#include "row-list.h"
#include "scene.h"
#include "sifting.h"

typedef struct WeftSheet WeftSheet;

/* @scene and @model must outlive it. Idle rows are those of the range that is visible now. */
WeftSheet *weft_sheet_new(const WeftScene *scene, const WeftViewModel *model, gboolean shows_idle_rows);
void weft_sheet_free(WeftSheet *self);

/* Before it is arranged. Without this, it has the usual names and the arrows of wake-ups and forks. */
void weft_sheet_set_style(WeftSheet *self, int name_width, guint arrow_kinds);

/* Likewise: dims what @sifting did not find, or hides it. */
void weft_sheet_show_matches(WeftSheet *self, const WeftSifting *sifting, gboolean hides_unmatched);

/* Likewise: a timeline among the scene's views shows just @rows (of guint). */
void weft_sheet_choose_rows(WeftSheet *self, guint view, const GArray *rows);

/* Shares out @height, or with 0 takes what the rows need, within reason. Returns the height. */
int weft_sheet_arrange(WeftSheet *self, WeftFonts *fonts, int width, int height);

/* Adds a sentence for each view whose rows did not all fit. */
void weft_sheet_add_warnings(const WeftSheet *self, GPtrArray *warnings);

void weft_sheet_paint(const WeftSheet *self, WeftCanvas *canvas);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftSheet, weft_sheet_free)
