#include "demangle.h"
#include "testing.h"

static const char *const names[][2] = {
    {"_ZNK6shapes3BoxIiE4growEi", "shapes::Box<int>::grow(int) const"},
    {"_Z4workv.cold", "work() [clone .cold]"},
    {"_ZN4shop13Cart$LT$T$GT$5total28_$u7b$$u7b$closure$u7d$$u7d$17h8161929fe11697f9E",
     "shop::Cart<T>::total::{{closure}}"},
    {"_ZN61_$LT$shop..Cart$LT$T$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h798ae940f716b961E.llvm.12",
     "<shop::Cart<T> as core::ops::drop::Drop>::drop"},
    {"_RNCNvMCsbxQjNsTKZZh_4shopINtB4_4CarthE5total0B4_", "<shop::Cart<u8>>::total::{closure#0}"},
    {"_RNvXs_CsbxQjNsTKZZh_4shopINtB4_4CarthENtNtNtCsgEmfK2I1SDS_4core3ops4drop4Drop4dropB4_",
     "<shop::Cart<u8> as core::ops::drop::Drop>::drop"},
    {"_RINvCsbxQjNsTKZZh_4shop4packTQAhj4_PeFG_RL0_hElRDINtNtNtCsgEmfK2I1SDS_4core3ops8function2FnThEEp6OutputbEL_EKj3_"
     "EB2_",
     "shop::pack::<(&mut [u8; 4], *const str, for<'a> fn(&'a u8) -> i32, &dyn core::ops::function::Fn<(u8,), Output = "
     "bool>), 3>"},
};

WEFT_TEST(names_read_as_in_the_source)
{
    for (guint i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *name = weft_demangle(names[i][0]);

        assert_non_null(name);
        assert_string_equal(name, names[i][1]);
    }
}

WEFT_TEST(other_names_are_left_alone)
{
    static const char *const others[] = {"main", "i", "", "_Z", "_R", "_Reset", "_ZN99short", "_RNvB_1a", "_RNvC9a"};

    for (guint i = 0; i < G_N_ELEMENTS(others); i++)
        assert_null(weft_demangle(others[i]));
}

WEFT_TEST(a_damaged_name_gives_nothing_or_something_short)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);

    for (guint round = 0; round < 20000; round++) {
        g_autofree char *name = g_strdup(names[2 + round % (G_N_ELEMENTS(names) - 2)][0]);
        int length = (int)strlen(name);

        for (guint i = 0; i < 2; i++)
            name[g_rand_int_range(random, 2, length)] = name[g_rand_int_range(random, 0, length + 1)];

        g_autofree char *result = weft_demangle(name);

        assert_true(result == NULL || strlen(result) < 200000);
    }
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_read_as_in_the_source),
        cmocka_unit_test(other_names_are_left_alone),
        cmocka_unit_test(a_damaged_name_gives_nothing_or_something_short),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
