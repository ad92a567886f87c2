/* Stands in for the import child. It passes everything on to the real one, but never starts on a user-space trace, so
 * a load stays half done for as long as a test likes. */
#include "import-message.h"

#include <sys/socket.h>
#include <unistd.h>

static gboolean
asks_for_user_space(const WeftMessage *request)
{
    g_autofree char *text = g_variant_print(request->body, FALSE);

    return request->kind == WEFT_MESSAGE_READ && strstr(text, "/ust/") != NULL;
}

static gboolean
relay_answers(int importer)
{
    for (;;) {
        g_autoptr(WeftMessage) answer = weft_message_receive(importer);

        if (answer == NULL || !weft_message_send(WEFT_IMPORT_FD, answer->kind, answer->body, answer->fd))
            return FALSE;
        if (answer->kind != WEFT_MESSAGE_PROGRESS && answer->kind != WEFT_MESSAGE_WARNING)
            return TRUE;
    }
}

int
main(void)
{
    int ends[2];

    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
        return 1;
    if (fork() == 0) {
        dup2(ends[1], WEFT_IMPORT_FD);
        close(ends[0]);
        close(ends[1]);
        execl(REAL_IMPORTER, REAL_IMPORTER, WEFT_IMPORT_ARGUMENT, NULL);
        return 1;
    }
    close(ends[1]);
    for (;;) {
        g_autoptr(WeftMessage) request = weft_message_receive(WEFT_IMPORT_FD);

        if (request == NULL)
            return 0;
        if (!asks_for_user_space(request) &&
            (!weft_message_send(ends[0], request->kind, request->body, request->fd) || !relay_answers(ends[0])))
            return 1;
    }
}
