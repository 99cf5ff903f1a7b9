/* A job's edit and waivers, as read from the store.
 *
 * A film's take too long to parse on the loop. So they are read as text, and parsed by the thread that judges. */
#pragma once

#include "core/util/status.h"

#include <jansson.h>
#include <stdint.h>

/* Starts zeroed. */
struct vg_job_editorial {
    json_t *texts;           /* an object with the JSON text of "edit" and "waivers", where the job has them */
    int64_t waiver_revision; /* how often the waivers had changed */
    json_t *edit, *waivers;  /* once they are parsed; NULL where the job has none */
};

enum vg_status vg_job_editorial_parse(struct vg_job_editorial *editorial, struct vg_error *error);

/* Leaves it zeroed. */
void vg_job_editorial_free(struct vg_job_editorial *editorial);
