/* Parsing, checking and merging options. */
#include "api/json/json.h"
#include "api/options/options.h"
#include "api/options/viewing.h"
#include "core/util/arithmetic.h"
#include "tests/support/random.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <string.h>

static const unsigned ANY = ~0U;
static struct vg_error error;

Test(options, a_refusal_names_the_option)
{
    static const char *const wrong[][2] = {
        { "scren", "tv" },
        { "screen", "phone" },
        { "screen_width_m", "-1" },
        { "screen_width_m", "1,5" },
        { "k", "nan" },
        { "k", "0.5x" },
        { "k", "" },
        { "shift_percent", "1e999" },
        { "limit", "2.5" },
        { "swap_eyes", "maybe" },
        { "clip", "" },
        { "clip", "caf\xe9.mov" },
    };
    json_t *options = json_object();
    for (size_t i = 0; i < VG_COUNT(wrong); i++) {
        cr_expect_eq(vg_options_set_text(options, ANY, wrong[i][0], wrong[i][1], &error), VG_BAD_OPTION);
        cr_expect(strstr(error.detail, wrong[i][0]) != NULL, "%s", error.detail);
    }

    cr_expect_eq(vg_options_set_text(options, VG_SCOPE_JUDGE, "method", "sift", &error), VG_BAD_OPTION);
    cr_expect_eq(json_object_size(options), 0);
    json_decref(options);
}

Test(options, text_and_json_agree_and_named_values_ignore_case)
{
    json_t *typed = json_object(), *posted = json_object();
    json_t *members = json_pack("{ss sb si sn}", "layout", "Frame-Packed", "swap_eyes", 1, "screen_width_m", 4, "k");
    cr_assert(!vg_options_set_text(typed, ANY, "layout", "FRAME-PACKED", &error) &&
              !vg_options_set_text(typed, ANY, "swap_eyes", "Yes", &error) &&
              !vg_options_set_text(typed, ANY, "screen_width_m", " 4.0 ", &error) &&
              !vg_options_set_json(posted, ANY, members, &error));

    cr_expect(json_equal(typed, posted));
    cr_expect(vg_options_input(typed).layout == VG_LAYOUT_FRAME_PACKED && vg_options_input(typed).swap_eyes);

    json_decref(typed);
    json_decref(posted);
    json_decref(members);
}

Test(options, a_number_is_accepted_exactly_when_it_is_in_range)
{
    uint64_t seed = 1;
    json_t *options = json_object();
    int wrong = 0;

    for (const struct vg_option *option = vg_options; option->name; option++)
        for (int trial = 0; option->type == VG_OPTION_NUMBER && trial < 50; trial++) {
            double span = option->high - option->low;
            double value = random_between(&seed, option->low - span, option->high + span);
            bool accepted = !vg_options_set_text(options, ANY, option->name, text_of("%.17g", value), &error);
            wrong += accepted != (value >= option->low && value <= option->high) ||
                     (accepted && vg_json_get_number(options, option->name, NAN) != value);
        }
    cr_expect_eq(wrong, 0);
    json_decref(options);
}

Test(options, a_querys_screen_replaces_the_jobs_own_measurements)
{
    json_t *job = json_pack("{sf sf}", "screen_width_m", 3.0, "k", 0.5), *query = json_pack("{ss}", "screen", "cinema");
    json_t *merged = vg_options_merge(job, query);
    struct vg_viewing own = vg_viewing_from_options(job, NULL), asked = vg_viewing_from_options(merged, NULL);
    cr_expect(own.width_m == 3 && own.distance_m == 2);
    cr_expect(asked.width_m == 10 && asked.distance_m == 12 && asked.k == 0.5);

    json_decref(job);
    json_decref(query);
    json_decref(merged);
}

Test(options, a_name_that_is_not_utf8_is_repaired)
{
    json_t *options = json_object();
    cr_assert(!vg_options_set_text(options, ANY, "name", "caf\xe9 \xc3\xa8", &error));
    cr_expect_str_eq(vg_json_get_text(options, "name"), "caf\xef\xbf\xbd \xc3\xa8");
    json_decref(options);
}
