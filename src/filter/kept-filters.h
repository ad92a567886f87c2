/* kept-filters.h: the filters that the user has named, in $XDG_CONFIG_HOME/weft/filters.ini. */
#pragma once

#include <glib.h>

typedef struct {
    char *name;
    char *text;
} WeftKeptFilter;

/* Of WeftKeptFilter, in order of name; empty if there is no file. */
GArray *weft_kept_filters_read(GError **error);

/* The text of the filter called @name. Fails with WEFT_ERROR_BAD_USAGE if there is none. */
char *weft_kept_filters_dup_text(const char *name, GError **error);

/* Names have letters, digits, and any of - _ . */
gboolean weft_kept_filters_check_name(const char *name, GError **error);

/* Adds or replaces one, or with NULL for @text removes it. The rest of the file stays, comments included. A file that
 * cannot be read is left alone. */
gboolean weft_kept_filters_set(const char *name, const char *text, GError **error);
