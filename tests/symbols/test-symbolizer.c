#include "binaries.h"
#include "samples.h"

#include <elf.h>
#include <glib/gstdio.h>

static const char *
label_at(WeftSymbolizer *symbolizer, const WeftModule *module, guint64 offset)
{
    return weft_symbolizer_resolve(symbolizer, module, module->base + offset, WEFT_ADDRESS_EXACT)->label;
}

static void
expect_problem(WeftSymbolizer *symbolizer, WeftModuleTrouble trouble, const char *part)
{
    g_autoptr(GPtrArray) problems = weft_symbolizer_dup_problems(symbolizer);

    assert_int_equal(problems->len, 1);
    assert_int_equal(((WeftModuleProblem *)problems->pdata[0])->trouble, trouble);
    assert_non_null(strstr(((WeftModuleProblem *)problems->pdata[0])->message, part));
}

/* Compares the start and the middle of every function of @referee, which is linked at @start. */
static void
expect_as_addr2line(WeftSymbolizer *symbolizer, const WeftModule *module, const char *referee, guint64 start)
{
    g_autofree char *text =
        run_tool("nm -S -t d '%s' | awk 'NF == 4 && $3 ~ /[TtW]/ "
                 "{ printf \"%%x\\n%%x\\n\", $1, $1 + $2 / 2 }' | addr2line -afC -e '%s' | sed 's/ (discrim.*//'",
                 referee, referee);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autoptr(GPtrArray) problems = NULL;

    assert_true(g_strv_length(lines) >= 12);
    for (GStrv at = lines; *at != NULL; at += 3) {
        guint64 address = g_ascii_strtoull(at[0], NULL, 16) - start + module->base;
        const WeftSymbol *symbol = weft_symbolizer_resolve(symbolizer, module, address, WEFT_ADDRESS_EXACT);
        guint line;
        const char *file = weft_symbolizer_get_source(symbolizer, symbol, &line);
        g_autofree char *place = g_strdup_printf("%s:%u", file != NULL ? file : "??", line);

        assert_string_equal(symbol->label, at[1]);

        /* For code from a header, binutils 2.40 gives the right line but the including file. */
        if (file == NULL)
            assert_true(g_str_has_suffix(at[2], ":?"));
        else if (g_str_has_suffix(file, ".h"))
            assert_string_equal(strrchr(place, ':'), strrchr(at[2], ':'));
        else
            assert_string_equal(place, at[2]);
        assert_string_equal(symbol->library, strrchr(module->path, '/') + 1);
    }
    problems = weft_symbolizer_dup_problems(symbolizer);
    assert_int_equal(problems->len, 0);
}

static void
expect_found_beside(const char *trace, const char *binary)
{
    WeftSymbolPlaces *places = weft_symbol_places_new();
    WeftModule module = module_of(binary);

    weft_symbol_places_add_beside(places, trace);

    g_autoptr(WeftSymbolizer) symbolizer = weft_symbolizer_new_take(places);

    expect_as_addr2line(symbolizer, &module, binary, 0);
}

WEFT_TEST(tour_finds_its_program_beside_the_trace)
{
    g_autofree char *trace = weft_sample_dup_path("tour/tour/ust/uid/0/64-bit");
    g_autofree char *binary = weft_sample_dup_path("tour/bin/render");

    expect_found_beside(trace, binary);
}

WEFT_TEST(python_stack_finds_its_library_beside_the_trace)
{
    char *found = weft_corpus_dup_path("recorded/python-stack");

    if (found == NULL)
        skip();

    g_autofree char *folder = found;
    g_autofree char *trace = g_build_filename(folder, "python-stack/ust/uid/0/64-bit", NULL);
    g_autofree char *binary = g_build_filename(folder, "bin/libsignal.so", NULL);

    expect_found_beside(trace, binary);
}

WEFT_TEST(every_way_of_linking_agrees_with_addr2line)
{
    const struct {
        const char *path;
        guint64 start;
    } cases[] = {{"pie/steps"}, {"compressed/steps"}, {"cxx/shapes"}, {"prelinked/steps", 0x30000000}};

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(WeftSymbolizer) symbolizer = SYMBOLIZER(program(""));
        WeftModule module = module_of(program(cases[i].path));

        expect_as_addr2line(symbolizer, &module, program(cases[i].path), cases[i].start);
    }
}

