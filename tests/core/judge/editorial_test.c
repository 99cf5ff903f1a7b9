/* Reviews with an edit, with waivers, and across outages. The television warns from 2.475 % and fails from 3.713 %. */
#include "core/correct/caveats.h"
#include "core/judge/engine/detect.h"
#include "core/judge/shots/shots.h"
#include "core/judge/wording.h"
#include "core/util/arithmetic.h"
#include "tests/support/film.h"
#include "tests/support/planned.h"
#include "tests/support/reel.h"

#include <string.h>

enum { FRAMES = 150 };
static struct vg_record film[FRAMES], later[FRAMES];
static struct vg_profile profile;
static struct vg_review review;
static struct vg_solution solution;

/* The review's inputs. */
static struct vg_viewing viewing = { .width_m = 1.018, .distance_m = 2, .eyes_m = 0.063, .k = 0.7235 };
static struct vg_placed_waiver waiver;
static struct vg_editorial editorial;
static int64_t first_frame;

static void start(void)
{
    vg_profile_init(&profile);
    film_shot(film, 0, FRAMES, -1, 1);
}

static void finish(void)
{
    vg_review_close(&review);
    vg_solution_free(&solution);
}

TestSuite(editorial, .init = start, .fini = finish);

static void judge(const struct vg_record *records)
{
    struct vg_error error;
    vg_review_close(&review);
    review = (struct vg_review){
        .records = records + first_frame,
        .first = first_frame,
        .count = FRAMES - first_frame,
        .editorial = editorial,
        .profile = &profile,
        .viewing = viewing,
    };
    cr_assert(!vg_review_open(&review, &error) && !vg_detect_findings(&review, NULL, &error), "%s", error.detail);
}

static void follow(const struct vg_placed_shot *shots, int count)
{
    editorial.shots = shots;
    editorial.shot_count = count;
    judge(film);
}

static void waive(const char *type, int first, int last, double up_to)
{
    waiver = (struct vg_placed_waiver){ vg_finding_type_index(type), first, last, up_to, NULL };
    editorial.waivers = &waiver;
    editorial.waiver_count = 1;
    judge(film);
}

static bool counts(const char *type)
{
    return review.has_type[vg_finding_type_index(type)];
}

/* The first reason, or "pass". */
static struct vg_phrase lead(void)
{
    struct vg_verdict verdict;
    cr_assert(!vg_verdict_decide(&review, &(struct vg_job_facts){ .done = true }, &verdict, &(struct vg_error){ 0 }));

    struct vg_phrase text = verdict.reasons.count ? verdict.reasons.items[0].detail : vg_phrase("pass");
    free(verdict.reasons.items);
    return text;
}

static void expect_lead(const char *expected)
{
    struct vg_phrase actual = lead();
    cr_expect_str_eq(actual.text, expected);
}

static void shoot(const struct take *takes, int count)
{
    cr_assert(reel_measure(film, takes, count, &(struct vg_corrections){ 0 }, 0, &(uint64_t){ 1 }) == FRAMES);
}

/* Solves the review, and leaves the prediction in its place. */
static void predict(void)
{
    vg_solution_free(&solution);
    solution = plan_review(&review);

    struct vg_footage footage = footage_of(&review);
    vg_correct_records(&solution.plan, &footage, 0, FRAMES, later);
    viewing.shift_percent = 0;
    judge(later);
}

static bool is_touched(int64_t frame)
{
    return vg_shot_is_corrected(&solution.plan, vg_corrections_find(&solution.plan, frame));
}

Test(editorial, shots_follow_the_edit_and_the_verdict_names_them)
{
    static const struct vg_placed_shot shots[] = { { 0, 40, 0, 0, "SH010" }, { 40, 60, 0, 0, "SH020" } };
    film_depth(film, 50, 10, -4, 0.2F, 1);
    film_depth(film, 120, 10, -1, 0.2F, 4);
    follow(shots, 2);

    cr_assert(review.shots.count == 3 && review.shots.items[1].first == 40 && review.shots.items[2].first == 100);
    expect_lead("2 of 3 shots fail: SH020 (too near) and Shot 3 (too far).");

    /* A range that begins inside a shot keeps its name. */
    first_frame = 45;
    judge(film);
    cr_expect(review.shots.count == 2 && review.shots.items[1].first == 55);
    expect_lead("2 of 2 shots fail: SH020 (too near) and Shot 2 (too far).");
}

