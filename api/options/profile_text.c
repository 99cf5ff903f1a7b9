#include "api/options/profile_text.h"

#include "api/options/conf.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const double MAX_NUMBER = 1e6;
static const double MAX_OUTWARD_DEG = 10;  /* far more than eyes can diverge */
static const double MIN_DISTANCE_M = 0.05; /* nearer than eyes can converge */

/* The keys of each type's section. libconfuse copies these, and never writes to them. */
static cfg_opt_t rule_keys[] = {
    CFG_STR("warn", NULL, CFGF_NONE),
    CFG_STR("fail", NULL, CFGF_NONE),
    CFG_STR("headset_warn", NULL, CFGF_NONE),
    CFG_STR("headset_fail", NULL, CFGF_NONE),
    CFG_STR("allow_s", NULL, CFGF_NONE),
    CFG_STR("fail_after_s", NULL, CFGF_NONE),
    CFG_END(),
};

/* A section for each type, the description, and the end. */
enum { MAX_OPTIONS = VG_MAX_FINDING_TYPES + 2 };

/* Parses a plain decimal number, and points `suffix` at what follows it. */
static bool parse_number(const char *text, double *number, const char **suffix)
{
    char *end;
    *number = strtod(text, &end);
    *suffix = end + strspn(end, " ");
    return end > text && strspn(text, " +-.0123456789eE") >= (size_t)(end - text) && fabs(*number) <= MAX_NUMBER;
}

/* The ways to give a limit that only some types have, for a message. */
static const char *other_forms(const struct vg_finding_type *type, const struct vg_display_model *display)
{
    if (type->display_limit == VG_DIVERGENCE_LIMIT)
        return "a multiple of the screen's limit such as 1.5x, an outward turn from 0deg to 10deg, ";
    if (type->display_limit == VG_NEAR_LIMIT && display == &vg_headset)
        return "a distance such as 0.6m, a multiple of the headset's limit such as 1.5x, ";
    return type->display_limit == VG_NO_DISPLAY_LIMIT ? "" : "a multiple of the screen's limit such as 1.5x, ";
}

static bool is_suffix_of(struct vg_unit unit, const char *suffix)
{
    if (strcmp(suffix, "%") == 0)
        return strchr(unit.symbol, '%');
    return !*suffix || (strcasecmp(suffix, "deg") == 0 && strstr(unit.symbol, "degrees"));
}

/* A size is in the type's unit on `display`. */
static bool parse_limit(const char *text, const struct vg_finding_type *type, const struct vg_display_model *display,
                        struct vg_threshold *threshold)
{
    /* A limit in front of the screen may be written with its sign. */
    double size;
    const char *suffix;
    if (!parse_number(text, &size, &suffix) || (size < 0 && type->display_limit != VG_NEAR_LIMIT))
        return false;

    if (type->display_limit == VG_DIVERGENCE_LIMIT && display == &vg_flat_screen && strcasecmp(suffix, "deg") == 0) {
        *threshold = (struct vg_threshold){ .size = 1, .relative = true, .outward_deg = size };
        return size <= MAX_OUTWARD_DEG;
    }
    if (type->display_limit == VG_NEAR_LIMIT && display == &vg_headset && strcasecmp(suffix, "m") == 0) {
        *threshold = (struct vg_threshold){ .size = VG_HEADSET_NEAR_M / size, .relative = true };
        return size >= MIN_DISTANCE_M;
    }

    bool relative = type->display_limit != VG_NO_DISPLAY_LIMIT && strcasecmp(suffix, "x") == 0;
    *threshold = (struct vg_threshold){ .size = fabs(size), .relative = relative };
    return relative || is_suffix_of(vg_finding_unit(type, display), suffix);
}

static enum vg_status parse_threshold(cfg_t *section, const struct vg_finding_type *type, const char *key,
                                      const struct vg_display_model *display, struct vg_threshold *threshold,
                                      struct vg_error *error)
{
    const char *text = cfg_getstr(section, key);
    if (!text)
        return VG_OK;

    if (strcasecmp(text, "always") == 0 || strcasecmp(text, "never") == 0) {
        *threshold = (struct vg_threshold){ .size = strcasecmp(text, "never") == 0 ? VG_NEVER : VG_ALWAYS };
        return VG_OK;
    }

    struct vg_unit unit = vg_finding_unit(type, display);
    if (!unit.name)
        return vg_fail(error, VG_BAD_PROFILE, "%s has no size, so %s must be always or never", type->name, key);
    if (parse_limit(text, type, display, threshold))
        return VG_OK;

    return vg_fail(error, VG_BAD_PROFILE, "%s in %s is \"%.40s\": give a size in %s such as 1.5, %salways or never",
                   key, type->name, text, unit.name, other_forms(type, display));
}

