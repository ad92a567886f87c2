/* sqlite-library.h: SQLite, loaded on first use, and the marks of a database that Weft exported. */
#pragma once

#include <glib.h>
#include <sqlite3.h>

#define WEFT_SQLITE_APPLICATION_ID 0x57656674 /* "Weft" */
#define WEFT_SQLITE_VERSION 1

/* Each without its "sqlite3_". */
#define WEFT_SQLITE_FUNCTIONS(F)                                                                                       \
    F(bind_int64)                                                                                                      \
    F(bind_text)                                                                                                       \
    F(close)                                                                                                           \
    F(column_bytes)                                                                                                    \
    F(column_int64)                                                                                                    \
    F(column_text)                                                                                                     \
    F(column_type)                                                                                                     \
    F(db_config)                                                                                                       \
    F(errmsg)                                                                                                          \
    F(exec)                                                                                                            \
    F(finalize)                                                                                                        \
    F(free)                                                                                                            \
    F(open_v2)                                                                                                         \
    F(prepare_v2)                                                                                                      \
    F(reset)                                                                                                           \
    F(step)                                                                                                            \
    F(vmprintf)

/* NOLINTNEXTLINE(bugprone-macro-parentheses): @name is a declarator */
#define WEFT_SQLITE_MEMBER(name) __typeof__(sqlite3_##name) *name;

typedef struct {
    WEFT_SQLITE_FUNCTIONS(WEFT_SQLITE_MEMBER)
} WeftSqlite;

gboolean weft_sqlite_load(WeftSqlite *self, GError **error);