Test(editorial, the_verdict_names_four_shots_and_sums_up_the_rest)
{
    for (int shot = 0; shot < 6; shot++)
        film_shot(film, 25 * shot, 25, -4, 1);
    film_depth(film, 135, 5, -4, 0.2F, 4);
    judge(film);

    expect_lead("6 of 6 shots fail: Shot 1 (too near), Shot 2 (too near), Shot 3 (too near), Shot 4 (too near) and 2 "
                "more (too near, too far).");
}

Test(editorial, a_cut_that_the_edit_lacks_is_still_checked_and_corrected)
{
    static const struct vg_placed_shot whole = { 0, FRAMES, 0, 0, "NEST" };
    shoot((struct take[]){ { 75, -2, 0, .drift = 0 }, { 75, 0.5, 1, .drift = 0 } }, 2);
    follow(&whole, 1);

    cr_assert(review.shots.count == 1 && review.findings.count == 1);
    cr_expect(review.findings.items[0].first == 74 && review.findings.items[0].first_shot == 0);
    expect_lead("NEST fails: depth jump.");

    predict();
    expect_lead("pass");
}

Test(editorial, an_edit_s_dissolve_is_not_judged_unless_the_picture_cuts_there)
{
    static const struct vg_placed_shot shots[] = { { 0, 60, 0, 0, "A" }, { 60, 90, 20, 0, "B" } };
    film_depth(film, 65, 10, -4, 0.2F, 1);
    follow(shots, 2);
    expect_lead("pass");

    film_shot(film, 60, 90, -1, 1);
    film_depth(film, 65, 10, -4, 0.2F, 1);
    judge(film);
    expect_lead("1 of 2 shots fails: B (too near).");
}

/* Puts something at -5 % on frames of a dissolve that runs from frame 60 to 79. */
static bool warns_in_dissolve(int first, int count, enum vg_extremes_source source)
{
    static const struct vg_placed_shot shots[] = { { 0, 70, 0, 10, "A" }, { 70, 80, 10, 0, "B" } };
    film_shot(film, 0, FRAMES, -1, 1);
    film_depth(film, first, count, -5, 0.2F, 1);
    for (int i = first; i < first + count; i++)
        film[i].grid.source = source;

    follow(shots, 2);
    return counts("transition-depth");
}

Test(editorial, a_pop_out_that_only_a_dissolve_shows_warns_if_it_is_proven_and_lasts)
{
    cr_assert(warns_in_dissolve(68, 4, VG_EXTREMES_PROVEN) && review.findings.count == 1);
    cr_expect(review.findings.items->first == 68 && review.findings.items->last == 71);
    cr_expect(review.findings.items->reading.value == -5 && review.findings.items->severity == VG_WARN);

    cr_expect(!warns_in_dissolve(68, 2, VG_EXTREMES_PROVEN) && !warns_in_dissolve(68, 4, VG_EXTREMES_FROM_MAP));
    cr_expect(!warns_in_dissolve(50, 20, VG_EXTREMES_PROVEN) && counts("too-near"));
}

Test(editorial, any_edit_leaves_each_frame_in_one_shot_and_one_take_with_something_to_judge)
{
    uint64_t seed = 7;
    film_shot(film, 70, 80, -1, 1);

    for (int trial = 0; trial < 200; trial++) {
        struct vg_placed_shot shots[8];
        int64_t next = random_below(&seed, 40) - 20;
        for (int i = 0; i < 8; i++) {
            int count = 1 + random_below(&seed, 40), before = random_below(&seed, count + 1);
            shots[i] = (struct vg_placed_shot){ next, count, before, random_below(&seed, count - before + 1), "S" };
            next += count + (random_below(&seed, 4) ? 0 : 5);
        }
        follow(shots, 8);

        int64_t covered = 0, in_shots = 0;
        for (int i = 0; i < review.takes.count; i++) {
            const struct vg_shot *take = &review.takes.items[i];
            const struct vg_shot *shot = &review.shots.items[vg_review_shot_at(&review, take->first)];
            cr_assert(take->first == covered && take->mixed_before + take->mixed_after < take->count);
            covered += take->count;
            cr_assert(covered <= shot->first + shot->count);
        }
        for (int i = 0; i < review.shots.count; i++)
            in_shots += review.shots.items[i].count;
        cr_assert(covered == FRAMES && in_shots == FRAMES, "trial %d", trial);
        cr_assert(review.takes.items[vg_review_take_at(&review, 70)].first == 70, "trial %d", trial);
    }
}

