/* Writes the picture track of a 3D DCP, which FFmpeg cannot. A failure here fails the test. */
#pragma once

#include <stdbool.h>

enum { DCP_SCENE_FRAMES = 7 }; /* a prime, so that no misplaced seek lands on the same picture by rhythm */

/* Edit unit n shows frame (first_frame + n) % DCP_SCENE_FRAMES of the known scene. */
struct dcp_track {
    int units, first_frame;
    int rate;       /* 24 if not given */
    bool interop;   /* it has no stereoscopic sub-descriptor */
    bool encrypted; /* it has a cryptographic context */
    bool no_index;
    int missing_eyes; /* codestreams left off the end */
};

/* Returns the path of `name` in the scratch folder. */
const char *write_dcp_track(const char *name, struct dcp_track track);
