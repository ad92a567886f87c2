#include "runner.h"

#include "scratch.h"

#define HANDLER                                                                                                        \
    "<eventHandler eventName='e'><stateChange><stateAttribute type='constant' value='x'/>"                             \
    "<stateValue type='int' value='1'/></stateChange></eventHandler>"
#define PROVIDER(label)                                                                                                \
    "<stateProvider id='p' version='1'><head><label value='" label "'/></head>" HANDLER "</stateProvider>"

static WeftXmlFile *
load(const char *text)
{
    return weft_xml_file_new_from_bytes("test.xml", text, strlen(text));
}

/* Takes @file. */
static char *
dup_problems(WeftXmlFile *file)
{
    g_autoptr(WeftXmlFile) owned = file;

    return dup_diagnostics(weft_xml_file_get_diagnostics(owned), WEFT_XML_NOTE);
}

WEFT_TEST(every_error_is_listed_with_its_line_and_column)
{
    assert_text(dup_problems(load("<tmfxml>\n"
                                  "<stateProvider id='é' version='one'>\n"
                                  "  <location id='Thread'><stateAttribute type='constant' value='T'/></location>\n"
                                  "  <eventHandler eventname='e'>\n"
                                  "    <stateChnage>\n"
                                  "      <stateAttribute type='location'\n"
                                  "                      value='Thraed'/>\n"
                                  "      <stateValue type='int' value='0x10' forcedType='lng' note='x'/>\n"
                                  "    </stateChnage>\n"
                                  "    <test/>\n"
                                  "  </eventHandler>\n"
                                  "</stateProvider></tmfxml>")),
                "2:23: error: “version” must be a whole number, not “one”\n"
                "4:17: error: <eventHandler> has no attribute “eventname”; did you mean “eventName”?\n"
                "5:5: error: unknown element <stateChnage>; did you mean “stateChange”?\n"
                "7:23: error: there is no location “Thraed”; did you mean “Thread”?\n"
                "8:30: error: “0x10” is not a decimal integer of 32 bits\n"
                "8:43: error: “forcedType” cannot be “lng”; did you mean “long”?\n"
                "8:60: warning: <stateValue> has no attribute “note”, so it is ignored\n"
                "10:5: error: <test> cannot be inside <eventHandler>\n");
}

