/* Writing the report's page. */
#pragma once

#include "api/report/assessment.h"

/* Copies `markup`, which is ours, and fills each {name} in it from `values`, always as text.
 *
 *   {a.b}    a member of a member          {a:+2}   a number with its sign and two decimals
 *   {a:%}    a share, as a percentage      A value that is null or missing shows as a dash. */
void vg_html(FILE *out, const json_t *values, const char *markup);

/* Text that is safe in an element or a quoted attribute. */
void vg_html_text(FILE *out, const char *text);
void vg_html_base64(FILE *out, const uint8_t *data, size_t size);

void vg_page_chart(FILE *out, const struct vg_assessment *assessment);
enum vg_status vg_page_findings(FILE *out, const struct vg_assessment *assessment, const json_t *report,
                                struct vg_error *error);

/* Findings with pictures, and findings on the page at all. */
enum { VG_PAGE_PICTURED = 50, VG_PAGE_FINDINGS = 500 };
