/* libvergence: measures a stereo clip in your own process, and scores its frames for any screen.
 *
 * Options are pairs of strings, a name and then its value, ending in NULL. They are those of the HTTP API:
 *
 *     const char *options[] = { "clip", "film.mov", "layout", "sbs", NULL };
 *
 * Disparity is in percent of one eye's width, and negative in front of the screen. Any thread may call these functions.
 */
#ifndef VERGENCE_H
#define VERGENCE_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* `code` is as in the API's problem documents, and `detail` names the cause and the remedy. */
struct vergence_message {
    char code[64], detail[768];
};

/* What was measured of one frame. It depends on no screen, and is valid until the callback returns. */
struct vergence_frame;

struct vergence_score {
    int64_t source_frame;
    double time_s;
    char timecode[16];
    const char *reason;    /* NULL, or why the frame could not be measured: then every number below is NAN */
    double score;          /* 0 to 100 */
    double cvr, ncvr, div; /* shares of the picture: comfortable, uncomfortable and divergent */
    double near_percent, median_percent, far_percent;
    double vertical_percent, rotation_deg, zoom_percent; /* the right eye against the left */
    double confidence;                                   /* 0 to 1 */
};

/* A frame in a headset. Zero is infinity, and negative is nearer. All are NAN if it could not be measured. */
struct vergence_angles {
    double near_deg, median_deg, far_deg;
    double nearest_m;    /* how far away `near_deg` appears; INFINITY from zero on */
    double vertical_deg; /* the right eye against the left */
};

struct vergence_callbacks {
    /* Called for each frame in order, one call at a time, on any thread. Anything but 0 stops the measuring. */
    int (*frame)(void *context, const struct vergence_frame *frame);
    /* Optional. Called before the first frame, as when one eye is shorter than the other, or after the last, if a
     * sequence has grown in the meantime. */
    void (*warning)(void *context, const struct vergence_message *warning);
    void *context;
};

/* Measures the files that the options name, on every core. Returns 0, or -1 with `failure` filled in. */
int vergence_measure(const char *const *options, const struct vergence_callbacks *callbacks,
                     struct vergence_message *failure);

/* Scores a frame by options such as "screen" and "shift_percent"; NULL is a television, or a headset for VR180.
 * On a flat screen, the default shift is the file's disparity adjustment. Returns as above. */
int vergence_judge(const struct vergence_frame *frame, const char *const *options, struct vergence_score *score,
                   struct vergence_message *failure);

/* A frame's disparities as angles. The options are those of vergence_judge, and the screen must be a headset. */
int vergence_judge_angles(const struct vergence_frame *frame, const char *const *options,
                          struct vergence_angles *angles, struct vergence_message *failure);

#ifdef __cplusplus
}
#endif

#endif