WEFT_TEST(wrong_names_and_shapes_are_refused)
{
    static const char *const cases[][2] = {
        {"<on 'e'><set>{x}[int $ON]</set></on>", "there is no defined value “ON”"},
        {"<on 'e'><set>{x}[int 1 mappingGroup='g']</set></on>", "there is no mapping group “g”"},
        {"<on 'e'><set>{x}[int 2147483648]</set></on>", "of 32 bits"},
        {"<on 'e'><set>{x}[int 1 stack='push' increment='true']</set></on>", "cannot be combined"},
        {"<on 'e'><set>{x}</set></on>", "needs either"},
        {"<on 'e('><set>{x}[null]</set></on>", "not a valid pattern"},
        {"<on 'e'><set><if><condition>[int 1]</condition></if><then>{x}[null]</then></set></on>",
         "a condition compares"},
        {"<on 'e'><set><if><condition><timerange><in begin='1' "
         "end='2'/></timerange></condition></if><then>{x}[null]</then></set></on>",
         "only be used in a pattern's <test>"},
        {"<location id='a'><stateAttribute type='location' value='a'/></location><on 'e'><set>{x}[null]</set></on>",
         "no location “a”"},
        {"<fsm id='f'><state id='start'><transition target='strat'/></state></fsm>",
         "no state “strat”; did you mean “start”?"},
        {"<fsm id='f'><state id='s'><transition target='s' cond='t'/></state></fsm>", "no test “t”"},
        {"<fsm id='f'><state id='s'><transition target='s' action='a'/></state></fsm>", "no action “a”"},
        {"<fsm id='f'><state id='s'><transition event='e'/></state></fsm>", "needs a “target”"},
        {"<fsm id='f'/>", "is missing <state>"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(WeftXmlFile) file = make_file(cases[i][0]);
        guint count = 1;

        assert_contains(dup_diagnostics(weft_xml_file_get_diagnostics(file), WEFT_XML_ERROR), cases[i][1]);
        weft_xml_file_get_analyses(file, &count);
        assert_int_equal(count, 0);
    }
}

WEFT_TEST(broken_xml_and_missing_files_are_located)
{
    assert_contains(dup_problems(load("<tmfxml>\n<pattern>\n</tmfxml>")),
                    "3:10: error: not well-formed XML: Opening and ending tag mismatch");
    assert_contains(dup_problems(load(" \n")), "the file is empty");
    assert_contains(dup_problems(load("<svg/>")), "it begins with <svg>");
    assert_contains(dup_problems(weft_xml_file_new_from_path("/nowhere/a.xml")), "error: No such file");
}

WEFT_TEST(file_reads_the_same_however_it_was_saved)
{
    static const char *const forms[][3] = {
        {"", "\r\n", "UTF-8"},
        {"\xef\xbb\xbf<?xml version='1.0' encoding='UTF-8'?>", "\n", "UTF-8"},
        {"\xef\xbb\xbf<?xml version='1.0' encoding='UTF-8'?>", "\r\n", "UTF-16LE"},
        {"<?xml version='1.0' encoding='UTF-16'?>", "\r", "UTF-16BE"},
        {"\xef\xbb\xbf", "\n", "UTF-32LE"},
        {"  <?xml version='1.0' encoding='UTF-16'?>", "\n", "UTF-8"},
        {"<?xml version='1.0' encoding='ISO-8859-1'?>", "\n", "ISO-8859-1"},
        {"<?xml version='1.0' encoding='UTF-8'?>", "\r\n", "WINDOWS-1252"},
    };
    g_autoptr(WeftXmlFile) clean = load("<tmfxml>" PROVIDER("other") "</tmfxml>");

    for (gsize i = 0; i < G_N_ELEMENTS(forms); i++) {
        g_autofree char *text = g_strconcat(forms[i][0], "<tmfxml>", forms[i][1],
                                            " <!--é-->" PROVIDER("café &amp; &#233;"), forms[i][1], "</tmfxml>", NULL);
        gsize size = 0;
        g_autofree char *bytes = g_convert(text, -1, forms[i][2], "UTF-8", NULL, &size, NULL);
        g_autoptr(WeftXmlFile) file = weft_xml_file_new_from_bytes("test.xml", bytes, size);
        const WeftXmlAnalysis *analysis = get_analysis(file);

        assert_string_equal(analysis->label, "café & é");
        assert_int_equal(analysis->place.line, 2);
        assert_int_equal(analysis->place.column, 10);
        assert_true(weft_cache_key_equal(&analysis->fingerprint, &get_analysis(clean)->fingerprint));
    }
}

WEFT_TEST(fingerprint_changes_with_what_the_analysis_does)
{
    g_autoptr(WeftXmlFile) one = make_file("<on 'e'><set>{x}[int 1]</set></on>");
    g_autoptr(WeftXmlFile) two = make_file("<on 'e'><set>{x}[int 2]</set></on>");

    assert_false(weft_cache_key_equal(&get_analysis(one)->fingerprint, &get_analysis(two)->fingerprint));
}

WEFT_TEST(no_file_can_read_another)
{
    static const char *const cases[][3] = {
        {"<!DOCTYPE tmfxml [<!ENTITY e SYSTEM 'file://", "'>]><tmfxml>&e;</tmfxml>", "external entities"},
        {"<!DOCTYPE tmfxml [<!ENTITY % e SYSTEM '", "'>%e;]><tmfxml/>", "external entities"},
        {"<!DOCTYPE tmfxml SYSTEM '", "'><tmfxml/>", "external DTDs"},
        {"<tmfxml xmlns:xi='http://www.w3.org/2001/XInclude'><xi:include href='", "'/></tmfxml>", "XInclude"},
    };
    g_autoptr(WeftScratch) scratch = weft_scratch_new();
    g_autofree char *path = g_build_filename(scratch, "other.xml", NULL);

    assert_true(g_file_set_contents(path, PROVIDER("other"), -1, NULL));
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strconcat(cases[i][0], path, cases[i][1], NULL);

        assert_contains(dup_problems(load(text)), cases[i][2]);
    }
}

WEFT_TEST(entities_may_stand_for_a_little_text)
{
    g_autoptr(WeftXmlFile) file =
        load("<!DOCTYPE tmfxml [<!ENTITY a 'x&amp;'><!ENTITY b '&a;&a;'>]><tmfxml>" PROVIDER("&b;!") "</tmfxml>");

    assert_string_equal(get_analysis(file)->label, "x&x&!");
}

static char *
dup_repeated(const char *before, const char *part, guint count, const char *after)
{
    GString *text = g_string_new(before);

    for (guint i = 0; i < count; i++)
        g_string_append(text, part);
    return g_string_free(g_string_append(text, after), FALSE);
}

WEFT_TEST(entities_that_swell_are_refused)
{
    static const char *const uses[] = {"]><tmfxml>&e30;</tmfxml>", "]><tmfxml a='&e30;'/>"};
    g_autoptr(GString) nested = g_string_new("<!DOCTYPE tmfxml [<!ENTITY e0 'ha'>");

    for (int i = 1; i <= 30; i++)
        g_string_append_printf(nested, "<!ENTITY e%d '&e%d;&e%d;&e%d;'>", i, i - 1, i - 1, i - 1);
    for (gsize i = 0; i < G_N_ELEMENTS(uses); i++) {
        g_autofree char *text = g_strconcat(nested->str, uses[i], NULL);

        assert_contains(dup_problems(load(text)), "error: entities");
    }

    g_autofree char *large = dup_repeated("<!DOCTYPE tmfxml [<!ENTITY e '", "x", 100000, "'>]><tmfxml a='");
    g_autofree char *flat = dup_repeated(large, "&e;", 100000, "'/>");

    assert_contains(dup_problems(load(flat)), "entities expand to too much text");
}

