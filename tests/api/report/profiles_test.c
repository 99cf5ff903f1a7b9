/* Loading profiles: the built-in ones, and the user's files with and without mistakes. */
#include "api/json/json.h"
#include "api/options/profile_text.h"
#include "api/report/profiles.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <string.h>
#include <sys/stat.h>

static struct vg_profile profile;
static struct vg_error error;

static enum vg_status load(const char *text)
{
    write_text(scratch("studio.conf"), text);
    return vg_profile_load(&profile, "studio", scratch("."), &error);
}

static bool has_bounds(const char *type, double warn, double fail)
{
    /* The comfortable range here is -2 to +2 %. */
    struct vg_viewing viewing = { .width_m = 1.26, .distance_m = 2, .eyes_m = 0.063, .k = 1 };
    struct vg_bounds bounds = vg_bounds_for(&profile, vg_finding_type_index(type), &viewing);
    return fabs(bounds.warn - warn) < 1e-9 && (bounds.fail == fail || fabs(bounds.fail - fail) < 1e-9);
}

Test(profiles, the_built_in_ones_need_no_files)
{
    cr_assert(!vg_profile_load(&profile, NULL, NULL, &error), "%s", error.detail);
    cr_expect(has_bounds("vertical-misalignment", 0.3, 1) && has_bounds("rotation", 0.25, 1));
    cr_expect(has_bounds("zoom-mismatch", 0.5, 2) && has_bounds("depth-jump", 1, 2));
    cr_expect(has_bounds("too-near", 2, 3));
    cr_assert(!vg_profile_load(&profile, "BroadCast", scratch("absent"), &error), "%s", error.detail);
    cr_expect(has_bounds("too-near", 1, 2.5) && has_bounds("too-far", 2, 4));
    cr_expect_str_eq(profile.name, "broadcast");
}

Test(profiles, the_example_of_the_default_profile_states_the_real_defaults)
{
    struct vg_profile defaults;
    vg_profile_init(&defaults);
    profile = defaults;

    FILE *example = fopen(source_path("etc/profiles/default.conf"), "re");
    cr_assert(example && !vg_profile_read(&profile, "default.conf", example, &error), "%s", error.detail);

    fclose(example);

    cr_expect_str_eq(profile.description, defaults.description);

    for (int type = 0; type < vg_finding_type_count; type++) {
        const struct vg_rule *stated = &profile.rules[type], *real = &defaults.rules[type];
        cr_expect(stated->warn.size == real->warn.size && stated->warn.relative == real->warn.relative &&
                      stated->fail.size == real->fail.size && stated->fail.relative == real->fail.relative &&
                      stated->fail.outward_deg == real->fail.outward_deg && stated->allow_s == real->allow_s &&
                      stated->fail_after_s == real->fail_after_s,
                  "%s", vg_finding_types[type]->name);
    }
}

Test(profiles, a_users_profile_states_only_what_differs)
{
    cr_assert(!load("\xEF\xBB\xBF# ours\r\nRotation { WARN = 0.1 }\r\ntoo-far {\r\n warn = 1.5%\r\n fail = Never\r\n}"
                    "zoom-mismatch { fail = 0.4 }"),
              "%s", error.detail);
    cr_expect(has_bounds("rotation", 0.1, 1) && has_bounds("too-far", 1.5, INFINITY));
    cr_expect(has_bounds("vertical-misalignment", 0.3, 1) && has_bounds("zoom-mismatch", 0.4, 0.4));
}

Test(profiles, a_mistake_is_named_with_its_file)
{
    static const char *const cases[][2] = {
        { "rotaton { warn = 1 }", "rotaton" },
        { "rotation { warm = 1 }", "warm" },
        { "rotation { warn = 0.1x }", "0.1x" },
        { "rotation { warn = 0.1% }", "degrees" },
        { "rotation { warn = nan }", "nan" },
        { "too-far { warn = -1 }", "-1" },
        { "rotation { warn = 2 }", "fail before it warns" },
        { "too-far { fail = 1deg }", "1deg" },
        { "divergence { fail = 90deg }", "from 0deg to 10deg" },
        { "divergence { warn = 2deg }", "fail before it warns" },
        { "not-3d { fail = 1 }", "always or never" },
        { "too-near { allow_s = 3min }", "seconds" },
        { "rotation { warn = 0,1 }", "','" },
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        cr_expect(load(text_of("# one\n# two\ndescription = \"x\" # three\n%s\n# five\n", cases[i][0])) ==
                  VG_BAD_PROFILE);
        cr_expect(strstr(error.detail, "studio.conf: ") && strstr(error.detail, cases[i][1]), "%s", error.detail);
    }
    cr_expect(load("") == VG_BAD_PROFILE && strstr(error.detail, "empty"));
}

Test(profiles, a_name_is_never_a_path)
{
    cr_assert(mkdir(scratch("inner"), 0700) == 0);

    write_text(scratch("outer.conf"), "description = outer");
    cr_expect(vg_profile_check("outer", scratch("."), &error) == VG_OK);
    cr_expect(vg_profile_check("../outer", scratch("inner"), &error) == VG_BAD_OPTION);
    cr_expect(vg_profile_check(scratch("outer"), scratch("inner"), &error) == VG_BAD_OPTION);
    cr_expect(strstr(error.detail, "default, broadcast"));
}

Test(profiles, a_broken_one_is_listed_beside_the_rest)
{
    json_t *list;
    const char *names[3], *code;
    cr_assert(load("nonsense") == VG_BAD_PROFILE && !vg_profiles_json(scratch("."), &list, &error));
    cr_assert(json_unpack(list, "{s[{ss sn} {ss sn} {ss s{ss}}!]}", "profiles", "name", &names[0], "error", "name",
                          &names[1], "error", "name", &names[2], "error", "code", &code) == 0);
    cr_expect(!strcmp(names[0], "default") && !strcmp(names[2], "studio") && !strcmp(code, "bad-profile"));

    json_decref(list);
}
