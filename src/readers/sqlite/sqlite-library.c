#include "sqlite-library.h"

#include "late-library.h"

gboolean
weft_sqlite_load(WeftSqlite *self, GError **error)
{
#define DESCRIBE(name) {"sqlite3_" #name, G_STRUCT_OFFSET(WeftSqlite, name)},
    static const WeftLateFunction functions[] = {WEFT_SQLITE_FUNCTIONS(DESCRIBE){NULL}};
#undef DESCRIBE

    return weft_late_library_load("SQLite", "libsqlite3.so.0", functions, self, error);
}
