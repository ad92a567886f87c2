/* courier FILE PORT [PADDING]: sends a file to an echo server on the guest's loopback. For the recorder.
 * courier: is that server, on ports 7000 and 7001. */
#include "work.h"

#include <arpa/inet.h>
#include <fcntl.h>

static char buffer[256];

static struct sockaddr_in
make_address(int port)
{
    return (struct sockaddr_in){AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
}

static void
serve(int port)
{
    struct sockaddr_in address = make_address(port);
    int listener = socket(AF_INET, SOCK_STREAM, 0);

    CHECK(bind(listener, (struct sockaddr *)&address, sizeof address) == 0 && listen(listener, 4) == 0);
    for (int peer; (peer = accept(listener, NULL, NULL)) >= 0; close(peer))
        send(peer, buffer, recv(peer, buffer, sizeof buffer, 0), 0);
}

/* What a long-lived program does all day. */
static void
pad(int count)
{
    for (int i = 0; i < count; i++) {
        int file = open("/srv/app.conf", O_RDONLY);

        CHECK(read(file, buffer, sizeof buffer) > 0);
        close(file);
    }
}

int
main(int argc, char **argv)
{
    if (argc < 3) {
        serve(fork() == 0 ? 7000 : 7001);
        return 1;
    }

    struct sockaddr_in address = make_address(atoi(argv[2]));
    int padding = argc > 3 ? atoi(argv[3]) : 0;

    pad(padding);

    int peer = socket(AF_INET, SOCK_STREAM, 0), file = open(argv[1], O_RDONLY);
    ssize_t size = read(file, buffer, sizeof buffer);

    CHECK(connect(peer, (struct sockaddr *)&address, sizeof address) == 0);
    CHECK(send(peer, buffer, size, 0) == size && recv(peer, buffer, sizeof buffer, 0) > 0);
    close(peer);
    close(file);
    pad(padding);
    return 0;
}