WEFT_TEST(depth_and_size_are_bounded)
{
    g_autofree char *deep = dup_repeated("<tmfxml>", "<and>", 100000, "");
    g_autofree char *wide = dup_repeated("<tmfxml", " a=''", 100000, "/>");
    g_autofree char *large = dup_repeated("<tmfxml>", "<!-- padding -->", 300000, "</tmfxml>");
    g_autofree char *noisy = dup_repeated("<tmfxml>", "<patern/>", 5000, "</tmfxml>");
    g_autofree char *busy =
        dup_repeated("<tmfxml><stateProvider id='p' version='1'>", HANDLER, 10001, "</stateProvider></tmfxml>");
    g_autoptr(GString) doubling = g_string_new("<location id='l0'>{a}</location>");

    assert_contains(dup_problems(load(deep)), "nested too deeply");
    assert_contains(dup_problems(load(wide)), "too many attributes");
    assert_contains(dup_problems(load(large)), "at most 4 MiB");
    assert_contains(dup_problems(load(noisy)), "only the first 500 problems");
    assert_contains(dup_problems(load(busy)), "at most 10000 handlers");
    for (int i = 1; i < 64; i++)
        g_string_append_printf(doubling,
                               "<location id='l%d'><stateAttribute type='location' value='l%d'/>"
                               "<stateAttribute type='location' value='l%d'/></location>",
                               i, i - 1, i - 1);
    assert_contains(dup_problems(make_file(doubling->str)), "over 2000 parts");
}

WEFT_TEST(views_and_call_stacks_are_described)
{
    g_autoptr(WeftXmlFile) file =
        load("<tmfxml><timeGraphView id='v'><head><analysis id='p'/></head><definedValue name='On' value='1' "
             "color='#10fF00'/>\n"
             "<entry path=''><entry path='a/$1' analysisId='k' displayText='true'><display type='self'/>"
             "<name type='constant' value='n'/></entry></entry></timeGraphView>"
             "<xyView id='c'><entry path='*' displayType='delta'><display type='self'/></entry></xyView>"
             "<callstack id='s'><callstackGroup><level path='P/*'/><level path='*'/><thread level='1' type='value'/>"
             "</callstackGroup>" PROVIDER("") "</callstack></tmfxml>");
    guint n_views = 0, n_stacks = 0;
    const WeftXmlView *views = weft_xml_file_get_views(file, &n_views);
    const WeftXmlCallStack *stack = weft_xml_file_get_call_stacks(file, &n_stacks);

    assert_string_equal(get_analysis(file)->label, "p");
    assert_int_equal(n_views, 2);
    assert_string_equal(views[0].analyses[0].id, "p");
    assert_int_equal(views[0].values[0].color, 0x10ff00);
    assert_string_equal(views[0].entries[0].path, "*");

    const WeftXmlEntry *entry = views[0].entries[0].children;

    assert_int_equal(entry->place.column, 16);
    assert_string_equal(entry->analysis_id, "k");
    assert_true(entry->displays_text && entry->display.kind == WEFT_XML_PICK_SELF);
    assert_string_equal(entry->name.child, "n");
    assert_true(views[1].kind == WEFT_XML_XY && views[1].entries[0].is_delta);
    assert_int_equal(n_stacks, 1);
    assert_string_equal(stack->analysis_id, "p");
    assert_string_equal(stack->levels[1], "*");
    assert_true(stack->thread.level == 1 && stack->thread.takes_value);
}

