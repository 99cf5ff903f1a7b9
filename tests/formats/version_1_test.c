/* Format 1's balloons are judged for a monitor. Beside them are a job that failed, a verification, and a read-only
 * token. Jobs that were running are derived from a copy, by the layout that release 1.0 wrote. */
#include "core/record/format.h"
#include "daemon/store/totals_file.h"
#include "tests/formats/samples.h"
#include "tests/support/records.h"
#include "tests/support/scene.h"
#include "tests/support/stand_in.h"

#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <zlib.h>

#define FILE_JOB "d8541066-e67a-4edc-9d8f-c8aceb43a33a"

static const char *job_file(const char *name)
{
    return scratch("state/jobs/" FILE_JOB "/%s", name);
}

static void expect_file_job(const struct daemon *daemon, size_t frame_count)
{
    const json_t *frames = json_at(daemon_get(daemon, "/v1/jobs/" FILE_JOB "/frames"), "frames");
    cr_assert_eq(json_array_size(frames), frame_count);
    expect_balloons(frames);
    cr_expect_eq(daemon_call(daemon, "/v1/jobs/" FILE_JOB "/frames/1/anaglyph.png").status, 200);
}

Test(formats, finished_jobs_verifications_and_tokens_of_format_1_open)
{
    struct daemon daemon = { .state_dir = copy_of(1, "state") };
    daemon_start(&daemon);

    json_t *jobs = json_at(daemon_call(&daemon, "/v1/jobs", .token = SAMPLE_TOKEN).json, "jobs");
    cr_assert_eq(json_array_size(jobs), 3);
    cr_expect_str_eq(text_at(daemon_get(&daemon, "/v1/jobs/%s/report", text_at(jobs, "0.id")), "best"), "true");
    cr_expect_eq(daemon_call(&daemon, text_of("/v1/jobs/%s/overlay.png", text_at(jobs, "0.id"))).status, 200);
    cr_expect_str_eq(text_at(jobs, "1.error.code"), "not-video");

    cr_expect(number_at(jobs, "2.viewing.screen_width_m") == 0.531 && strcmp(text_at(jobs, "2.verdict"), "fail") == 0);
    cr_expect_str_eq(text_at(daemon_get(&daemon, "/v1/jobs?search=MP4+Balloons"), "jobs.0.id"), FILE_JOB);
    expect_file_job(&daemon, 2);
    json_t *report = daemon_get(&daemon, "/v1/jobs/" FILE_JOB "/report?screen=tv");
    cr_expect(strcmp(text_at(report, "findings.0.type"), "too-near") == 0 &&
              number_at(report, "findings.0.worst_frame") == 1);

    daemon_stop(&daemon);
    cr_expect_eq(run("diff", "-r", source_path("tests/formats/1/state/jobs"), scratch("state/jobs")).status, 0,
                 "reading rewrites nothing");
}

/* Makes the file job's row that of a running job. `shown` and `kept` are JSON merge patches for those columns. */
static void mark_running(const char *shown, const char *kept)
{
    const char *sql = text_of("UPDATE jobs SET state = 'running', verdict = NULL, ended_at = NULL, "
                              "shown = json_set(json_patch(shown, '%s'), "
                              "    '$.state', 'running', '$.verdict', NULL, '$.ended_at', NULL), "
                              "kept = json_patch(kept, '%s') WHERE id = '" FILE_JOB "'",
                              shown, kept);
    sqlite3 *database;
    cr_assert(sqlite3_open(scratch("state/jobs.db"), &database) == SQLITE_OK);
    cr_assert(sqlite3_exec(database, sql, NULL, NULL, NULL) == SQLITE_OK, "%s", sqlite3_errmsg(database));
    sqlite3_close(database);
}

Test(formats, a_job_that_was_running_under_format_1_resumes_after_its_last_intact_frame)
{
    struct daemon daemon = { .state_dir = copy_of(1, "state") };
    mark_running("{\"progress\": {\"frames_done\": 1, \"frames_total\": 10}}",
                 "{\"synced\": 1, \"options\": {\"name\": \":\"}}");
    run("truncate", "--size=+500", job_file("records-000000000000"), job_file("pictures-000000000000"));
    stand_in_start(&daemon, (struct footage){ .frames = 10, .picture_bytes = 100 });

    json_t *job = daemon_finish(&daemon, FILE_JOB);
    cr_assert_str_eq(text_at(job, "state"), "done", "%s", text_at(job, "error.detail"));
    cr_expect(number_at(stand_in_tasks(1), "0.from") == 2 && number_at(job, "summary.frames") == 10);
    expect_file_job(&daemon, 10);
    daemon_stop(&daemon);
}

