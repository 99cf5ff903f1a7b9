#include "cli/fix_plan.h"

#include "api/json/json.h"
#include "api/options/options.h"
#include "api/options/viewing.h"
#include "cli/shared/corrections_file.h"
#include "cli/shared/text_file.h"
#include "core/util/arithmetic.h"
#include "core/util/files.h"

static enum vg_status check_report_spares(const char *path, const struct vg_arguments *arguments,
                                          struct vg_error *error)
{
    const char *folder = vg_json_get_text(arguments->flags, "report");
    char reported[PATH_MAX];

    if (folder && vg_is_same_file(path, vg_path_join(reported, folder, "corrections.json")))
        return vg_fail(error, VG_CONFLICT, "the report would replace the plan in %s; give --report another folder",
                       path);
    return VG_OK;
}

/* Sets the options for judging that the document names. */
static enum vg_status read_conditions(const json_t *document, json_t *conditions, struct vg_error *error)
{
    static const char *const names[] = { "screen",  "screen_width_m",    "viewing_distance_m",
                                         "fov_deg", "eye_separation_mm", "k" };
    const json_t *viewing = json_object_get(document, "viewing");

    json_t *named = json_pack("{sO*}", "profile", json_object_get(document, "profile"));
    for (size_t i = 0; i < VG_COUNT(names); i++)
        named = vg_json_join(named, json_pack("{sO*}", names[i], json_object_get(viewing, names[i])));

    enum vg_status status =
        named && conditions ? vg_options_set_json(conditions, VG_SCOPE_JUDGE, named, error) : vg_fail_memory(error);
    json_decref(named);
    return status;
}

/* Whether `options` judge by all that `conditions` names. `k` only weighs the score. */
static bool judges_alike(const json_t *conditions, const json_t *options)
{
    const char *profile = vg_json_get_text(conditions, "profile");
    if (profile && !vg_json_has_text(options, "profile", profile))
        return false;
    if (!json_object_get(conditions, "screen") && !json_object_get(conditions, "screen_width_m"))
        return true;

    struct vg_viewing planned = vg_viewing_from_options(conditions, NULL);
    struct vg_viewing judged = vg_viewing_from_options(options, NULL);
    if (planned.display != judged.display || planned.eyes_m != judged.eyes_m)
        return false;
    if (vg_is_headset(&planned))
        return planned.field.fov_deg == judged.field.fov_deg;
    return planned.width_m == judged.width_m && planned.distance_m == judged.distance_m;
}

static enum vg_status adopt_conditions(const json_t *conditions, struct vg_arguments *arguments, struct vg_error *error)
{
    json_t *merged = vg_options_merge(conditions, arguments->options);
    if (!merged)
        return vg_fail_memory(error);

    json_decref(arguments->options);
    arguments->options = merged;
    return VG_OK;
}

enum vg_status vg_fix_plan_read(struct vg_arguments *arguments, struct vg_corrections *corrections, json_t **predicted,
                                struct vg_error *error)
{
    const char *path = vg_json_get_text(arguments->options, "corrections");
    json_t *document = NULL, *conditions = json_object();
    bool failed = check_report_spares(path, arguments, error) ||
                  vg_corrections_file_read(path, corrections, &document, error) ||
                  (read_conditions(document, conditions, error) && vg_error_prefix(error, path)) ||
                  adopt_conditions(conditions, arguments, error);

    bool applies = !failed && judges_alike(conditions, arguments->options);
    *predicted = applies ? json_incref(json_object_get(document, "predicted")) : NULL;

    json_decref(conditions);
    json_decref(document);
    return failed ? error->status : VG_OK;
}
