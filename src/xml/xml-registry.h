/* xml-registry.h: the XML files in use, wherever they come from. One thread at a time; it reads and writes files. */
#pragma once

#include "xml-catalog.h"

/* In rising order of precedence. */
typedef enum {
    WEFT_XML_SHIPPED,
    WEFT_XML_IN_USER_FOLDER,
    WEFT_XML_ADDED, /* remembered by its path */
    WEFT_XML_GIVEN, /* for this run only */
} WeftXmlOrigin;

typedef struct {
    char *path;
    WeftXmlOrigin origin;
    gboolean is_enabled;
    WeftXmlFile *file;      /* as it was last read */
    WeftXmlFile *last_good; /* the last without errors, which is what is in use; or NULL */
} WeftXmlSource;

typedef struct WeftXmlRegistry WeftXmlRegistry;

/* @given is NULL-terminated, or NULL. With @suits_any_trace, those run on traces of any type. */
WeftXmlRegistry *weft_xml_registry_new(const char *const *given, gboolean suits_any_trace);
void weft_xml_registry_free(WeftXmlRegistry *self);

/* Reads the folders, the user's choices and every file again. */
void weft_xml_registry_reload(WeftXmlRegistry *self);

/* Of WeftXmlSource. Borrowed until the next change. */
const GArray *weft_xml_registry_get_sources(const WeftXmlRegistry *self);

/* Why the user's choices could not be read, or NULL. They are then neither used nor overwritten. */
const char *weft_xml_registry_get_trouble(const WeftXmlRegistry *self);

/* These store the choice and reload. To remove a file only forgets it, and only one that was added or given. */
gboolean weft_xml_registry_add(WeftXmlRegistry *self, const char *path, GError **error);
gboolean weft_xml_registry_remove(WeftXmlRegistry *self, const char *path, GError **error);
gboolean weft_xml_registry_set_enabled(WeftXmlRegistry *self, const char *path, gboolean is_enabled, GError **error);

/* As weft_xml_catalog_new(), for the files that are enabled. */
WeftCatalog *weft_xml_registry_build_catalog(const WeftXmlRegistry *self, GPtrArray *diagnostics);

/* $XDG_DATA_HOME/weft/analyses, which need not exist. */
char *weft_xml_registry_dup_user_folder(void);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftXmlRegistry, weft_xml_registry_free)
