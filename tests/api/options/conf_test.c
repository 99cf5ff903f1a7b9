/* The syntax of the settings and of profiles: a value is read as it was written, or refused by its cause. */
#include "api/options/conf.h"
#include "tests/support/random.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

#define NO_BREAK_SPACE "\xC2\xA0"

static struct vg_error error;

static const char *or_dash(const char *value)
{
    return value ? value : "-";
}

static enum vg_status join_values(cfg_t *parsed, void *context, struct vg_error *unused)
{
    (void)unused;
    *(const char **)context =
        text_of("%s|%s|%s|%s", or_dash(cfg_getstr(parsed, "root")), or_dash(cfg_getstr(parsed, "rule|warn")),
                or_dash(cfg_getstr(parsed, "rule|fail")), or_dash(cfg_getnstr(parsed, "hosts", 1)));
    return VG_OK;
}

/* "root|warn|fail|the second host", or NULL after a refusal. */
static const char *parse(const char *text)
{
    cfg_opt_t keys[] = { CFG_STR("warn", NULL, CFGF_NONE), CFG_STR("fail", NULL, CFGF_NONE), CFG_END() };
    cfg_opt_t options[] = { CFG_STR("root", NULL, CFGF_NONE), CFG_STR_LIST("hosts", NULL, CFGF_NONE),
                            CFG_SEC("rule", keys, CFGF_NOCASE), CFG_END() };
    setenv("VG_SHOW", "moon", true);
    setenv("VG_EMPTY", "", true);

    const char *values = NULL;
    vg_conf_parse(&(struct vg_conf){ options, join_values, &values, VG_BAD_SETTING }, "file", text, strlen(text),
                  &error);
    return values;
}

Test(conf, a_value_is_read_as_it_is_written)
{
    static const char *const cases[][2] = {
        { "root = /mnt/c++", "/mnt/c++|-|-|-" },
        { "root = +a\\b", "+a\\b|-|-|-" },
        { "root" NO_BREAK_SPACE "=" NO_BREAK_SPACE "/mnt" NO_BREAK_SPACE "\xE2\x80\x8B\n", "/mnt|-|-|-" },
        { "root = \"/a" NO_BREAK_SPACE "#*\"# why", "/a" NO_BREAK_SPACE "#*|-|-|-" },
        { "root = \"/${VG_SHOW}/${VG_NEVER_SET:-one}/\\${A}\\\\\\\"\"", "/moon/one/${A}\\\"|-|-|-" },
        { "root = '${VG_NEVER_SET}\\n'", "${VG_NEVER_SET}\\n|-|-|-" },
        { "root = ${VG_SHOW}", "moon|-|-|-" },
        { "root = # why\n  \"two\nlines\"", "two\nlines|-|-|-" },
        { "hosts = { a, # it's ours\n /* not b, */ c } // the end", "-|-|-|c" },
        { "# why\rroot = a\r", "a|-|-|-" },
        { "hosts=a\nhosts+=b", "-|-|-|b" },
        { "rule{warn=+1%" NO_BREAK_SPACE "fail=2}", "-|+1%|2|-" },
        { "rule { warn = 1 }\nrule { fail = 2 }", "-|1|2|-" },
    };

    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const char *values = parse(cases[i][0]);
        cr_expect(values && !strcmp(values, cases[i][1]), "%s: %s", cases[i][0], values ? values : error.detail);
    }
}

Test(conf, a_mistake_is_refused_with_its_line_and_its_cause)
{
    static const char *const cases[][2] = {
        { "root = /mnt/*", "no wildcards" },
        { "root = /mnt/*/shots", "no wildcards" },
        { "root = /mnt/show#2", "has # in it" },
        { "root = /mnt/my shows", "root has a space" },
        { "root = /mnt/my" NO_BREAK_SPACE "shows", "root has a no-break space" },
        { "root = /mnt/${VG_SHOW}", "root goes on at '{'" },
        { "root = \"/mnt/#/${VG_NEVER_SET}\"", "VG_NEVER_SET is not set" },
        { "root = \"/mnt/\\\\${VG_EMPTY}\"", "VG_EMPTY is empty" },
        { "root = \"/mnt/${VG_SHOW\"", "root has a ${" },
        { "root = \"/mnt/\\0day\"", "root has a backslash" },
        { "root = “/mnt”", "curly quotes" },
        { "root = /caf\xE9", "not UTF-8" },
        { "root = \"/mnt\nhosts = a\"", "never closed, after root" },
        { "root =", "root is empty" },
        { "root =\nhosts = a", "root is empty" },
        { "root = //server/share\nrule { warn = 1 }", "root is empty" },
        { "rule { warn = fail = 2 }", "warn is empty" },
        { "rule { fail = }", "fail is empty" },
        { "rule { warn = 1\n\n", "{ is never closed" },
        { "rule { warn = 1 warn = 2 }", "warn is set twice in rule" },
        { "rule { warn = 1 } rule { warn = 2 }", "warn is set twice in rule" },
        { "root = a ROOT = b", "root is set twice" },
        { "rule { warm = 1 }", "'warm' in rule" },
        { "rot = 1", "'rot'" },
    };

    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const char *values = parse(text_of("# One.\n/* Two,\n three. */ hosts = a # Still three.\n%s", cases[i][0]));
        cr_expect(!values && strstr(error.detail, "file: line 4: ") && strstr(error.detail, cases[i][1]), "%s: %s",
                  cases[i][0], values ? values : error.detail);
    }
}

Test(conf, an_unquoted_value_is_never_changed)
{
    static const char CHARACTERS[] = "aaa///*+#\\$=(){};:'";
    uint64_t seed = 1;
    int accepted = 0;

    for (int i = 0; i < 3000; i++) {
        char value[8] = "/a";
        for (int at = 2, length = 3 + random_below(&seed, 5); at < length; at++)
            value[at] = CHARACTERS[random_below(&seed, sizeof CHARACTERS - 1)];

        const char *values = parse(text_of("root = %s\nrule { warn = 1 }\n", value));
        if (values && strcmp(values, text_of("%s|1|-|-", value)) != 0)
            cr_assert_fail("%s is read as %s", value, values);
        accepted += values != NULL;
    }
    cr_expect(accepted > 300);
}