/* Version 1's `totals` file begins with this. A histogram of medians and a 64-bit checksum follow it. */
struct version_1_totals {
    double viewing[5];
    int64_t frames, scored, damaged;
    double score, cvr, ncvr, div, confidence, near_percent, far_percent, median_percent, lowest_score;
    int64_t lowest_frame;
    int32_t lowest_median, highest_median;
};

/* 8000 of 8192 frames were scored: 80 on average, with a median of -0.5 % in most of them. */
static void write_version_1_totals(const char *path)
{
    struct version_1_totals totals = {
        .viewing = { 0.531, 0.7, 0.063, 0.7235, 0 },
        .frames = 8192,
        .scored = 8000,
        .damaged = 92,
        .score = 80 * 8000,
        .cvr = 0.5 * 8000,
        .ncvr = 0.4 * 8000,
        .div = 0.1 * 8000,
        .confidence = 0.75 * 8000,
        .near_percent = -7,
        .far_percent = 13,
        .lowest_score = 12.5,
        .lowest_frame = 4321,
        .lowest_median = 32768 - 250,
        .highest_median = 32768 + 250,
    };

    static uint32_t medians[1 << 16]; /* by steps of 0.002 %, from -32768 */
    medians[totals.lowest_median] = 5000;
    medians[totals.highest_median] = 3000;
    uint64_t crc = crc32_z(crc32_z(0, (const Bytef *)&totals, sizeof totals), (const Bytef *)medians, sizeof medians);

    FILE *file = fopen(path, "we");
    cr_assert(file && fwrite(&totals, sizeof totals, 1, file) == 1 && fwrite(medians, sizeof medians, 1, file) == 1 &&
              fwrite(&crc, sizeof crc, 1, file) == 1 && fclose(file) == 0);
}

Test(formats, a_live_job_of_format_1_keeps_the_totals_of_its_expired_frames)
{
    /* The two stored frames become 8192 and 8193, and all before them have expired. */
    struct daemon daemon = { .state_dir = copy_of(1, "state") };
    cr_assert(rename(job_file("records-000000000000"), job_file("records-000000008192")) == 0 &&
              rename(job_file("pictures-000000000000"), job_file("pictures-000000008192")) == 0);
    write_version_1_totals(job_file("totals"));
    mark_running(
        "{\"kind\": \"live\", \"live\": {\"signal\": \"live\", \"frames_dropped\": 0, \"oldest_frame\": 8192}}",
        "{\"synced\": 8194, \"options\": {\"clip\": \"rtsp://127.0.0.1/a\", \"name\": \"gate never\"}}");

    /* The stand-in connects to nothing. */
    stand_in_start(&daemon, (struct footage){ .frames = 2 });
    stand_in_tasks(1);
    daemon_call(&daemon, "/v1/jobs/" FILE_JOB "/stop", .method = "POST");
    const json_t *summary = json_at(daemon_finish(&daemon, FILE_JOB), "summary");

    /* Two more frames move the means by less than these tolerances. */
    cr_expect(number_at(summary, "frames") == 8194 && number_at(summary, "frames_scored") == 8002);
    cr_expect_float_eq(number_at(summary, "score"), 80, 0.011);
    cr_expect_float_eq(number_at(summary, "zones.cvr"), 0.5, 0.001);
    cr_expect_float_eq(number_at(summary, "zones.ncvr"), 0.4, 0.001);
    cr_expect_float_eq(number_at(summary, "zones.div"), 0.1, 0.001);
    cr_expect_float_eq(number_at(summary, "confidence"), 0.75, 0.001);
    cr_expect(number_at(summary, "lowest_score") == 12.5 && number_at(summary, "lowest_frame") == 4321);
    cr_expect(number_at(summary, "disparity_percent.near") == -7 && number_at(summary, "disparity_percent.far") == 13);
    cr_expect(number_at(summary, "disparity_percent.median") == -0.5);
    daemon_stop(&daemon);
}

