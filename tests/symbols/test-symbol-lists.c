#include "binaries.h"
#include "samples.h"

#define KALLSYMS                                                                                                       \
    "0000000000000000 A fixed_percpu_data\nffffffff81000000 T _stext\nffffffff81000000 T startup\n"                    \
    "ffffffff81000100 t do_work\nffffffff81000200 D some_data\nffffffffc0001000 t ring_kick\t[ring]\n"                 \
    "ffffffffc0001080 t ring_stop\t[ring]\n"

static const char *
write_file(const char *folder, const char *name, const char *text)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);

    assert_true(g_file_set_contents(path, text, -1, NULL));
    return g_intern_string(path);
}

static const WeftSymbol *
kernel(WeftSymbolizer *symbolizer, guint64 address)
{
    return weft_symbolizer_resolve_kernel(symbolizer, address, WEFT_ADDRESS_EXACT);
}

static const char *
bare(WeftSymbolizer *symbolizer, gint64 pid, guint64 address)
{
    return weft_symbolizer_resolve_bare(symbolizer, pid, address, WEFT_ADDRESS_EXACT)->label;
}

WEFT_TEST(kallsyms_names_the_kernel_and_its_modules_however_it_is_saved)
{
    static const char *const savers[] = {
        "cat",      "sed 's/$/\\r/; 1s/^/\\xef\\xbb\\xbf/'", "iconv -t UTF-16", "tr '\\t' ' '",
        "sort -k3", "sed '1i $ sudo cat /proc/kallsyms'"};
    g_autoptr(WeftScratch) folder = weft_scratch_new();
    const char *clean = write_file(folder, "clean", KALLSYMS);
    const char *saved = write_file(folder, "saved", "");

    for (guint i = 0; i < G_N_ELEMENTS(savers); i++) {
        g_free(run_tool("%s <'%s' >'%s'", savers[i], clean, saved));

        g_autoptr(WeftSymbolizer) symbolizer = SYMBOLIZER(saved);

        assert_string_equal(kernel(symbolizer, 0xffffffff810000ff)->label, "startup");
        assert_string_equal(kernel(symbolizer, 0xffffffff81000100)->label, "do_work");
        assert_string_equal(kernel(symbolizer, 0xffffffff81000100)->library, "kernel");
        assert_string_equal(kernel(symbolizer, 0xffffffff81000200)->label, "0xffffffff81000200");
        assert_string_equal(kernel(symbolizer, 0xffffffffc0001010)->label, "ring_kick");
        assert_string_equal(kernel(symbolizer, 0xffffffffc0001010)->library, "ring");
        assert_string_equal(bare(symbolizer, 1, 0xffffffff81000100), "0xffffffff81000100");
    }
}

/* Each frame that perf printed is "ADDRESS NAME+OFFSET (LIBRARY)". It picks other aliases for a few
 * functions, and knew one that the list lacks. */
WEFT_TEST(kernel_frames_get_the_names_that_perf_gave_them)
{
    char *found = weft_corpus_dup_path("recorded/same-run/perf");

    if (found == NULL)
        skip();

    g_autofree char *folder = found;
    g_autoptr(WeftSymbolizer) symbolizer = SYMBOLIZER(folder);
    g_autofree char *text = run_tool(
        "awk '/^\\t.*kernel.kallsyms/ { sub(/\\+.*/, \"\", $2); print $1, $2 }' '%s/script.txt' | sort -u", folder);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);

    assert_true(g_strv_length(lines) > 50);
    for (GStrv line = lines; *line != NULL; line++) {
        char *name;
        const char *label = kernel(symbolizer, g_ascii_strtoull(*line, &name, 16))->label;

        if (!g_str_equal(label, name + 1)) {
            g_autofree char *n_places = run_tool("awk '$3 == \"%s\" || $3 == \"%s\" { print $1 }' '%s/kallsyms.txt' | "
                                                 "uniq | wc -l",
                                                 label, name + 1, folder);

            assert_string_equal(n_places, "1");
        }
    }
}

