#include "archive-library.h"

#include "late-library.h"

gboolean
weft_archive_library_load(WeftArchiveLibrary *self, GError **error)
{
#define DESCRIBE(name) {"archive_" #name, G_STRUCT_OFFSET(WeftArchiveLibrary, name)},
    static const WeftLateFunction functions[] = {WEFT_ARCHIVE_FUNCTIONS(DESCRIBE){NULL}};
#undef DESCRIBE

    return weft_late_library_load("libarchive", "libarchive.so.13", functions, self, error);
}
