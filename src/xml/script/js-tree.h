/* js-tree.h: a compiled script: variables are slots, and calls point at their functions. */
#pragma once

#include "js-value.h"

#define WEFT_JS_MAX_ARGUMENTS 16

/* @arguments has at least two items, undefined past @count. */
typedef WeftJsValue (*WeftJsFunction)(WeftJs *js, WeftJsValue self, const WeftJsValue *arguments, guint count);

typedef struct {
    const char *name; /* ".trim" for a method, else as it is called: "Math.abs" */
    WeftJsFunction function;
} WeftJsBuiltin;

/* Each ends with an item that has no name. */
extern const WeftJsBuiltin weft_js_string_builtins[];
extern const WeftJsBuiltin weft_js_number_builtins[];

WeftJsValue weft_js_get_length(WeftJs *js, WeftJsValue value);
WeftJsValue weft_js_get_item(WeftJs *js, WeftJsValue value, WeftJsValue index);

typedef enum {
    WEFT_JS_LITERAL,
    WEFT_JS_VARIABLE,
    WEFT_JS_ASSIGN,
    WEFT_JS_CHOOSE,
    WEFT_JS_AND,
    WEFT_JS_OR,
    WEFT_JS_CALL,
    WEFT_JS_CALL_ON_STRING,
    WEFT_JS_BLOCK,
    WEFT_JS_IF,
    WEFT_JS_STATEMENT, /* an expression whose value becomes the script's */

    WEFT_JS_NOT,
    WEFT_JS_INVERT,
    WEFT_JS_NEGATE,
    WEFT_JS_TO_NUMBER,
    WEFT_JS_TYPEOF,
    WEFT_JS_LENGTH,

    WEFT_JS_ITEM,
    WEFT_JS_ADD,
    WEFT_JS_SUBTRACT,
    WEFT_JS_MULTIPLY,
    WEFT_JS_DIVIDE,
    WEFT_JS_REMAINDER,
    WEFT_JS_SHIFT_LEFT,
    WEFT_JS_SHIFT_RIGHT,
    WEFT_JS_SHIFT_UNSIGNED,
    WEFT_JS_BIT_AND,
    WEFT_JS_BIT_OR,
    WEFT_JS_BIT_XOR,
    WEFT_JS_IS_LESS,
    WEFT_JS_IS_AT_MOST,
    WEFT_JS_IS_GREATER,
    WEFT_JS_IS_AT_LEAST,
    WEFT_JS_IS_ALIKE,
    WEFT_JS_IS_UNLIKE,
    WEFT_JS_IS_SAME,
    WEFT_JS_IS_NOT_SAME,
} WeftJsOp;

typedef struct WeftJsNode WeftJsNode;

struct WeftJsNode {
    WeftJsOp op;
    guint height;
    const WeftJsNode *a, *b, *c; /* a call has its receiver (or NULL) and its first argument; a block its first item */
    WeftJsNode *next;            /* among arguments, or in a block */
    union {
        WeftJsValue literal;
        guint slot;
        WeftJsFunction function;
    };
};

struct WeftXmlScript {
    const WeftJsNode *block;
    guint n_inputs;
    guint n_variables; /* the inputs are the first */
};