/* An editor checks text while it is being typed, so any part of a file may be missing. */
WEFT_TEST(file_with_any_element_or_attribute_missing_loads_or_is_refused)
{
    static const char whole[] =
        "<tmfxml><pattern id='p' version='1'><storedField id='a' alias='b'/><definedValue name='D' value='1'/>"
        "<location id='l'><stateAttribute type='query'><stateAttribute type='constant' "
        "value='q'/></stateAttribute></location>"
        "<mappingGroup id='g'><entry><stateValue type='int' value='$D'/><stateValue "
        "type='null'/></entry></mappingGroup>"
        "<patternHandler initial='f'><test id='t'><if><or><not><condition><elapsedTime><more since='s' "
        "value='1'/></elapsedTime>"
        "</condition></not><condition><field name='a'/><stateValue type='script' value='v' mappingGroup='g'>"
        "<stateValue id='v' type='eventName'/></stateValue></condition></or></if></test><action id='a'><stateChange>"
        "<stateAttribute type='location' value='l'/><stateValue type='eventField' value='a'/></stateChange><segment>"
        "<segType><segName><stateValue type='eventName'/></segName></segType><segTime><begin type='long' value='1'/>"
        "<end type='null'/></segTime><segContent><segField name='n' type='int' "
        "value='1'/></segContent></segment></action>"
        "<fsm id='f'><precondition event='e'/><initial><transition target='s'/></initial><state id='s'><onexit "
        "action='a'/>"
        "<transition cond='t' target='z' action='a' saveStoredFields='true'/></state><final "
        "id='z'/></fsm></patternHandler>"
        "</pattern></tmfxml>";
    g_autoptr(GRegex) part = g_regex_new("\\G(?: \\w+='[^']*'|(<\\w+[^>]*/>|<\\w+[^>]*>(?1)*</\\w+>))", 0, 0, NULL);
    g_autoptr(WeftStore) store = make_store("", "1 e a=1; 2 e");
    guint n_loaded = 0, n_refused = 0;

    for (int at = 0; whole[at] != '\0'; at++) {
        g_autoptr(GMatchInfo) match = NULL;
        int end = 0;

        if (!g_regex_match_full(part, whole, -1, at, 0, &match, NULL) || !g_match_info_fetch_pos(match, 0, NULL, &end))
            continue;

        g_autofree char *text = g_strdup_printf("%.*s%s", at, whole, whole + end);
        g_autoptr(WeftXmlFile) file = load(text);
        guint n_analyses = 0;

        weft_xml_file_get_analyses(file, &n_analyses);
        if (n_analyses > 0)
            g_free(dup_report(file, store, WEFT_XML_NOTE));
        n_loaded += n_analyses;
        n_refused += !weft_xml_file_check(file, NULL);
    }
    assert_true(n_loaded > 10 && n_refused > 50);
}

WEFT_TEST(what_would_be_passed_over_in_silence_gets_a_warning)
{
    static const char *const changes[][2] = {
        {"<stateAttribute type='constant' value='a'>{b}</stateAttribute>[int 1]",
         "<stateAttribute> has no effect inside a <stateAttribute> of type “constant”"},
        {"{a}<stateValue type='eventField' value='f'>[int 1]</stateValue>", "<stateValue> has no effect inside"},
        {"{a}[int 1 update='true']<futureTime type='long' value='9'/>", "<futureTime> has no effect"},
        {"<if><condition operator='lt'>[int 5]<field name='f'/></condition></if><then>{a}[null]</then>",
         "is the right side"},
    };
    static const char *const others[][2] = {
        {"<xyView id='v'><entry path='a'><display type='self'/></entry></xyView><timeGraphView id='v'/>",
         "this <timeGraphView> replaces an earlier one"},
        {"<timeGraphView id='v'><entry path='a/('><display type='self'/></entry></timeGraphView>",
         "warning: “(” is not a regular expression"},
        {"<timeGraphView id='v'><entry path='*/(a)'><entry path='$2/$3'><display "
         "type='self'/></entry></entry></timeGraphView>",
         "the entries above have 2"},
        {"<callstack id='s'><callstackGroup><level path='*'/></callstackGroup><analysis id='a'/><analysis "
         "id='b'/></callstack>",
         "this <analysis> gives no stacks"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(changes); i++) {
        g_autofree char *body = g_strdup_printf("<on 'e'><set>%s</set></on>", changes[i][0]);

        assert_contains(dup_problems(make_file(body)), changes[i][1]);
    }
    for (gsize i = 0; i < G_N_ELEMENTS(others); i++) {
        g_autofree char *text = g_strconcat("<tmfxml>", others[i][0], "</tmfxml>", NULL);

        assert_contains(dup_problems(load(text)), others[i][1]);
    }
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_error_is_listed_with_its_line_and_column),
        cmocka_unit_test(wrong_names_and_shapes_are_refused),
        cmocka_unit_test(broken_xml_and_missing_files_are_located),
        cmocka_unit_test(file_reads_the_same_however_it_was_saved),
        cmocka_unit_test(fingerprint_changes_with_what_the_analysis_does),
        cmocka_unit_test(no_file_can_read_another),
        cmocka_unit_test(entities_may_stand_for_a_little_text),
        cmocka_unit_test(entities_that_swell_are_refused),
        cmocka_unit_test(depth_and_size_are_bounded),
        cmocka_unit_test(views_and_call_stacks_are_described),
        cmocka_unit_test(file_with_any_element_or_attribute_missing_loads_or_is_refused),
        cmocka_unit_test(what_would_be_passed_over_in_silence_gets_a_warning),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
