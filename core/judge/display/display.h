/* Displays: how a clip is viewed, and which disparities that makes comfortable.
 *
 * A display model supplies all that depends on the kind of display: its limits, and the units in which findings are
 * given. Frame records depend on none of this, and stay in percent of the picture, as do limits and corrections. */
#pragma once

#include <stdbool.h>

enum vg_display_kind { VG_FLAT_SCREEN, VG_HEADSET };

/* A picture's real angular size. */
struct vg_field {
    bool is_vr180;
    double fov_deg;                                      /* from its left side to its right */
    double across_deg_per_percent, down_deg_per_percent; /* of its width and of its height, at its centre */
};

struct vg_viewing {
    enum vg_display_kind display;
    char screen[16];            /* the preset's name; empty for a custom screen */
    double width_m, distance_m; /* of a flat screen */
    struct vg_field field;      /* in a headset */

    double eyes_m;
    double k;                /* the weight of the uncomfortable zone in the score, 0 to 1 */
    double shift_percent;    /* a planned convergence shift, added to every disparity */
    bool shift_is_from_file; /* it is the file's disparity adjustment */
    bool corrected;          /* the clip is seen with its corrections, whose shifts take the place of that one */
};

/* The ends of the comfortable range, and where the eyes turn outward. They apply to shifted disparities. */
struct vg_limits {
    double near_percent, far_percent, divergence_percent;
};

/* The quantities whose unit depends on the display. Records have them in percent of the width, in that a second, and
 * in percent of the height. */
enum vg_quantity { VG_FIXED_UNIT, VG_DISPARITY, VG_DISPARITY_RATE, VG_VERTICAL_DISPARITY, VG_QUANTITIES };

struct vg_unit {
    const char *name;   /* in JSON, such as "percent-of-width" */
    const char *symbol; /* after a number, with its space, such as " %" */
    const char *words;  /* for a display's units: as a sentence gives it, such as "% of the width" */
};

struct vg_display_model {
    struct vg_limits (*limits)(const struct vg_viewing *viewing);
    /* The divergence band: how far past the limit of divergence a disparity lies, in percent, when the eyes turn
     * outward by this angle between them. It is 0 where any turn past that limit is too much. */
    double (*divergence_band)(const struct vg_viewing *viewing, double outward_deg);

    struct vg_unit units[VG_QUANTITIES];
    /* How many of that unit make one percent. */
    double (*per_percent)(const struct vg_viewing *viewing, enum vg_quantity quantity);

    bool has_window; /* the picture's sides are seen at a depth, and can cut what is in front of it */
};

/* A television, monitor or cinema screen.
 *
 * A disparity that spans s metres of screen pulls vergence and focus apart by s / (eyes * distance) dioptres. Under 0.2
 * is comfortable, and s >= eyes turns the eyes outward. These are the comfort paper's equations 4, 7 and 8, with the
 * screen's width as the denominator of 7, where the paper misprints it.
 *
 * Lines of sight that part by an angle a meet the screen eyes + 2 distance tan(a / 2) apart. */
extern const struct vg_display_model vg_flat_screen;

/* A headset, which shows the picture at its real angular size.
 *
 * A disparity is then the angle between the lines of sight: zero is infinity, and -a radians appears at eyes / a. The
 * optics focus at about 1.3 m, where the paper's 0.2 dioptres would allow only 1.0 to 1.8 m and call every landscape
 * uncomfortable. So these limits are ours: comfortable from 0.75 m out to 0.25 degrees of divergence. */
extern const struct vg_display_model vg_headset;

/* The model that applies to a viewing. This is the one place that chooses among models. */
const struct vg_display_model *vg_display_of(const struct vg_viewing *viewing);

/* Where comfort ends in a headset. */
#define VG_HEADSET_NEAR_M 0.75

/* An ordinary picture is 2 tan(fov / 2) wide at unit distance. `aspect` is its width over its height, as shown. */
struct vg_field vg_flat_field(double fov_deg, double aspect);

/* The part of a VR180 eye that is measured, which is linear in angle. */
struct vg_field vg_vr180_field(double horizontal_deg, double vertical_deg);

static inline bool vg_is_headset(const struct vg_viewing *viewing)
{
    return viewing->display == VG_HEADSET;
}

struct vg_limits vg_limits_for(const struct vg_viewing *viewing);

/* Converts from a record's unit to the display's. A quantity with a fixed unit stays as it is. */
double vg_in_display_unit(const struct vg_viewing *viewing, enum vg_quantity quantity, double percent);

/* A disparity in a headset as an angle, and how far away it appears: INFINITY from zero on. NAN on a flat screen. */
double vg_disparity_deg(const struct vg_viewing *viewing, double disparity_percent);
double vg_distance_m(const struct vg_viewing *viewing, double disparity_percent);

/* A measured disparity as the viewer gets it, with the planned shift applied. */
static inline double vg_shifted(const struct vg_viewing *viewing, double measured_percent)
{
    return measured_percent + viewing->shift_percent;
}

/* The inverse: the measured disparity that the viewer gets as `shifted_percent`. */
static inline double vg_unshifted(const struct vg_viewing *viewing, double shifted_percent)
{
    return shifted_percent - viewing->shift_percent;
}
