/* Targets for libFuzzer, all in one program. A target aborts when a promise of the code under test is broken. */
#pragma once

#include "core/util/status.h"

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* What is left of the input. */
struct input {
    const uint8_t *data;
    size_t size;
};

struct target {
    const char *name;
    void (*start)(void); /* sets up shared state, and writes the seeds */
    void (*run)(struct input *input);
};

extern const struct target options_target, form_target, url_target, settings_target, profile_target, ratings_target,
    model_target, features_target, timecode_target, sequence_target, headers_target, clip_target, plan_target,
    protocol_target, records_target, pictures_target, part_target, package_target, tracks_target, subtitles_target,
    corrections_target, render_target, range_target, edit_target, waivers_target, spatial_target;

#define require(condition)                                                                                             \
    ((condition) ? (void)0                                                                                             \
                 : (fprintf(stderr, "%s:%d: requirement failed: %s\n", __FILE__, __LINE__, #condition), abort()))

/* Inputs are small, so "out of memory" means that a document could not be built. A refusal must also give a reason. */
bool accepted(enum vg_status status, const struct vg_error *error);

/* These consume input. Past its end they return zeros, and empty text. Text runs to a form feed; free it. */
void take_bytes(struct input *input, void *bytes, size_t size);
uint8_t take_byte(struct input *input);
char *take_text(struct input *input);
/* Those of the "name=value" lines that are valid in `scopes`, as a new object. */
json_t *take_options(struct input *input, unsigned scopes);

/* A new seed, for the caller to write and close. */
FILE *seed_open(void);
void seed_bytes(const void *bytes, size_t size);
#define seed(literal) seed_bytes(literal, sizeof(literal) - 1)

/* Makes the file "clip", of four small frames, by these arguments of ffmpeg. */
void make_clip(const char *arguments);
/* A seed of some text, followed by that file. */
void seed_clip(const char *text);

/* The working directory is a scratch folder. */
void write_file(const char *path, const void *bytes, size_t size);
void empty_folder(const char *path);
