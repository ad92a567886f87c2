#include "block-file.h"
#include "block-writer.h"
#include "scratch.h"
#include "testing.h"

#include <sys/stat.h>
#include <unistd.h>

static void
append_text(WeftBlockWriter *writer, guint32 kind, const char *text)
{
    assert_true(weft_block_writer_append(writer, kind, (const guint8 *)text, strlen(text) + 1, NULL));
}

static int
open_sealed_file(void)
{
    int fd = weft_scratch_open_file();
    g_autoptr(WeftBlockWriter) writer = weft_block_writer_new(fd, "test");

    append_text(writer, 1, "one");
    append_text(writer, 2, "two");
    assert_true(weft_block_writer_seal(writer, NULL));
    return fd;
}

static gboolean
opens(int fd)
{
    g_autoptr(WeftBlockFile) file = weft_block_file_open(fd, NULL);

    close(fd);
    return file != NULL;
}

WEFT_TEST(a_growing_file_keeps_its_blocks_in_place)
{
    int fd = weft_scratch_open_file();
    g_autoptr(WeftBlockWriter) writer = weft_block_writer_new(fd, "test");

    append_text(writer, 1, "one");

    WeftBlockFile *shorter = weft_block_file_extend(NULL, fd, weft_block_writer_get_size(writer), NULL);

    append_text(writer, 2, "two");

    g_autoptr(WeftBlockFile) longer = weft_block_file_extend(shorter, fd, weft_block_writer_get_size(writer), NULL);

    assert_ptr_equal(weft_block_file_get(longer, 0)->data, weft_block_file_get(shorter, 0)->data);
    weft_block_file_unref(shorter);
    assert_int_equal(weft_block_file_get_count(longer), 2);
    assert_string_equal(weft_block_file_get(longer, 0)->data, "one");
    assert_string_equal(weft_block_file_get(longer, 1)->data, "two");
    assert_false(weft_block_file_is_sealed(longer));
    assert_false(opens(fd));
}

WEFT_TEST(a_file_cut_at_any_byte_is_refused)
{
    int whole = open_sealed_file();
    off_t size = lseek(whole, 0, SEEK_END);

    assert_true(opens(whole));
    for (off_t length = 0; length < size; length++) {
        int fd = open_sealed_file();

        assert_int_equal(ftruncate(fd, length), 0);
        assert_false(opens(fd));
    }
}

WEFT_TEST(a_write_after_sealing_is_noticed)
{
    int fd = open_sealed_file();

    assert_int_equal(pwrite(fd, "o", 1, 24), 1); /* the byte that was there */
    assert_false(opens(fd));
}

WEFT_TEST(a_changed_byte_is_noticed_when_the_time_is_put_back)
{
    int fd = open_sealed_file();
    struct stat status;

    assert_int_equal(fstat(fd, &status), 0);
    assert_int_equal(pwrite(fd, "x", 1, 24), 1);
    assert_int_equal(futimens(fd, (struct timespec[]){status.st_atim, status.st_mtim}), 0);
    assert_false(opens(fd));
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_growing_file_keeps_its_blocks_in_place),
        cmocka_unit_test(a_file_cut_at_any_byte_is_refused),
        cmocka_unit_test(a_write_after_sealing_is_noticed),
        cmocka_unit_test(a_changed_byte_is_noticed_when_the_time_is_put_back),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
