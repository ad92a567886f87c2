#include "runner.h"
#include "scratch.h"
#include "xml-choices.h"
#include "xml-registry.h"

#include <glib/gstdio.h>

#define OWN "data/weft/analyses/"
#define CHOICES "config/weft/analyses.ini"

/* GLib reads the XDG variables once, so all tests share one scratch folder, which is the current one. */
static int
empty_folders(G_GNUC_UNUSED void **state)
{
    weft_scratch_remove("data");
    weft_scratch_remove("config");
    return g_mkdir_with_parents(OWN, 0755) | g_mkdir_with_parents("config/weft", 0755);
}

static void
write_file(const char *path, const char *text)
{
    assert_true(g_file_set_contents(path, text, -1, NULL));
}

static void
write_view(const char *path, const char *id, const char *label)
{
    g_autofree char *text = g_strdup_printf("<tmfxml><timeGraphView id='%s'><head><label value='%s'/></head>"
                                            "</timeGraphView></tmfxml>",
                                            id, label);

    write_file(path, text);
}

static char *
dup_title(const WeftXmlRegistry *registry, const char *id)
{
    g_autoptr(WeftCatalog) catalog = weft_xml_registry_build_catalog(registry, NULL);
    const WeftOutput *view = weft_catalog_find_view(catalog, id);

    return g_strdup(view != NULL ? view->title : "none");
}

/* As a Weft that starts now sees it. */
static char *
dup_fresh_title(const char *id)
{
    g_autoptr(WeftXmlRegistry) registry = weft_xml_registry_new(NULL, FALSE);

    return dup_title(registry, id);
}

WEFT_TEST(given_goes_before_added_before_own_before_shipped)
{
    write_view(OWN "own.XML", "cpu-frequency", "own");
    write_view(OWN ".own.xml", "hidden", "hidden");
    write_view("data/added.xml", "cpu-frequency", "added");
    write_view("data/given.xml", "cpu-frequency", "given");

    g_autoptr(WeftXmlRegistry) registry = weft_xml_registry_new((const char *[]){"data/given.xml", NULL}, FALSE);

    assert_true(weft_xml_registry_add(registry, "data/added.xml", NULL));
    assert_text(dup_title(registry, "cpu-frequency"), "given");
    assert_true(weft_xml_registry_set_enabled(registry, "data/given.xml", FALSE, NULL));
    assert_text(dup_title(registry, "cpu-frequency"), "added");
    assert_true(weft_xml_registry_remove(registry, "data/added.xml", NULL));
    assert_text(dup_title(registry, "cpu-frequency"), "own");
    assert_true(weft_xml_registry_set_enabled(registry, OWN "own.XML", FALSE, NULL));
    assert_text(dup_title(registry, "cpu-frequency"), "CPU Frequency");
    assert_text(dup_title(registry, "hidden"), "none");
    assert_true(g_file_test("data/added.xml", G_FILE_TEST_EXISTS));
}

WEFT_TEST(choices_outlast_the_run_whatever_a_file_is_called)
{
    static const char odd[] = "data/ a;b%20\\\n\xff.xml";
    g_autoptr(WeftXmlRegistry) one = weft_xml_registry_new(NULL, FALSE);
    g_autoptr(WeftXmlRegistry) other = weft_xml_registry_new(NULL, FALSE);

    write_view(odd, "a", "A");
    write_view("data/b.xml", "b", "B");
    assert_true(weft_xml_registry_add(one, odd, NULL));
    assert_true(weft_xml_registry_add(other, "data/b.xml", NULL));
    assert_text(dup_fresh_title("a"), "A");
    assert_text(dup_fresh_title("b"), "B");
    assert_true(weft_xml_registry_set_enabled(one, odd, FALSE, NULL));
    assert_text(dup_fresh_title("a"), "none");
    assert_text(dup_fresh_title("b"), "B");
}

WEFT_TEST(a_broken_save_keeps_the_last_good_file)
{
    write_view(OWN "a.xml", "a", "first");

    g_autoptr(WeftXmlRegistry) registry = weft_xml_registry_new(NULL, FALSE);

    write_file(OWN "a.xml", "<tmfxml><timeGr");
    weft_xml_registry_reload(registry);
    weft_xml_registry_reload(registry);
    assert_text(dup_title(registry, "a"), "first");
    assert_text(dup_fresh_title("a"), "none");
    write_view(OWN "a.xml", "a", "second");
    weft_xml_registry_reload(registry);
    assert_text(dup_title(registry, "a"), "second");
}