Test(editorial, a_waiver_covers_no_more_than_was_signed)
{
    film_depth(film, 50, 10, -5.3F, 0.2F, 1);
    waive("too-near", 50, 59, -5.3);
    cr_assert(review.findings.count == 1 && review.waived == 1);
    cr_expect(review.findings.items[0].waiver == &waiver && review.findings.items[0].severity == VG_FAIL);
    cr_expect(review.shots.items[0].grade == VG_PASS);
    expect_lead("pass");

    const struct {
        const char *type;
        int first, last;
        double up_to;
    } others[] = {
        { "too-near", 51, 59, -5.3 }, { "too-near", 50, 58, -5.3 }, { "too-near", 50, 59, -5.28 },
        { "too-near", 50, 59, 5.3 },  { "too-far", 50, 59, NAN },
    };
    for (size_t i = 0; i < VG_COUNT(others); i++) {
        waive(others[i].type, others[i].first, others[i].last, others[i].up_to);
        expect_lead("The shot fails: too near.");
    }
}

static void expect_first_finding(int first, int last, enum vg_grade severity, const char *words)
{
    const struct vg_finding *finding = review.findings.items;
    cr_assert(review.findings.count > review.waived);
    cr_expect(finding->first == first && finding->last == last && finding->severity == severity);
    cr_expect(strstr(vg_finding_detail(finding).text, words), "%s", vg_finding_detail(finding).text);
}

Test(editorial, a_finding_that_outlasts_its_waiver_counts_only_there_and_says_why)
{
    film_depth(film, 50, 10, -5.3F, 0.2F, 1);
    film_depth(film, 60, 1, -2.6F, 0.2F, 1);
    waive("too-near", 50, 59, -5.3);
    cr_expect(review.findings.count == 2 && review.waived == 1);
    expect_first_finding(60, 60, VG_WARN, "It runs beyond the frames that are waived.");

    const struct vg_placed_waiver both[] = { waiver, { waiver.type, 60, 60, -2.6, NULL } };
    editorial = (struct vg_editorial){ .waivers = both, .waiver_count = 2 };
    judge(film);
    expect_lead("pass");

    waive("too-near", 50, 59, -5);
    cr_expect(review.findings.count == 1);
    expect_first_finding(50, 60, VG_FAIL, "That is worse than the -5 % that is waived.");
}

Test(editorial, a_waiver_in_the_middle_does_not_make_a_long_finding_two_brief_ones)
{
    profile.rules[vg_finding_type_index("too-near")].allow_s = 1;
    film_depth(film, 50, 40, -2.6F, 0.2F, 1);
    waive("too-near", 70, 70, -2.6);
    cr_expect(review.findings.count == 3 && review.waived == 1);
}

Test(editorial, a_fault_that_spans_a_cut_can_be_waived_shot_by_shot)
{
    film_shot(film, 70, 80, -1, 1);
    for (int i = 0; i < FRAMES; i++)
        film[i].resized = 1;

    waive("frame-size", 0, 69, NAN);
    expect_lead("1 of 2 shots has warnings: Shot 2 (frame size).");
}

Test(editorial, any_waivers_leave_exactly_the_frames_that_they_do_not_cover)
{
    uint64_t seed = 11;
    film_depth(film, 30, 90, -5, 0.2F, 1);

    for (int trial = 0; trial < 200; trial++) {
        struct vg_placed_waiver waivers[4];
        bool is_signed[FRAMES] = { false };
        for (int i = 0; i < 4; i++) {
            int first = random_below(&seed, 110), last = first + random_below(&seed, 40);
            waivers[i] = (struct vg_placed_waiver){ vg_finding_type_index("too-near"), first, last, -4 - i, NULL };
            for (int frame = first; frame <= last; frame++)
                is_signed[frame] |= i > 0;
        }
        editorial = (struct vg_editorial){ .waivers = waivers, .waiver_count = 4 };
        judge(film);

        int64_t frames = 0;
        for (int i = 0; i < review.findings.count; i++) {
            const struct vg_finding *finding = &review.findings.items[i];
            frames += finding->frames_over;
            for (int64_t frame = finding->first; frame <= finding->last; frame++)
                cr_assert(is_signed[frame] == (finding->waiver != NULL), "trial %d", trial);
        }
        cr_assert(frames == 90, "trial %d", trial);
    }
}

Test(editorial, waived_divergence_does_not_come_back_as_too_far_on_a_television)
{
    /* It diverges from 6.19 %. */
    shoot(&(struct take){ FRAMES, 3, 7, .drift = 0 }, 1);
    waive("divergence", 0, FRAMES - 1, 7);
    cr_expect(review.findings.count == 1);
    expect_lead("pass");

    predict();
    cr_expect(!is_touched(0));
}

