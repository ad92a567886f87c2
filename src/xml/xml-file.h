/* xml-file.h: an analysis file, checked and compiled. Immutable; any thread may make or use one.
 *
 * Everything that a file hands out is borrowed from it. */
#pragma once

#include "cache-key.h"
#include "xml-diagnostic.h"

typedef struct WeftXmlFile WeftXmlFile;
typedef struct WeftXmlProgram WeftXmlProgram;

/* A `stateProvider` or a `pattern`. */
typedef struct {
    WeftXmlPlace place;
    const char *file_name;
    const char *id;
    const char *label;              /* the id if it has none */
    const char *view_label_prefix;  /* or NULL */
    const char *const *trace_types; /* NULL-terminated; none means every trace */
    gboolean is_pattern;
    gboolean is_experiment_wide; /* runs once, over the merged events of all traces */
    gboolean makes_segments;
    WeftCacheKey fingerprint; /* of all that its results depend on: not of comments, layout, labels or views */
    const WeftXmlProgram *program;
} WeftXmlAnalysis;

/* Where a call stack's thread is found. */
typedef struct {
    const char *cpu_path; /* or NULL */
    int level;            /* from 0; -1 for none */
    gboolean takes_value; /* of that level's attribute, not its name */
} WeftXmlStackThread;

/* A `callstack` with its first group. An embedded analysis is also among the file's analyses. */
typedef struct {
    WeftXmlPlace place;
    const char *id;
    const char *analysis_id;
    const char *group_name;    /* or NULL */
    const char *const *levels; /* paths; NULL-terminated */
    WeftXmlStackThread thread;
} WeftXmlCallStack;

/* A legend item. */
typedef struct {
    WeftXmlPlace place;
    const char *name;
    const char *value;
    gboolean has_color;
    gboolean is_blank; /* color="none" */
    guint32 color;     /* 0xRRGGBB */
} WeftXmlDefinedValue;

typedef enum {
    WEFT_XML_PICK_ABSENT,
    WEFT_XML_PICK_SELF,
    WEFT_XML_PICK_CHILD,
} WeftXmlPickKind;

/* The attribute that `display`, `id`, `parent` or `name` stands for. */
typedef struct {
    WeftXmlPlace place;
    WeftXmlPickKind kind;
    const char *child;
} WeftXmlPick;

typedef struct WeftXmlEntry WeftXmlEntry;

struct WeftXmlEntry {
    WeftXmlPlace place;
    const char *path;        /* as written; "*" if that was empty */
    const char *analysis_id; /* or NULL */
    gboolean displays_text;
    gboolean is_delta;
    const char *label;  /* for its rows, in which $1 and so on stand for what was matched; or NULL */
    const char *thread; /* likewise, the tid that its rows stand for; or NULL */
    const char *unit;   /* of its numbers; or NULL */
    gboolean has_shade;
    guint32 shade;    /* 0xRRGGBB: the colour of its highest number, which fades towards the lowest */
    gboolean is_line; /* its numbers are a step line of that colour instead */
    WeftXmlPick display, id, parent, name;
    const WeftXmlEntry *children;
    guint n_children;
};

typedef struct {
    WeftXmlPlace place;
    const char *id;
} WeftXmlReference;

typedef enum {
    WEFT_XML_TIME_GRAPH,
    WEFT_XML_XY,
} WeftXmlViewKind;

typedef struct {
    WeftXmlPlace place;
    const char *file_name;
    WeftXmlViewKind kind;
    const char *id;
    const char *label; /* the id if it has none */
    const WeftXmlReference *analyses;
    guint n_analyses;
    const WeftXmlDefinedValue *values;
    guint n_values;
    const WeftXmlEntry *entries;
    guint n_entries;
} WeftXmlView;

/* These never fail: a file with errors has its diagnostics and nothing else. @name is what diagnostics call it. */
WeftXmlFile *weft_xml_file_new_from_path(const char *path);
WeftXmlFile *weft_xml_file_new_from_bytes(const char *name, const char *bytes, gsize size);
WeftXmlFile *weft_xml_file_ref(WeftXmlFile *self);
void weft_xml_file_unref(WeftXmlFile *self);

const char *weft_xml_file_get_name(const WeftXmlFile *self);

/* Whether its views wait to be asked for. */
gboolean weft_xml_file_is_on_request(const WeftXmlFile *self);

/* Of WeftXmlDiagnostic, in order of place. */
const GPtrArray *weft_xml_file_get_diagnostics(const WeftXmlFile *self);

/* FALSE if the file has errors; @error then lists them, one a line, as WEFT_ERROR_BAD_INPUT. */
gboolean weft_xml_file_check(const WeftXmlFile *self, GError **error);

const WeftXmlAnalysis *weft_xml_file_get_analyses(const WeftXmlFile *self, guint *count);
const WeftXmlCallStack *weft_xml_file_get_call_stacks(const WeftXmlFile *self, guint *count);
const WeftXmlView *weft_xml_file_get_views(const WeftXmlFile *self, guint *count);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftXmlFile, weft_xml_file_unref)
