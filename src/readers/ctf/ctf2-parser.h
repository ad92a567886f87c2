/* ctf2-parser.h: what the halves of the CTF 2 parser share: ctf2-types.c reads field classes, ctf2-fragments.c what
 * uses them.
 *
 * Only the first failure is kept, and every function has a harmless result after one, so callers check once. */
#pragma once

#include "ctf-schema.h"
#include "json-tree.h"

typedef struct {
    WeftCtfSchema *schema;
    GHashTable *aliases; /* from name to type */
    GError *error;
    gsize error_place;
} WeftCtf2Parser;

void weft_ctf2_take_error(WeftCtf2Parser *self, gsize place, GError *error);
void weft_ctf2_fail(WeftCtf2Parser *self, const WeftJson *at, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* FALSE, after failing, unless @value is of @kind. */
gboolean weft_ctf2_check_kind(WeftCtf2Parser *self, const WeftJson *value, WeftJsonKind kind);

/* The member @key of @object, which must be of @kind. Where it is absent or wrong, find gives NULL; need fails and
 * gives an empty value. */
const WeftJson *weft_ctf2_find(WeftCtf2Parser *self, const WeftJson *object, const char *key, WeftJsonKind kind);
const WeftJson *weft_ctf2_need(WeftCtf2Parser *self, const WeftJson *object, const char *key, WeftJsonKind kind);

/* A negative integer is in two's complement. */
guint64 weft_ctf2_to_integer(WeftCtf2Parser *self, const WeftJson *value, gboolean may_be_negative);
guint64 weft_ctf2_get_unsigned(WeftCtf2Parser *self, const WeftJson *object, const char *key, guint64 otherwise);
guint64 weft_ctf2_need_unsigned(WeftCtf2Parser *self, const WeftJson *object, const char *key);

/* In the schema's memory. */
const char *weft_ctf2_dup_string(WeftCtf2Parser *self, const WeftJson *object, const char *key, const char *otherwise);

/* The field class, or the name of one, in the member @key. Never NULL. */
const WeftCtfType *weft_ctf2_need_type(WeftCtf2Parser *self, const WeftJson *object, const char *key);