WEFT_TEST(a_fixed_executable_keeps_its_addresses_and_names_bare_ones)
{
    g_autoptr(WeftSymbolizer) symbolizer = SYMBOLIZER(program("fixed/steps"));
    WeftModule module = module_of(program("fixed/steps"));
    g_autofree char *start = run_tool("readelf -lW '%s' | awk '/LOAD/ { print $3; exit }'", program("fixed/steps"));
    guint64 address = address_of(program("fixed/steps"), "hidden_step");

    module.is_pic = FALSE;
    module.base = g_ascii_strtoull(start, NULL, 16);
    expect_as_addr2line(symbolizer, &module, program("fixed/steps"), module.base);
    assert_true(weft_symbolizer_measure(symbolizer, &module) > address - module.base);
    assert_string_equal(weft_symbolizer_resolve_bare(symbolizer, 7, address, WEFT_ADDRESS_EXACT)->label, "hidden_step");
    assert_string_equal(weft_symbolizer_resolve_bare(symbolizer, 7, 0xabc, WEFT_ADDRESS_EXACT)->label, "0xabc");
}

WEFT_TEST(a_missing_module_reads_as_library_and_offset)
{
    g_autoptr(WeftSymbolizer) symbolizer = SYMBOLIZER(program("cxx"));
    WeftModule module = module_of(program("pie/steps"));

    assert_string_equal(label_at(symbolizer, &module, 0x1189), "steps+0x1189");
    assert_string_equal(label_at(symbolizer, &(WeftModule){"[vdso]", .is_pic = TRUE}, 0x10), "[vdso]+0x10");
    expect_problem(symbolizer, WEFT_MODULE_MISSING, "/opt/weft-traced/steps");
}

WEFT_TEST(another_build_is_refused_by_name)
{
    g_autoptr(WeftSymbolizer) wrong = SYMBOLIZER(program("other"));
    g_autoptr(WeftSymbolizer) unmarked = SYMBOLIZER(program("unmarked"), program("unmarked-debug"));
    g_autoptr(WeftSymbolizer) both = SYMBOLIZER(program("other"), program("pie"));
    WeftModule module = module_of(program("pie/steps"));
    guint64 offset = address_of(program("pie/steps"), "hidden_step");

    assert_true(g_str_has_prefix(label_at(wrong, &module, offset), "steps+0x"));
    expect_problem(wrong, WEFT_MODULE_REFUSED, program("other/steps"));
    assert_true(g_str_has_prefix(label_at(unmarked, &module, offset), "steps+0x"));
    expect_as_addr2line(both, &module, program("pie/steps"), 0);
}

WEFT_TEST(a_stripped_binary_needs_its_debug_file)
{
    g_autoptr(WeftSymbolizer) without = SYMBOLIZER(program("stripped"));
    g_autoptr(WeftSymbolizer) alone = SYMBOLIZER(program("stripped-debug/steps.dbg"));
    WeftModule module = module_of(program("stripped/steps"));
    const char *debug = program("stripped-debug/steps.dbg");

    assert_true(g_str_has_prefix(label_at(without, &module, address_of(debug, "hidden_step")), "steps+0x"));
    expect_problem(without, WEFT_MODULE_STRIPPED, "stripped");
    expect_as_addr2line(alone, &module, debug, 0);
}

WEFT_TEST(a_debug_link_is_checked_by_its_crc)
{
    g_autoptr(WeftSymbolizer) right = SYMBOLIZER(program("unmarked"), program("unmarked-debug"));
    g_autoptr(WeftSymbolizer) wrong = SYMBOLIZER(program("unmarked"), program("unmarked-other-debug"));
    WeftModule module = module_of(program("unmarked/steps"));
    const char *debug = program("unmarked-debug/steps.dbg");

    expect_as_addr2line(right, &module, debug, 0);
    assert_true(g_str_has_prefix(label_at(wrong, &module, address_of(debug, "hidden_step")), "steps+0x"));
    expect_problem(wrong, WEFT_MODULE_REFUSED, "checksum");
}

static void
expect_found_in_sysroot(const char *root, const char *binary, const char *debug)
{
    WeftSymbolPlaces *places = weft_symbol_places_new();
    WeftModule module = module_of(binary);

    assert_true(weft_symbol_places_set_sysroot(places, root, NULL));

    g_autoptr(WeftSymbolizer) symbolizer = weft_symbolizer_new_take(places);

    expect_as_addr2line(symbolizer, &module, debug, 0);
}

