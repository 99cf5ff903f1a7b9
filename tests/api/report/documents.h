/* Stores a film's records, and reads the documents that are made from them. */
#pragma once

#include "api/report/view.h"
#include "core/record/archive.h"
#include "tests/support/film.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

#define DONE "{\"state\": \"done\", \"name\": \"clip\"}"

enum { FRAMES = 500, MANY = 40000 };
static struct vg_record film[MANY];
static struct vg_error error;
static json_t *edit, *waivers; /* of the result, if a test sets them */
static json_t *latest;

static inline void start(void)
{
    film_shot(film, 0, FRAMES, -1, 1);
}

static inline void finish(void)
{
    json_decref(edit);
    json_decref(waivers);
    json_decref(latest);
}

static inline void store_in(const char *folder, int count)
{
    struct vg_archive *archive;
    cr_assert(!vg_archive_open(&archive, folder, 0, &error));

    for (int i = 0; i < count; i++)
        if (vg_archive_append(archive, &film[i], &(struct vg_packed_pictures){ 0 }, &error))
            cr_assert_fail("%s", error.detail);
    vg_archive_close(archive);
}

static inline void store(int count)
{
    store_in(scratch("."), count);
}

static inline const char *view(const char *name, const char *job, const char *options)
{
    json_t *job_json = json_loads(job, 0, NULL), *options_json = json_loads(options, 0, NULL);
    FILE *out = fopen(scratch("view"), "w");
    struct vg_result result = {
        .folder = scratch("."), .job = job_json, .options = options_json, .edit = edit, .waivers = waivers
    };
    cr_assert(job_json && options_json && out);
    cr_assert(!vg_view_find(vg_job_views, name)->write(&result, out, &error), "%s", error.detail);

    fclose(out);
    json_decref(job_json);
    json_decref(options_json);
    return read_text(scratch("view"));
}

static inline void load(const char *name, const char *job, const char *options)
{
    json_decref(latest);
    latest = json_loads(view(name, job, options), 0, NULL);
}

/* A part of the latest document, by a path such as "shots.1.score". */
static inline json_t *at(const char *path)
{
    json_t *value = latest;
    for (size_t length; *path; path += length + (path[length] == '.')) {
        length = strcspn(path, ".");
        value = json_is_array(value) ? json_array_get(value, strtoul(path, NULL, 10))
                                     : json_object_getn(value, path, length);
    }
    return value;
}

static inline bool is(const char *path, const char *text)
{
    return json_is_string(at(path)) && strcmp(json_string_value(at(path)), text) == 0;
}

static inline bool about(const char *path, double number)
{
    return json_is_number(at(path)) && fabs(json_number_value(at(path)) - number) < 0.011;
}

static inline bool says(const char *path, const char *words)
{
    return json_is_string(at(path)) && strstr(json_string_value(at(path)), words);
}
