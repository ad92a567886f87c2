/* view-rows.h: the rows that the entries of a view stand for in one experiment. */
#pragma once

#include "catalog.h"
#include "kernel-tree.h"
#include "xml-file.h"

/* What an analysis id in a view refers to. */
typedef struct {
    const char *id;
    const WeftAnalysis *analysis;
    WeftTreeMaker make_tree;
} WeftViewSource;

/* A view, with the ids in it looked up. */
typedef struct {
    WeftOutput base;
    const WeftXmlView *xml;
    const WeftViewSource *sources; /* first those of its head, then those that only entries name */
    guint n_sources;
    guint n_head_sources;
    gboolean is_shipped; /* and so its labels have translations */
} WeftViewOutput;

typedef struct {
    char *name;                /* not yet printable */
    guint parent;              /* or WEFT_NO_ROW */
    const WeftXmlEntry *entry; /* NULL for the row of a whole trace */
    const WeftStateTree *tree;
    guint host;
    WeftNodeId node;
    WeftNodeId display; /* 0 for a heading */
    WeftRange lifetime;
    char *thread_name; /* of the kernel thread that it stands for, or NULL; not yet printable */
    guint source;      /* for the row of a whole trace: which of the view's it shows */
} WeftViewRow;

typedef struct {
    GArray *rows; /* of WeftViewRow; a row's descendants directly follow it */
    GPtrArray *trees;
    gboolean is_cut_short; /* at a limit */
} WeftViewRows;

/* Adds to @diagnostics, unless that is NULL, a warning for each entry that gives no row, or only blank ones. */
WeftViewRows *weft_view_rows_new(const WeftViewOutput *view, const WeftExperiment *experiment, GPtrArray *diagnostics);
void weft_view_rows_free(WeftViewRows *self);

/* Whether no row ever has a value to display. */
gboolean weft_view_rows_are_blank(const WeftViewRows *self);

static inline const WeftViewRow *
weft_view_rows_get(const WeftViewRows *self, guint index)
{
    return &g_array_index(self->rows, WeftViewRow, index);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftViewRows, weft_view_rows_free)
