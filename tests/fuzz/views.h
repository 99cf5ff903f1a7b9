/* For targets that store a job's frames, and write its views. */
#pragma once

#include "api/report/view.h"
#include "core/record/archive.h"
#include "tests/fuzz/fuzz.h"

#define FOLDER "job"

/* In FOLDER, each with the same pictures. */
void store_records(const struct vg_record *records, int count, const struct vg_packed_pictures *pictures);

int count_views(const struct vg_view *views);

/* Requires a refusal with a reason, or else well-formed JSON, and a page with no script. */
void write_view(const struct vg_view *view, const struct vg_result *result);
