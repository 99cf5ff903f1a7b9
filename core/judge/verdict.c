#include "core/judge/verdict.h"

#include "core/util/arithmetic.h"

#include <ctype.h>
#include <inttypes.h>

static void add(struct vg_verdict *verdict, enum vg_grade severity, const char *code, struct vg_phrase detail)
{
    verdict->grade = vg_max(verdict->grade, severity);
    if (!vg_list_add(&verdict->reasons, (struct vg_verdict_reason){ code, severity, detail }))
        verdict->out_of_memory = true;
}

/* The job's own messages are clauses, and may be missing. */
static struct vg_phrase sentence(const char *lead, const char *clause)
{
    return clause ? vg_phrase("%s: %s.", lead, clause) : vg_phrase("%s.", lead);
}

/* Lists the types that have findings of this severity, worst first, as in "Failures: too near (3), rotation." */
static void add_findings(struct vg_verdict *verdict, const struct vg_review *review, enum vg_grade severity)
{
    int counts[VG_MAX_FINDING_TYPES] = { 0 }, types[VG_MAX_FINDING_TYPES], type_count = 0;
    for (int i = 0; i < review->findings.count; i++) {
        const struct vg_finding *finding = &review->findings.items[i];
        if (finding->severity == severity && counts[finding->type]++ == 0)
            types[type_count++] = finding->type;
    }

    struct vg_phrase list = { "" };
    for (int i = 0; i < type_count; i++) {
        const char *title = vg_finding_types[types[i]]->title;
        list = vg_phrase("%s%s%c%s", list.text, i ? ", " : "", tolower(title[0]), title + 1);
        if (counts[types[i]] > 1)
            list = vg_phrase("%s (%d)", list.text, counts[types[i]]);
    }

    if (type_count)
        add(verdict, severity, "findings", sentence(severity == VG_FAIL ? "Failures" : "Warnings", list.text));
}

static void add_coverage(struct vg_verdict *verdict, const struct vg_review *review, enum vg_grade severity)
{
    if (vg_review_coverage(review) != severity)
        return;

    add(verdict, severity, "mostly-unmeasurable",
        review->scored
            ? vg_phrase("Only %" PRId64 " of %" PRId64 " frames could be measured.", review->scored, review->count)
            : vg_phrase("No frame could be measured."));
}

static enum vg_grade grade_of(double value, struct vg_bounds bounds)
{
    if (vg_is_over(value, bounds.fail))
        return VG_FAIL;
    return vg_is_over(value, bounds.warn) ? VG_WARN : VG_PASS;
}

/* Of all that is judged, only an angle depends on the pixels' shape. So a guess matters if it decides that grade. */
static void add_pixel_aspect(struct vg_verdict *verdict, const struct vg_review *review, const struct vg_job_facts *job)
{
    if (job->other_pixel_aspect <= 0)
        return;

    double assumed_deg = job->rotation_deg;
    double other_deg = assumed_deg * job->pixel_aspect / job->other_pixel_aspect;
    struct vg_bounds bounds = review->bounds[vg_finding_type_index("rotation")];
    if (grade_of(assumed_deg, bounds) != grade_of(other_deg, bounds))
        add(verdict, VG_WARN, "pixel-aspect-guessed",
            vg_phrase("The clip does not say whether its eyes are squeezed. Rotation is %.2f degrees with "
                      "pixel_aspect=%g, as assumed, but %.2f with pixel_aspect=%g; give pixel_aspect.",
                      assumed_deg, job->pixel_aspect, other_deg, job->other_pixel_aspect));
}

static void add_failures(struct vg_verdict *verdict, const struct vg_review *review, const struct vg_job_facts *job)
{
    if (job->failed)
        add(verdict, VG_FAIL, "job-failed", sentence("The job failed", job->error_detail));

    /* A job that is still waiting for its first frame has not failed to measure it. */
    if (review->count || !job->active)
        add_coverage(verdict, review, VG_FAIL);

    /* An archive that has lost its end is valid as far as it goes, so only the job's own count shows the loss. */
    if (job->done && job->frames_measured > job->frames_stored)
        add(verdict, VG_FAIL, "frames-lost",
            vg_phrase("Only %" PRId64 " of the %" PRId64 " frames measured are still stored; submit the clip again.",
                      job->frames_stored, job->frames_measured));

    add_findings(verdict, review, VG_FAIL);
}

static void add_warnings(struct vg_verdict *verdict, const struct vg_review *review, const struct vg_job_facts *job)
{
    if (job->cancelled)
        add(verdict, VG_WARN, "cancelled", vg_phrase("The job was cancelled, so the rest of the clip is unchecked."));
    else if (!job->done && !job->failed)
        add(verdict, VG_WARN, "unfinished", vg_phrase("The job has not ended, so this covers the frames so far."));

    if (job->frames_expired > 0)
        add(verdict, VG_WARN, "frames-expired",
            vg_phrase("The first %" PRId64 " frames have expired and are not covered.", job->frames_expired));

    /* What was measured may not be what was meant: frames left unpaired, for example, or an uncertain layout. */
    for (size_t i = 0; i < job->warning_count; i++)
        add(verdict, VG_WARN, job->warnings[i].code ? job->warnings[i].code : "warning",
            sentence("Check the source", job->warnings[i].detail));

    add_pixel_aspect(verdict, review, job);
    add_coverage(verdict, review, VG_WARN);
    if (job->frames_dropped > job->frames_stored)
        add(verdict, VG_WARN, "mostly-dropped",
            vg_phrase("Most of the feed, %" PRId64 " frames, was dropped.", job->frames_dropped));

    add_findings(verdict, review, VG_WARN);
}

enum vg_status vg_verdict_decide(const struct vg_review *review, const struct vg_job_facts *job,
                                 struct vg_verdict *verdict, struct vg_error *error)
{
    *verdict = (struct vg_verdict){ .grade = VG_PASS };

    add_failures(verdict, review, job);
    add_warnings(verdict, review, job);
    return verdict->out_of_memory ? vg_fail_memory(error) : VG_OK;
}
