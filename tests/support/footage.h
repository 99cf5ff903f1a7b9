/* Generated footage with faults planted in it, measured and then read as a report would read it. */
#pragma once

#include "core/judge/finding_type.h"
#include "tests/support/scene.h"

enum { FOOTAGE_FRAMES = 24, FOOTAGE_VARIANTS = 8 };

/* What one eye shows on one frame. */
struct exposure {
    struct scene scene;
    int frame, eye;
    double gain, lift; /* of the luma above black */
    int blur_passes;   /* of a 1 2 1 filter, each of variance 0.5 px squared */
    int red_cast;      /* added to Cr */
    int grain;         /* the largest error, in levels */
    int mask_left, mask_right, bars;
    void (*retouch)(const struct exposure *exposure, const struct vg_plane *luma); /* first of all; may be NULL */
    int amount;                                                                    /* for `retouch` */
};

struct footage {
    int count;
    struct vg_record records[FOOTAGE_FRAMES];
    /* By type and variant, for the types that are read from the pictures' evidence. The rest are zeros. */
    struct vg_reading readings[VG_MAX_FINDING_TYPES][FOOTAGE_VARIANTS][FOOTAGE_FRAMES];
};

/* Changes an exposure, which starts as a faultless one of a backdrop at 1.5 % and three moving boxes nearer than it. */
typedef void footage_plant(struct exposure *exposure, int frame, int eye, int amount);

/* The footage lasts until the next call. It is read as one shot, on a television. */
struct footage *footage_measure(int count, footage_plant *plant, int amount);

/* Reads the records again, with a planned shift. */
void footage_read(struct footage *footage, double shift_percent);

/* The number of types and variants whose reading passes the default profile's warning on some frame. */
int footage_faults(const struct footage *footage);
