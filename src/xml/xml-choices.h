/* xml-choices.h: which XML files the user has added or switched off, in $XDG_CONFIG_HOME/weft/analyses.ini. */
#pragma once

#include <glib.h>

/* Both are of file names. */
typedef struct {
    GPtrArray *added;
    GPtrArray *disabled;
} WeftXmlChoices;

/* Empty if there is no file. Fails if it cannot be read, is damaged, or is of a later version. */
WeftXmlChoices *weft_xml_choices_read(GError **error);
void weft_xml_choices_free(WeftXmlChoices *self);

/* Changes the choices for one file. The rest are read anew, because another Weft may have changed them. */
gboolean weft_xml_choices_store(const char *name, gboolean is_added, gboolean is_enabled, GError **error);

gboolean weft_xml_choices_has(const GPtrArray *names, const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftXmlChoices, weft_xml_choices_free)
