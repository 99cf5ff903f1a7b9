#include "daemon/scheduler/fingerprint.h"

#include "api/json/json.h"
#include "api/options/options.h"
#include "core/util/files.h"
#include "daemon/digest.h"
#include "daemon/kinds/sources.h"

#include <stdlib.h>

/* Puts the digest of the option's upload, if it is one, in the place of its name in `options`. */
static enum vg_status digest_upload(const struct vg_job *job, const char *name, const char *spool, json_t *options,
                                    struct vg_error *error)
{
    const char *upload = vg_sources_upload(job, name);
    if (!upload)
        return VG_OK;

    char path[PATH_MAX], digest[VG_SHA256_SIZE];
    if (vg_digest_file(vg_path_join(path, spool, upload), &job->engine->stopping, digest, error))
        return error->status;
    return json_object_set_new(options, name, json_string(digest)) ? vg_fail_memory(error) : VG_OK;
}

enum vg_status vg_fingerprint_compute(struct vg_job *job, const char *spool, struct vg_error *error)
{
    json_t *options = json_deep_copy(job->options);
    json_object_del(options, VG_UPLOAD_NAMES);
    options = vg_json_join(options, json_pack("{sO* sO*}", "origin", job->origin, "corrections", job->corrections));

    enum vg_status status = digest_upload(job, "edit", spool, options, error);
    for (const char *const *name = job->kind->sources; *name && !status; name++)
        status = digest_upload(job, *name, spool, options, error);

    char *text = json_dumps(options, JSON_COMPACT | JSON_SORT_KEYS);
    job->fingerprint = text ? malloc(VG_SHA256_SIZE) : NULL;
    if (!status)
        status = job->fingerprint ? vg_digest_sign(job->idempotency_key, text, job->fingerprint, error)
                                  : vg_fail_memory(error);

    free(text);
    json_decref(options);
    return status;
}
