/* The verdict with its reasons, which every document begins with. JSON is returned as a new reference, or NULL when
 * out of memory. */
#pragma once

#include "api/report/assessment.h"

/* This bounds the size of a document about many jobs. The verdict's counts include the rest. */
enum { VG_MAX_FAILING_SHOTS = 500 };

/* {"verdict", "reasons", "counts"} */
json_t *vg_json_verdict(const struct vg_assessment *assessment);

json_t *vg_json_reason(const char *code, enum vg_grade severity, const char *detail);

/* The first `limit` shots that fail, each with its worst findings as sentences. */
json_t *vg_json_failing_shots(const struct vg_assessment *assessment, int limit);

/* For a document with a "second" screen: adds "overall_verdict", the worse of the two. Takes ownership of both. */
json_t *vg_json_join_second(json_t *document, json_t *second);

/* Of a document with or without a second screen. The verdict is NULL while a job is pending. */
const char *vg_json_overall_verdict(const json_t *document);
bool vg_json_second_is_worse(const json_t *document);
