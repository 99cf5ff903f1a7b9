#include "daemon/kinds/registry.h"

#include "core/util/arithmetic.h"

#include <string.h>

extern const struct vg_kind vg_file_kind, vg_live_kind, vg_verification_kind;

/* The first is the default. */
static const struct vg_kind *const kinds[] = { &vg_file_kind, &vg_live_kind, &vg_verification_kind };

const struct vg_kind *vg_kind_find(const char *name, const json_t *options)
{
    for (size_t i = 0; i < VG_COUNT(kinds); i++)
        if (name ? strcmp(name, kinds[i]->name) == 0 : kinds[i]->matches && kinds[i]->matches(options))
            return kinds[i];
    return kinds[0];
}

json_t *vg_job_describe(const struct vg_job *job)
{
    const struct vg_kind *kind = vg_kind_find(job->kind_name, job->options);
    json_t *document = vg_job_to_json(job);
    if (document && kind->describe)
        kind->describe(job, document);
    return document;
}
