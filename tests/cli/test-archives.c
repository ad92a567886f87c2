#include "running.h"

static WeftScratch *
enter_with_trace(void)
{
    WeftScratch *scratch = enter_scratch();

    write_ticks("run/kernel", (WeftTickTrace){"web", NULL, TRUE, 0, 1000, 10, 5000});
    write_file("gc.log", "[1.0s][info][gc] Using G1\n[2.0s][info][gc] GC(0) Pause Remark 1ms\n");
    return scratch;
}

/* Python writes what tar would refuse to. */
static void
write_tar(const char *members)
{
    expect_output(run("python3 -c \"import io, tarfile\n"
                      "with tarfile.open('odd.tar', 'w') as tar:\n"
                      "    tar.add('run')\n"
                      "    for name, kind, link in [%s]:\n"
                      "        member = tarfile.TarInfo(name)\n"
                      "        member.type, member.linkname, member.size = kind, link, int(kind == b'0')\n"
                      "        tar.addfile(member, io.BytesIO(b'x'))\"",
                      members),
                  "");
}

WEFT_TEST(an_archive_reads_as_what_is_in_it)
{
    static const char *const packers[] = {
        "tar cf packed run",
        "tar czf packed run",
        "tar cf packed run run",
        "tar --zstd -cf packed run",
        "tar cJf packed run",
        "python3 -m zipfile -c packed run",
        "tar czf inner run && python3 -m zipfile -c packed inner",
    };
    g_autoptr(WeftScratch) scratch = enter_with_trace();
    g_autofree char *expected = steal_output(run("$WEFT events run --format csv | cksum"));

    for (gsize i = 0; i < G_N_ELEMENTS(packers); i++)
        expect_output(run("rm -f packed; %s && $WEFT events packed --format csv | cksum", packers[i]), expected);
    expect_output(run("gzip gc.log && $WEFT events gc.log.gz --count"), "2\n");
}

WEFT_TEST(paths_name_the_archive_and_lead_into_it)
{
    g_autoptr(WeftScratch) scratch = enter_with_trace();

    expect_output(run("cp gc.log run && tar czf a.tgz run && $WEFT info a.tgz --format csv 2>&- | cut -d, -f1"),
                  "path\na.tgz/run/kernel\n");
    expect_output(run("$WEFT info a.tgz/run/gc.log --format csv | cut -d, -f1"), "path\na.tgz/run/gc.log\n");
    expect_complaint(run("$WEFT info a.tgz"), 0, "a.tgz/run/gc.log: its times count");
    expect_output(run("$WEFT info a.tgz a.tgz/none 2>&1 | grep -c 'weft-tree' || true"), "0\n");
    expect_output(run("echo '{\"weft_workspace\": 1, \"traces\": [{\"path\": \"a.tgz\", \"parts\": [{\"path\": "
                      "\"run/kernel\", \"shift_ns\": 7}, {\"path\": \"run/gc.log\", \"left_out\": true}]}]}' >a.weft &&"
                      "$WEFT events a.weft --limit 1 --format csv | cut -d, -f1"),
                  "time_ns\n1007\n");
}

WEFT_TEST(archives_in_a_folder_are_opened_only_if_it_has_no_trace)
{
    g_autoptr(WeftScratch) scratch = enter_with_trace();

    expect_output(run("mkdir both only; tar czf only/a.tgz run; cp -r run only/a.tgz both; $WEFT events both --count"),
                  "5000\n");
    expect_output(run("$WEFT events only --count"), "5000\n");
}

WEFT_TEST(a_second_open_unpacks_nothing_and_clearing_leaves_nothing)
{
    g_autoptr(WeftScratch) scratch = enter_with_trace();
    const char *list =
        "$WEFT info a.tgz >/dev/null && find \"$WEFT_CACHE_DIR\" -type f -printf '%i %C@ %p\\n' | grep tree";
    g_autofree char *before = steal_output(run("tar czf a.tgz run && %s", list));

    expect_output(run("%s", list), before);
    expect_output(run("$WEFT cache clear >/dev/null && ls -A \"$WEFT_CACHE_DIR\""), "");
}

WEFT_TEST(nothing_is_written_outside_the_cache)
{
    g_autoptr(WeftScratch) scratch = enter_with_trace();
    g_autofree char *members =
        g_strdup_printf("('../' * 20 + '%s/up', b'0', ''), ('%s/rooted', b'0', ''), ('link', b'2', '%s'),"
                        "('link/through', b'0', ''), ('hard', b'1', '%s/gc.log'), ('hard', b'0', '')",
                        scratch, scratch, scratch, scratch);

    write_tar(members);
    expect_complaint(run("$WEFT info odd.tar"), 0, "odd.tar: 2 members are left out because of their paths");
    expect_output(run("test ! -e up -a ! -e rooted -a ! -e through && wc -l <gc.log"), "2\n");
}

WEFT_TEST(an_archive_cannot_fill_the_cache)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    expect_complaint(run("yes | head -c 9000000 | gzip >big.gz && WEFT_CACHE_LIMIT=1M $WEFT info big.gz"), 1,
                     "big.gz unpacks to more than the 1.0");
    expect_output(run("ls -A \"$WEFT_CACHE_DIR\""), "");
}

WEFT_TEST(a_cut_archive_gives_what_came_before)
{
    g_autoptr(WeftScratch) scratch = enter_with_trace();

    expect_output(run("seq 200000 >numbers && tar czf a gc.log numbers && head -c 300000 a >cut.tgz"), "");
    for (guint i = 0; i < 2; i++)
        expect_complaint(run("$WEFT info cut.tgz"), 0, "cut.tgz: byte ");
    expect_complaint(run("head -c 20 cut.tgz >stub.tgz && $WEFT info stub.tgz"), 1, "stub.tgz cannot be unpacked");
}

WEFT_TEST(damage_that_only_the_checksum_of_gzip_shows_is_told)
{
    g_autoptr(WeftScratch) scratch = enter_with_trace();

    expect_output(run("tar cf a.tar gc.log && for f in gc.log a.tar; do python3 -c \"import gzip, sys\n"
                      "stored = gzip.compress(sys.stdin.buffer.read(), 0)\n"
                      "sys.stdout.buffer.write(stored.replace(b'1ms', b'9ms'))\" <$f >$f.gz; done"),
                  "");
    expect_complaint(run("$WEFT info gc.log.gz"), 0, "gc.log.gz: its checksum is wrong");
    expect_complaint(run("$WEFT info a.tar.gz"), 0, "a.tar.gz: its checksum is wrong");
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_archive_reads_as_what_is_in_it),
        cmocka_unit_test(paths_name_the_archive_and_lead_into_it),
        cmocka_unit_test(archives_in_a_folder_are_opened_only_if_it_has_no_trace),
        cmocka_unit_test(a_second_open_unpacks_nothing_and_clearing_leaves_nothing),
        cmocka_unit_test(nothing_is_written_outside_the_cache),
        cmocka_unit_test(an_archive_cannot_fill_the_cache),
        cmocka_unit_test(a_cut_archive_gives_what_came_before),
        cmocka_unit_test(damage_that_only_the_checksum_of_gzip_shows_is_told),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
