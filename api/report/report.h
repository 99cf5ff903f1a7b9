/* The stereographer's report, and its exports. These are views: see api/report/view.h. */
#pragma once

#include "api/report/profiles.h"
#include "api/report/view.h"

enum vg_status vg_report_json(const struct vg_result *result, json_t **report, struct vg_error *error);

/* "pass", "warn" or "fail", as static text: cheaper than the whole report. */
enum vg_status vg_report_verdict(const struct vg_result *result, const char **verdict, struct vg_error *error);

/* The depth, findings and advice of the last `window_s` seconds, and the peaks since frame `peak_from`. */
enum vg_status vg_recent_json(const struct vg_result *result, json_t **recent, struct vg_error *error);

/* The rows of the view table. */
enum vg_status vg_report_write(const struct vg_result *result, FILE *out, struct vg_error *error);
enum vg_status vg_recent_write(const struct vg_result *result, FILE *out, struct vg_error *error);
enum vg_status vg_frames_csv_write(const struct vg_result *result, FILE *out, struct vg_error *error);
enum vg_status vg_findings_csv_write(const struct vg_result *result, FILE *out, struct vg_error *error);
enum vg_status vg_markers_write(const struct vg_result *result, FILE *out, struct vg_error *error);
enum vg_status vg_page_write(const struct vg_result *result, FILE *out, struct vg_error *error);
