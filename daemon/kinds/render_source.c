#include "daemon/kinds/render_source.h"

#include "api/json/json.h"
#include "api/options/options.h"
#include "core/util/files.h"
#include "daemon/job/inherit.h"
#include "daemon/kinds/sources.h"
#include "daemon/store/editorial.h"
#include "daemon/store/store.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

/* The output does not keep the source's tags, so what those gave as defaults become options. */
static json_t *judging_options(const struct vg_job *source)
{
    json_t *tagged = json_pack("{sO* sO*}", "fov_deg", json_object_get(source->input, "fov_deg"), "baseline_mm",
                               json_object_get(source->input, "baseline_mm"));
    return vg_json_join(tagged, vg_inherit_select(source->options, VG_SCOPE_JUDGE));
}

/* The options that are shown are those that hold for the output, by which it is judged. */
static bool inherit_options(struct vg_job *render, const struct vg_job *source)
{
    json_t *reading =
        vg_json_join(vg_inherit_select(source->options, VG_SCOPE_SOURCE | VG_SCOPE_MEASURE),
                     json_pack("{sO*}", VG_UPLOAD_NAMES, json_object_get(source->options, VG_UPLOAD_NAMES)));
    reading = vg_json_join(reading, judging_options(source));
    reading = vg_json_join(reading, json_pack("{ss+}", "name", source->name, " corrected"));

    /* The corrections' shifts replace it. */
    json_object_del(render->options, "shift_percent");
    json_object_del(render->public_options, "shift_percent");

    return vg_inherit_options(&render->options, reading) &&
           vg_inherit_options(&render->public_options,
                              vg_json_join(judging_options(source),
                                           json_pack("{sO*}", "method", json_object_get(source->options, "method"))));
}

static enum vg_status inherit_edit(struct vg_job *render, const struct vg_job *source, struct vg_error *error)
{
    if (!source->edit_name)
        return VG_OK;

    struct vg_job_editorial editorial = { 0 };
    if (vg_store_find_editorial(render->engine->store, source->id, &editorial, error))
        return error->status;
    render->edit = json_incref(json_object_get(editorial.texts, "edit"));
    vg_job_editorial_free(&editorial);

    render->edit_name = strdup(source->edit_name);
    return render->edit_name ? VG_OK : vg_fail_memory(error);
}

static enum vg_status adopt(struct vg_job *render, const struct vg_job *source, struct vg_error *error)
{
    if (vg_sources_any(source->options, vg_clip_sources, vg_is_upload) && !vg_sources_are_kept(source))
        return vg_fail(error, VG_CONFLICT,
                       "the job's upload was removed when it ended, so there is no source to render; submit it again "
                       "with keep_source=true");

    /* A job that release 1.0 finished has no plan. */
    json_t *row = vg_store_find_plan(render->engine->store, source->id, error);
    if (!row)
        return error->status;
    render->source_plan = json_incref(json_object_get(row, "plan"));
    json_decref(row);

    json_t *noted = json_pack("{ss sO* sO}", "name", source->name, "layout", json_object_get(source->input, "layout"),
                              "warnings", source->warnings);
    bool failed = json_object_update_new(render->origin, noted) || !inherit_options(render, source);
    return failed ? vg_fail_memory(error) : inherit_edit(render, source, error);
}

enum vg_status vg_render_source_adopt(struct vg_job *render, char source_spool[PATH_MAX], struct vg_error *error)
{
    struct vg_job *source = vg_store_find(render->engine->store, vg_json_get_text(render->origin, "job"), error);
    if (!source)
        return error->status;

    vg_job_spool(render->engine, source, source_spool);
    enum vg_status status = adopt(render, source, error);
    vg_job_free(source);
    return status;
}

enum vg_status vg_render_source_link(const struct vg_job *render, const char *source_spool, const char *spool,
                                     struct vg_error *error)
{
    for (const char *const *name = vg_clip_sources; *name; name++) {
        const char *upload = vg_sources_upload(render, *name);
        if (!upload)
            continue;
        if (vg_folder_make(spool, error))
            return error->status;

        char from[PATH_MAX], to[PATH_MAX];
        if (link(vg_path_join(from, source_spool, upload), vg_path_join(to, spool, upload)) == 0)
            continue;
        if (errno == ENOENT)
            return vg_fail(error, VG_CONFLICT, "the job's upload is missing from the spool; submit it again");
        return vg_fail_errno(error, "cannot make a hard link to the upload in the spool");
    }
    return VG_OK;
}
