#include "core/judge/verdict/verdict.h"

#include "core/judge/wording.h"
#include "core/util/arithmetic.h"

#include <ctype.h>
#include <inttypes.h>

enum { MAX_NAMED_SHOTS = 4 }; /* in one reason, which must stay short enough to lead a summary */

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

static bool counts_in(const struct vg_finding *finding, int64_t shot, enum vg_grade severity)
{
    return !finding->waiver && finding->severity == severity && finding->first_shot <= shot &&
           shot <= finding->last_shot;
}

/* Appends a type's title to a list, unless it is `listed`. */
static void list_type(struct vg_phrase *list, bool listed[VG_MAX_FINDING_TYPES], int type)
{
    const char *title = vg_finding_types[type]->title;
    if (!listed[type])
        *list = vg_phrase("%s%s%c%s", list->text, *list->text ? ", " : "", tolower(title[0]), title + 1);
    listed[type] = true;
}

struct vg_phrase vg_shot_faults(const struct vg_review *review, int64_t shot, enum vg_grade severity)
{
    struct vg_phrase list = { "" };
    bool listed[VG_MAX_FINDING_TYPES] = { false };

    for (int i = 0; i < review->findings.count; i++)
        if (counts_in(&review->findings.items[i], shot, severity))
            list_type(&list, listed, review->findings.items[i].type);
    return list;
}

/* The shots that have findings of one severity. */
struct faulty_shots {
    int count;
    int named[MAX_NAMED_SHOTS]; /* the first of them */
    struct vg_phrase others;    /* the types in the rest */
};

/* False when out of memory. */
static bool find_faulty_shots(const struct vg_review *review, enum vg_grade severity, struct faulty_shots *shots)
{
    bool *is_faulty = calloc(review->shots.count + 1, sizeof *is_faulty);
    if (!is_faulty)
        return false;

    int counting = review->findings.count - review->waived;
    for (int i = 0; i < counting; i++) {
        const struct vg_finding *finding = &review->findings.items[i];
        for (int64_t shot = finding->first_shot; finding->severity == severity && shot <= finding->last_shot; shot++)
            is_faulty[shot] = true;
    }

    for (int shot = 0; shot < review->shots.count; shot++) {
        if (is_faulty[shot] && shots->count < MAX_NAMED_SHOTS)
            shots->named[shots->count] = shot;
        shots->count += is_faulty[shot];
    }
    free(is_faulty);

    bool listed[VG_MAX_FINDING_TYPES] = { false };
    for (int i = 0; i < counting && shots->count > MAX_NAMED_SHOTS; i++) {
        const struct vg_finding *finding = &review->findings.items[i];
        if (finding->severity == severity && finding->last_shot > shots->named[MAX_NAMED_SHOTS - 1])
            list_type(&shots->others, listed, finding->type);
    }
    return true;
}

/* As in "SH010 (too near, rotation), Shot 4 (divergence) and 3 more (too far)". */
static struct vg_phrase list_shots(const struct vg_review *review, const struct faulty_shots *shots,
                                   enum vg_grade severity)
{
    struct vg_phrase list = { "" };

    for (int i = 0; i < vg_min(shots->count, MAX_NAMED_SHOTS); i++) {
        const char *joint = i + 1 == shots->count ? " and " : ", ";
        list = vg_phrase("%s%s%s (%s)", list.text, i ? joint : "", vg_shot_label(review, shots->named[i]).text,
                         vg_shot_faults(review, shots->named[i], severity).text);
    }

    if (shots->count > MAX_NAMED_SHOTS)
        return vg_phrase("%s and %d more (%s)", list.text, shots->count - MAX_NAMED_SHOTS, shots->others.text);
    return list;
}

/* As in "2 of 9 shots fail: SH010 (too near, rotation) and SH040 (divergence)." */
static void add_findings(struct vg_verdict *verdict, const struct vg_review *review, enum vg_grade severity)
{
    static const char *const verbs[][2] = {
        [VG_WARN] = { "has warnings", "have warnings" }, [VG_FAIL] = { "fails", "fail" }
    };

    struct faulty_shots shots = { 0 };
    verdict->out_of_memory |= !find_faulty_shots(review, severity, &shots);
    if (!shots.count)
        return;

    const char *verb = verbs[severity][shots.count > 1];
    if (review->shots.count == 1) {
        const char *name = review->shots.items[0].name;
        add(verdict, severity, "findings",
            vg_phrase("%s %s: %s.", name ? name : "The shot", verb, vg_shot_faults(review, 0, severity).text));
        return;
    }

    add(verdict, severity, "findings",
        vg_phrase("%d of %d shots %s: %s.", shots.count, review->shots.count, verb,
                  list_shots(review, &shots, severity).text));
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
