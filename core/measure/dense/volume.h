/* Picks a label for every pixel, given what each label costs there and a penalty for differing from a neighbour. */
#pragma once

#include "core/image/kernels/arena.h"
#include "core/image/kernels/kernels.h"

/* A step to the next label has one price. Any larger jump is dear on flat ground, and cheap across an edge in the
 * picture, since that is where surfaces end. */
struct vg_smoothness {
    int step_down, step_across;
    int flat_jump, edge_jump;
    int edge_contrast; /* the difference in level at which a jump's price is half way between the two */
};

/* Fills costs[label][lane] for the VG_LANES pixels from (x, y) rightward. */
typedef void vg_costs_at(const void *context, int x, int y, uint8_t *costs);

/* Serves one thread, for pictures up to the size that it was taken for. */
struct vg_volume {
    const struct vg_kernels *kernels;
    struct vg_smoothness smoothness;
    uint8_t *costs, *totals; /* of one block of lanes */
    uint8_t *turned;         /* of the whole picture, between the passes */
    struct vg_plane jumps_down, jumps_across, upright;
    struct vg_plane turned_labels, turned_margins;
};

void vg_volume_take(struct vg_volume *volume, struct vg_arena *pool, int width, int height);

/* Sets the penalties from the picture that is to be labelled. */
void vg_volume_guide(struct vg_volume *volume, const struct vg_plane *luma, struct vg_smoothness smoothness);

/* `margins`, unless NULL, tells by how much each label beat the best one not next to it. */
void vg_volume_solve(struct vg_volume *volume, int count, vg_costs_at *costs_at, const void *context,
                     const struct vg_plane *labels, const struct vg_plane *margins);
