/* Solves the plan of corrections for a whole clip, from its records alone.
 *
 * 1. Each shot's eyes are made to match (align.h), and the shifts that it then allows are found (corridor.h).
 * 2. The shifts at all the cuts are chosen together, with the cost of the masks that they leave (convergence.h).
 * 3. Each shot gets its curve and its masks (curve.h, masks.h), and is judged as corrected.
 * 4. A shot that this makes worse in any way is allowed less, and the choice is made again.
 *
 * The plan starts from the footage as it is stored, whatever shift the review has. It leaves waived findings
 * alone. A shot, here and in the other files of this folder, is one of the review's takes (core/judge/takes.h). */
#pragma once

#include "core/correct/records.h"
#include "core/judge/review.h"

/* What the plan leaves in a shot. Only the types that have a remedy are judged. */
struct vg_shot_outcome {
    bool remains[VG_MAX_FINDING_TYPES];
    bool jump_remains; /* at the cut to it */
};

/* All zeros is empty. */
struct vg_solution {
    struct vg_corrections plan;            /* it has every frame */
    struct vg_shot_outcome *outcomes;      /* for each of the review's `shots` */
    struct vg_shot_outcome *take_outcomes; /* for each of its `takes`; it is part of the same allocation */
};

/* The review has its findings, and `footage` has its records. Free the solution whether or not this succeeds. */
enum vg_status vg_solve_corrections(const struct vg_review *review, const struct vg_footage *footage,
                                    struct vg_solution *solution, struct vg_error *error);
void vg_solution_free(struct vg_solution *solution);
