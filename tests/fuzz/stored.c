/* Fuzzes a job's stored records, pictures and part.json, with valid checksums, through every view that renders them. */
#include "api/options/options.h"
#include "api/report/json/report.h"
#include "cli/shared/part.h"
#include "cli/shared/present.h"
#include "core/pictures/clip_block.h"
#include "core/pictures/map_coding.h"
#include "core/pictures/still_block.h"
#include "core/util/arithmetic.h"
#include "tests/fuzz/views.h"
#include "tests/support/film.h"

#include <stddef.h>

enum { MAX_FRAMES = 160, SMALL_SIDE = 16 };

#define INPUT                                                                                                          \
    "\"input\": {\"eye_width\": 1920, \"eye_height\": 8, \"pixel_aspect\": 1, \"frame_rate\": 25, \"layout\": "        \
    "\"sbs\"}"

static struct vg_record film[MAX_FRAMES];

/* Changes some bytes of the record, and then adds it to the film `frames` times. */
struct edit {
    uint16_t at;
    uint8_t size, frames, bytes[4];
};

#define EDIT(member, frames, ...)                                                                                      \
    {                                                                                                                  \
        offsetof(struct vg_record, member), sizeof((uint8_t[]){ __VA_ARGS__ }), frames,                                \
        {                                                                                                              \
            __VA_ARGS__                                                                                                \
        }                                                                                                              \
    }

static void start_records(void)
{
    static const struct edit edits[] = {
        EDIT(evidence.known, 3, 0xFF),
        EDIT(distribution.near, 6, 0, 0xF0),
        EDIT(evidence.signature.change_in_place, 0, 70, 70),
        EDIT(evidence.signature.brightness, 1, 30, 90),
        EDIT(evidence.signature.change_in_place, 0, 0, 0),
        EDIT(distribution.cells[0], 0, 0, 0xF0),
        EDIT(distribution.cells[200], 0, 0, 0x20),
        EDIT(distribution.far, 0, 0, 0x20),
        EDIT(rig.rotation_deg, 0, 0, 0, 0, 0x40),
        EDIT(evidence.colour, 0, 0, 9),
        EDIT(evidence.borders[0].bands[9], 0, 0, 0xF0, 0, 0xF0),
        EDIT(evidence.depth_velocity[0].steps_per_frame, 0, 0, 1),
        EDIT(evidence.lags[5], 0, 200, 200, 200, 9),
        EDIT(evidence.edges_reversed, 0, 200),
        EDIT(evidence.extremes[0].tested, 0, 99, 1),
        EDIT(evidence.monocular.area, 12, 200, 0, 1),
        EDIT(moment.timecode.frames, 0, 0xFE, 0xFF, 0xFF, 0x7F),
        { offsetof(struct vg_record, moment.time_s) + 4, 4, 2, { 0, 0, 0x10, 0x40 } },
        EDIT(moment.timecode.rate_num, 0, 30, 0, 0, 0),
        EDIT(moment.timecode.rate_den, 2, 1, 0, 0, 0),
        EDIT(reason, 4, VG_REASON_NO_MATCH),
    };

    for (int view = 0; view <= count_views(vg_job_views); view++) {
        FILE *file = seed_open();
        fprintf(file,
                "%cscreen=cinema\nbaseline_mm=60\nfocal_length_mm=30\nsensor_width_mm=24\nconvergence_distance_m=3\n"
                "shift_percent=0\nwindow_s=1\nbuckets=3\nprofile=%s\f",
                view, view % 2 ? "default" : "broadcast");
        fwrite(edits, sizeof edits, 1, file);
        fclose(file);
    }
}

static int take_film(struct input *input)
{
    struct vg_record record;
    int count = 0;
    film_shot(&record, 0, 1, -1, 1);
    record.evidence.signature.change_in_place = record.evidence.signature.change_after_motion = 0;

    while (input->size) {
        struct edit edit;
        take_bytes(input, &edit, sizeof edit);
        memcpy((uint8_t *)&record + edit.at % (sizeof record - sizeof edit.bytes), edit.bytes, vg_min(edit.size, 4));

        /* Cells out of order are refused, so most edits sort them again. */
        int16_t *cells = record.distribution.cells;
        for (int cell = 1; edit.frames < 128 && cell < VG_CELLS; cell++)
            cells[cell] = (int16_t)vg_max(cells[cell], cells[cell - 1]);

        for (int i = 0; i < edit.frames % 64 && count < MAX_FRAMES; i++) {
            film[count++] = record;
            record.moment.time_s += 0.04;
        }
    }
    return count;
}

