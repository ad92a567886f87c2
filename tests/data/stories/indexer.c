/* Reads every file in a folder, and saves an index unless there is one. See two-runs.sh. */
#include "work.h"

#include <fcntl.h>

#define N_FILES 60

static char block[16384];
static long load_ns, longest_load_ns;

static void
load_file(int number)
{
    char name[16];
    long start_ns = now();

    sprintf(name, "%d", number);

    int fd = open(name, O_RDONLY);

    CHECK(read(fd, block, sizeof block) == sizeof block);
    close(fd);

    long length_ns = now() - start_ns;

    load_ns += length_ns;
    longest_load_ns = length_ns > longest_load_ns ? length_ns : longest_load_ns;
}

static void
parse_file(void)
{
    spin(300 * US);
}

static void
save_index(void)
{
    int fd = open("index", O_WRONLY | O_CREAT, 0644);

    spin(5 * MS);
    CHECK(write(fd, block, sizeof block) == sizeof block && fsync(fd) == 0);
    close(fd);
}

static void
check_index(void)
{
    spin(2 * MS);
}

int
main(int argc, char **argv)
{
    long start_ns = now();

    for (int i = 0; i < N_FILES; i++) {
        load_file(i);
        parse_file();
    }
    if (access("index", F_OK) != 0)
        save_index();
    else
        check_index();
    truth("run name=%s pid=%d main_ns=%ld load_ns=%ld longest_load_ns=%ld", argv[argc - 1], getpid(), now() - start_ns,
          load_ns, longest_load_ns);
    return 0;
}
