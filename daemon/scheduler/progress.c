#include "daemon/scheduler/progress.h"

#include "api/json/json.h"
#include "api/json/shapes.h"
#include "daemon/kinds/live.h"

#include <math.h>

enum { STRETCH_MS = 10000, SHORTEST_STRETCH_MS = 200 };

void vg_progress_write(const struct vg_run *run, json_t *shown)
{
    if (run->phase == VG_OPENING || !run->tally)
        return;
    bool live = run->job->kind == VG_KIND_LIVE;
    int64_t total = live && run->outcome ? run->count : run->total;
    json_object_set_new(shown, "progress",
                        json_pack("{sI so}", "frames_done", (json_int_t)run->count, "frames_total",
                                  total < 0 ? json_null() : json_integer(total)));
    struct vg_summary summary = vg_totals_summary(run->tally);
    json_object_set_new(shown, "summary", vg_json_summary(&summary));
    vg_warn_of_damage(json_object_get(shown, "warnings"), &summary);
    if (live)
        json_object_set_new(json_object_get(shown, "live"), "frames_dropped", json_integer(run->dropped));
}

void vg_progress_write_pace(const struct vg_run *run, json_t *shown)
{
    json_t *progress = json_object_get(shown, "progress");
    double speed = vg_progress_frames_per_s(run);
    double left_s = run->total < 0 ? NAN : (double)(run->total - run->received) / speed;
    json_object_set_new(progress, "frames_per_s", vg_json_number(speed, 2));
    json_object_set_new(progress, "time_left_s", vg_json_number(left_s, 1));
    if (run->obstacle.status)
        json_object_set_new(shown, "waiting", vg_json_error(&run->obstacle));
    if (run->job->kind == VG_KIND_LIVE)
        vg_live_write(run, shown);
}

void vg_progress_sample(struct vg_run *run)
{
    struct vg_pace now = { uv_now(run->job->engine->loop), run->received };
    if (run->pace[1].at_ms && now.at_ms - run->pace[1].at_ms >= STRETCH_MS) {
        run->pace[0] = run->pace[1];
        run->pace[1] = now;
    }
}

double vg_progress_frames_per_s(const struct vg_run *run)
{
    uint64_t stretch_ms = uv_now(run->job->engine->loop) - run->pace[0].at_ms;
    if (!run->pace[0].at_ms || stretch_ms < SHORTEST_STRETCH_MS)
        return NAN;
    return 1000.0 * (double)(run->received - run->pace[0].frames) / (double)stretch_ms;
}
