#include "kernel-dialect.h"

static guint
make_version(guint64 major, guint64 minor, guint64 patch)
{
    return (guint)WEFT_VERSION_OF(MIN(major, 255), MIN(minor, 255), MIN(patch, 4095));
}

static guint64
get_number(const WeftStore *store, const char *key)
{
    const char *text = weft_store_get_environment(store, key);

    return text != NULL ? g_ascii_strtoull(text, NULL, 10) : 0;
}

/* "6.1.0-59-amd64" */
static guint
parse_release(const char *release)
{
    guint64 parts[3] = {0};

    for (guint i = 0; i < G_N_ELEMENTS(parts) && release != NULL; i++) {
        char *end = NULL;

        parts[i] = g_ascii_strtoull(release, &end, 10);
        release = *end == '.' ? end + 1 : NULL;
    }
    return make_version(parts[0], parts[1], parts[2]);
}

WeftKernelDialect
weft_kernel_dialect_of(const WeftStore *store)
{
    const char *release = weft_store_get_environment(store, "kernel_release");

    return (WeftKernelDialect){
        .tracer_version = make_version(get_number(store, "tracer_major"), get_number(store, "tracer_minor"),
                                       get_number(store, "tracer_patchlevel")),
        .kernel_version = parse_release(release != NULL ? release : weft_store_get_environment(store, "release")),
        .is_user_space = g_strcmp0(weft_store_get_environment(store, "domain"), "ust") == 0,
    };
}
