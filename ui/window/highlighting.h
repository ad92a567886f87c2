/* highlighting.h: buffers of source text that are coloured for their language, in the light or the dark style. */
#pragma once

#include <gtksourceview/gtksource.h>

/* The colours come a few turns of the main loop later. @language is GtkSourceView's id, and must outlast the buffer. */
GtkTextBuffer *weft_highlighting_new_buffer(const char *language);

/* For a text that is new. Left to its first paint, this resizes it in mid-frame, and GTK 4.8 warns of the scrollbar. */
void weft_highlighting_hasten(GtkTextBuffer *buffer);
