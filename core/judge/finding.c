#include "core/judge/finding.h"

/* A finding whose mean is at least this share of its worst value counts as constant. */
static const double CONSTANT_SHARE = 0.97;

const char *vg_grade_name(enum vg_grade grade)
{
    static const char *const names[] = { [VG_PASS] = "pass", [VG_WARN] = "warn", [VG_FAIL] = "fail" };
    return names[grade];
}

struct vg_place vg_place_of(struct vg_box box)
{
    float unit = 1.0F / VG_BOX_UNITS;
    return (struct vg_place){ box.x * unit, box.y * unit, box.width * unit, box.height * unit };
}

double vg_finding_mean(const struct vg_finding *finding)
{
    return finding->sum_over / (double)finding->frames_over;
}

bool vg_finding_varies(const struct vg_finding *finding)
{
    return vg_finding_mean(finding) / finding->reading.value < CONSTANT_SHARE;
}

int vg_finding_compare_worst_first(const void *left, const void *right)
{
    const struct vg_finding *a = left, *b = right;

    if (!a->waiver != !b->waiver)
        return a->waiver ? 1 : -1;
    if (a->severity != b->severity)
        return a->severity > b->severity ? -1 : 1;
    if (a->excess != b->excess)
        return a->excess > b->excess ? -1 : 1;
    if (a->frames_over != b->frames_over)
        return a->frames_over > b->frames_over ? -1 : 1;
    if (a->first != b->first)
        return a->first < b->first ? -1 : 1;
    return a->type != b->type ? a->type - b->type : a->variant - b->variant;
}