/* The input is a view, options and edits. One choice past the last view is the job's own summary. */
static void run_records(struct input *input)
{
    const struct vg_view *view = &vg_job_views[take_byte(input) % (count_views(vg_job_views) + 1)];
    json_t *options = take_options(input, view->scopes | VG_SCOPE_JUDGE), *members = NULL;
    json_t *job = json_loads("{\"state\": \"done\", \"name\": \"<script>\", " INPUT "}", 0, NULL);
    struct vg_error error = { 0 };

    store_records(film, take_film(input), &(struct vg_packed_pictures){ 0 });
    if (view->name)
        write_view(view, &(struct vg_result){ FOLDER, job, options });
    else
        accepted(vg_result_judge(&(struct vg_result){ FOLDER, job, options, NULL, 0 }, &members, &error), &error);

    json_decref(members);
    json_decref(options);
    json_decref(job);
}

const struct target records_target = { "records", start_records, run_records };

static void seed_block(const struct vg_packed_pictures *packed)
{
    for (int view = 0; vg_frame_views[view].name; view++) {
        FILE *file = seed_open();
        fprintf(file, "%cwidth=33\nhatch=1\noverlay=1\nshift_percent=10\nscreen_width_m=10\f", view);
        fwrite(packed->data, 1, packed->size, file);
        fclose(file);
    }
}

static void start_pictures(void)
{
    struct vg_error error;
    struct vg_pictures pictures;
    struct vg_packed_pictures still, map, clip;
    require(!vg_map_alloc(&pictures.map, SMALL_SIDE, SMALL_SIDE, &error));
    for (int i = SMALL_SIDE; i < SMALL_SIDE * SMALL_SIDE; i++)
        pictures.map.steps[i] = (int16_t)(i * i);

    for (int eye = 0; eye < VG_EYES; eye++) {
        struct vg_picture *small = &pictures.small[eye];
        require(!vg_picture_alloc(small, SMALL_SIDE, SMALL_SIDE, &error));
        const struct vg_plane planes[] = { small->y, small->cb, small->cr };
        for (size_t i = 0; i < VG_COUNT(planes); i++)
            memset(planes[i].data, 128, planes[i].stride * planes[i].height);
    }

    struct vg_clip_packer packer = { .width = SMALL_SIDE, .height = SMALL_SIDE };
    require(!vg_still_block_pack(&pictures, &still, &error) && !vg_map_encode(&pictures.map, &map, &error) &&
            !vg_clip_block_pack(&packer, &map, pictures.small, &clip, &error));
    seed_block(&still);
    seed_block(&clip);

    free(still.data);
    free(map.data);
    free(clip.data);
    vg_clip_packer_free(&packer);
    vg_pictures_free(&pictures);
    film_shot(film, 0, 1, -1, 1);
}

/* The input is a view, options and the packed pictures. */
static void run_pictures(struct input *input)
{
    const struct vg_view *view = &vg_frame_views[take_byte(input) % count_views(vg_frame_views)];
    json_t *options = take_options(input, view->scopes);
    json_int_t width = json_integer_value(json_object_get(options, "width"));

    store_records(film, 1, &(struct vg_packed_pictures){ (uint8_t *)input->data, input->size });
    if (width && width < 100) /* larger is only slower */
        write_view(view, &(struct vg_result){ FOLDER, NULL, options });
    json_decref(options);
}

const struct target pictures_target = { "pictures", start_pictures, run_pictures };

static void start_part(void)
{
    for (int view = 0; vg_job_views[view].name; view++) {
        FILE *file = seed_open();
        fprintf(file,
                "%c{\"format\": 1, \"first\": 0, \"count\": 8, \"how\": {\"name\": \"<script>\", \"length\": 8}, " INPUT
                ", \"warnings\": [{\"code\": \"a\", \"detail\": \"<script>\"}]}",
                view);
        fclose(file);
    }

    film_shot(film, 0, 8, -9, 1);
    store_records(film, 8, &(struct vg_packed_pictures){ 0 });
}

/* The input is a view and part.json, which becomes a job as it does in a merge. */
static void run_part(struct input *input)
{
    const struct vg_view *view = &vg_job_views[take_byte(input) % count_views(vg_job_views)];
    struct vg_error error = { 0 };
    struct vg_part part;
    write_file(FOLDER "/part.json", input->data, input->size);

    if (accepted(vg_part_read(&part, FOLDER, &error), &error)) {
        json_t *name = json_object_get(part.settings, "name");
        json_t *job = json_pack("{sO sO sO}", "name", name, "input", part.input, "warnings", part.warnings);
        struct vg_arguments arguments = { .options = json_object() };
        struct vg_result result = { .folder = FOLDER, .job = job, .options = arguments.options };
        if (accepted(vg_present(&arguments, result, job, &(int){ 0 }, &error), &error))
            write_view(view, &result);
        vg_arguments_free(&arguments);
        json_decref(job);
    }

    json_decref(part.description);
}

const struct target part_target = { "part", start_part, run_part };
