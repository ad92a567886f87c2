/* Stands in for libFuzzer in an ordinary build: runs a target on each file that is named, and on seeded mutations. */
#include "fuzzing.h"

#define N_MUTATIONS 300

int
main(int argc, char **argv)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    for (int i = 1; i < argc; i++) {
        g_autofree char *bytes = NULL;
        g_autoptr(GError) error = NULL;
        gsize size;

        if (!g_file_get_contents(argv[i], &bytes, &size, &error))
            g_error("%s", error->message);
        LLVMFuzzerTestOneInput((const guint8 *)bytes, size);
        for (guint k = 0; size > 0 && k < N_MUTATIONS; k++) {
            g_autofree guint8 *copy = g_memdup2(bytes, size);

            copy[g_rand_int_range(random, 0, (gint32)size)] ^= (guint8)(1 << g_rand_int_range(random, 0, 8));
            LLVMFuzzerTestOneInput(copy, size);
        }
    }
    return 0;
}
