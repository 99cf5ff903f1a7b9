#include "api/options/profile_text.h"

#include "api/options/conf.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const double LARGEST = 1e6;

struct layer {
    struct vg_profile base, *result;
    cfg_opt_t rule_options[5], options[VG_FINDING_TYPES + 2];
};

/* A plain decimal number, and what follows it. */
static bool parse_number(const char *text, double *number, const char **rest)
{
    char *end;
    *number = strtod(text, &end);
    *rest = end + strspn(end, " ");
    return end > text && strspn(text, " +-.0123456789eE") >= (size_t)(end - text) && fabs(*number) <= LARGEST;
}

static enum vg_status take_threshold(cfg_t *section, enum vg_finding_type type, const char *key,
                                     struct vg_threshold *threshold, struct vg_error *error)
{
    const struct vg_finding_kind *kind = &vg_finding_kinds[type];
    const char *text = cfg_getstr(section, key), *unit;
    if (!text)
        return VG_OK;
    if (strcasecmp(text, "always") == 0 || strcasecmp(text, "never") == 0) {
        *threshold = (struct vg_threshold){ .size = strcasecmp(text, "never") == 0 ? INFINITY : 0 };
        return VG_OK;
    }
    if (!kind->unit)
        return vg_fail(error, VG_BAD_PROFILE, "%s has no size, so %s must be always or never", kind->name, key);
    double size;
    if (parse_number(text, &size, &unit) && (size >= 0 || type == VG_FINDING_TOO_NEAR)) {
        bool of_screen = vg_depends_on_screen(type) && strcasecmp(unit, "x") == 0;
        if (of_screen || !*unit || (strcmp(unit, "%") == 0 && strchr(kind->symbol, '%'))) {
            *threshold = (struct vg_threshold){ .size = fabs(size), .of_screen = of_screen };
            return VG_OK;
        }
    }
    return vg_fail(error, VG_BAD_PROFILE, "%s in %s is \"%.40s\": give a size in %s such as 1.5, %salways or never",
                   key, kind->name, text, kind->unit,
                   vg_depends_on_screen(type) ? "a multiple of the screen's limit such as 1.5x, " : "");
}

static enum vg_status take_seconds(cfg_t *section, const char *key, double *seconds, struct vg_error *error)
{
    const char *text = cfg_getstr(section, key), *unit;
    if (!text)
        return VG_OK;
    if (strcmp(key, "fail_after_s") == 0 && strcasecmp(text, "never") == 0)
        *seconds = INFINITY;
    else if (!parse_number(text, seconds, &unit) || *seconds < 0 || (*unit && strcasecmp(unit, "s") != 0))
        return vg_fail(error, VG_BAD_PROFILE, "%s in %s is \"%.40s\": give seconds, such as 2.5", key,
                       cfg_name(section), text);
    return VG_OK;
}

static enum vg_status take_rule(cfg_t *section, enum vg_finding_type type, struct vg_rule *rule, struct vg_error *error)
{
    if (take_threshold(section, type, "warn", &rule->warn, error) ||
        take_threshold(section, type, "fail", &rule->fail, error) ||
        take_seconds(section, "allow_s", &rule->allow_s, error) ||
        take_seconds(section, "fail_after_s", &rule->fail_after_s, error))
        return VG_BAD_PROFILE;
    bool comparable = rule->warn.of_screen == rule->fail.of_screen || isinf(rule->warn.size);
    if (cfg_getstr(section, "warn") && comparable && rule->warn.size > rule->fail.size)
        return vg_fail(error, VG_BAD_PROFILE, "%s would fail before it warns: give it a fail that is no less than warn",
                       vg_finding_kinds[type].name);
    return VG_OK;
}

static enum vg_status take_profile(cfg_t *parsed, void *context, struct vg_error *error)
{
    struct layer *layer = context;
    struct vg_profile *profile = layer->result;
    *profile = layer->base;
    const char *description = cfg_getstr(parsed, "description");
    if (description)
        snprintf(profile->description, sizeof profile->description, "%s", description);
    bool states_something = description;
    for (int type = 0; type < VG_FINDING_TYPES; type++) {
        cfg_t *section = cfg_getsec(parsed, vg_finding_kinds[type].name);
        if (take_rule(section, type, &profile->rules[type], error))
            return VG_BAD_PROFILE;
        for (const cfg_opt_t *key = layer->rule_options; key->name; key++)
            states_something = states_something || cfg_getstr(section, key->name);
    }
    /* An empty file is more likely a failed copy than a wish for the default limits. */
    return states_something ? VG_OK
                            : vg_fail(error, VG_BAD_PROFILE, "the profile is empty: give a limit or a description");
}

static struct vg_conf conf_for(struct layer *layer, struct vg_profile *profile)
{
    *layer = (struct layer){
        .base = *profile,
        .result = profile,
        .rule_options = { CFG_STR("warn", NULL, CFGF_NONE), CFG_STR("fail", NULL, CFGF_NONE),
                          CFG_STR("allow_s", NULL, CFGF_NONE), CFG_STR("fail_after_s", NULL, CFGF_NONE) },
        .options[VG_FINDING_TYPES] = CFG_STR("description", NULL, CFGF_NONE),
    };
    for (int type = 0; type < VG_FINDING_TYPES; type++)
        layer->options[type] = (cfg_opt_t)CFG_SEC(vg_finding_kinds[type].name, layer->rule_options, CFGF_NOCASE);
    return (struct vg_conf){ layer->options, take_profile, layer, VG_BAD_PROFILE };
}

enum vg_status vg_profile_parse(struct vg_profile *profile, const struct vg_embedded *text, struct vg_error *error)
{
    struct layer layer;
    struct vg_conf conf = conf_for(&layer, profile);
    return vg_conf_parse(&conf, text->name, text->data, text->size, error);
}

enum vg_status vg_profile_read(struct vg_profile *profile, const char *name, FILE *file, struct vg_error *error)
{
    struct layer layer;
    struct vg_conf conf = conf_for(&layer, profile);
    return vg_conf_read(&conf, name, file, error);
}