WEFT_TEST(a_built_in_id_is_refused)
{
    write_view(OWN "a.xml", "resources", "mine");

    g_autoptr(WeftXmlRegistry) registry = weft_xml_registry_new(NULL, FALSE);
    g_autoptr(GPtrArray) diagnostics = weft_xml_diagnostics_new();
    g_autoptr(WeftCatalog) catalog = weft_xml_registry_build_catalog(registry, diagnostics);

    assert_string_equal(weft_catalog_find_view(catalog, "resources")->title, "Resources");
    assert_contains(dup_diagnostics(diagnostics, WEFT_XML_ERROR), "built into Weft");
}

/* This text is what users have on their disks: it may not change with the format. */
WEFT_TEST(choices_of_version_1_are_read_however_they_were_saved)
{
    static const char *const styles[][2] = {{"", "\n"}, {"\xef\xbb\xbf", "\r\n"}};
    g_autofree char *folder = g_get_current_dir();

    write_view("data/my file.xml", "a", "A");
    for (gsize i = 0; i < G_N_ELEMENTS(styles); i++) {
        const char *end = styles[i][1];
        g_autofree char *text =
            g_strdup_printf("%s[Analyses]%sVersion=1%sAdded=%s/data/my%%20file.xml;%sDisabled=cpu-frequency.xml;%s",
                            styles[i][0], end, end, folder, end, end);

        write_file(CHOICES, text);
        assert_text(dup_fresh_title("a"), "A");
        assert_text(dup_fresh_title("cpu-frequency"), "none");
    }
}

WEFT_TEST(newer_or_damaged_choices_are_never_overwritten)
{
    static const struct {
        const char text[48];
        gsize size;
    } cases[] = {
        {"[Analyses]\nVersion=2\n", 21},        {"[Analyses]\nVersion=one\n", 23},
        {"[Analyses]\nAdded=/a.xml;\n", 25},    {"[Analyses]\nVersion=1\nAdded=/\xff;\n", 31},
        {"[Analyses]\nVersion=1\n\0Added", 27}, {"[Analy", 6},
    };

    write_view("data/a.xml", "a", "A");
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_true(g_file_set_contents(CHOICES, cases[i].text, (gssize)cases[i].size, NULL));

        g_autoptr(WeftXmlRegistry) registry = weft_xml_registry_new((const char *[]){"data/a.xml", NULL}, FALSE);
        g_autofree char *after = NULL;
        gsize size;

        assert_non_null(weft_xml_registry_get_trouble(registry));
        assert_non_null(strstr(weft_xml_registry_get_trouble(registry), CHOICES));
        assert_false(weft_xml_registry_add(registry, "data/a.xml", NULL));
        weft_xml_registry_reload(registry);
        assert_text(dup_title(registry, "a"), "A");
        assert_true(g_file_get_contents(CHOICES, &after, &size, NULL));
        assert_int_equal(size, cases[i].size);
        assert_memory_equal(after, cases[i].text, size);
    }
}

WEFT_TEST(a_comment_among_the_choices_need_not_be_unicode)
{
    assert_true(g_file_set_contents(CHOICES, "# d\xe9j\xe0 vu\n[Analyses]\nVersion=1\nDisabled=a.xml;\n", -1, NULL));

    g_autoptr(WeftXmlChoices) choices = weft_xml_choices_read(NULL);

    assert_non_null(choices);
    assert_true(weft_xml_choices_has(choices->disabled, "a.xml"));
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(given_goes_before_added_before_own_before_shipped, empty_folders),
        cmocka_unit_test_setup(choices_outlast_the_run_whatever_a_file_is_called, empty_folders),
        cmocka_unit_test_setup(a_broken_save_keeps_the_last_good_file, empty_folders),
        cmocka_unit_test_setup(a_built_in_id_is_refused, empty_folders),
        cmocka_unit_test_setup(choices_of_version_1_are_read_however_they_were_saved, empty_folders),
        cmocka_unit_test_setup(newer_or_damaged_choices_are_never_overwritten, empty_folders),
        cmocka_unit_test_setup(a_comment_among_the_choices_need_not_be_unicode, empty_folders),
    };
    g_autoptr(WeftScratch) scratch = weft_scratch_new();
    g_autofree char *data = g_build_filename(scratch, "data", NULL);
    g_autofree char *config = g_build_filename(scratch, "config", NULL);

    g_setenv("XDG_DATA_HOME", data, TRUE);
    g_setenv("XDG_CONFIG_HOME", config, TRUE);
    return g_chdir(scratch) != 0 ? EXIT_FAILURE : cmocka_run_group_tests(tests, NULL, NULL);
}