WEFT_TEST(a_sysroot_has_its_own_links_and_debug_folder)
{
    g_autoptr(WeftScratch) root = weft_scratch_new();
    const char *id = module_of(program("stripped/steps")).build_id;

    g_free(run_tool("cd '%s' && mkdir -p opt real usr/lib/debug/opt/weft-traced usr/lib/debug/.build-id/%.2s && "
                    "ln -s /../real opt/weft-traced && cp '%s' real && cp '%s' usr/lib/debug/opt/weft-traced && "
                    "cp '%s' usr/lib/debug/.build-id/%.2s/%s.debug",
                    root, id, program("unmarked/steps"), program("unmarked-debug/steps.dbg"),
                    program("stripped-debug/steps.dbg"), id, id + 2));
    expect_found_in_sysroot(root, program("unmarked/steps"), program("unmarked-debug/steps.dbg"));
    expect_found_in_sysroot(root, program("stripped/steps"), program("stripped-debug/steps.dbg"));
}

WEFT_TEST(a_fifo_is_never_opened)
{
    g_autoptr(WeftScratch) folder = weft_scratch_new();
    g_autofree char *path = g_build_filename(folder, "steps", NULL);
    g_autoptr(WeftSymbolPlaces) places = weft_symbol_places_new();

    g_free(run_tool("cd '%s' && mkfifo steps steps.nm", folder));

    g_autoptr(WeftSymbolizer) symbolizer = SYMBOLIZER(folder);

    assert_string_equal(label_at(symbolizer, &(WeftModule){path, "abcd", "steps", .is_pic = TRUE}, 1), "steps+0x1");
    expect_problem(symbolizer, WEFT_MODULE_MISSING, path);
    assert_false(weft_symbol_places_add(places, path, NULL));
}

WEFT_TEST(a_return_address_belongs_to_the_call_before_it)
{
    g_autoptr(WeftScratch) folder = weft_scratch_new();
    g_autofree char *path = g_build_filename(folder, "steps", NULL);
    g_autoptr(WeftSymbolizer) symbolizer = SYMBOLIZER(program("pie"));
    WeftModule module = module_of(program("pie/steps"));
    guint64 next = BASE + address_of(program("pie/steps"), "public_step");
    g_autofree char *bytes = NULL;
    gsize size;

    assert_string_equal(weft_symbolizer_resolve(symbolizer, &module, next, WEFT_ADDRESS_EXACT)->label, "public_step");
    assert_string_equal(weft_symbolizer_resolve(symbolizer, &module, next, WEFT_ADDRESS_RETURN)->label, "hidden_step");

    /* The same file, relabelled as 32-bit ARM, where bit 0 says "Thumb" and is no part of the address. */
    assert_true(g_file_get_contents(program("pie/steps"), &bytes, &size, NULL));
    ((Elf64_Ehdr *)bytes)->e_machine = EM_ARM;
    assert_true(g_file_set_contents(path, bytes, (gssize)size, NULL));

    g_autoptr(WeftSymbolizer) arm = SYMBOLIZER(path);

    assert_string_equal(weft_symbolizer_resolve(arm, &module, next | 1, WEFT_ADDRESS_EXACT)->label, "public_step");
    assert_string_equal(weft_symbolizer_resolve(arm, &module, next | 1, WEFT_ADDRESS_RETURN)->label, "hidden_step");
}

WEFT_TEST(a_damaged_binary_gives_a_name_or_an_offset)
{
    g_autoptr(WeftScratch) folder = weft_scratch_new();
    g_autofree char *path = g_build_filename(folder, "steps", NULL);
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    guint64 address = BASE + address_of(program("placeless/steps"), "hidden_step");
    WeftModule module = {path, .is_pic = TRUE, .base = BASE};
    g_autofree char *sound = NULL;
    guint n_named = 0;
    gsize size;

    assert_true(g_file_get_contents(program("placeless/steps"), &sound, &size, NULL));
    for (guint round = 0; round < 400; round++) {
        g_autofree char *bytes = g_memdup2(sound, size);
        gssize kept = round % 8 == 0 ? g_rand_int_range(random, 0, (int)size) : (gssize)size;
        guint line;

        /* Headers are at the start; symbols, DWARF and the table of sections at the end. */
        for (guint i = 0; i < 20 && kept == (gssize)size; i++)
            bytes[i == 0 ? g_rand_int_range(random, 0, 1000) : g_rand_int_range(random, (int)size - 5000, (int)size)] =
                (char)g_rand_int(random);
        g_unlink(path);
        assert_true(g_file_set_contents_full(path, bytes, kept, G_FILE_SET_CONTENTS_NONE, 0600, NULL));

        g_autoptr(WeftSymbolizer) symbolizer = SYMBOLIZER(folder);
        const WeftSymbol *symbol = weft_symbolizer_resolve(symbolizer, &module, address, WEFT_ADDRESS_EXACT);

        weft_symbolizer_get_source(symbolizer, symbol, &line);
        assert_true(symbol->function != NULL || g_str_has_prefix(symbol->label, "steps+0x"));
        if (round % 8 == 0)
            expect_problem(symbolizer, WEFT_MODULE_UNREADABLE, path);
        n_named += symbol->function != NULL;
    }
    assert_in_range(n_named, 100, 350);
}

