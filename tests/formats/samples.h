/* Everything that a released format stored must always open. Never regenerate the folders beside this file.
 *
 * Each holds two frames of scripts/demo-clip. In an eye of 960 pixels, the sky is at +18, and the large balloon at -10
 * and then -38. */
#pragma once

#include "tests/support/daemon.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>

#define SAMPLE_TOKEN "made-up-token-of-the-format-test"
#define vergence(...) run(built_path("vergence"), __VA_ARGS__)

/* `name` is "state" or "part". */
static inline const char *copy_of(int version, const char *name)
{
    const char *sample = source_path(text_of("tests/formats/%d/%s", version, name));
    run("cp", "-r", "--no-preserve=mode", sample, scratch("%s", name));
    return scratch("%s", name);
}

static inline void expect_balloons(const json_t *frames)
{
    cr_expect_float_eq(number_at(frames, "0.disparity_percent.near"), -10 / 9.6, 0.08);
    cr_expect_float_eq(number_at(frames, "1.disparity_percent.near"), -38 / 9.6, 0.08);
    cr_expect_float_eq(number_at(frames, "1.disparity_percent.far"), 18 / 9.6, 0.08);
    cr_expect_str_eq(text_at(frames, "1.timecode"), "01:00:00:01");
}

static inline void expect_merged(struct outcome merged, size_t frame_count)
{
    json_t *job = json_loads(merged.out, 0, NULL);
    cr_assert_eq(json_array_size(json_at(job, "frames")), frame_count, "%s", merged.err);
    expect_balloons(json_at(job, "frames"));
    json_decref(job);
}
