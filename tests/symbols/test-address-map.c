#include "address-map.h"
#include "testing.h"

#define MODULE(pid_, path_, base_) (&(WeftModule){path_, .base = (base_), .size = 0x100, .pid = (pid_)})

static const char *
path_at(const WeftAddressMap *map, gint64 pid, guint64 address, gint64 time_ns)
{
    const WeftModule *module = weft_address_map_find(map, pid, address, time_ns);

    return module != NULL ? module->path : "none";
}

static void
dump(WeftAddressMap *map, const WeftModule *module, gint64 time_ns)
{
    weft_address_map_begin_dump(map, module->pid, time_ns);
    weft_address_map_add_dumped(map, module, time_ns + 1);
}

WEFT_TEST(the_first_dump_reaches_back_and_the_next_replaces_it)
{
    g_autoptr(WeftAddressMap) map = weft_address_map_new();

    dump(map, MODULE(1, "first", 0x1000), 100);
    weft_address_map_set_build_id(map, 1, 0x1000, (const guint8[]){0x0a, 0xff}, 2);
    weft_address_map_set_debug_link(map, 1, 0x1000, "first.dbg", 7);
    dump(map, MODULE(1, "second", 0x2000), 200);
    assert_string_equal(weft_address_map_find(map, 1, 0x10ff, 0)->build_id, "0aff");
    assert_string_equal(weft_address_map_find(map, 1, 0x1000, 199)->debug_link, "first.dbg");
    assert_string_equal(path_at(map, 1, 0x1100, 150), "none");
    assert_string_equal(path_at(map, 1, 0x1000, 200), "none");
    assert_string_equal(path_at(map, 1, 0x2000, 199), "none");
    assert_string_equal(path_at(map, 1, 0x2000, 200), "second");
    assert_string_equal(path_at(map, 2, 0x2000, 200), "none");
}

WEFT_TEST(a_dump_reaches_back_only_to_the_exec_or_to_what_was_there_before)
{
    g_autoptr(WeftAddressMap) map = weft_address_map_new();

    dump(map, MODULE(1, "shell", 0x1000), 10);
    weft_address_map_exec(map, 1, 50);
    weft_address_map_load(map, MODULE(1, "plugin", 0x2000), 60);
    weft_address_map_unload(map, 1, 0x2000, 70);
    dump(map, MODULE(1, "tool", 0x1080), 100);
    weft_address_map_add_dumped(map, MODULE(1, "late", 0x2000), 102);
    assert_string_equal(path_at(map, 1, 0x1090, 49), "shell");
    assert_string_equal(path_at(map, 1, 0x1090, 50), "tool");
    assert_string_equal(path_at(map, 1, 0x2000, 65), "plugin");
    assert_string_equal(path_at(map, 1, 0x2000, 70), "late");
}

WEFT_TEST(a_child_inherits_and_then_goes_its_own_way)
{
    g_autoptr(WeftAddressMap) map = weft_address_map_new();

    dump(map, MODULE(2, "earlier owner of the pid", 0x3000), 5);
    dump(map, MODULE(1, "server", 0x1000), 10);
    weft_address_map_fork(map, 1, 2, 20);
    weft_address_map_load(map, MODULE(1, "plugin", 0x2000), 30);
    weft_address_map_unload(map, 2, 0x1000, 40);
    assert_string_equal(path_at(map, 2, 0x1000, 19), "none");
    assert_string_equal(path_at(map, 2, 0x1000, 20), "server");
    assert_string_equal(path_at(map, 2, 0x3000, 20), "none");
    assert_string_equal(path_at(map, 2, 0x2000, 35), "none");
    assert_string_equal(path_at(map, 2, 0x1000, 40), "none");
    assert_string_equal(path_at(map, 1, 0x1000, 40), "server");
}

WEFT_TEST(a_first_dump_describes_children_forked_before_it)
{
    g_autoptr(WeftAddressMap) map = weft_address_map_new();

    weft_address_map_fork(map, 1, 2, 20);
    weft_address_map_exec(map, 2, 30);
    dump(map, MODULE(1, "server", 0x1000), 100);
    assert_string_equal(path_at(map, 2, 0x1000, 25), "server");
    assert_string_equal(path_at(map, 2, 0x1000, 30), "none");
}

WEFT_TEST(loads_and_unloads_agree_with_a_picture_of_memory_at_each_time)
{
    enum {
        N_STEPS = 500,
        N_ADDRESSES = 64
    };
    g_autoptr(WeftAddressMap) map = weft_address_map_new();
    g_autoptr(GRand) random = g_rand_new_with_seed(9);
    static guint32 owners[N_STEPS][N_ADDRESSES];

    for (guint32 step = 1; step < N_STEPS; step++) {
        guint32 *now = memcpy(owners[step], owners[step - 1], sizeof owners[step]);
        guint64 base = (guint64)g_rand_int_range(random, 0, N_ADDRESSES - 8);
        guint64 size = (guint64)g_rand_int_range(random, 1, 9);
        gboolean is_unload = now[base] != 0 && (base == 0 || now[base - 1] != now[base]);

        for (guint64 i = base; i < base + (is_unload ? 1 : size); i++) {
            for (guint k = 0; k < N_ADDRESSES; k++)
                now[k] = now[k] == owners[step - 1][i] ? 0 : now[k];
        }
        for (guint64 i = base; !is_unload && i < base + size; i++)
            now[i] = step;
        if (is_unload)
            weft_address_map_unload(map, 0, base, step);
        else
            weft_address_map_load(map, &(WeftModule){"lib", .debug_link_crc = step, .base = base, .size = size}, step);
    }
    for (guint i = 0; i < N_STEPS * N_ADDRESSES; i++) {
        const WeftModule *module = weft_address_map_find(map, 0, i % N_ADDRESSES, i / N_ADDRESSES);

        assert_int_equal(module != NULL ? module->debug_link_crc : 0, owners[i / N_ADDRESSES][i % N_ADDRESSES]);
    }
}

WEFT_TEST(a_library_that_is_told_of_late_holds_from_when_its_place_was_free)
{
    g_autoptr(WeftAddressMap) map = weft_address_map_new();

    dump(map, MODULE(1, "program", 0x1000), 10);
    weft_address_map_load_late(map, MODULE(1, "first", 0x2000), 30);
    weft_address_map_unload(map, 1, 0x2000, 40);
    weft_address_map_load_late(map, MODULE(1, "second", 0x2000), 50);
    weft_address_map_load_late(map, MODULE(1, "third", 0x2000), 60);
    weft_address_map_load_late(map, MODULE(2, "with no dump", 0x2000), 60);
    assert_string_equal(path_at(map, 1, 0x2000, 29), "first");
    assert_string_equal(path_at(map, 1, 0x2000, 49), "second");
    assert_string_equal(path_at(map, 1, 0x2000, 59), "second");
    assert_string_equal(path_at(map, 1, 0x2000, 60), "third");
    assert_string_equal(path_at(map, 2, 0x2000, 59), "none");
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_dump_reaches_back_and_the_next_replaces_it),
        cmocka_unit_test(a_dump_reaches_back_only_to_the_exec_or_to_what_was_there_before),
        cmocka_unit_test(a_child_inherits_and_then_goes_its_own_way),
        cmocka_unit_test(a_first_dump_describes_children_forked_before_it),
        cmocka_unit_test(loads_and_unloads_agree_with_a_picture_of_memory_at_each_time),
        cmocka_unit_test(a_library_that_is_told_of_late_holds_from_when_its_place_was_free),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
