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

/* Atomically. */
gboolean weft_xml_choices_write(const WeftXmlChoices *self, GError **error);

gboolean weft_xml_choices_has(const GPtrArray *names, const char *name);
void weft_xml_choices_set(GPtrArray *names, const char *name, gboolean is_listed);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftXmlChoices, weft_xml_choices_free)
