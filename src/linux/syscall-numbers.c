#include "syscall-numbers.h"

#include <seccomp.h>
#include <stdlib.h>

static const char *
spell_for_seccomp(const char *machine)
{
    if (machine[0] == 'i' && g_str_has_suffix(machine, "86"))
        return "x86";
    if (g_str_equal(machine, "arm64") || g_str_has_prefix(machine, "aarch64"))
        return "aarch64";
    return g_str_has_prefix(machine, "arm") ? "arm" : machine;
}

char *
weft_syscall_dup_name(const char *machine, gint64 number)
{
    guint32 architecture = machine != NULL ? seccomp_arch_resolve_name(spell_for_seccomp(machine)) : 0;

    /* To libseccomp, 0 is this machine's architecture and a negative number a call that it lacks. */
    if (architecture == 0 || number < 0 || number > G_MAXINT)
        return NULL;

    char *found = seccomp_syscall_resolve_num_arch(architecture, (int)number);
    char *name = g_strdup(found);

    free(found);
    return name;
}

gboolean
weft_syscall_exists(const char *name)
{
    return seccomp_syscall_resolve_name(name) != __NR_SCMP_ERROR;
}