static const struct vg_viewing monitor = { .width_m = 0.531, .distance_m = 0.7, .eyes_m = 0.063, .k = 0.7235 };

static struct vg_totals *load_totals(enum vg_status expected)
{
    struct vg_error error;
    struct vg_totals *totals = vg_totals_new(&monitor);
    cr_assert_eq(vg_totals_load(scratch("."), totals, &error), expected);
    return totals;
}

/* Compares bit for bit, and frees the totals. */
static void expect_round_trip(struct vg_totals *totals)
{
    struct vg_error error;
    cr_assert(!vg_totals_save(scratch("."), totals, &error), "%s", error.detail);

    struct vg_totals *loaded = load_totals(VG_OK);
    cr_expect_arr_eq(&loaded->sums, &totals->sums, sizeof totals->sums);
    cr_expect_arr_eq(loaded->medians, totals->medians, sizeof totals->medians);
    cr_expect(loaded->lowest_median == totals->lowest_median && loaded->highest_median == totals->highest_median);
    free(loaded);
    free(totals);
}

Test(formats, totals_are_saved_exactly_whether_or_not_a_frame_was_scored)
{
    struct vg_totals *unscored = vg_totals_new(&monitor);
    vg_totals_add(unscored, &(struct vg_record){ .reason = VG_REASON_DAMAGED });
    expect_round_trip(unscored);

    write_version_1_totals(scratch("totals"));
    struct vg_totals *scored = load_totals(VG_OK);
    cr_expect_eq(scored->sums.damaged, 92);
    struct vg_record record = record_of_planes(0, -31.7F, 0.7F, 1.3F);
    vg_totals_add(scored, &record);
    expect_round_trip(scored);
}

static void write_totals(int format, uint64_t crc_error)
{
    const char *text = text_of("{\"format\": %d, \"frames\": 5}", format);
    uint64_t crc = crc32_z(0, (const Bytef *)text, strlen(text)) ^ crc_error;
    FILE *file = fopen(write_text(scratch("totals"), text), "ae");
    cr_assert(file && fwrite(&crc, sizeof crc, 1, file) == 1 && fclose(file) == 0);
}

Test(formats, totals_that_are_damaged_or_newer_are_not_used)
{
    const struct {
        int format, crc_error, frames;
        enum vg_status status;
    } cases[] = { { 2, 0, 5, VG_OK }, { 2, 1, 0, VG_OK }, { VG_FORMAT_VERSION + 1, 0, 0, VG_STORE_TOO_NEW } };

    for (int i = 0; i < 3; i++) {
        write_totals(cases[i].format, cases[i].crc_error);
        struct vg_totals *totals = load_totals(cases[i].status);
        cr_expect_eq(totals->sums.frames, cases[i].frames, "case %d", i);
        free(totals);
    }
}

Test(formats, a_part_of_format_1_merges)
{
    expect_merged(vergence("merge", source_path("tests/formats/1/part"), "--json"), 2);
}

Test(formats, parts_of_formats_1_and_2_merge_if_their_flips_agree)
{
    /* The stored part becomes the first half of a clip of four frames, whose right eye was flipped vertically. */
    const char *old = copy_of(1, "part"), *new = scratch("new");
    run("sed", "-i", "s/\"length\":2/\"length\":4/; s/\"flip_right\":0/\"flip_right\":2/", scratch("part/part.json"));
    const char *clip = scene_write_clip(&(struct scene){ .width = 480, .height = 270 }, 4, scratch("balloons.mp4"));

    vergence("analyze", clip, "--layout", "sbs", "--first-frame", "2", "--flip-right", "Vertical", "--part", new);
    cr_expect(strstr(read_text(scratch("new/part.json")), "\"flip_left\":\"none\",\"flip_right\":\"vertical\""));
    expect_merged(vergence("merge", new, old, "--json", "--anaglyph", scratch("images")), 4);

    vergence("analyze", clip, "--layout", "sbs", "--first-frame", "2", "--part", new);
    cr_expect(strstr(vergence("merge", new, old).err, "differ in flip_right"));

    run("sed", "-i", text_of("s/\"format\":1/\"format\":%d/", VG_FORMAT_VERSION + 1), scratch("part/part.json"));
    cr_expect(strstr(vergence("merge", old).err, "newer Vergence"));
}
