/* remark.h: a sentence that floats over the views for a while. It is no AdwToast, since libadwaita 1.2 uses freed
 * memory when toasts follow each other quickly, as they do under a held key. "cancelled" tells of its button. */
#pragma once

#include <gtk/gtk.h>

#define WEFT_TYPE_REMARK (weft_remark_get_type())
G_DECLARE_FINAL_TYPE(WeftRemark, weft_remark, WEFT, REMARK, GtkBox)

/* Hidden, at the bottom of @overlay. */
WeftRemark *weft_remark_new(GtkOverlay *overlay);

/* These take plain text. The first goes by itself, and the second stays, with Cancel, until it is released. */
void weft_remark_say(WeftRemark *self, const char *text);
void weft_remark_hold(WeftRemark *self, const char *text);
void weft_remark_release(WeftRemark *self);
