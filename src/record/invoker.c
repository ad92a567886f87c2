#include "invoker.h"

#include "errors.h"

#include <errno.h>
#include <grp.h>
#include <pwd.h>
#include <unistd.h>

static gboolean
read_id(const char *variable, guint64 *id)
{
    const char *text = g_getenv(variable);

    return text != NULL && g_ascii_string_to_unsigned(text, 10, 0, G_MAXUINT32 - 1, id, NULL);
}

WeftInvoker *
weft_invoker_find(void)
{
    const char *name = g_getenv("DOAS_USER");
    guint64 uid = 0, gid;
    gboolean has_uid = read_id("SUDO_UID", &uid) || read_id("PKEXEC_UID", &uid);
    const struct passwd *entry = has_uid ? getpwuid((uid_t)uid) : name != NULL ? getpwnam(name) : NULL;

    uid = entry != NULL ? entry->pw_uid : uid;
    if (geteuid() != 0 || uid == 0)
        return NULL;
    if (!read_id("SUDO_GID", &gid))
        gid = entry != NULL ? entry->pw_gid : uid;

    WeftInvoker *self = g_new(WeftInvoker, 1);

    *self = (WeftInvoker){(uid_t)uid, (gid_t)gid,
                          entry != NULL ? g_strdup(entry->pw_name) : g_strdup_printf("%u", (guint)uid),
                          g_strdup(entry != NULL ? entry->pw_dir : "/")};
    return self;
}

void
weft_invoker_free(WeftInvoker *self)
{
    g_free(self->name);
    g_free(self->home);
    g_free(self);
}

void
weft_invoker_adopt_home(const WeftInvoker *self)
{
    g_setenv("HOME", self->home, TRUE);
    g_setenv("USER", self->name, TRUE);
    g_setenv("LOGNAME", self->name, TRUE);
}

gboolean
weft_invoker_become(const WeftInvoker *self, GError **error)
{
    return (initgroups(self->name, self->gid) == 0 && setgid(self->gid) == 0 && setuid(self->uid) == 0) ||
           weft_error_set_from_errno(error, errno, self->name);
}
