#include "core/correct/solve/grades.h"

#include "core/util/arithmetic.h"

void vg_grade_shots(const struct vg_review *review, struct vg_grades *shots)
{
    for (int i = 0; i < review->findings.count; i++) {
        const struct vg_finding *finding = &review->findings.items[i];
        if (finding->waiver || vg_finding_is_at_cut(finding) || vg_finding_types[finding->type]->remedy == VG_NO_REMEDY)
            continue;

        for (int64_t shot = finding->first_take; shot <= finding->last_take; shot++) {
            uint8_t *grade = &shots[shot].of[finding->type];
            *grade = (uint8_t)vg_max(*grade, finding->severity);
        }
    }
}

int vg_worst_grade(const struct vg_grades *grades, enum vg_remedy remedy)
{
    int worst = VG_PASS;
    for (int type = 0; type < vg_finding_type_count; type++)
        if (vg_finding_types[type]->remedy == remedy)
            worst = vg_max(worst, grades->of[type]);
    return worst;
}

int vg_overall_grade(const struct vg_grades *grades)
{
    int worst = VG_PASS;
    for (int type = 0; type < vg_finding_type_count; type++)
        worst = vg_max(worst, grades->of[type]);
    return worst;
}

/* Divergence hides the finding of being too far, so that may take its place. */
bool vg_grades_are_worse(const struct vg_grades *after, const struct vg_grades *before, enum vg_remedy remedy)
{
    int divergence = before->of[vg_finding_type_index("divergence")];

    for (int type = 0; type < vg_finding_type_count; type++) {
        int hidden = vg_finding_types[type]->display_limit == VG_FAR_LIMIT ? divergence : VG_PASS;
        if (vg_finding_types[type]->remedy == remedy && after->of[type] > vg_max(before->of[type], hidden))
            return true;
    }
    return false;
}
