/* node.h: a JSON value that can be changed and written again. Numbers stay as they were written, and members in their
 * order, so what nobody touches comes out as it went in.
 *
 * Whatever only reads takes NULL for @self, and treats a null member as absent. */
#pragma once

#include "json-tree.h"
#include "range.h"

typedef struct {
    WeftJsonKind kind;
    char *key;           /* in an object */
    char *text;          /* as in a WeftJson */
    GPtrArray *children; /* of an array or an object */
    gsize place;         /* as in a WeftJson, if it came from one */
} WeftNode;

WeftNode *weft_node_new(WeftJsonKind kind);
WeftNode *weft_node_new_text(const char *text);
WeftNode *weft_node_new_from_json(const WeftJson *json);
WeftNode *weft_node_copy(const WeftNode *self);
void weft_node_free(WeftNode *self);

gboolean weft_node_equal(const WeftNode *a, const WeftNode *b);

/* Indented, with a last line end. */
char *weft_node_dup_json(const WeftNode *self);

guint weft_node_count(const WeftNode *self);
WeftNode *weft_node_at(const WeftNode *self, guint index);
WeftNode *weft_node_get(const WeftNode *self, const char *key);

/* FALSE unless it is a whole number, bare or in a string. */
gboolean weft_node_read_integer(const WeftNode *self, gint64 *value);

const char *weft_node_get_text(const WeftNode *self, const char *key, const char *fallback);
gint64 weft_node_get_integer(const WeftNode *self, const char *key, gint64 fallback);
gboolean weft_node_get_flag(const WeftNode *self, const char *key, gboolean fallback);

/* Its members start_ns and end_ns. Without the latter it has no length. */
WeftRange weft_node_get_range(const WeftNode *self);

/* The strings of an array. */
GStrv weft_node_dup_texts(const WeftNode *self);

/* These take @value and return it. Putting NULL removes the member. */
WeftNode *weft_node_append(WeftNode *self, WeftNode *value);
WeftNode *weft_node_put(WeftNode *self, const char *key, WeftNode *value);

/* The member called @key, which is made if there is none of that @kind. */
WeftNode *weft_node_ensure(WeftNode *self, const char *key, WeftJsonKind kind);

/* NULL or "" removes the member, and so does an empty list. */
void weft_node_set_text(WeftNode *self, const char *key, const char *text);
void weft_node_set_texts(WeftNode *self, const char *key, const char *const *texts);
void weft_node_set_integer(WeftNode *self, const char *key, gint64 value);
void weft_node_set_flag(WeftNode *self, const char *key, gboolean value);
void weft_node_set_range(WeftNode *self, WeftRange range);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftNode, weft_node_free)
