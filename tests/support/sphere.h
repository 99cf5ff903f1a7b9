/* Ray-traced equirectangular pairs: a textured ball inside a textured dome. x is right, y is down and z is ahead. */
#pragma once

#define SPHERE_BASELINE_M 0.063

struct sphere_scene {
    int side;                        /* an eye's height in pixels */
    int span_deg;                    /* of longitude: 180 or 360 */
    double dome_m;                   /* its radius */
    double ball_m[3], ball_radius_m; /* no ball if that is 0 */

    double roll_deg, pitch_deg, yaw_deg; /* of the right eye's picture: clockwise, down, and to the right */
    double circle_deg;                   /* the lenses' coverage, outside which all is black; 0 for no limit */
    double right_circle_deg;             /* the right lens's, if that differs */
    double other_lens_deg;               /* the angular radius of the dark disc that each lens sees of the other */
};

/* Writes the eyes side by side, as a grey picture in the test's folder, and returns its path. */
const char *sphere_picture(const char *name, struct sphere_scene scene);
