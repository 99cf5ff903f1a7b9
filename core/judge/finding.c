#include "core/judge/finding.h"

#include <stdlib.h>

#define OF_WIDTH .unit = "percent-of-width", .symbol = " %"

const struct vg_finding_kind vg_finding_kinds[VG_FINDING_TYPES] = {
    [VG_FINDING_DIVERGENCE] = { "divergence", "Divergence", "depth", OF_WIDTH },
    [VG_FINDING_TOO_NEAR] = { "too-near", "Too near", "depth", OF_WIDTH },
    [VG_FINDING_TOO_FAR] = { "too-far", "Too far", "depth", OF_WIDTH },
    [VG_FINDING_DEPTH_JUMP] = { "depth-jump", "Depth jump", "depth", OF_WIDTH },
    [VG_FINDING_DEPTH_MOTION] = { "fast-depth-motion", "Fast depth motion", "depth", "percent-per-second", " %/s",
                                  .noisy = true },
    [VG_FINDING_WINDOW] = { "window-violation", "Window violation", "depth", OF_WIDTH, .noisy = true },
    [VG_FINDING_VERTICAL] = { "vertical-misalignment", "Vertical misalignment", "rig", "percent-of-height", " %",
                              .noisy = true },
    [VG_FINDING_ROTATION] = { "rotation", "Rotation", "rig", "degrees", " degrees", .noisy = true },
    [VG_FINDING_ZOOM] = { "zoom-mismatch", "Zoom mismatch", "rig", "percent", " %", .noisy = true },
    [VG_FINDING_COLOUR] = { "colour-mismatch", "Colour mismatch", "rig", "percent", " %", .noisy = true },
    [VG_FINDING_FOCUS] = { "focus-mismatch", "Focus mismatch", "rig", OF_WIDTH, .noisy = true },
    [VG_FINDING_SWAPPED] = { "swapped-eyes", "Swapped eyes", "delivery", .spans_cuts = true },
    [VG_FINDING_SYNC] = { "out-of-sync", "Eyes out of sync", "delivery", "frames", " frames", .spans_cuts = true },
    [VG_FINDING_FLAT] = { "not-3d", "Not 3D", "delivery", .spans_cuts = true },
    [VG_FINDING_ONE_EYE] = { "one-eye-object", "Object in one eye", "delivery", "percent-of-area", " %",
                             .noisy = true },
    [VG_FINDING_UNMEASURABLE] = { "unmeasurable", "Unmeasurable", "delivery", .spans_cuts = true },
};

void vg_findings_add(struct vg_findings *findings, const struct vg_finding *finding)
{
    if (findings->count == findings->room) {
        int64_t room = 2 * findings->room + 16;
        struct vg_finding *items = realloc(findings->items, room * sizeof *items);
        if (!items) {
            findings->out_of_memory = true;
            return;
        }
        findings->items = items;
        findings->room = room;
    }
    findings->items[findings->count++] = *finding;
}

static int compare_harm(const void *left, const void *right)
{
    const struct vg_finding *a = left, *b = right;
    if (a->severity != b->severity)
        return a->severity > b->severity ? -1 : 1;
    if (a->excess != b->excess)
        return a->excess > b->excess ? -1 : 1;
    if (a->frames_over != b->frames_over)
        return a->frames_over > b->frames_over ? -1 : 1;
    if (a->first != b->first)
        return a->first < b->first ? -1 : 1;
    return a->type != b->type ? (int)a->type - (int)b->type : a->cause - b->cause;
}

void vg_findings_sort_worst_first(struct vg_findings *findings)
{
    if (findings->count)
        qsort(findings->items, findings->count, sizeof *findings->items, compare_harm);
}

const char *vg_grade_name(enum vg_grade grade)
{
    return grade == VG_PASS ? "pass" : grade == VG_WARN ? "warn" : "fail";
}
