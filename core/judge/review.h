/* The review of a run of frames for one display and profile: its shots, and the findings in them.
 *
 * Fill in the inputs, call vg_review_open and then vg_detect_findings (engine/detect.h). Both read the records alone,
 * in time linear in their number. Findings point back to their review, so it cannot be copied once it is open. */
#pragma once

#include "core/judge/profile.h"
#include "core/judge/takes.h"

/* A camera rig's settings. NAN where they are not known. */
struct vg_rig_setup {
    double baseline_mm, focal_length_mm, sensor_width_mm, convergence_m;
    double fov_deg; /* horizontal; it stands in for the focal length and the sensor, since w / f = 2 tan(fov / 2) */
};

struct vg_review {
    /* Inputs, which are borrowed. */
    const struct vg_record *records;
    int64_t first, count; /* records[0] is the job's frame `first` */
    struct vg_editorial editorial;
    const struct vg_profile *profile;
    struct vg_viewing viewing;
    struct vg_rig_setup rig_setup;
    double eye_width_px; /* NAN if it is not known */

    /* Set by vg_review_open. */
    struct vg_limits limits;
    struct vg_bounds bounds[VG_MAX_FINDING_TYPES]; /* in the findings' units */
    struct vg_depth_range allowed;                 /* both comfortable on the display and within the profile */
    vg_shot_list shots, takes;
    int64_t scored, black; /* numbers of frames */
    bool *depth_is_valid;  /* for each frame; vg_detect_findings clears more */

    /* Set by vg_detect_findings. */
    VG_LIST(struct vg_finding) findings; /* worst first */
    int waived;                          /* how many of them, which come last */
    bool has_type[VG_MAX_FINDING_TYPES]; /* among the others */
};

/* Works out the limits and finds the shots. Close the review whether or not this succeeds. */
enum vg_status vg_review_open(struct vg_review *review, struct vg_error *error);
/* Likewise, for records that are a changed copy of one take of another review. */
enum vg_status vg_review_open_take(struct vg_review *review, const struct vg_shot *take, struct vg_error *error);
void vg_review_close(struct vg_review *review);

/* A type's bounds in the unit that records have it in, whatever the display's. */
struct vg_bounds vg_record_bounds(const struct vg_review *review, int type);

/* Whether a type finds nothing that divergence does not, as too-far where comfort reaches all the way to it. */
bool vg_repeats_divergence(const struct vg_review *review, int type);

/* The waiver that covers a value of a type on the frames from `first` to `last`, or NULL. */
const struct vg_placed_waiver *vg_review_waiver(const struct vg_review *review, int type, int64_t first, int64_t last,
                                                double value);

/* Grades the share of frames that have a score. It fails if none has, or under half of those that are not black; it
 * warns if under half of all frames have. */
enum vg_grade vg_review_coverage(const struct vg_review *review);

/* Whether a frame is measured, shows one shot alone, and has its eyes in the right order. Findings and advice about
 * depth rest only on such frames. */
static inline bool vg_frame_depth_is_valid(const struct vg_review *review, int64_t frame)
{
    return review->depth_is_valid[frame];
}

/* The index of the shot, or of the take, that holds a frame, or of the nearest one. */
int vg_review_shot_at(const struct vg_review *review, int64_t frame);
int vg_review_take_at(const struct vg_review *review, int64_t frame);

/* How long a frame is on the screen. In a live feed, that includes the time of the frames dropped after it. */
double vg_frame_seconds(const struct vg_review *review, int64_t frame);

/* Converts percent of the eye's width to pixels; NAN if the width is not known. */
static inline double vg_review_pixels(const struct vg_review *review, double percent)
{
    return percent / 100 * review->eye_width_px;
}

/* Whether a run of frames with this mean confidence is matched too poorly for precise figures. False for NAN. */
bool vg_confidence_is_low(double confidence);

/* Whether the finding's shot is matched too poorly for precise figures. */
static inline bool vg_finding_is_rough(const struct vg_finding *finding)
{
    return vg_confidence_is_low(finding->review->takes.items[finding->first_take].confidence);
}

/* Whether it is a jump at a cut, and so begins on a frame of the take before. */
static inline bool vg_finding_is_at_cut(const struct vg_finding *finding)
{
    return finding->first < finding->review->takes.items[finding->first_take].first;
}

static inline struct vg_unit vg_unit_of(const struct vg_finding *finding)
{
    return vg_finding_unit(vg_finding_types[finding->type], vg_display_of(&finding->review->viewing));
}

/* Converts a number from the finding's unit to that of the records and of the corrections, and back. */
static inline double vg_in_percent(const struct vg_finding *finding, double number)
{
    return number / vg_in_display_unit(&finding->review->viewing, vg_finding_types[finding->type]->quantity, 1);
}

static inline double vg_in_own_unit(const struct vg_finding *finding, double percent)
{
    return vg_in_display_unit(&finding->review->viewing, vg_finding_types[finding->type]->quantity, percent);
}

/* For a type with a `quantity`: its unit in a sentence, such as "% of the width". */
static inline const char *vg_unit_words(const struct vg_finding *finding)
{
    return vg_unit_of(finding).words;
}
