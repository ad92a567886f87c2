#include "late-library.h"

#include "reader.h"

#include <dlfcn.h>

gboolean
weft_late_library_load(const char *title, const char *file, const WeftLateFunction *functions, gpointer table,
                       GError **error)
{
    gpointer library = dlopen(file, RTLD_NOW | RTLD_NODELETE);
    gboolean is_whole = library != NULL;

    for (; is_whole && functions->name != NULL; functions++)
        is_whole = (G_STRUCT_MEMBER(gpointer, table, functions->offset) = dlsym(library, functions->name)) != NULL;
    return is_whole || weft_reader_fail(error, _("%s cannot be loaded: %s"), title, dlerror());
}