WEFT_TEST(strings_without_an_end_cost_the_lines_but_not_the_names)
{
    g_autoptr(WeftScratch) folder = weft_scratch_new();
    g_autofree char *path = g_build_filename(folder, "steps", NULL);
    guint64 address = BASE + address_of(program("pie/steps"), "hidden_step");
    WeftModule module = {path, .is_pic = TRUE, .base = BASE};
    guint line;

    g_free(run_tool("cd '%s' && cp '%s' steps && objcopy --dump-section .debug_line_str=strings steps && "
                    "truncate -s -1 strings && objcopy --update-section .debug_line_str=strings steps",
                    folder, program("pie/steps")));

    g_autoptr(WeftSymbolizer) symbolizer = SYMBOLIZER(folder);
    const WeftSymbol *symbol = weft_symbolizer_resolve(symbolizer, &module, address, WEFT_ADDRESS_EXACT);

    assert_string_equal(symbol->label, "hidden_step");
    assert_null(weft_symbolizer_get_source(symbolizer, symbol, &line));
}

#define N_ADDRESSES 8192

typedef struct {
    WeftSymbolizer *symbolizer;
    WeftModule module;
    const WeftSymbol *symbols[N_ADDRESSES];
} Asker;

static gpointer
ask(gpointer data)
{
    Asker *asker = data;
    guint line;

    for (guint i = 0; i < N_ADDRESSES; i++) {
        asker->symbols[i] =
            weft_symbolizer_resolve(asker->symbolizer, &asker->module, asker->module.base + i, WEFT_ADDRESS_EXACT);
        weft_symbolizer_get_source(asker->symbolizer, asker->symbols[i], &line);
    }
    return NULL;
}

WEFT_TEST(threads_and_processes_share_one_answer_an_address)
{
    g_autoptr(WeftSymbolizer) symbolizer = SYMBOLIZER(program("pie"));
    g_autofree Asker *askers = g_new0(Asker, 4);
    WeftModule module = module_of(program("pie/steps"));
    GThread *threads[4];

    for (guint i = 0; i < G_N_ELEMENTS(threads); i++) {
        module.base += 0x100000;
        module.pid++;
        askers[i] = (Asker){symbolizer, module};
        threads[i] = g_thread_new("ask", ask, &askers[i]);
    }
    for (guint i = 0; i < G_N_ELEMENTS(threads); i++)
        g_thread_join(threads[i]);
    for (guint i = 1; i < G_N_ELEMENTS(threads); i++)
        assert_memory_equal(askers[0].symbols, askers[i].symbols, sizeof askers[i].symbols);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tour_finds_its_program_beside_the_trace),
        cmocka_unit_test(python_stack_finds_its_library_beside_the_trace),
        cmocka_unit_test(every_way_of_linking_agrees_with_addr2line),
        cmocka_unit_test(a_fixed_executable_keeps_its_addresses_and_names_bare_ones),
        cmocka_unit_test(a_missing_module_reads_as_library_and_offset),
        cmocka_unit_test(another_build_is_refused_by_name),
        cmocka_unit_test(a_stripped_binary_needs_its_debug_file),
        cmocka_unit_test(a_debug_link_is_checked_by_its_crc),
        cmocka_unit_test(a_sysroot_has_its_own_links_and_debug_folder),
        cmocka_unit_test(a_fifo_is_never_opened),
        cmocka_unit_test(a_return_address_belongs_to_the_call_before_it),
        cmocka_unit_test(a_damaged_binary_gives_a_name_or_an_offset),
        cmocka_unit_test(strings_without_an_end_cost_the_lines_but_not_the_names),
        cmocka_unit_test(threads_and_processes_share_one_answer_an_address),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