WEFT_TEST(the_output_of_nm_stands_in_for_its_binary)
{
    static const char *const options[] = {"", "-S", "-nC", "-SC"};
    g_autoptr(WeftScratch) folder = weft_scratch_new();
    const char *list = write_file(folder, "shapes.txt", "");
    WeftModule module = module_of(program("cxx/shapes"));
    guint64 address = BASE + address_of(program("cxx/shapes"), "_ZNK6shapes3BoxIiE4growEi") + 2;

    for (guint i = 0; i < G_N_ELEMENTS(options); i++) {
        g_free(run_tool("nm %s '%s' >'%s'", options[i], program("cxx/shapes"), list));

        g_autoptr(WeftSymbolizer) symbolizer = SYMBOLIZER(list);
        WeftModule other = {"/opt/weft-traced/shapeshifter", .is_pic = TRUE, .base = BASE};

        assert_string_equal(weft_symbolizer_resolve(symbolizer, &module, address, WEFT_ADDRESS_EXACT)->label,
                            "shapes::Box<int>::grow(int) const");
        assert_null(weft_symbolizer_resolve(symbolizer, &other, address, WEFT_ADDRESS_EXACT)->function);
        assert_string_equal(bare(symbolizer, 1, address - BASE), "shapes::Box<int>::grow(int) const");
    }
}

WEFT_TEST(a_perf_map_is_for_its_process_and_its_later_lines_win)
{
    g_autoptr(WeftScratch) folder = weft_scratch_new();

    write_file(folder, "perf-42.map",
               "7f0000001000 b py::f:/a b.py\n7f0000002000 100 old\n"
               "0x00007f0000002040 0x0000000000000020 int Churn.sum(int[])\n");

    g_autoptr(WeftSymbolizer) symbolizer = SYMBOLIZER(folder);
    WeftModule memory = {"//anon", .is_pic = TRUE, .base = 0x7f0000000000, .pid = 42};

    assert_string_equal(bare(symbolizer, 42, 0x7f000000100a), "py::f:/a b.py");
    assert_string_equal(bare(symbolizer, 42, 0x7f000000100b), "0x7f000000100b");
    assert_string_equal(bare(symbolizer, 43, 0x7f000000100a), "0x7f000000100a");
    assert_string_equal(bare(symbolizer, 42, 0x7f0000002000), "0x7f0000002000");
    assert_string_equal(weft_symbolizer_resolve(symbolizer, &memory, 0x7f0000002050, WEFT_ADDRESS_EXACT)->label,
                        "int Churn.sum(int[])");
}

WEFT_TEST(a_bad_list_is_named_with_its_fault)
{
    static const char *const cases[][2] = {
        {"0000000000000000 T _stext\n0000000000000000 t do_work\n", "every address is zero"},
        {"0000000000001000 T main\r\nwhat is this\r\n", "line 2 is not"},
        {"Dear diary\n", "not an ELF file"},
        {"", "not an ELF file"},
    };
    g_autoptr(WeftScratch) folder = weft_scratch_new();

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *path = write_file(folder, "kallsyms", cases[i][0]);
        g_autoptr(WeftSymbolPlaces) places = weft_symbol_places_new();
        g_autoptr(WeftSymbolizer) symbolizer = SYMBOLIZER(folder);
        g_autoptr(GError) error = NULL;

        assert_false(weft_symbol_places_add(places, path, &error));
        assert_true(g_str_has_prefix(error->message, path));
        assert_non_null(strstr(error->message, cases[i][1]));
        assert_null(kernel(symbolizer, 0x1000)->function);

        g_auto(GStrv) warnings = weft_symbolizer_dup_warnings(symbolizer);

        assert_string_equal(warnings[0], error->message);
    }
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kallsyms_names_the_kernel_and_its_modules_however_it_is_saved),
        cmocka_unit_test(kernel_frames_get_the_names_that_perf_gave_them),
        cmocka_unit_test(the_output_of_nm_stands_in_for_its_binary),
        cmocka_unit_test(a_perf_map_is_for_its_process_and_its_later_lines_win),
        cmocka_unit_test(a_bad_list_is_named_with_its_fault),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
