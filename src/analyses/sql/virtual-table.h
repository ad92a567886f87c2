/* virtual-table.h: what all of a query's tables share: declaring columns, and taking constraints from SQLite.
 *
 * A table narrows its scan by the constraints, but may return more than they allow: SQLite tests each row again. */
#pragma once

#include "sql-query.h"

#include <sqlite3.h>

/* Of one query. */
typedef struct {
    WeftSqlRequest request;
    GArray *words;       /* of WeftWord */
    GPtrArray *warnings; /* NULL-terminated */
    GHashTable *columns; /* a set: the names of those of every table in use */
    GError *error;       /* why a table failed, which says more than SQLite can pass on */
    const char *culprit; /* that table's name */
} WeftSqlContext;

/* Which constraints on a column a table can use. */
typedef enum {
    WEFT_SQL_ROLE_NONE,
    WEFT_SQL_ROLE_START,    /* bounds */
    WEFT_SQL_ROLE_END,      /* likewise */
    WEFT_SQL_ROLE_NAME,     /* =, !=, IN, GLOB and LIKE */
    WEFT_SQL_ROLE_KEY,      /* = */
    WEFT_SQL_ROLE_ARGUMENT, /* of the table as a function; it is hidden */
} WeftSqlRole;

typedef struct {
    const char *name;
    WeftColumnKind kind;
    WeftSqlRole role;
    gboolean is_untyped; /* its values may be of any kind */
    gboolean is_hidden;  /* from SELECT * */
} WeftSqlColumn;

/* What is wanted of one scan. */
typedef struct {
    WeftRange starts;
    WeftRange ends;
    GPtrArray *names;     /* one of them must be equal; none for any. These three are NULL-terminated. */
    GPtrArray *patterns;  /* all must hold: '!' and a name, '*' and a glob, or '%' and a pattern of LIKE */
    GPtrArray *arguments; /* as text, in the order of the query */
    guint key_column;
    sqlite3_value *key; /* or NULL */
} WeftSqlWish;

gboolean weft_sql_wish_takes_name(const WeftSqlWish *self, const char *name);

typedef struct WeftSqlTable WeftSqlTable;

/* The first member of a table's own cursor, which starts zeroed. */
typedef struct {
    sqlite3_vtab_cursor base;
    gboolean is_done;
    gint64 row_id; /* unique in the table, and the same in every scan */
} WeftSqlCursor;

typedef struct {
    gsize table_size;
    gsize cursor_size;

    /* Adds the columns, and sets the estimates. */
    gboolean (*open)(WeftSqlTable *table, GError **error);
    void (*clear)(WeftSqlTable *table);

    /* Goes to just before the first row. */
    gboolean (*seek)(WeftSqlCursor *cursor, const WeftSqlWish *wish, GError **error);

    /* FALSE after the last row. */
    gboolean (*next)(WeftSqlCursor *cursor);
    void (*read)(WeftSqlCursor *cursor, guint column, sqlite3_context *out);
    void (*clear_cursor)(WeftSqlCursor *cursor);
} WeftSqlTableClass;

/* What a name in a query stands for. */
typedef struct {
    const WeftSqlTableClass *class;
    const WeftOutput *output; /* for weft_output_table_class */
    const char *event_name;   /* for weft_events_table_class, or NULL for all events */
    guint word;               /* where the query first has it */
} WeftSqlSource;

/* The first member of a table's own structure, which starts zeroed. */
struct WeftSqlTable {
    sqlite3_vtab base;
    WeftSqlContext *context;
    WeftSqlSource source;
    GArray *columns; /* of WeftSqlColumn */
    double n_rows;
    gboolean is_in_order; /* of its WEFT_SQL_ROLE_START */
};

/* Makes that word of the query a table of @database. It is opened when SQLite comes to it. */
void weft_sql_table_register(sqlite3 *database, WeftSqlContext *context, WeftSqlSource source);

/* In any case of letters. */
gboolean weft_sql_table_has_column(const WeftSqlTable *self, const char *name);

/* Copies the name, and puts "fields_" before it if it is taken. */
void weft_sql_table_add_column(WeftSqlTable *self, WeftSqlColumn column);

/* The kind of a column that was declared as @type, which may be NULL. FALSE if that does not tell. */
gboolean weft_sql_type_get_kind(const char *type, WeftColumnKind *kind);

/* Fails if there are @analyses, as a WeftOutput has them, and none has been run. */
gboolean weft_sql_check_has_run(const WeftExperiment *experiment, const WeftAnalysis *const *analyses, GError **error);

/* With commas between; NULL if it takes none. */
char *weft_output_dup_setting_keys(const WeftOutput *output);

extern const WeftSqlTableClass weft_events_table_class;
extern const WeftSqlTableClass weft_states_table_class;
extern const WeftSqlTableClass weft_output_table_class;
