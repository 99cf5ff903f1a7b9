#include "api/report/export/corrections_csv.h"

#include "api/report/assessment.h"
#include "api/report/export/cells.h"
#include "core/util/arithmetic.h"

#include <inttypes.h>

/* Adding zero turns -0 into 0. */
static void write_figure(FILE *out, double figure)
{
    fprintf(out, "%.10g,", round(1e4 * figure) / 1e4 + 0.0);
}

static void write_key(FILE *out, const struct vg_assessment *assessment, const struct vg_shot_correction *shot,
                      const struct vg_key *key)
{
    const struct vg_review *review = &assessment->review;
    struct vg_insets border =
        vg_correction_at(&assessment->solution.plan, key->frame, assessment->footage.aspect).border;
    int index = vg_review_shot_at(review, key->frame - assessment->first);
    char timecode[VG_TIMECODE_SIZE];

    fprintf(out, "%d,%" PRId64 ",%" PRId64 ",%" PRId64 ",%s,%s,%d,", index + 1, shot->first, shot->last, key->frame,
            vg_timecode_format(review->records[key->frame - assessment->first].moment.timecode, timecode),
            shot->swap_eyes ? "true" : "false", shot->right_offset_frames);

    /* clang-format off */
    const double figures[] = {
        shot->rig[VG_RIG_VERTICAL], shot->rig[VG_RIG_ROTATION], shot->rig[VG_RIG_ZOOM], shot->rig[VG_RIG_KEYSTONE],
        shot->gain[VG_RED], shot->gain[VG_GREEN], shot->gain[VG_BLUE],
        key->shift_percent, key->mask_percent[VG_SIDE_LEFT], key->mask_percent[VG_SIDE_RIGHT],
        border.left, border.right, border.top, border.bottom,
    };
    /* clang-format on */
    for (size_t i = 0; i < VG_COUNT(figures); i++)
        write_figure(out, figures[i]);

    vg_write_text_cell(out, review->shots.items[index].name);
    fputc(',', out);
}

static void write_angles(FILE *out, const struct vg_viewing *viewing, const struct vg_shot_correction *shot,
                         const struct vg_key *key)
{
    write_figure(out, vg_disparity_deg(viewing, key->shift_percent));
    write_figure(out, vg_in_display_unit(viewing, VG_VERTICAL_DISPARITY, shot->rig[VG_RIG_VERTICAL]));
    write_figure(out, vg_in_display_unit(viewing, VG_VERTICAL_DISPARITY, shot->rig[VG_RIG_KEYSTONE]));
}

/* The column `shift_percent` is the key's, since the plan replaces the viewing's. */
static enum vg_status write_corrections(const struct vg_assessment *assessment, FILE *out, struct vg_error *error)
{
    (void)error;
    const struct vg_corrections *plan = &assessment->solution.plan;
    const struct vg_viewing *viewing = &assessment->review.viewing;
    struct vg_phrase display = vg_display_cells(viewing);

    fputs("shot,first_frame,last_frame,frame,timecode,swap_eyes,right_offset_frames,"
          "vertical_percent,rotation_deg,zoom_percent,keystone_percent,gain_red,gain_green,gain_blue,"
          "shift_percent,mask_left_percent,mask_right_percent,"
          "border_left_percent,border_right_percent,border_top_percent,border_bottom_percent,shot_name,",
          out);
    fprintf(out, "%s" VG_DISPLAY_COLUMNS ",profile\r\n",
            vg_is_headset(viewing) ? "shift_deg,vertical_deg,keystone_deg," : "");

    for (int i = 0; i < plan->shots.count; i++)
        for (int k = 0; k < plan->shots.items[i].key_count; k++) {
            const struct vg_key *key = &plan->keys.items[plan->shots.items[i].first_key + k];
            if (key->frame < assessment->first) /* a live job's frames expire */
                continue;

            write_key(out, assessment, &plan->shots.items[i], key);
            if (vg_is_headset(viewing))
                write_angles(out, viewing, &plan->shots.items[i], key);

            fprintf(out, "%s,", display.text);
            vg_write_text_cell(out, assessment->profile.name);
            fputs("\r\n", out);
        }
    return VG_OK;
}

enum vg_status vg_corrections_csv_write(const struct vg_result *result, FILE *out, struct vg_error *error)
{
    return vg_assessment_write(result, write_corrections, "the corrections", out, error);
}
