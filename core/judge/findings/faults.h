/* Faults in the pictures, read from the records' evidence: a value for each frame, to be held against a profile. */
#pragma once

#include "core/judge/zones.h"
#include "core/record/record.h"

/* A part of the left eye, in shares of its width and height. */
struct vg_place {
    float x, y, width, height;
};

enum vg_fault {
    VG_FAULT_WINDOW_LEFT,  /* the mask, in percent of width, still needed at that side; 0 if none is */
    VG_FAULT_WINDOW_RIGHT, /* likewise */
    VG_FAULT_DEPTH_MOTION, /* how fast things in the uncomfortable zone change disparity, in percent a second */
    VG_FAULT_COLOUR,       /* the right eye against the left in the channel that differs most, in signed percent */
    VG_FAULT_FOCUS,        /* the blur that one eye has over the other, in percent of width; positive is the right */
    VG_FAULT_SWAPPED,      /* 1 where the eyes are swapped, else 0 */
    VG_FAULT_SYNC,         /* frames by which the right eye is late; negative is early */
    VG_FAULT_FLAT,         /* 1 where both eyes show one flat picture, else 0 */
    VG_FAULT_ONE_EYE,      /* the area of something that only one eye shows, in percent of the picture */
    VG_FAULTS
};

struct vg_reading {
    float value; /* NAN where the frame cannot tell */
    struct vg_place place;
    const char *part; /* static text or NULL: the colour channel unless all differ alike; the eye with the object */
};

/* Fills readings[fault][0 .. count - 1] for the frames of one shot, in time linear in `count`. A fault that explains
 * another's symptoms silences it, so that one cause gives one kind of finding. */
enum vg_status vg_faults_read(const struct vg_record *shot, int64_t count, const struct vg_viewing *viewing,
                              struct vg_reading *const readings[VG_FAULTS], struct vg_error *error);

/* Where a measured frame's nearest or farthest part lies, and whether the other eye's edges bear it out. */
enum vg_confirmation { VG_UNTESTED, VG_CONFIRMED, VG_CONTRADICTED };
struct vg_place vg_extreme_place(const struct vg_record *record, enum vg_extreme extreme);
enum vg_confirmation vg_extreme_confirmation(const struct vg_record *record, enum vg_extreme extreme);
