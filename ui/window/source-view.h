/* source-view.h: ways round faults of GtkSourceView 5.6. */
#pragma once

#include <gtksourceview/gtksource.h>

/* @owner is a widget that it is in, with which it is then freed. */
void weft_source_view_mend(GtkSourceView *view, GtkWidget *owner);

/* A completion that is under way would go on with its places in the old buffer. */
void weft_source_view_set_buffer(GtkSourceView *view, GtkTextBuffer *buffer);

/* Such a context may end after its view has taken another buffer, and then still deletes its marks from this one. */
void weft_completion_context_hold_buffer(GtkSourceCompletionContext *context);