/* The limit under `key` holds in a headset too if it means the same there, unless `headset_key` gives another. */
static enum vg_status parse_thresholds(cfg_t *section, const struct vg_finding_type *type, const char *key,
                                       const char *headset_key, struct vg_threshold *flat, struct vg_threshold *headset,
                                       struct vg_error *error)
{
    if (parse_threshold(section, type, key, &vg_flat_screen, flat, error))
        return VG_BAD_PROFILE;

    if (cfg_getstr(section, key) && vg_threshold_is_portable(type, *flat))
        *headset = *flat;
    return parse_threshold(section, type, headset_key, &vg_headset, headset, error);
}

static enum vg_status parse_seconds(cfg_t *section, const char *key, double *seconds, struct vg_error *error)
{
    const char *text = cfg_getstr(section, key), *suffix;
    if (!text)
        return VG_OK;

    if (strcmp(key, "fail_after_s") == 0 && strcasecmp(text, "never") == 0)
        *seconds = VG_NEVER;
    else if (!parse_number(text, seconds, &suffix) || *seconds < 0 || (*suffix && strcasecmp(suffix, "s") != 0))
        return vg_fail(error, VG_BAD_PROFILE, "%s in %s is \"%.40s\": give seconds, such as 2.5", key,
                       cfg_name(section), text);
    return VG_OK;
}

/* On every screen. Limits of different forms can be compared only once the screen is known. */
static bool fails_before_it_warns(struct vg_threshold warn, struct vg_threshold fail)
{
    if (isinf(warn.size))
        return !isinf(fail.size);
    if (warn.relative != fail.relative || warn.size < fail.size || warn.outward_deg < fail.outward_deg)
        return false;
    return warn.size > fail.size || warn.outward_deg > fail.outward_deg;
}

static enum vg_status parse_rule(cfg_t *section, const struct vg_finding_type *type, struct vg_rule *rule,
                                 struct vg_error *error)
{
    if (parse_thresholds(section, type, "warn", "headset_warn", &rule->warn, &rule->headset_warn, error) ||
        parse_thresholds(section, type, "fail", "headset_fail", &rule->fail, &rule->headset_fail, error) ||
        parse_seconds(section, "allow_s", &rule->allow_s, error) ||
        parse_seconds(section, "fail_after_s", &rule->fail_after_s, error))
        return VG_BAD_PROFILE;

    if (cfg_getstr(section, "warn") && fails_before_it_warns(rule->warn, rule->fail))
        return vg_fail(error, VG_BAD_PROFILE, "%s would fail before it warns: give it a fail that is no less than warn",
                       type->name);
    if (cfg_getstr(section, "headset_warn") && fails_before_it_warns(rule->headset_warn, rule->headset_fail))
        return vg_fail(error, VG_BAD_PROFILE,
                       "%s would fail in a headset before it warns: give it a headset_fail that is past headset_warn",
                       type->name);
    return VG_OK;
}

static enum vg_status apply_profile(cfg_t *parsed, void *context, struct vg_error *error)
{
    struct vg_profile *profile = context;
    const char *description = cfg_getstr(parsed, "description");
    if (description)
        snprintf(profile->description, sizeof profile->description, "%s", description);

    bool empty = !description;
    for (int type = 0; type < vg_finding_type_count; type++) {
        cfg_t *section = cfg_getsec(parsed, vg_finding_types[type]->name);
        if (parse_rule(section, vg_finding_types[type], &profile->rules[type], error))
            return VG_BAD_PROFILE;
        for (const cfg_opt_t *key = rule_keys; key->name; key++)
            empty = empty && !cfg_getstr(section, key->name);
    }

    /* An empty file is more likely a failed copy than a wish for the default limits. */
    return empty ? vg_fail(error, VG_BAD_PROFILE, "the profile is empty: give a limit or a description") : VG_OK;
}

/* `options` must be zeroed, and must outlive the result. */
static struct vg_conf conf_for(struct vg_profile *profile, cfg_opt_t options[MAX_OPTIONS])
{
    for (int type = 0; type < vg_finding_type_count; type++)
        options[type] = (cfg_opt_t)CFG_SEC(vg_finding_types[type]->name, rule_keys, CFGF_NOCASE);
    options[vg_finding_type_count] = (cfg_opt_t)CFG_STR("description", NULL, CFGF_NONE);

    return (struct vg_conf){
        .options = options,
        .apply = apply_profile,
        .context = profile,
        .failure = VG_BAD_PROFILE,
    };
}

enum vg_status vg_profile_parse(struct vg_profile *profile, const struct vg_embedded *text, struct vg_error *error)
{
    struct vg_conf conf = conf_for(profile, (cfg_opt_t[MAX_OPTIONS]){ 0 });
    return vg_conf_parse(&conf, text->name, text->data, text->size, error);
}

enum vg_status vg_profile_read(struct vg_profile *profile, const char *name, FILE *file, struct vg_error *error)
{
    struct vg_conf conf = conf_for(profile, (cfg_opt_t[MAX_OPTIONS]){ 0 });
    return vg_conf_read(&conf, name, file, error);
}