Test(editorial, a_waived_finding_hides_no_other)
{
    shoot(&(struct take){ FRAMES, -1, 4, .swapped = true }, 1);
    judge(film);
    cr_expect(counts("swapped-eyes") && !counts("too-near"));

    waive("swapped-eyes", 0, FRAMES - 1, NAN);
    expect_lead("The shot fails: too near, window violation.");
    cr_expect(review.findings.items[review.findings.count - 1].waiver);
}

Test(editorial, waived_divergence_does_not_come_back_as_too_far_where_they_are_the_same)
{
    viewing.width_m = 10;
    viewing.distance_m = 12;
    waive("divergence", 0, FRAMES - 1, 1);
    cr_expect(review.waived == 1);
    expect_lead("pass");

    predict();
    cr_expect(!is_touched(0));
}

Test(editorial, the_plan_leaves_an_intended_pop_out_and_moves_its_neighbour_instead)
{
    shoot((struct take[]){ { 75, -1.5, 1, .drift = 0 }, { 75, -3, 0, .drift = 0 } }, 2);
    judge(film);
    predict();
    cr_expect(is_touched(100));

    waive("too-near", 75, FRAMES - 1, -3);
    cr_expect(counts("depth-jump"));
    predict();
    cr_expect(is_touched(50) && !is_touched(100) && review.waived == 1);
    expect_lead("pass");
}

Test(editorial, a_pop_out_that_was_signed_with_a_shift_is_corrected_to_what_was_signed)
{
    shoot(&(struct take){ FRAMES, -6, -2, .drift = 0 }, 1);
    viewing.shift_percent = 2;
    waive("too-near", 0, FRAMES - 1, -4);
    predict();

    cr_assert(review.findings.count == 1 && review.waived == 1);
    cr_expect(review.findings.items[0].reading.value < -3.7);
}

Test(editorial, the_plan_leaves_each_kind_of_waived_fault)
{
    const struct {
        const char *type;
        struct take takes[2];
    } cases[] = {
        { "depth-jump", { { 75, -2, 0, .drift = 0 }, { 75, 0.5, 1, .drift = 0 } } },
        { "window-violation", { { 75, -1, 1, .touches_left = true }, { 75, -1, 1, .drift = 0 } } },
        { "vertical-misalignment", { { 75, -1, 1, .vertical = 1.5 }, { 75, -1, 1, .drift = 0 } } },
        { "colour-mismatch", { { 75, -1, 1, .red = 20 }, { 75, -1, 1, .drift = 0 } } },
        { "swapped-eyes", { { 75, -1, 0, .swapped = true }, { 75, 0, 1, .drift = 0 } } },
    };

    for (size_t i = 0; i < VG_COUNT(cases); i++) {
        shoot(cases[i].takes, 2);
        waive(cases[i].type, 0, FRAMES - 1, NAN);
        predict();
        cr_expect(review.waived == 1 && !is_touched(0) && !is_touched(100), "%s", cases[i].type);
    }
}

Test(editorial, a_waived_rig_error_stays_when_the_shot_is_shifted_for_another_fault)
{
    shoot(&(struct take){ FRAMES, -3, 0, .vertical = 1.5 }, 1);
    waive("vertical-misalignment", 0, FRAMES - 1, 1.5);
    predict();

    cr_expect(is_touched(0) && !vg_shot_corrects_rig(solution.plan.shots.items));
    expect_lead("pass");
}

static void record_live(double interval_s, int outage_frame, double outage_s)
{
    for (int i = 0; i < FRAMES; i++) {
        film[i].moment.time_s = i * interval_s + (i >= outage_frame ? outage_s : 0);
        film[i].moment.received_s = 1e9 + film[i].moment.time_s;
    }
    judge(film);
}

Test(editorial, an_outage_of_a_live_feed_ends_a_shot_and_is_no_depth_jump)
{
    film_depth(film, 60, 90, 1.5F, 0.2F, 2);
    record_live(0.04, 60, 3);
    cr_assert(review.shots.count == 2 && review.shots.items[1].first == 60);
    cr_expect_float_eq(vg_outage_before(film, FRAMES, 60), 3, 1e-9);
    expect_lead("pass");

    /* Neither a few dropped frames nor a feed that is measured slowly throughout is one. */
    record_live(0.04, 60, 0.5);
    cr_expect(review.shots.count == 1);
    record_live(1.5, 60, 0);
    cr_expect(review.shots.count == 1);
}
