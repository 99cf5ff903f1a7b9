/* Fuzzes an EDL and a file of waivers, from their bytes to the documents that show them. */
#include "api/editorial/edit.h"
#include "api/editorial/waiver_file.h"
#include "api/report/json/comparison.h"
#include "tests/fuzz/views.h"
#include "tests/support/film.h"

#define EVENT(number, transition, in, out)                                                                             \
    number "  AX V " transition " 10:00:" in " 10:00:" out " 00:00:" in " 00:00:" out "\r\n"
#define NAME(role, name) "* " role " CLIP NAME: " name "\r\n"
#define CUTS                                                                                                           \
    "TITLE: A\r\nFCM: NON-DROP FRAME\r\n" EVENT("001", "C", "00:00", "00:10") NAME("FROM", "<script>")                 \
        EVENT("002", "C", "00:10", "01:05") NAME("FROM", "=b")

static json_t *job, *cuts;

/* 30 frames at 25 a second, in two shots. The first is too near, and the second diverges. */
static void store_job(void)
{
    static struct vg_record film[30];
    film_shot(film, 0, 10, -9, 1);
    film_shot(film, 10, 20, -1, 9);
    store_records(film, 30, &(struct vg_packed_pictures){ 0 });

    job = json_pack("{ss ss s{si si si ss ss ss}}", "name", "a", "state", "done", "input", "eye_width", 1920,
                    "eye_height", 1080, "frame_rate", 25, "frame_rate_exact", "25/1", "start_timecode", "00:00:00:00",
                    "end_timecode", "00:00:01:04");
    require(job);
}

static void seed_each_view(const char *text)
{
    for (int view = 0; view <= count_views(vg_job_views); view++) {
        FILE *file = seed_open();
        fprintf(file, "%c%s", view, text);
        fclose(file);
    }
}

/* One choice past the last view is the comparison. */
static void write_document(int choice, const json_t *edit, const json_t *waivers)
{
    const struct vg_view *view = &vg_job_views[choice % (count_views(vg_job_views) + 1)];
    json_t *options = json_object(), *comparison = NULL;
    struct vg_result previous = { FOLDER, job, options };
    struct vg_result result = { FOLDER, job, options, .edit = edit, .waivers = waivers };
    struct vg_error error = { 0 };

    if (view->name)
        write_view(view, &result);
    else
        accepted(vg_comparison_json(&previous, &result, &comparison, &error), &error);

    json_decref(comparison);
    json_decref(options);
}

static void start_edit(void)
{
    store_job();
    seed_each_view(CUTS);
    seed_each_view(EVENT("1", "C", "00:00", "00:08") EVENT("2", "C", "00:08", "00:08")
                       EVENT("2", "D 004", "00:08", "01:00") NAME("FROM", "a") NAME("TO", "a")
                           EVENT("3", "K B", "01:02", "01:05") EVENT("3", "K 000", "01:02", "01:05") NAME("KEY", "k"));
    seed("\2FCM: DROP FRAME\n000001 BL AA/V W001 010 00:00:00;00 00:00:01;00 23:59:59;20 00:00:01;05\nM2 AX 050.0\n");
}

/* Input: a byte that chooses the document, then the EDL. A view must also survive an edit that does not fit. */
static void run_edit(struct input *input)
{
    int choice = take_byte(input);
    struct vg_error error = { 0 };
    json_t *edit;
    if (!accepted(vg_edit_from_bytes((const char *)input->data, input->size, &edit, &error), &error))
        return;

    accepted(vg_edit_check(edit, json_object_get(job, "input"), NULL, &error), &error);
    write_document(choice, edit, NULL);
    json_decref(edit);
}

const struct target edit_target = { "edit", start_edit, run_edit };

static void start_waivers(void)
{
    store_job();
    require(!vg_edit_from_bytes(CUTS, strlen(CUTS), &cuts, &(struct vg_error){ 0 }));

    seed_each_view("[{\"type\": \"too-near\", \"first_frame\": 0, \"last_frame\": 9, \"up_to\": -9.5, "
                   "\"unit\": \"percent-of-width\", \"note\": \"<script>\"}]");
    seed_each_view("{\"waivers\": [{\"type\": \"divergence\", \"up_to\": 10, \"note\": \"a\", \"by\": \"<script>\", "
                   "\"unit\": \"percent-of-width\", \"withdrawn_at\": null, \"carried_from\": \"b\", "
                   "\"first_timecode\": \"00:00:00:10\", \"last_timecode\": \"00:00:01:04\", \"shots\": [{"
                   "\"name\": \"=b\", \"record_in\": \"00:00:00:10\", \"record_out\": \"00:00:01:05\", "
                   "\"source_in\": \"10:00:00:10\", \"repeated\": false, "
                   "\"first_timecode\": \"00:00:00:10\", \"last_timecode\": \"00:00:01:04\"}]}]}");
}

/* Input: a byte that chooses the document, then the file. The waivers are placed by shots, and then by timecode. */
static void run_waivers(struct input *input)
{
    int choice = take_byte(input);
    struct vg_error error = { 0 };
    json_t *waivers;
    if (!accepted(vg_waivers_from_bytes((const char *)input->data, input->size, &waivers, &error), &error))
        return;

    write_document(choice, cuts, waivers);
    write_document(choice, NULL, waivers);
    json_decref(waivers);
}

const struct target waivers_target = { "waivers", start_waivers, run_waivers };
