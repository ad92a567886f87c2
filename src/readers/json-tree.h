/* json-tree.h: a sequence of JSON values, each as a tree that knows where its parts were written. */
#pragma once

#include <glib.h>

/* Limits of one value. A CTF 2 type takes up to three levels for each of its own. */
#define WEFT_JSON_MAX_DEPTH 256u
#define WEFT_JSON_MAX_PARTS (1u << 20)

typedef enum {
    WEFT_JSON_NULL,
    WEFT_JSON_BOOLEAN,
    WEFT_JSON_NUMBER,
    WEFT_JSON_STRING,
    WEFT_JSON_ARRAY,
    WEFT_JSON_OBJECT,
} WeftJsonKind;

typedef struct WeftJson WeftJson;

struct WeftJson {
    WeftJsonKind kind;
    guint n_children;
    gsize place;      /* an offset in the text: of its opening bracket, or else of its last byte */
    const char *key;  /* in an object */
    const char *text; /* a string's value; a number or a boolean as written */
    WeftJson *first;  /* of its children */
    WeftJson *next;
};

/* Borrows @value. Returns FALSE to stop. */
typedef gboolean (*WeftJsonFunc)(const WeftJson *value, gpointer user_data);

/* Calls @func for each value in @text; record separators (RFC 7464) may stand between them. On failure @place is an
 * offset in @text. Being stopped is no failure. */
gboolean weft_json_read_sequence(const char *text, gsize length, WeftJsonFunc func, gpointer user_data, gsize *place,
                                 GError **error);

/* NULL if @self has no such member. */
const WeftJson *weft_json_get(const WeftJson *self, const char *key);
