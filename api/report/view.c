#include "api/report/view.h"

#include "api/options/options.h"
#include "api/report/disparity_image.h"
#include "api/report/export/corrections_csv.h"
#include "api/report/export/csv.h"
#include "api/report/export/frames_csv.h"
#include "api/report/export/markers.h"
#include "api/report/export/nuke.h"
#include "api/report/images.h"
#include "api/report/json/corrections.h"
#include "api/report/json/frames.h"
#include "api/report/json/recent.h"
#include "api/report/json/report.h"
#include "api/report/json/waivers.h"
#include "api/report/page/page.h"
#include "core/image/encode.h"

#include <string.h>

#define IMAGE_WRITER(name, kind, encode)                                                                               \
    static enum vg_status name(const struct vg_result *result, FILE *out, struct vg_error *error)                      \
    {                                                                                                                  \
        return vg_frame_image_write(result, kind, encode, out, error);                                                 \
    }

IMAGE_WRITER(zones_png, VG_IMAGE_ZONES, vg_png_write)
IMAGE_WRITER(zones_jpeg, VG_IMAGE_ZONES, vg_jpeg_write)
IMAGE_WRITER(depth_png, VG_IMAGE_DEPTH, vg_png_write)
IMAGE_WRITER(depth_jpeg, VG_IMAGE_DEPTH, vg_jpeg_write)
IMAGE_WRITER(anaglyph_png, VG_IMAGE_ANAGLYPH, vg_png_write)
IMAGE_WRITER(anaglyph_jpeg, VG_IMAGE_ANAGLYPH, vg_jpeg_write)
IMAGE_WRITER(left_jpeg, VG_IMAGE_LEFT, vg_jpeg_write)
IMAGE_WRITER(right_jpeg, VG_IMAGE_RIGHT, vg_jpeg_write)

enum { RESULT_SCOPES = VG_SCOPE_JUDGE | VG_SCOPE_CORRECTED, IMAGE_SCOPES = RESULT_SCOPES | VG_SCOPE_IMAGE };

const struct vg_view vg_job_views[] = {
    { "frames", "application/json", RESULT_SCOPES | VG_SCOPE_PAGE | VG_SCOPE_REGION, false, vg_frames_page_write },
    { "timeline", "application/json", RESULT_SCOPES | VG_SCOPE_PAGE | VG_SCOPE_TIMELINE, false, vg_timeline_write },
    { "report", "application/json", RESULT_SCOPES | VG_SCOPE_RECENT | VG_SCOPE_SECOND_SCREEN, false, vg_report_write },
    { "advice", "application/json", RESULT_SCOPES | VG_SCOPE_RECENT, false, vg_recent_write },
    { "waivers", "application/json", RESULT_SCOPES, false, vg_waivers_write },
    { "report.html", "text/html; charset=utf-8", RESULT_SCOPES | VG_SCOPE_SECOND_SCREEN, false, vg_page_write },
    { "frames.csv", "text/csv", RESULT_SCOPES, true, vg_frames_csv_write },
    { "findings.csv", "text/csv", RESULT_SCOPES, true, vg_findings_csv_write },
    { "markers.edl", "text/plain", RESULT_SCOPES, true, vg_markers_write },
    { "shots.csv", "text/csv", RESULT_SCOPES, true, vg_shots_csv_write },
    { "corrections", "application/json", VG_SCOPE_JUDGE, false, vg_corrections_write },
    { "corrections.csv", "text/csv", VG_SCOPE_JUDGE, true, vg_corrections_csv_write },
    { "corrections.nk", "text/plain", VG_SCOPE_JUDGE, true, vg_nuke_script_write },
    { 0 },
};

const struct vg_view vg_frame_views[] = {
    { "zones.png", "image/png", IMAGE_SCOPES, false, zones_png },
    { "zones.jpg", "image/jpeg", IMAGE_SCOPES, false, zones_jpeg },
    { "depth.png", "image/png", IMAGE_SCOPES, false, depth_png },
    { "depth.jpg", "image/jpeg", IMAGE_SCOPES, false, depth_jpeg },
    { "anaglyph.png", "image/png", IMAGE_SCOPES, false, anaglyph_png },
    { "anaglyph.jpg", "image/jpeg", IMAGE_SCOPES, false, anaglyph_jpeg },
    { "left.jpg", "image/jpeg", IMAGE_SCOPES, false, left_jpeg },
    { "right.jpg", "image/jpeg", IMAGE_SCOPES, false, right_jpeg },
    { "disparity.png", "image/png", RESULT_SCOPES, false, vg_disparity_png_write },
    { 0 },
};

const struct vg_view *vg_view_find(const struct vg_view *views, const char *name)
{
    for (; views->name; views++)
        if (strcmp(views->name, name) == 0)
            return views;
    return NULL;
}
